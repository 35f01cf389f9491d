"""Chores: one loop for each kind of fix-up that recent commits keep repeating. Commits never make a loop `observed`."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import takewhile

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import withhold
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Confidence, Role
from loopdiscovery.repo.history import Commit
from loopdiscovery.sources.chores import fix_ups, owners
from loopdiscovery.sources.chores.fix_ups import Lapses
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, Support
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.tools.catalogue.entry import Activity

_RECENT = timedelta(days=183)
_FRESH = timedelta(days=30)
_FEWEST = 3
_FEWEST_OF_STYLE = 5  # nearly every project has a few
_LEAST_SHARE = 0.05  # of the commits that could have left it undone; half of that, when they are many
_LEAST_SHARE_OF_STYLE = 0.02
_MANY = 10
_QUIET_GAPS = 5  # it has stopped when it is this many times overdue
_SQUASHED = re.compile(r"\(#\d+\)$")
_MESSAGE = re.compile(r"""(?:\b(?:commit[-_]message|message|title): +|\bgit commit\b.*? -a?m +)["']?([^"'$\n]{10,})""")
_COMMITS_CITED = 5


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey, history = inquiry.survey, inquiry.survey.history
    if not history or not history.authored:
        return
    # The date of one commit may be wrong.
    now = sorted(commit.at for commit in history.authored[:3])[min(len(history.authored), 3) // 2]
    recent = [commit for commit in history.authored if now - commit.at <= _RECENT]
    lines = GuideLines(survey)
    scheduled = _scheduled_subjects(survey)
    by_hand = [commit for commit in recent if not commit.subject.startswith(scheduled)]
    kinds = (
        ("style", _of_style(by_hand), owners.for_style),
        ("generated", fix_ups.of_single_files(by_hand), owners.for_generated_file),
        ("lock", fix_ups.of_lock_files(history, by_hand), owners.for_lock_file),
        ("note", fix_ups.of_release_notes(by_hand), owners.for_release_notes),
        ("translation", fix_ups.of_translations(history, by_hand), owners.for_translations),
    )
    for kind, found, find_owner in kinds:
        for lapses in found:
            if lapses.occasions < (_FEWEST_OF_STYLE if kind == "style" else _FEWEST):
                continue
            outcome = find_owner(_proposal(kind, lapses, len(recent)), lapses, survey, lines)
            veto = outcome if isinstance(outcome, Reason) else outcome and _has_faded(kind, lapses, recent)
            if veto:
                survey.withheld.append(withhold(lines.rule_file("").path, 1, lapses.subject, veto))
            elif isinstance(outcome, Proposal):
                yield _observation(kind, lapses, outcome, inquiry)


def _scheduled_subjects(survey: Survey) -> tuple[str, ...]:
    """How the commits of jobs on a schedule begin. They are routine, and mend nobody's lapse."""
    paths = {gate.path for gate in survey.gates.gates if gate.schedules and not gate.on_change}
    return tuple(said.strip() for path in paths for said in _MESSAGE.findall(survey.snapshot.text(path) or ""))


def _of_style(recent: Sequence[Commit]) -> list[Lapses]:
    """Formatting and lint are mended for one reason, and so are one chore. A formatter is the easier to run early."""
    formats, lints = (fix_ups.of_style(recent, activity) for activity in (Activity.FORMAT, Activity.LINT))
    is_format = len(formats.commits) >= max(_FEWEST_OF_STYLE, len(lints.commits) / 2)
    return [formats if is_format else lints]


def _has_faded(kind: str, lapses: Lapses, recent: Sequence[Commit]) -> Reason | None:
    """Counted in the commits that could have left it undone, so that a quiet month ends no chore."""
    due = [commit for commit in recent if commit in lapses.commits or lapses.is_due(commit)]
    all_due = len(due)
    # A squashed pull request hides its fix-ups, so it does not show that those on branches have stopped.
    if not any(_SQUASHED.search(commit.subject) for commit in lapses.commits):
        due = [commit for commit in due if not _SQUASHED.search(commit.subject)]
    since = sum(1 for _ in takewhile(lambda commit: commit is not lapses.commits[0], due))
    is_fresh = due[0].at - lapses.commits[0].at < _FRESH
    if not is_fresh and since > _QUIET_GAPS * max((len(due) - since) / len(lapses.commits), 2):
        return Reason("chore.has-stopped", commits=since)
    share = _LEAST_SHARE_OF_STYLE if kind == "style" else _LEAST_SHARE
    count = lapses.occasions
    # A handful of style fix-ups is weighed against all the work, as the tools of several languages may be behind them.
    among = len(recent) if kind == "style" and count < _MANY else all_due
    is_rare = count < share * among / (2 if count >= _MANY else 1)
    return Reason("chore.is-rare", count=count, commits=among) if is_rare else None


def _proposal(kind: str, lapses: Lapses, read: int) -> Proposal:
    code, count = lapses.subject if kind == "style" else kind, len(lapses.commits)
    why = Reason(f"chore.{code}-why", count=count, read=read, subject=lapses.subject)
    return Proposal(
        title=Reason(f"chore.{code}", subject=lapses.subject),
        standing=Standing.LACKING,
        why=why,
        fix=why,  # its owner replaces this
        done_if=Reason("chore.done", commits=max(_QUIET_GAPS * read // count // 10 * 10, 20)),
        harm=Harm.CHORE,
        weight=count,
        confidence=Confidence.HIGH if count >= _MANY else Confidence.MEDIUM,
        signature=f"chore {lapses.subject}",
        extent=Reason("chore.extent", count=count),
    )


def _observation(kind: str, lapses: Lapses, proposal: Proposal, inquiry: Inquiry) -> Observation:
    cited = tuple(
        Evidence(
            role=Role.SUPPORTING,
            commit=commit.id,
            note=Reason("chore.commit", day=f"{commit.at:%Y-%m-%d}", paths=tuple(commit.changed)),
        )
        for commit in lapses.commits[:_COMMITS_CITED]
    )
    # Tasks that failed on the same check show the same cause, and show it better.
    for case in inquiry.cases() if kind == "style" else ():
        shown = case.proposal
        is_a_failure = case.matches and (
            shown.runs_earlier or case.matches[-1].signal.kind is SignalKind.FAILURE_AND_FIX
        )
        if is_a_failure and lapses.subject in owners.activities_of(shown.commands, inquiry.survey):
            return Observation(case.key, Support(cited, proposal.why, weight=proposal.weight))
    key = short_id("chore", "style" if kind == "style" else lapses.subject)
    return Observation(key, replace(proposal, evidence=(*proposal.evidence, *cited)))
