"""Every kind of contract."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from loopdiscovery.actions.check.contracts import enforced, gated, graph, reachable, size, wired
from loopdiscovery.actions.check.contracts.graph import DrawGraph
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.check import ContractResult
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.settings.contracts import Contract, Enforced, Gated, Graph, Reachable, Size, Wired

_Kind = tuple[Callable[[Any, Survey], Reason | None], Callable[[Survey], Iterable[Contract]]]


def _kinds(draw: DrawGraph) -> dict[type[Contract], _Kind]:
    return {
        Graph: (partial(graph.problem, draw=draw), graph.pin),
        Enforced: (enforced.problem, enforced.pin),
        Gated: (gated.problem, gated.pin),
        Wired: (wired.problem, wired.pin),
        Reachable: (reachable.problem, reachable.pin),
        Size: (size.problem, size.pin),
    }


def judge_contract(contract: Contract, survey: Survey, draw: DrawGraph) -> ContractResult:
    problem = _kinds(draw)[type(contract)][0](contract, survey)
    at = contract.place
    return ContractResult(title=contract.title, path=at.path, line=at.line, holds=not problem, problem=problem or "")


def pin_contracts(survey: Survey, draw: DrawGraph) -> list[Contract]:
    """Contracts that hold today, and that the settings do not have yet."""
    taken = {contract.title for contract in survey.settings.contracts.all}
    proposed = dict.fromkeys(contract for _, pin in _kinds(draw).values() for contract in pin(survey))
    new = (one for one in proposed if one.title not in taken and _can_be_written(one))
    return [one for one in new if judge_contract(one, survey, draw).holds]


def _can_be_written(contract: Contract) -> bool:
    """TOML has no way to spell a file name that is not UTF-8, and a terminal would obey a control character in one."""
    return not re.search(r"\\(?:u[0-9a-f]{4}|x[0-9a-f]{2})", repr(contract))
