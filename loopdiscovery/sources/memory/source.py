"""Ritual memory as evidence. Notes state habits and corrections; however many there are, they observe nothing."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Include
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.memory.corrections import repeated_correction, unpromoted
from loopdiscovery.sources.memory.habits import habit, habit_lead
from loopdiscovery.sources.memory.notebook import Notebook
from loopdiscovery.sources.memory.wording import Wording
from loopdiscovery.sources.memory.written import SAYS_THE_SAME, Written
from loopdiscovery.sources.observation import Case, Noted, Observation, Support, about
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.stores.memory.database import FILE_NAME, read_entries
from loopdiscovery.stores.memory.entry import Certainty, Entry, EntryType, Status
from loopdiscovery.stores.private import local_file, user_file


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    cases = inquiry.cases()
    written = Written(inquiry.survey, cases)
    for source in (Include.MEMORY, Include.USER_MEMORY):
        if source in inquiry.scope.include and (entries := _current_notes(inquiry, source)):
            inquiry.has_notes = True
            book = Notebook(entries, is_personal=source is Include.USER_MEMORY, shows_text=inquiry.scope.excerpts)
            yield from _habits(book, written, inquiry.survey)
            yield from _corrections(book, written, cases)


def _current_notes(inquiry: Inquiry, source: Include) -> list[Entry]:
    """A note that is due to decay is left out, whether or not `memory decay` has been run."""
    personal, root = source is Include.USER_MEMORY, inquiry.survey.snapshot.root
    try:
        path = user_file(FILE_NAME) if personal else local_file(root, FILE_NAME)
        entries = read_entries(path) if os.path.lexists(path) else []
    except LoopDiscoveryError as error:
        inquiry.leave_out(source, error, user_file(FILE_NAME).parent if personal else root)
        return []
    now = datetime.now(UTC)
    active = [entry for entry in entries if entry.status is Status.ACTIVE]
    current = [entry for entry in active if not entry.is_due_to_decay(now)]
    if overdue := len(active) - len(current):
        inquiry.notices.append(Reason("memory.overdue", count=overdue, store=source))
    elif not current:
        inquiry.notices.append(Reason("memory.empty", store=source))
    return current


def _habits(book: Notebook, written: Written, survey: Survey) -> Iterator[Observation]:
    for entry in book.entries:
        if entry.type not in (EntryType.PATTERN, EntryType.ANTI_PATTERN):
            continue
        if entry.confidence is not Certainty.SURE:
            lead = habit_lead(entry, book, written)
            yield Observation(lead.id, lead)
        elif duty := written.duty(entry.content):
            yield Observation(duty.key, Support(book.evidence([entry])))
        else:
            yield Observation(short_id(book.ref(entry), entry.created_at), habit(entry, book, written, survey))


def _corrections(book: Notebook, written: Written, cases: list[Case]) -> Iterator[Observation]:
    seen = [one for one in cases if one.matches and one.matches[0].signal.kind is SignalKind.CORRECTION]
    titles = ["" if isinstance(one.proposal.title, Reason) else one.proposal.title for one in seen]
    wording = Wording([f"{title} {one.proposal.signature}" for title, one in zip(titles, seen, strict=True)])
    for group in unpromoted(book, written):
        same = next((seen[at] for entry in group for at in wording.holding(entry.content, SAYS_THE_SAME)), None)
        proposal, refs = repeated_correction(group, book), tuple(map(book.ref, group))
        noted = Noted(is_severe=False, signature=proposal.signature, summary=proposal.title, refs=refs)
        if same:
            yield from about(same.key, Support(proposal.evidence), noted)
        else:
            yield from about(short_id("corrections", refs[0], group[0].created_at), proposal, noted)
