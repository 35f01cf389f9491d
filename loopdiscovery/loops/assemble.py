"""From all the evidence to ranked loops, one source at a time. A stage is imported only if it has evidence to add."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.conclude import concluded
from loopdiscovery.loops.declared.duties import declared_loops
from loopdiscovery.loops.declared.runbooks import runbook_loops
from loopdiscovery.loops.declared.schedules import schedule_loops
from loopdiscovery.loops.declared.uncalled_checks import uncalled_check_loops
from loopdiscovery.loops.entropy.findings import entropy_loops
from loopdiscovery.loops.reviews.verdicts import stored_reviews, with_reviews
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import Include

if TYPE_CHECKING:
    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.sources.sessions.collect import Collected
    from loopdiscovery.sources.sessions.episode import Episode

    LedgerEvaluator = Callable[[Sequence[Episode]], tuple[Evaluation, ...]]  # given the reviewed episodes


def assemble(survey: Survey, scope: Scope, collected: Collected | None, evaluate_ledger: LedgerEvaluator) -> Analysis:
    analysis = _from_files(survey, scope)
    if collected:
        from loopdiscovery.loops.episodes import with_episodes

        analysis = with_episodes(analysis, collected)
    if survey.history:
        from loopdiscovery.loops.history import with_history

        analysis = with_history(analysis, survey.history)
    if scope.include & {Include.FEEDBACK, Include.MEMORY, Include.USER_MEMORY}:
        from loopdiscovery.loops.recorded.private_stores import with_private_stores

        analysis = with_private_stores(analysis)
    analysis = with_reviews(analysis)
    if ledger := evaluate_ledger(analysis.episodes):
        from loopdiscovery.loops.recorded.ledger import with_ledger

        analysis = with_ledger(analysis, ledger)
    return concluded(analysis)


def _from_files(survey: Survey, scope: Scope) -> Analysis:
    dossiers = entropy_loops(survey, declared_loops(survey))
    dossiers += [*schedule_loops(survey), *runbook_loops(survey), *uncalled_check_loops(survey)]
    reviews = stored_reviews(survey.snapshot)
    return Analysis(survey=survey, scope=scope, assets=survey.assets, dossiers=dossiers, reviews=reviews)
