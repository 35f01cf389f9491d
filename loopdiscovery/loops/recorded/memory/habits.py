"""A confirmed pattern is a declared loop; an unconfirmed one is a lead."""

from dataclasses import replace

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.guidance import Guidance
from loopdiscovery.loops.owners import gate_owner
from loopdiscovery.loops.recorded.memory.notebook import Notebook
from loopdiscovery.loops.recorded.memory.wording import key_terms
from loopdiscovery.loops.recorded.memory.written import Written
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.leads import Lead, LeadKind
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import Confidence, Decision, Enforcement, EvidenceState, Recurrence, Role
from loopdiscovery.stores.memory.entry import Entry
from loopdiscovery.syntax.redaction import redact
from loopdiscovery.syntax.similarity import stem, words

_WORTH_OF_A_GATE = 44
_WORTH_OF_A_LINE = 35
_ALIKE = 0.4
_MOST_SHOWN = 20


def habit_loop(entry: Entry, book: Notebook, written: Written, survey: Survey) -> Dossier:
    loop = Loop(
        id=short_id(book.ref(entry), entry.created_at),
        title=f"A confirmed {entry.type}: {book.label(entry)}",
        signature=f"{entry.type}: {book.label(entry)}",
        recurrence=Recurrence.DECLARED,
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(EvidenceState.MISSING),
        current_owner=None,
        proposed_owner=None,
        confidence=Confidence.MEDIUM,
        gap="it is only in private memory, where no other person's agent can read it",
        action="Add it to this repository's memory, if it applies here",
        acceptance="an agent with no access to the note follows it",
        evidence=book.evidence([entry]),
    )
    verdict = written.enforcement(entry.content)
    if verdict and verdict.enforcement is Enforcement.ENFORCED and verdict.enforced_by:
        gate = verdict.enforced_by[0]
        return _owned(loop, Owner(verdict.enforcer, gate.path, gate.line), "enforces it")
    is_checkable = verdict is not None and verdict.enforcement.is_gap and verdict.is_checkable
    if not is_checkable and (guide := written.guide(entry.content)):
        proof = ("that the line means the same: only their words were compared",)
        return _owned(replace(loop, missing_proof=proof), guide, "has the same words")
    if book.is_personal:
        return Dossier(loop=replace(loop, missing_proof=("that this habit applies to this repository",)))
    owner = gate_owner(survey) if is_checkable else rule_file(survey)
    edit = "Run the check from" if is_checkable else "Write, as one line,"
    return Dossier(
        loop=replace(
            loop,
            decision=Decision.EXTEND if survey.snapshot.is_file(owner.path) else Decision.CREATE,
            proposed_owner=owner,
            priority_score=_WORTH_OF_A_GATE if is_checkable else _WORTH_OF_A_LINE,
            action=f"{edit} note {entry.id} (`loopdiscovery memory list {entry.type}`) in {owner.path}",
            acceptance=f"a change that skips it fails {owner.path}" if is_checkable else loop.acceptance,
        )
    )


def habit_lead(entry: Entry, book: Notebook, written: Written) -> Lead:
    alike = (book.entries[at].id for at in book.wording.holding(entry.content, _ALIKE))
    ids = list(dict.fromkeys([entry.id, *alike]))
    duty, about = written.duty(entry.content), key_terms(entry.content)
    shown_terms = tuple(dict.fromkeys(word for word in words(redact(entry.content)) if stem(word) in about))
    return Lead(
        id=short_id("lead", book.ref(entry), entry.created_at),
        kind=LeadKind.NOTE,
        title=f"An unconfirmed {entry.type}: {book.name} note {entry.id}",
        count=len(ids),
        notes=tuple(f"{book.name}:{one}" for one in ids[:_MOST_SHOWN]),
        supports=duty.loop.id if duty else None,
        terms=shown_terms[:_MOST_SHOWN] if book.shows_text else None,
    )


def rule_file(survey: Survey) -> Owner:
    """The Rule that the repository's main host always loads."""
    return Guidance(survey).rule_file(next(iter(survey.inventory.hosts), ""))


def _owned(loop: Loop, owner: Owner, how: str) -> Dossier:
    owned = replace(
        loop,
        decision=Decision.TRY_EXISTING,
        coverage=Coverage(EvidenceState.WIRED),
        current_owner=owner,
        gap=f"{owner} {how}",
        action=f"Rely on {owner}, and retire the note",
        evidence=(*loop.evidence, Evidence(role=Role.SUPPORTING, path=owner.path, line=owner.line, note=how)),
    )
    return Dossier(loop=owned, is_settled=True)
