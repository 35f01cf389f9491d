"""A confirmed pattern is a declared loop; an unconfirmed one is a lead."""

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.leads import Lead, LeadKind
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement, EvidenceState, Recurrence, Role
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.memory.notebook import Notebook
from loopdiscovery.sources.memory.wording import key_terms
from loopdiscovery.sources.memory.written import Written
from loopdiscovery.sources.owners import gate_owner
from loopdiscovery.stores.memory.entry import Entry
from loopdiscovery.syntax.redaction import redact
from loopdiscovery.syntax.similarity import stem, words

_ALIKE = 0.4
_MOST_SHOWN = 20


def habit(entry: Entry, book: Notebook, written: Written, survey: Survey) -> Proposal:
    noted = Proposal(
        title=Reason("memory.confirmed", type=entry.type, label=book.label(entry)),
        standing=Standing.UNPROVEN,
        why=Reason("memory.private"),
        fix=Reason("memory.share-it"),
        done_if=Reason("memory.followed"),
        signature=f"{entry.type}: {book.label(entry)}",
        recurrence=Recurrence.DECLARED,
        evidence=book.evidence([entry]),
    )
    verdict = written.enforcement(entry.content)
    if verdict and verdict.enforcement is Enforcement.ENFORCED and verdict.enforced_by:
        gate = verdict.enforced_by[0]
        return _owned(noted, Owner(verdict.enforcer, gate.path, gate.line), Reason("duty.holds-it"))
    is_checkable = verdict is not None and verdict.enforcement.is_gap and verdict.is_checkable
    if not is_checkable and (guide := written.guide(entry.content)):
        unproved = replace(noted, missing_proof=(Reason("memory.proof-of-meaning"),))
        return _owned(unproved, guide, Reason("memory.same-words"))
    if book.is_personal:
        return replace(noted, missing_proof=(Reason("memory.proof-of-scope"),))
    owner = gate_owner(survey) if is_checkable else rule_file(survey)
    code = "memory.run-it" if is_checkable else "memory.write-it"
    return replace(
        noted,
        standing=Standing.LACKING,
        proposed=owner,
        harm=Harm.UNRUN_CHECK if is_checkable else Harm.SMALL,
        fix=Reason(code, note=str(entry.id), type=entry.type, path=owner.path),
        done_if=Reason("memory.skip-fails", path=owner.path) if is_checkable else noted.done_if,
    )


def habit_lead(entry: Entry, book: Notebook, written: Written) -> Lead:
    alike = (book.entries[at].id for at in book.wording.holding(entry.content, _ALIKE))
    ids = list(dict.fromkeys([entry.id, *alike]))
    duty, about = written.duty(entry.content), key_terms(entry.content)
    shown_terms = tuple(dict.fromkeys(word for word in words(redact(entry.content)) if stem(word) in about))
    return Lead(
        id=short_id("lead", book.ref(entry), entry.created_at),
        kind=LeadKind.NOTE,
        title=Reason("memory.unconfirmed", type=entry.type, store=book.name, note=str(entry.id)),
        count=len(ids),
        notes=tuple(f"{book.name}:{one}" for one in ids[:_MOST_SHOWN]),
        supports=duty.key if duty else None,
        terms=shown_terms[:_MOST_SHOWN] if book.shows_text else None,
    )


def rule_file(survey: Survey) -> Owner:
    """The Rule that the repository's main host always loads."""
    return GuideLines(survey).rule_file(next(iter(survey.inventory.hosts), ""))


def _owned(noted: Proposal, owner: Owner, how: Reason) -> Proposal:
    return replace(
        noted,
        standing=Standing.OWNED,
        configured=EvidenceState.WIRED,
        current=owner,
        why=Reason("memory.owned", owner=owner, how=how),
        fix=Reason("memory.retire", owner=owner),
        evidence=(*noted.evidence, Evidence(role=Role.SUPPORTING, path=owner.path, line=owner.line, note=how)),
    )
