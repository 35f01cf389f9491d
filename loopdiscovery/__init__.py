"""Find what keeps recurring in a repository that coding agents work in, and what should own it.

Only the names exported here are public: the functions, their error, and the records that they return.
They are imported on first use, so that the command starts quickly.
"""

from loopdiscovery.model import version as _version

TYPE_CHECKING = False  # type checkers honour the name, and `typing` is slow to import
if TYPE_CHECKING:
    from loopdiscovery.api import check as check
    from loopdiscovery.api import discover as discover
    from loopdiscovery.api import doc_graph as doc_graph
    from loopdiscovery.api import explain as explain
    from loopdiscovery.api import fleet as fleet
    from loopdiscovery.api import list_assets as list_assets
    from loopdiscovery.api import list_checks as list_checks
    from loopdiscovery.model.assets import Asset as Asset
    from loopdiscovery.model.candidates import Candidate as Candidate
    from loopdiscovery.model.candidates import CandidateAsset as CandidateAsset
    from loopdiscovery.model.candidates import CurrentCost as CurrentCost
    from loopdiscovery.model.candidates import TaskFingerprint as TaskFingerprint
    from loopdiscovery.model.card import Card as Card
    from loopdiscovery.model.card import Draft as Draft
    from loopdiscovery.model.check import CheckFinding as CheckFinding
    from loopdiscovery.model.check import CheckReport as CheckReport
    from loopdiscovery.model.check import ContractResult as ContractResult
    from loopdiscovery.model.check import Examined as Examined
    from loopdiscovery.model.check import LeftOut as LeftOut
    from loopdiscovery.model.checks import Check as Check
    from loopdiscovery.model.errors import LoopDiscoveryError as LoopDiscoveryError
    from loopdiscovery.model.findings import Finding as Finding
    from loopdiscovery.model.findings import Withheld as Withheld
    from loopdiscovery.model.fleet import Fault as Fault
    from loopdiscovery.model.fleet import Fleet as Fleet
    from loopdiscovery.model.fleet import FleetRow as FleetRow
    from loopdiscovery.model.fleet import SharedFault as SharedFault
    from loopdiscovery.model.graph import BrokenLink as BrokenLink
    from loopdiscovery.model.graph import Cycle as Cycle
    from loopdiscovery.model.graph import DocGraph as DocGraph
    from loopdiscovery.model.graph import Edge as Edge
    from loopdiscovery.model.graph import GraphNode as GraphNode
    from loopdiscovery.model.graph import HostLoad as HostLoad
    from loopdiscovery.model.graph import Hub as Hub
    from loopdiscovery.model.graph import LoadedFile as LoadedFile
    from loopdiscovery.model.graph import LoadLimit as LoadLimit
    from loopdiscovery.model.graph import Route as Route
    from loopdiscovery.model.leads import Lead as Lead
    from loopdiscovery.model.loops import Cost as Cost
    from loopdiscovery.model.loops import Coverage as Coverage
    from loopdiscovery.model.loops import Duty as Duty
    from loopdiscovery.model.loops import Evidence as Evidence
    from loopdiscovery.model.loops import Loop as Loop
    from loopdiscovery.model.loops import Owner as Owner
    from loopdiscovery.model.places import Hop as Hop
    from loopdiscovery.model.places import Place as Place
    from loopdiscovery.model.places import Skipped as Skipped
    from loopdiscovery.model.reports import AssetList as AssetList
    from loopdiscovery.model.reports import Chain as Chain
    from loopdiscovery.model.reports import CheckList as CheckList
    from loopdiscovery.model.reports import Discovery as Discovery
    from loopdiscovery.model.reports import Explanation as Explanation
    from loopdiscovery.model.reports import Repository as Repository
    from loopdiscovery.model.reports import ScopeRead as ScopeRead
    from loopdiscovery.model.reports import SessionWindow as SessionWindow
    from loopdiscovery.model.reports import Summary as Summary
    from loopdiscovery.model.words import AssetKind as AssetKind

__version__ = _version.VERSION

_EXPORTS = {
    "api": "check discover doc_graph explain fleet list_assets list_checks",
    "model.assets": "Asset",
    "model.candidates": "Candidate CandidateAsset CurrentCost TaskFingerprint",
    "model.card": "Card Draft",
    "model.check": "CheckFinding CheckReport ContractResult Examined LeftOut",
    "model.checks": "Check",
    "model.errors": "LoopDiscoveryError",
    "model.findings": "Finding Withheld",
    "model.fleet": "Fault Fleet FleetRow SharedFault",
    "model.graph": "BrokenLink Cycle DocGraph Edge GraphNode HostLoad Hub LoadedFile LoadLimit Route",
    "model.leads": "Lead",
    "model.loops": "Cost Coverage Duty Evidence Loop Owner",
    "model.places": "Hop Place Skipped",
    "model.reports": "AssetList Chain CheckList Discovery Explanation Repository ScopeRead SessionWindow Summary",
    "model.words": "AssetKind",  # the key of `Summary.asset_counts`; any other enum is used as a str
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_MODULES)


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
