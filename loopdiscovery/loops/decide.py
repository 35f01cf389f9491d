"""From a Case to its Loop. This is the only place that makes one, and it reads nothing but the case."""

from itertools import chain

from loopdiscovery.loops.rank import priority_of, tier_of
from loopdiscovery.model.loops import Coverage, Evidence, Loop, total_cost
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Decision, EvidenceState, Recurrence, Role
from loopdiscovery.sources.observation import BorneOut, Case, Exercised, Reviewed, Support

_INDEPENDENT_TASKS = 2
_MOST_TASKS_CITED = 10


def decide(case: Case) -> Loop:
    proposal = _as_it_stands(case)
    matches, supports = case.matches, case.all(Support)
    is_observed = len(matches) >= _INDEPENDENT_TASKS
    cost = total_cost(match.signal.cost for match in matches) if matches else None
    tier = tier_of(proposal, cost, is_observed=is_observed)
    has_a_cost = bool(matches) or any(support.shows_a_cost for support in supports)
    if not has_a_cost and any(support.shows_no_cost for support in supports):
        tier = None
    weight = proposal.weight + sum(support.weight for support in supports)
    since = [one for one in (proposal.since, *(support.since for support in supports)) if one]
    borne_out = case.all(BorneOut)
    return Loop(
        id=case.key,
        title=proposal.title,
        signature=proposal.signature,
        commands=tuple(dict.fromkeys(chain(proposal.commands, *(support.commands for support in supports)))),
        recurrence=Recurrence.OBSERVED if is_observed else proposal.recurrence,
        decision=_decision(proposal, case),
        coverage=Coverage(proposal.configured, _observed_state(proposal, case)),
        current_owner=proposal.current,
        proposed_owner=proposal.proposed,
        host=matches[-1].episode.host if matches else None,
        episode_count=len(matches) if matches or case.tasks_read else None,
        confidence=proposal.confidence,
        priority_score=priority_of(tier, proposal.confidence, weight),
        tier=tier,
        extent=_extent(case) if matches else proposal.extent or "",
        gap=proposal.why or "",
        since=borne_out[-1].result if borne_out else since[0] if since else "",
        action=proposal.fix,
        acceptance=proposal.done_if,
        missing_proof=proposal.missing_proof,
        cost=cost,
        reviewed_by=next((one.review.by.value for one in case.all(Reviewed)), None),
        evidence=_evidence(proposal, case),
    )


def _extent(case: Case) -> Reason:
    code = "pulls.in-pulls" if case.matches[-1].episode.is_pull_request else "loop.in-tasks"
    return Reason(code, hits=len(case.matches), tasks=case.tasks_read)


def _decision(proposal: Proposal, case: Case) -> Decision:
    match proposal.standing:
        case Standing.OVER:
            return Decision.SKIP
        case Standing.AT_FAULT:
            return Decision.REPAIR
        case Standing.OWNED:
            return Decision.COVERED if proposal.is_exercised else Decision.TRY_EXISTING
        case Standing.LACKING if proposal.proposed:
            return Decision.EXTEND if proposal.proposed.path in case.existing else Decision.CREATE
    return Decision.NEEDS_EVIDENCE


def _as_it_stands(case: Case) -> Proposal:
    """What came later overrules the source: a task that used the owner, a change that worked, a review."""
    proposal = case.proposal
    for used in case.all(Exercised):
        is_mending = proposal.standing is Standing.AT_FAULT
        proposal = replace(proposal, is_exercised=True, current=proposal.current if is_mending else used.owner)
    for change in case.all(BorneOut):
        if change.owner and not case.findings:  # old transcripts still show a loop that has ended
            kept = Reason("loop.keep", owner=change.owner)
            proposal = replace(proposal, standing=Standing.OWNED, is_exercised=True, proposed=None, why=None, fix=kept)
            proposal = replace(proposal, current=change.owner, configured=change.configured)
    for review, verdict in case.all(Reviewed):
        if review.is_a_skip:
            undo, holds = Reason("review.undo", id=review.id), Reason("review.still-holds")
            proposal = replace(proposal, standing=Standing.OVER, proposed=None, missing_proof=())
            proposal = replace(proposal, why=verdict, fix=undo, done_if=holds)
    return proposal


def _observed_state(proposal: Proposal, case: Case) -> EvidenceState:
    if case.all(BorneOut):
        return EvidenceState.OUTCOME_SUPPORTED
    return EvidenceState.EXERCISED if proposal.is_exercised else EvidenceState.UNOBSERVED


def _evidence(leading: Proposal, case: Case) -> tuple[Evidence, ...]:
    """Of the tasks, the newest: `episode_count` says how many there are in all."""
    tasks = [
        Evidence(
            role=Role.PRIMARY,
            provenance=match.signal.provenance,
            episode=match.episode.id,
            note=Reason("loop.task", day=(match.episode.started or "")[:10], times=match.signal.count),
        )
        for match in case.matches[-_MOST_TASKS_CITED:]
    ]
    cited = {(one.path, one.line) for one in leading.evidence}
    others = (one for account in case.all(Proposal) for one in account.evidence if (one.path, one.line) not in cited)
    supporting = (replace(one, role=Role.SUPPORTING) for support in case.all(Support) for one in support.evidence)
    return tuple(dict.fromkeys((*leading.evidence, *tasks, *others, *supporting)))
