"""What the commit log adds to a loop. It can move a loop within its tier, or take it out of the slots."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import takewhile
from typing import NamedTuple

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.proposals import Harm
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, DutyType, Role
from loopdiscovery.repo.history import Commit, History
from loopdiscovery.repo.paths import is_within
from loopdiscovery.repo.removals import Removals
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Observation, Support
from loopdiscovery.syntax.globs import glob_matches

_LOOPS_LOOKED_UP = 8  # each costs a few calls to Git; the rest are too far down to become a handoff
_COMMITS_CITED = 3
_CI_FILE = r"\.github/workflows/[^/]+\.ya?ml$|\.gitlab-ci\.yml$"
_RUNS_A_CHECK = r"(?m)^(?:- )?(?:run: )?[\w./-]+ [^\n#:]*\b(?:test|lint|check)\b|\bpytest\b"
_FEWEST_LAPSES = 2
_MOST_LAPSED = 2 / 3  # a rule that nearly no commit keeps was misread, or is no rule


class _Fact(NamedTuple):
    text: Reason
    commits: Sequence[Commit] = ()
    weight: int = 0
    shows_no_cost: bool = False


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey, history = inquiry.survey, inquiry.survey.history
    assert history is not None
    if survey.has_no_ci and (removal := _removal_of_ci(history)):
        shown = (Evidence(role=Role.SUPPORTING, commit=removal.commits[0].id, note=removal.text),)
        for case in inquiry.cases():
            if (
                (owner := case.proposal.proposed)
                and owner.kind is AssetKind.GATE
                and case.proposal.harm is not Harm.HOLE
            ):
                yield Observation(case.key, Support(shown, removal.text, shows_no_cost=True))
    for case in sorted(inquiry.cases(), key=_dearest_first)[:_LOOPS_LOOKED_UP]:
        findings = set(case.findings)
        gone = [drift.gone for drift in survey.drifts if drift.gone and drift.finding in findings]
        if not gone and not case.statements:
            continue
        facts = list(_removal(gone, survey.removals) if gone else _of_duty(case, history, survey.snapshot))
        if not facts and history.is_shallow:
            facts = [_Fact(Reason("history.shallow"))]
        cited = tuple(
            Evidence(role=Role.SUPPORTING, commit=commit.id, note=fact.text)
            for fact in facts
            for commit in fact.commits[:_COMMITS_CITED]
        )
        since = Reason("history.facts", facts=tuple(fact.text for fact in facts)) if facts else None
        weight, is_free = sum(fact.weight for fact in facts), any(fact.shows_no_cost for fact in facts)
        yield Observation(case.key, Support(cited, since, weight=weight, shows_no_cost=is_free))


def _dearest_first(case: Case) -> tuple[bool, int, int, str]:
    proposal = case.proposal
    return not proposal.asks_for_action, list(Harm).index(proposal.harm), -proposal.weight, case.key


def _removal_of_ci(history: History) -> _Fact | None:
    """Whoever deleted the workflow that checked changes knows that none does."""
    for commit in history.commits:
        for path in (path for path in commit.changed if re.match(_CI_FILE, path) and path in commit.deleted):
            text = "\n".join(history.lines_taken_out(commit, path))
            if re.search(_RUNS_A_CHECK, text) and (path == ".gitlab-ci.yml" or "pull_request" in text):
                return _Fact(Reason("history.deleted", commit=_dated(commit), path=path), [commit])
    return None


def _removal(paths: list[str], removals: Removals | None) -> Iterator[_Fact]:
    for path in paths if removals else ():
        if removals and (change := removals.change_of(path)) and change.commit:
            new = removals.successor(path)
            text = Reason(
                "history.renamed" if new else "history.deleted", commit=_dated(change.commit), path=path, new=new
            )
            yield _Fact(text, [change.commit])
            return


def _of_duty(case: Case, history: History, snapshot: Snapshot) -> Iterator[_Fact]:
    statement = case.statements[0]
    line = statement.commands[0].line if statement.commands else statement.line
    origin = history.introduced(statement.path, line)
    if origin is None:  # commits from before the rule would be counted against it
        return
    text = (snapshot.text(statement.path) or "").split("\n")[line - 1].strip()
    taken_out = history.lines_taken_out(origin, statement.path)
    has_its_command = any(hop.text in old for hop in statement.commands[:1] for old in taken_out)
    is_reworded = has_its_command or get_close_matches(text, taken_out, n=1)
    code = "history.worded-rule" if is_reworded else "history.added-rule"
    yield _Fact(Reason(code, commit=_dated(origin)), [origin])
    later = commits_after(origin, history.commits)
    if statement.type is not DutyType.PROTECTED_PATH and statement.trigger_paths and statement.target_paths:
        yield _coupling(statement, later)


def commits_after(origin: Commit, commits: list[Commit]) -> list[Commit]:
    if any(commit.id == origin.id for commit in commits):
        return list(takewhile(lambda commit: commit.id != origin.id, commits))
    return [commit for commit in commits if commit.at > origin.at]


def _coupling(statement: Statement, commits: list[Commit]) -> _Fact:
    due = [commit for commit in commits if _touches(commit, statement.trigger_paths)]
    lapses = [commit for commit in due if not _touches(commit, statement.target_paths)]
    if not due:
        return _Fact(Reason("history.never-due"), shows_no_cost=not statement.commands)
    code = "history.kept-by-generator" if statement.commands else "history.kept"
    text = Reason(code, kept=len(due) - len(lapses), due=len(due))
    if statement.commands:
        return _Fact(text, lapses)
    # A rule that is kept needs no check. One that is mostly not kept is meant for only some changes.
    return _Fact(text, lapses, len(lapses), shows_no_cost=not _FEWEST_LAPSES <= len(lapses) <= _MOST_LAPSED * len(due))


def _touches(commit: Commit, patterns: tuple[str, ...]) -> bool:
    return any(
        is_within(path, pattern.rstrip("/")) or glob_matches(pattern, path)
        for pattern in patterns
        for path in commit.changed
    )


def _dated(commit: Commit) -> str:
    return f"{commit.short_id} ({commit.at:%Y-%m-%d})"
