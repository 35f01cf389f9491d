"""The loop that a user names on the command line."""

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.decide import decide
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import EvidenceState, Recurrence, Role
from loopdiscovery.sources.observation import Case, Observation
from loopdiscovery.syntax.plain_text import counted


def find_loop(analysis: Analysis, rank_or_id: str, *, or_lead: bool = False) -> Dossier:
    """A handoff by its rank, or any loop by its id or the start of it."""
    wanted = rank_or_id.strip().lower()
    if wanted.isdecimal():
        shown = {str(rank): dossier for rank, dossier in enumerate(handoffs(analysis.dossiers), 1)}
        if wanted in shown:
            return shown[wanted]
        problem = f"there is no handoff {wanted}: this run has {counted(len(shown), 'handoff')}"
    else:
        matches = [dossier for dossier in analysis.dossiers if wanted and dossier.loop.id.startswith(wanted)]
        leads = [lead for lead in analysis.leads if wanted and lead.id.startswith(wanted) and not matches]
        if leads and not or_lead:
            raise LoopDiscoveryError(f"`{rank_or_id}` is a lead, not yet a loop. `review confirm` makes it one.")
        matches += map(_as_loop, leads)
        if len(matches) == 1:
            return matches[0]
        problem = f"{'more than one' if matches else 'no'} loop has the id `{rank_or_id}`"
    raise LoopDiscoveryError(f"{problem}. `discover --all` lists the ids; give both commands the same scope options.")


def _as_loop(lead: Lead) -> Dossier:
    """What `explain` says of a lead: what is known, and the review that would settle it."""
    words = Reason("lead.shared-words" if lead.terms else "lead.words-hidden", terms=lead.terms)
    why = "lead.from-tasks" if lead.episodes else "lead.from-notes"
    tasks = (Evidence(role=Role.SUPPORTING, episode=one, note=Reason("lead.has-wording")) for one in lead.episodes)
    notes = (Evidence(role=Role.SUPPORTING, note=Reason("lead.note", note=one)) for one in lead.notes)
    proposal = Proposal(
        title=lead.title,
        standing=Standing.UNPROVEN,
        why=Reason(why, count=lead.count, words=words, supports=lead.supports),
        fix=Reason("lead.confirm-or-reject" if lead.episodes else "lead.reject", id=lead.id),
        done_if=Reason("lead.settled"),
        confidence=lead.confidence,
        commands=lead.commands,
        recurrence=Recurrence.UNCERTAIN,
        configured=EvidenceState.UNOBSERVED,
        missing_proof=(Reason("lead.proof"),),
        evidence=(*tasks, *notes),
    )
    case = Case(lead.id, (Observation(lead.id, proposal),))
    return Dossier(case, decide(case))
