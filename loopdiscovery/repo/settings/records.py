"""The settings, as records. The reader, its messages and the JSON Schema all follow from them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from loopdiscovery.model.findings import CHECK_ONLY, LOSSES, default_severity
from loopdiscovery.model.words import FailOn, FindingRule, Severity
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.settings.contracts import Contracts
from loopdiscovery.repo.settings.entry import Entry, RootPath
from loopdiscovery.syntax.globs import glob_matches, is_glob

VERSION = 1
SUPPRESSIBLE = frozenset(FindingRule) - CHECK_ONLY | LOSSES


@dataclass(frozen=True, kw_only=True)
class ExtraAsset(Entry):
    """Files that agents load from a place where no host looks by itself."""

    kind: Literal["rule", "skill", "command", "agent", "script"]
    path: RootPath
    hosts: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ExtraDuty(Entry):
    """A duty that the prose reader missed. `path` and `quote` say where it is stated."""

    command: str | None = None
    cwd: RootPath | None = None
    when_changed: tuple[RootPath, ...] = ()
    protects: tuple[RootPath, ...] = ()
    path: RootPath | None = None
    quote: str | None = None

    def __post_init__(self) -> None:
        if not (self.command or self.protects):
            raise ValueError("a duty needs `command` or `protects`")
        if bool(self.path) != bool(self.quote):
            raise ValueError("`path` and `quote` go together: the file that states the duty, and words from that line")

    @property
    def subject(self) -> str:
        return self.command or ", ".join(self.protects)


@dataclass(frozen=True, kw_only=True)
class KnownGate(Entry):
    """The step that enforces an `unresolved` duty. `step` is its name, or a part of its command."""

    duty: str
    path: RootPath
    step: str


@dataclass(frozen=True, kw_only=True)
class Suppression(Entry):
    """Findings that `check` leaves out, up to and including the day on which it `expires`."""

    rule: FindingRule
    path: RootPath | None = None
    target: str | None = None
    reason: str
    expires: date | None = None

    def __post_init__(self) -> None:
        if self.rule not in SUPPRESSIBLE:
            raise ValueError(f"`{self.rule}` cannot be suppressed. Mend or delete the setting that it is about")


@dataclass(frozen=True, kw_only=True)
class Settings(Entry):
    """The contents of `loopdiscovery.toml`, or of `[tool.loopdiscovery]`."""

    version: int = VERSION
    exclude: tuple[str, ...] = ()
    fail_on: FailOn = FailOn.ERROR
    severity: Mapping[FindingRule, Literal["error", "warning", "note", "off"]] = field(default_factory=dict, hash=False)
    assets: tuple[ExtraAsset, ...] = ()
    duties: tuple[ExtraDuty, ...] = ()
    gates: tuple[KnownGate, ...] = ()
    suppress: tuple[Suppression, ...] = ()
    contracts: Contracts = field(default_factory=Contracts)

    def excludes(self, path: str) -> bool:
        return bool(self.exclude) and self._matches_exclude(path)

    def severity_of(self, rule: FindingRule) -> Severity | None:
        """None for a rule that is switched off."""
        chosen = self.severity.get(rule, default_severity(rule))
        return None if chosen == "off" else Severity(chosen)

    @cached_property
    def _matches_exclude(self) -> Callable[[str], bool]:
        from loopdiscovery.repo.ignores import Ignores  # pathspec is slow to import

        return Ignores({".gitignore": "\n".join(self.exclude)}.get).match


def covers(pattern: str, path: str) -> bool:
    """Whether a `RootPath` is this file, a folder above it, or a glob that matches it."""
    return is_within(path, pattern) or (is_glob(pattern) and glob_matches(pattern, path))
