"""What `discover`, `explain`, `inventory` and `gates` return."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import Candidate
from loopdiscovery.model.card import Card, Draft
from loopdiscovery.model.checks import Check
from loopdiscovery.model.encoding import OMIT_IF_NONE, ONLY_WITH_ALL
from loopdiscovery.model.findings import Finding, Withheld
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Duty, Loop
from loopdiscovery.model.places import Hop, Skipped
from loopdiscovery.model.words import AssetKind, Enforcement


@dataclass(frozen=True, slots=True, kw_only=True)
class Repository:
    """What was read. `commit` is None for a plain folder, and before the first commit."""

    name: str
    commit: str | None
    subfolder: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class SessionWindow:
    """How many distinct top-level sessions were read, and the dates of the first and the last."""

    count: int
    from_: str | None = None
    to: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ScopeRead:
    """The sources of evidence that this run drew on."""

    included: tuple[str, ...]
    sessions: SessionWindow | None = None  # with those that supplied episodes stand for
    pulls: int | None = field(default=None, metadata=OMIT_IF_NONE)  # how many pull requests, if any are in scope
    supplied_episodes: int | None = field(default=None, metadata=OMIT_IF_NONE)  # only with `--records`


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """What takes no slot, in words."""

    asset_counts: Mapping[AssetKind, int] = field(hash=False)
    nothing_to_hand_off: str = ""
    already_owned: str = ""
    waiting: str = ""
    not_known: str = ""
    first_lead: str = ""  # the id of the one that `waiting` describes


@dataclass(frozen=True, slots=True, kw_only=True)
class Discovery:
    """At most three handoffs, and everything behind them."""

    schema_version: int = 1
    repository: Repository
    scope: ScopeRead
    handoffs: tuple[Loop, ...]
    coverage: Mapping[str, str] = field(hash=False)
    summary: Summary
    loops: tuple[Loop, ...] = field(metadata=ONLY_WITH_ALL)
    duties: tuple[Duty, ...] = field(metadata=ONLY_WITH_ALL)
    findings: tuple[Finding, ...] = field(metadata=ONLY_WITH_ALL)
    candidates: tuple[Candidate, ...] = field(default=(), metadata=ONLY_WITH_ALL)
    leads: tuple[Lead, ...] = field(default=(), metadata=ONLY_WITH_ALL)
    withheld: tuple[Withheld, ...] = field(default=(), metadata=ONLY_WITH_ALL)
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain:
    """One tool that a duty comes down to: the hops from the duty to it, and from the nearest Gate to it."""

    tool: str
    enforcement: Enforcement
    note: str
    from_duty: tuple[Hop, ...]
    from_gate: tuple[Hop, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """The evidence for one loop. `rank` is None when it is not a handoff, and `card` when it asks for no change."""

    schema_version: int = 1
    repository: Repository
    rank: int | None
    loop: Loop
    duties: tuple[Duty, ...]
    findings: tuple[Finding, ...]
    chains: tuple[Chain, ...]
    card: Card | None = None
    draft: Draft = field(default_factory=Draft)
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class AssetList:
    """Every asset, with its coverage and the reason."""

    schema_version: int = 1
    repository: Repository
    scope: ScopeRead
    assets: tuple[Asset, ...]
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckList:
    """Every check, with the files that it covers and what holds it."""

    schema_version: int = 1
    repository: Repository
    checks: tuple[Check, ...]
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
