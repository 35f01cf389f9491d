"""Every kind of contract."""

from collections.abc import Callable, Iterable
from typing import Any

from loopdiscovery.actions.check.kinds import enforced, graph, reachable, size, wired
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.check import ContractResult
from loopdiscovery.repo.settings.contracts import Contract, Enforced, Graph, Reachable, Size, Wired

_KINDS: dict[type[Contract], tuple[Callable[[Any, Survey], str], Callable[[Survey], Iterable[Contract]]]] = {
    Graph: (graph.problem, graph.pin),
    Enforced: (enforced.problem, enforced.pin),
    Wired: (wired.problem, wired.pin),
    Reachable: (reachable.problem, reachable.pin),
    Size: (size.problem, size.pin),
}


def judge_contract(contract: Contract, survey: Survey) -> ContractResult:
    problem = _KINDS[type(contract)][0](contract, survey)
    at = contract.place
    return ContractResult(title=contract.title, path=at.path, line=at.line, holds=not problem, problem=problem)


def pin_contracts(survey: Survey) -> list[Contract]:
    """Contracts that hold today, and that the settings do not have yet."""
    taken = {contract.title for contract in survey.settings.contracts.all}
    proposed = dict.fromkeys(contract for _, pin in _KINDS.values() for contract in pin(survey))
    return [one for one in proposed if one.title not in taken and judge_contract(one, survey).holds]
