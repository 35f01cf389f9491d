"""A handoff in full: what someone needs in order to act on it, and to know when to stop."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """`trigger` is what sets the proposed owner off. `check` is None when no command is known for it."""

    trigger: str
    inspect: tuple[str, ...]
    action: str
    check: str | None
    done_if: str
    stop_if: str
    leaves: str
    approval: str
    missing_proof: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A unified diff for `git apply` at the repository's root, or the `reason` that there is none."""

    patch: str | None = None
    reason: str = ""
    paths: tuple[str, ...] = ()  # the files that it writes
    notes: tuple[str, ...] = ()  # what it assumes, and what it leaves to do
