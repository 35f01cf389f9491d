"""Which arms and rounds of a compound command run, as far as the script's own values settle it."""

from fnmatch import fnmatchcase

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell_tree import Case, For, If, Script
from loopdiscovery.tools.conditions import truth_of
from loopdiscovery.tools.folders import is_known, matching
from loopdiscovery.tools.variables import State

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
