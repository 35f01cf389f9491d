"""The test suites, linters, formatters, type checks and generators that a repository defines."""

from dataclasses import dataclass

from loopdiscovery.model.places import Place
from loopdiscovery.model.words import Enforcement


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    """One tool in one folder: the files that it covers, the steps that hold it, and the files that escape them."""

    tool: str
    activity: str  # `test`, `lint`, `format`, `typecheck` or `generate`
    folder: str  # empty for the root
    defined_at: Place
    enforcement: Enforcement
    held_by: tuple[Place, ...] = ()
    file_count: int = 0
    escaping: tuple[str, ...] = ()
    command: str = ""  # what runs it from `folder`, if that is known
    reason: str = ""
