"""Find what keeps recurring in a repository that coding agents work in, and what should own it.

Only the names exported here are public. They are imported on first use, so that the command starts quickly.
"""

TYPE_CHECKING = False  # type checkers honour the name, and `typing` is slow to import
if TYPE_CHECKING:
    from loopdiscovery.api import check as check
    from loopdiscovery.api import discover as discover
    from loopdiscovery.api import doc_graph as doc_graph
    from loopdiscovery.api import explain as explain
    from loopdiscovery.api import list_assets as list_assets
    from loopdiscovery.model.assets import Asset as Asset
    from loopdiscovery.model.candidates import Candidate as Candidate
    from loopdiscovery.model.check import CheckFinding as CheckFinding
    from loopdiscovery.model.check import CheckReport as CheckReport
    from loopdiscovery.model.check import ContractResult as ContractResult
    from loopdiscovery.model.errors import LoopDiscoveryError as LoopDiscoveryError
    from loopdiscovery.model.findings import Finding as Finding
    from loopdiscovery.model.graph import DocGraph as DocGraph
    from loopdiscovery.model.leads import Lead as Lead
    from loopdiscovery.model.loops import Duty as Duty
    from loopdiscovery.model.loops import Loop as Loop
    from loopdiscovery.model.reports import AssetList as AssetList
    from loopdiscovery.model.reports import Discovery as Discovery
    from loopdiscovery.model.reports import Explanation as Explanation

__version__ = "0.1.0"

_MODULES = {
    "check": "api",
    "discover": "api",
    "doc_graph": "api",
    "explain": "api",
    "list_assets": "api",
    "Asset": "model.assets",
    "AssetList": "model.reports",
    "Candidate": "model.candidates",
    "CheckFinding": "model.check",
    "CheckReport": "model.check",
    "ContractResult": "model.check",
    "Discovery": "model.reports",
    "DocGraph": "model.graph",
    "Duty": "model.loops",
    "Explanation": "model.reports",
    "Finding": "model.findings",
    "Lead": "model.leads",
    "Loop": "model.loops",
    "LoopDiscoveryError": "model.errors",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
