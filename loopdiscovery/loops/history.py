"""What the commit log adds to a loop. It is supporting evidence: it can change a loop's rank, and never its class."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import ranked
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.words import DutyType, Role
from loopdiscovery.repo.history import Commit, History
from loopdiscovery.repo.paths import is_within
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.plain_text import counted
from loopdiscovery.tools.classifier import classify

_LOOPS_LOOKED_UP = 8  # each costs a few calls to Git; the rest are too far down to become a handoff
_COMMITS_CITED = 3
_FEWEST_FOR_A_RATE = 5
_MOST_FOR_LAPSES = 10
_FIX_UPS = {
    "format": r"\b(?:fix|run|apply|appease)\w* (?:\w+ )?(?:format\w*|\w*fmt|prettier|black)\b"
    r"|^(?:\w+: )?(?:re)?(?:format\w*|\w*fmt)$",
    "lint": r"\b(?:fix|appease|satisfy)\w* (?:\w+ )?(?:\w*lint(?:er|ing)?|clippy|ruff)\b|\blint(?:ing)? fix",
    "typecheck": r"\b(?:fix|appease|satisfy)\w* (?:\w+ )?(?:type ?check\w*|type errors?|mypy|pyright|tsc)\b",
    "generate": r"\bre-?gen(?:erate[ds]?)?\b|\b(?:update|refresh|sync)\w* (?:the )?generated\b",
}


@dataclass(frozen=True, slots=True)
class _Fact:
    text: str
    commits: Sequence[Commit] = ()
    weight: int = 0  # what it adds to the loop's priority


def with_history(analysis: Analysis, history: History) -> Analysis:
    ordered = ranked(analysis.dossiers)
    informed = [_informed(dossier, analysis.survey, history) for dossier in ordered[:_LOOPS_LOOKED_UP]]
    return replace(analysis, dossiers=[*informed, *ordered[_LOOPS_LOOKED_UP:]])


def _informed(dossier: Dossier, survey: Survey, history: History) -> Dossier:
    loop = dossier.loop
    gone = [drift.gone for drift in survey.drifts if drift.gone and drift.finding in dossier.findings]
    if gone:
        facts = list(_removal(gone, history))
    elif dossier.statements:
        facts = list(_of_duty(dossier, history))
    else:
        return dossier
    if not facts and history.is_shallow:
        facts = [_Fact("the clone is shallow, so history cannot tell")]
    cited = (
        Evidence(role=Role.SUPPORTING, commit=commit.id, note=fact.text)
        for fact in facts
        for commit in fact.commits[:_COMMITS_CITED]
    )
    loop = replace(
        loop,
        since=loop.since or "; ".join(fact.text for fact in facts),
        priority_score=loop.priority_score and min(100, loop.priority_score + sum(fact.weight for fact in facts)),
        evidence=(*loop.evidence, *cited),
    )
    return replace(dossier, loop=loop)


def _removal(paths: list[str], history: History) -> Iterator[_Fact]:
    path = next((path for path in paths if history.deleter(path)), None)
    if path and (removal := history.removal(path)):
        change = f"renamed {path} to {removal.new_path}" if removal.new_path else f"deleted {path}"
        yield _Fact(f"{_dated(removal.commit)} {change}", [removal.commit], weight=2)


def _of_duty(dossier: Dossier, history: History) -> Iterator[_Fact]:
    statement = dossier.statements[0]
    line = statement.commands[0].line if statement.commands else statement.line
    origin = history.introduced(statement.path, line)
    if origin is None:  # commits from before the rule would be counted against it
        return
    yield _Fact(f"{_dated(origin)} added this rule", [origin])
    later = _after(origin, history.commits)
    if statement.type is not DutyType.PROTECTED_PATH and statement.trigger_paths and statement.target_paths:
        yield from _coupling(statement, later)
    yield from _fix_ups(dossier, later)


def _after(origin: Commit, commits: list[Commit]) -> list[Commit]:
    if any(commit.id == origin.id for commit in commits):
        return list(takewhile(lambda commit: commit.id != origin.id, commits))
    return [commit for commit in commits if commit.at > origin.at]


def _coupling(statement: Statement, commits: list[Commit]) -> Iterator[_Fact]:
    due = [commit for commit in commits if _touches(commit, statement.trigger_paths)]
    lapses = [commit for commit in due if not _touches(commit, statement.target_paths)]
    if not due:
        yield _Fact("no commit read since then has set it off")
        return
    text = f"kept in {len(due) - len(lapses)} of {counted(len(due), 'commit')} that set it off since"
    weight = 0
    if statement.commands:
        text += ", though a generator's output can rightly stay the same"
    elif len(due) >= _FEWEST_FOR_A_RATE:
        weight = round(_MOST_FOR_LAPSES * len(lapses) / len(due)) if lapses else -4
    yield _Fact(text, lapses, weight)


def _fix_ups(dossier: Dossier, commits: list[Commit]) -> Iterator[_Fact]:
    """Commits that only catch up with the duty. Squash merges hide most, so their absence shows nothing."""
    parts = dossier.verdict.parts if dossier.verdict else ()
    statement = dossier.statements[0]
    activities = {*statement.activities, *(classify(part.leaf.tool, part.leaf.args).activity for part in parts)}
    outputs = statement.target_paths
    for activity, wording in _FIX_UPS.items():
        is_regeneration = activity == "generate"
        if activity in activities or (is_regeneration and outputs):
            found = [commit for commit in commits if re.search(wording, commit.subject[:200], re.IGNORECASE)]
            if is_regeneration and outputs:
                found = [commit for commit in found if _touches(commit, outputs)]
            if len(found) > 1:
                kind = "regenerations" if is_regeneration else f"{activity} fix-ups"
                text = f"{len(found)} of {len(commits):,} commits since read as {kind}"
                yield _Fact(text, found, min(len(found), _MOST_FOR_LAPSES // 2))


def _touches(commit: Commit, patterns: tuple[str, ...]) -> bool:
    return any(
        is_within(path, pattern.rstrip("/")) or glob_matches(pattern, path)
        for pattern in patterns
        for path in commit.changed
    )


def _dated(commit: Commit) -> str:
    return f"{commit.short_id} ({commit.at:%Y-%m-%d})"
