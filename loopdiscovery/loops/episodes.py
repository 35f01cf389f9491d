"""Everything that episodes show, with the reviews applied: observed loops, and the leads that are left."""

from collections.abc import Sequence
from dataclasses import replace

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.leads.finding import find_wordings
from loopdiscovery.loops.leads.support import with_leads
from loopdiscovery.loops.observed.recurrence import mark_exercised, observed_loops
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.reviews.owners import with_chosen_owner
from loopdiscovery.loops.reviews.signals import reference, with_named_patterns, with_reviewed_signals
from loopdiscovery.model.reviews import Review, Subject
from loopdiscovery.sources.sessions.collect import Collected, episodes_in


def with_episodes(analysis: Analysis, collected: Collected) -> Analysis:
    notices = (*analysis.notices, *collected.notices)
    analysis = replace(analysis, sessions=collected.window, supplied_episodes=collected.supplied, notices=notices)
    if not collected.episodes:
        return analysis
    survey, reviews = analysis.survey, analysis.reviews
    wordings = find_wordings(collected.alike(), reviews, survey.snapshot)
    episodes = with_reviewed_signals(collected.episodes, reviews, wordings.reviewed)
    scene = Scene(survey, list(episodes), survey.history)
    dossiers = [_as_confirmed(one, reviews, scene) for one in observed_loops(scene, analysis.dossiers)]
    dossiers, episodes = with_named_patterns(dossiers, episodes, reviews)
    in_folder = {episode.id for episode in episodes_in(survey.snapshot.subfolder, episodes)}
    shown = [wording for wording in wordings.open if not in_folder.isdisjoint(wording.by_task)]
    dossiers, leads = with_leads(dossiers, shown, excerpts=analysis.scope.excerpts)
    assets = mark_exercised(analysis.assets, Scene(survey, list(episodes)))
    return replace(analysis, dossiers=dossiers, assets=assets, episodes=episodes, leads=leads, wordings=wordings)


def _as_confirmed(dossier: Dossier, reviews: Sequence[Review], scene: Scene) -> Dossier:
    """A confirmed lead's loop keeps the lead's id. Of several with one name, it takes the first one's."""
    references = {ref for match in dossier.matches for ref in match.signal.evidence_refs}
    review = next((one for one in reviews if one.about is Subject.LEAD and reference(one) in references), None)
    if review is None:
        return dossier
    loop = replace(dossier.loop, id=review.id)
    return replace(dossier, loop=with_chosen_owner(loop, review, scene) if review.owner else loop)
