"""Settles a shell condition where the script's own arguments and variables decide it. None means unknown."""

import operator
from fnmatch import fnmatchcase

from loopdiscovery.syntax.shell_tree import Command, Pipeline, Script
from loopdiscovery.tools.folders import is_known
from loopdiscovery.tools.variables import State

_COMPARISONS = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-gt": operator.gt,
    "-ge": operator.ge,
    "-lt": operator.lt,
    "-le": operator.le,
}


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
