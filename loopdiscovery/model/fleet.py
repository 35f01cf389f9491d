"""What `fleet` returns."""

from dataclasses import dataclass

from loopdiscovery.model.loops import Loop
from loopdiscovery.model.places import Skipped


@dataclass(frozen=True, slots=True, kw_only=True)
class Fault:
    """A kind of fault. Its `signature` holds no path, so it is the same in every repository that has it."""

    signature: str
    title: str
    tier: int


@dataclass(frozen=True, slots=True, kw_only=True)
class FleetRow:
    """One repository. With an `error` it could not be read, and nothing else is known."""

    name: str
    commit: str | None = None
    handoffs: tuple[Loop, ...] = ()
    error: str | None = None
    checks_held: int = 0
    checks_defined: int = 0
    faults: tuple[Fault, ...] = ()  # of every loop that asks for action, also beyond the first three
    breaches: tuple[str, ...] = ()  # of the policy, if one was given


@dataclass(frozen=True, slots=True, kw_only=True)
class SharedFault:
    signature: str
    title: str
    repositories: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Fleet:
    """A row for each repository, and at most three faults that several share."""

    schema_version: int = 1
    repositories: tuple[FleetRow, ...]
    shared: tuple[SharedFault, ...]
    has_policy: bool = False
    skipped: tuple[Skipped, ...] = ()

    @property
    def failing(self) -> tuple[FleetRow, ...]:
        """Those that break the policy. One that cannot be read is not known to keep it."""
        return tuple(row for row in self.repositories if self.has_policy and (row.breaches or row.error))
