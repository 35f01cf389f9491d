"""Which arms and rounds of a compound command run, as far as the script's own values settle it. None means unknown."""

import operator
from fnmatch import fnmatchcase

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell_tree import Case, Command, For, If, Pipeline, Script
from loopdiscovery.tools.folders import is_known, matching
from loopdiscovery.tools.shell.variables import State

_COMPARISONS = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-gt": operator.gt,
    "-ge": operator.ge,
    "-lt": operator.lt,
    "-le": operator.le,
}
MAX_ROUNDS = 50


def arms_of_if(branching: If, state: State) -> list[Script]:
    """The arm that runs, or both when that is unknown."""
    truth = truth_of(branching.condition, state)
    if truth is None:
        return [branching.then, branching.otherwise]
    return [branching.then if truth else branching.otherwise]


def arms_of_case(case: Case, state: State) -> list[Script]:
    """The arm that runs, or all of them when that is unknown. The empty script stands for no match."""
    subject = state.joined((case.subject,))
    if not is_known(subject):
        return [*(body for _, body in case.arms), ()]
    for patterns, body in case.arms:
        if any(fnmatchcase(subject, state.joined((pattern,))) for pattern in patterns):
            return [body]
    return [()]


def rounds_of_for(loop: For, state: State, snapshot: Snapshot) -> list[str] | None:
    """The loop variable's value in each round, or None when they are unknown or too many."""
    values: list[str] = []
    for word in state.fields(loop.values):
        files = matching(snapshot, state.cwd, word) if "*" in word else []
        values += files or [word]
    is_settled = all(is_known(value) and "*" not in value for value in values)
    return values if loop.variable and is_settled and len(values) <= MAX_ROUNDS else None


def truth_of(condition: Script, state: State) -> bool | None:
    truth: bool | None = None
    for pipeline in condition[-1].pipelines if len(condition) == 1 else ():
        truth = combined(truth, pipeline.joiner, truth_of_pipeline(pipeline, state))
    return truth


def combined(left: bool | None, joiner: str, right: bool | None) -> bool | None:
    if not joiner:
        return right
    settles = joiner == "||"
    if settles in (left, right):
        return settles
    return None if None in (left, right) else not settles


def truth_of_pipeline(pipeline: Pipeline, state: State) -> bool | None:
    command = pipeline.stages[0]
    if len(pipeline.stages) > 1 or not isinstance(command, Command):
        return None
    if command.name == "test":
        truth = _test([state.joined((word,)) for word in command.words[1:]])
    else:
        truth = {"true": True, "false": False}.get(state.joined(command.words[:2]))
    return None if truth is None else truth != pipeline.is_negated


def _test(words: list[str]) -> bool | None:
    for joiner in ("||", "&&"):
        if joiner in words and "(" not in words and len(words) < 50:
            at = words.index(joiner)
            return combined(_test(words[:at]), joiner, _test(words[at + 1 :]))
    if not all(map(is_known, words)):
        return None
    match words:
        case ["-z" | "-n" as kind, text]:
            return bool(text) == (kind == "-n")
        case [left, "=" | "==" | "!=" as kind, right]:
            return fnmatchcase(left, right) == (kind != "!=")
        case [left, kind, right] if kind in _COMPARISONS and (left + right).isdecimal() and left and right:
            return bool(_COMPARISONS[kind](float(left), float(right)))
    return None
