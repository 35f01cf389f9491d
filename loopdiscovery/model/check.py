"""What `check` returns."""

from dataclasses import dataclass

from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.reports import Repository
from loopdiscovery.model.words import FailOn


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckFinding(Finding):
    """A finding with its source line. `fingerprint` is unique in a report, and survives moved lines."""

    fingerprint: str
    excerpt: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ContractResult:
    """One contract, at its place in the settings. `problem` is empty when it holds."""

    title: str
    path: str
    line: int
    holds: bool
    problem: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Examined:
    """How much there was to check. `docs` are those that agents can reach."""

    assets: int
    docs: int
    duties: int


@dataclass(frozen=True, slots=True, kw_only=True)
class LeftOut:
    """How many findings are not shown, by the reason."""

    suppressed: int = 0
    in_baseline: int = 0
    in_base: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckReport:
    """Whether a repository keeps its contract. `base` is the commit that it was compared with, if any."""

    schema_version: int = 1
    repository: Repository
    base: str | None
    passed: bool
    fail_on: FailOn
    findings: tuple[CheckFinding, ...]
    contracts: tuple[ContractResult, ...]
    examined: Examined
    left_out: LeftOut
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def failures(self) -> tuple[CheckFinding, ...]:
        """The findings that are severe enough to fail the check."""
        return tuple(finding for finding in self.findings if self.fail_on.is_met_by(finding.severity))
