"""What `fleet --policy` holds every repository to."""

from dataclasses import dataclass, field
from typing import Literal

from loopdiscovery.model.findings import CHECK_ONLY
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.settings.contracts import Contracts
from loopdiscovery.repo.settings.entry import Entry
from loopdiscovery.repo.settings.records import VERSION


@dataclass(frozen=True, kw_only=True)
class Policy(Entry):
    """CI must hold a check of each kind in `enforce`, and no finding may have a rule in `forbid`."""

    version: int = VERSION
    enforce: tuple[Literal["test", "lint", "format", "typecheck", "generate"], ...] = ()
    forbid: tuple[FindingRule, ...] = ()
    exempt: tuple[str, ...] = ()  # names of repositories
    contracts: Contracts = field(default_factory=Contracts)

    def __post_init__(self) -> None:
        if not (self.enforce or self.forbid or self.contracts.all):
            raise ValueError("a policy needs `enforce`, `forbid` or `contracts`")
        if unusable := CHECK_ONLY.intersection(self.forbid):
            raise ValueError(f"only `check` can find `{min(unusable)}`")
