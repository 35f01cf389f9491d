"""From all the evidence to ranked loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from loopdiscovery.loops.declared.duties import declared_loops
from loopdiscovery.loops.declared.runbooks import runbook_loops
from loopdiscovery.loops.declared.schedules import schedule_loops
from loopdiscovery.loops.declared.uncalled_checks import uncalled_check_loops
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.entropy.findings import entropy_loops
from loopdiscovery.loops.history import with_history
from loopdiscovery.loops.patterns.observations import Observations, OpenIntervention
from loopdiscovery.loops.patterns.reason_codes import reason_codes
from loopdiscovery.loops.patterns.registry import find_candidates
from loopdiscovery.loops.rank import ranked
from loopdiscovery.loops.recorded.additions import PrivateEvidence
from loopdiscovery.loops.reviews.verdicts import stored_reviews, unreviewed, with_verdicts
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import Candidate
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.paths import is_within
from loopdiscovery.survey import Survey

if TYPE_CHECKING:
    from loopdiscovery.episodes.collect import Collected
    from loopdiscovery.episodes.episode import Episode
    from loopdiscovery.loops.leads.finding import Wordings
    from loopdiscovery.model.ledger import Evaluation

    Evaluator = Callable[[Sequence[Episode]], tuple[Evaluation, ...]]  # the ledger, given the reviewed episodes


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    """One run's conclusions, from which every report is drawn."""

    survey: Survey
    scope: Scope
    dossiers: list[Dossier]  # ranked
    assets: tuple[Asset, ...]
    coverage: dict[str, str]
    episodes: tuple[Episode, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    leads: tuple[Lead, ...] = ()
    reviews: tuple[Review, ...] = ()
    wordings: Wordings | None = None  # private text, for review packets
    ledger: tuple[Evaluation, ...] = ()  # every entry, also the closed ones
    sessions: SessionWindow | None = None
    supplied_episodes: int = 0
    notices: tuple[str, ...] = ()


def assemble(
    survey: Survey, scope: Scope, collected: Collected | None = None, evaluate: Evaluator = lambda _: ()
) -> Analysis:
    dossiers = entropy_loops(survey, declared_loops(survey))
    dossiers += schedule_loops(survey)
    dossiers += runbook_loops(survey)
    dossiers += uncalled_check_loops(survey)
    assets, episodes = survey.assets, collected.episodes if collected else ()
    reviews = stored_reviews(survey.snapshot)
    leads: tuple[Lead, ...] = ()
    wordings = None
    if collected and episodes:
        from loopdiscovery.loops.episodes import observe
        from loopdiscovery.loops.observed.recurrence import mark_exercised  # only a run with episodes pays for these

        dossiers, episodes, leads, wordings = observe(survey, collected, dossiers, reviews, excerpts=scope.excerpts)
        assets = mark_exercised(assets, episodes, survey)
    if survey.history:
        dossiers = with_history(dossiers, survey, survey.history)
    private = _private_evidence(survey, scope, PrivateEvidence(dossiers, episodes_were_read=bool(episodes)))
    dossiers = with_verdicts(private.dossiers, reviews)
    interventions: tuple[OpenIntervention, ...] = ()
    if ledger := evaluate(episodes):
        from loopdiscovery.loops.recorded.ledger import open_interventions, with_outcomes

        dossiers, assets = with_outcomes(dossiers, assets, ledger if episodes else ())
        interventions = open_interventions(ledger)
    seen = Observations(survey=survey, dossiers=tuple(dossiers), episodes=episodes, interventions=interventions)
    seen = private.joined_with(seen)
    matched = find_candidates(seen)
    dossiers = [*matched.dossiers, *with_verdicts(matched.added, reviews)]
    dossiers = ranked(dossier for dossier in dossiers if _concerns(dossier, survey.snapshot.subfolder))
    candidates = matched.candidates_of(dossiers)
    return Analysis(
        survey=survey,
        scope=scope,
        dossiers=dossiers,
        assets=assets,
        coverage=reason_codes(seen, candidates),
        candidates=candidates,
        episodes=episodes,
        leads=unreviewed((*leads, *private.leads), reviews),
        reviews=reviews,
        ledger=ledger,
        wordings=wordings,
        sessions=collected.window if collected else None,
        supplied_episodes=collected.supplied if collected else 0,
        notices=(*(collected.notices if collected else ()), *private.notices, *matched.notices),
    )


def without_loops(survey: Survey, scope: Scope) -> Analysis:
    """Enough to list the assets, when files are the only evidence."""
    return Analysis(survey=survey, scope=scope, dossiers=[], assets=survey.assets, coverage={})


def _private_evidence(survey: Survey, scope: Scope, found: PrivateEvidence) -> PrivateEvidence:
    if Include.FEEDBACK in scope.include:
        from loopdiscovery.loops.recorded.feedback import (
            add_feedback,  # only a run that reads a store pays for its reader
        )

        add_feedback(found, survey, scope)
    if scope.include & {Include.MEMORY, Include.USER_MEMORY}:
        from loopdiscovery.loops.recorded.memory.notes import add_memory

        add_memory(found, survey, scope)
    return found


def _concerns(dossier: Dossier, folder: str) -> bool:
    """Whether a loop is stated in a folder, or is about files in it."""
    paths = [evidence.path or "" for evidence in dossier.loop.evidence]
    paths += (match.signal.signature.scope for match in dossier.matches[:1])
    for statement in dossier.statements:
        paths += (statement.cwd, *statement.trigger_paths, *statement.target_paths)
    return not folder or any(is_within(path, folder) for path in paths)
