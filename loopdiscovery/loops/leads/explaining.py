"""What `explain` says of a lead: what is known, and the review that would settle it."""

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Coverage, Evidence, Loop
from loopdiscovery.model.words import Decision, EvidenceState, Recurrence, Role
from loopdiscovery.syntax.plain_text import counted


def lead_dossier(lead: Lead) -> Dossier:
    words = f"they share the words {', '.join(lead.terms)}" if lead.terms else "--excerpts shows the words they share"
    support = f"; it supports the loop {lead.supports}" if lead.supports else ""
    confirm = f"`loopdiscovery review confirm {lead.id}` if they mean the same, or else " if lead.episodes else ""
    loop = Loop(
        id=lead.id,
        title=lead.title,
        signature="",
        commands=lead.commands,
        recurrence=Recurrence.UNCERTAIN,
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(EvidenceState.UNOBSERVED),
        current_owner=None,
        proposed_owner=None,
        host=lead.hosts[0] if len(lead.hosts) == 1 else None,
        confidence=lead.confidence,
        gap=f"a lead, from {counted(lead.count, 'task' if lead.episodes else 'note')}; {words}{support}",
        action=f"Run {confirm}`loopdiscovery review reject {lead.id}`, with the same scope options",
        acceptance="a review has settled it",
        missing_proof=("that the similar words mean the same work",),
        evidence=(
            *(Evidence(role=Role.SUPPORTING, episode=episode, note="has the wording") for episode in lead.episodes),
            *(Evidence(role=Role.SUPPORTING, note=f"memory note {note}") for note in lead.notes),
        ),
    )
    return Dossier(loop=loop)
