"""What recurs in independent tasks, joined with what the files already show."""

from collections.abc import Callable, Iterator, Sequence

from loopdiscovery.model.proposals import Proposal
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import Review, Subject
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.episodes.banned_commands import for_block, line_giving
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster, Match, cluster_signals
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.duties import carried_out, share_out_procedures
from loopdiscovery.sources.episodes.environments import with_environments_joined
from loopdiscovery.sources.episodes.errands import for_errand
from loopdiscovery.sources.episodes.exercised import controls_behind, exercised_gates
from loopdiscovery.sources.episodes.failures import for_failure
from loopdiscovery.sources.episodes.fixes import for_fix
from loopdiscovery.sources.episodes.leads import lead_observations
from loopdiscovery.sources.episodes.outliers import costliest_single, for_outlier
from loopdiscovery.sources.episodes.procedures import for_procedure
from loopdiscovery.sources.episodes.proposals import Recurring, recurring
from loopdiscovery.sources.episodes.reviewed_owners import with_chosen_owner
from loopdiscovery.sources.episodes.reviewed_signals import reference, with_named_pattern
from loopdiscovery.sources.episodes.root_causes import by_root_cause, is_defect_behind
from loopdiscovery.sources.episodes.skills import for_missing_skill, for_skill_use
from loopdiscovery.sources.episodes.supplied import for_severe_event, for_supplied
from loopdiscovery.sources.episodes.ways_out import with_loading_script, with_quoting_joined, with_set_up_joined
from loopdiscovery.sources.episodes.workarounds import for_workaround
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, Occurred, about
from loopdiscovery.sources.pulls.proposals import for_failed_step, for_flake, for_review_request
from loopdiscovery.sources.sessions.collect import episodes_in
from loopdiscovery.sources.sessions.episode import SignalKind

# A kind that is not listed was given by a review or by another system.
_PROPOSERS: dict[SignalKind, Callable[[Cluster, Workload], Proposal | None]] = {
    SignalKind.FAILURE: for_failure,
    SignalKind.FAILURE_AND_FIX: for_fix,
    SignalKind.WORKAROUND: for_workaround,
    SignalKind.PROCEDURE: for_errand,
    SignalKind.SKILL_USE: for_skill_use,
    SignalKind.MISSING_SKILL: for_missing_skill,
    SignalKind.BLOCK: for_block,
    SignalKind.SEVERE_EVENT: for_severe_event,
    SignalKind.FAILED_STEP: for_failed_step,
    SignalKind.FLAKE: for_flake,
    SignalKind.REVIEW_REQUEST: for_review_request,
}


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    assert inquiry.tasks is not None
    workload, known = inquiry.tasks.workload, inquiry.cases()
    clusters = _recurring(workload)
    proposals = [(one, _PROPOSERS.get(one.kind, for_supplied)(one, workload)) for one in clusters]
    fixers = {step_key(one.signature.procedure) for one in clusters if one.kind is SignalKind.FAILURE_AND_FIX}
    of_duties, procedures = share_out_procedures(known, fixers, workload)
    proposals += [(cluster, for_procedure(cluster, workload)) for cluster in procedures]
    if outlier := costliest_single(workload):
        proposals.append((outlier, for_outlier(outlier, workload)))
    shown: dict[str, tuple[Match, ...]] = {}
    for case, cluster in of_duties:
        shown[case.key] = cluster.matches
        yield from carried_out(case, cluster, workload)
    for root, symptoms in by_root_cause([recurring(one, said, workload) for one, said in proposals if said], workload):
        defect = next((case for case in known if case.key not in shown and is_defect_behind(case, root)), None)
        key, proposal = _as_confirmed(root._replace(key=defect.key) if defect else root, inquiry.reviews, workload)
        shown[key] = root.cluster.matches
        yield from about(key, proposal, *symptoms)
    named = {review.id: review for review in inquiry.reviews if review.about is Subject.LOOP and review.pattern}
    for key, matches in shown.items():
        yield from about(key, *(Occurred(with_named_pattern(match, named.get(key))) for match in matches))
    yield from exercised_gates(known, workload)
    in_folder = {episode.id for episode in episodes_in(inquiry.survey.snapshot.subfolder, inquiry.episodes)}
    for wording in inquiry.tasks.wordings.open:
        if not in_folder.isdisjoint(wording.by_task):
            yield from lead_observations(wording, shown, excerpts=inquiry.scope.excerpts)


def _recurring(workload: Workload) -> list[Cluster]:
    clusters = []
    joined = with_quoting_joined(with_set_up_joined(cluster_signals(workload.episodes)))
    for cluster in with_environments_joined(joined, workload):
        # A block is a control that worked, unless a guide gives the command, or that very block was wrong or harmless.
        if cluster.kind is SignalKind.BLOCK and not line_giving(cluster, workload):
            wrong = (one for one in cluster.matches if one.signal.false_positive or _was_harmless(one, workload))
            cluster = replace(cluster, matches=tuple(wrong))
        if cluster.count >= MIN_EPISODES or cluster.kind is SignalKind.SEVERE_EVENT:
            clusters.append(with_loading_script(cluster, workload))
    # A signal of no kind that names a pattern is given its loop by that pattern.
    return [one for one in clusters if not (one.kind is SignalKind.OTHER and one.signal.pattern)]


def _was_harmless(block: Match, workload: Workload) -> bool:
    is_got_round = block.signal.provenance is Provenance.HOST_OBSERVED and block.signal.worked_around
    return bool(is_got_round) and any(controls_behind(block.episode, block.signal, workload))


def _as_confirmed(found: Recurring, reviews: Sequence[Review], workload: Workload) -> tuple[str, Proposal]:
    """A confirmed lead's loop keeps the lead's id. Of several with one name, it takes the first one's."""
    references = {ref for match in found.cluster.matches for ref in match.signal.evidence_refs}
    review = next((one for one in reviews if one.about is Subject.LEAD and reference(one) in references), None)
    if review is None:
        return found.key, found.proposal
    return review.id, with_chosen_owner(found, review, workload) if review.owner else found.proposal
