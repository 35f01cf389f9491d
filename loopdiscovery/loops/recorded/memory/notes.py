"""Ritual memory as evidence. Notes state habits and corrections; however many there are, they observe nothing."""

import os
from datetime import UTC, datetime

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Testimony
from loopdiscovery.loops.recorded.additions import Additions
from loopdiscovery.loops.recorded.memory.corrections import correction_loop, unpromoted
from loopdiscovery.loops.recorded.memory.habits import habit_lead, habit_loop
from loopdiscovery.loops.recorded.memory.notebook import Notebook
from loopdiscovery.loops.recorded.memory.wording import Wording
from loopdiscovery.loops.recorded.memory.written import SAYS_THE_SAME, Written
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.scope import Scope
from loopdiscovery.model.words import Include
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.stores.memory.database import FILE_NAME, read_entries
from loopdiscovery.stores.memory.entry import Certainty, Entry, EntryType, Status
from loopdiscovery.stores.private import local_file, user_file
from loopdiscovery.syntax.plain_text import counted


def add_memory(found: Additions, survey: Survey, scope: Scope) -> None:
    written = Written(survey, found.dossiers)
    for source in (Include.MEMORY, Include.USER_MEMORY):
        if source in scope.include and (entries := _current_notes(found, survey, source)):
            found.has_notes = True
            book = Notebook(entries, is_personal=source is Include.USER_MEMORY, shows_text=scope.excerpts)
            _add_habits(found, book, written, survey)
            _add_corrections(found, book, written)


def _current_notes(found: Additions, survey: Survey, source: Include) -> list[Entry]:
    """A note that is due to decay is left out, whether or not `memory decay` has been run."""
    personal, root = source is Include.USER_MEMORY, survey.snapshot.root
    try:
        path = user_file(FILE_NAME) if personal else local_file(root, FILE_NAME)
        entries = read_entries(path) if os.path.lexists(path) else []
    except LoopDiscoveryError as error:
        found.report_unreadable(source, error, user_file(FILE_NAME).parent if personal else root)
        return []
    now = datetime.now(UTC)
    active = [entry for entry in entries if entry.status is Status.ACTIVE]
    current = [entry for entry in active if not entry.is_due_to_decay(now)]
    if overdue := len(active) - len(current):
        found.notices.append(f"left out {counted(overdue, f'{source} note')} unused for 60 days; see `memory decay`")
    elif not current:
        found.notices.append(f"{source} holds no current note; `loopdiscovery memory add` stores one")
    return current


def _add_habits(found: Additions, book: Notebook, written: Written, survey: Survey) -> None:
    for entry in book.entries:
        if entry.type not in (EntryType.PATTERN, EntryType.ANTI_PATTERN):
            continue
        if entry.confidence is not Certainty.SURE:
            found.leads.append(habit_lead(entry, book, written))
        elif duty := written.duty(entry.content):
            found.support(duty, book.evidence([entry]))
        else:
            found.add(habit_loop(entry, book, written, survey))


def _add_corrections(found: Additions, book: Notebook, written: Written) -> None:
    seen = [one for one in found.dossiers if one.matches and one.matches[0].signal.kind is SignalKind.CORRECTION]
    wording = Wording([f"{one.loop.title} {one.loop.signature}" for one in seen])
    for group in unpromoted(book, written):
        same = next((seen[at] for entry in group for at in wording.holding(entry.content, SAYS_THE_SAME)), None)
        loop = correction_loop(group, book)
        if same:
            found.support(same, loop.evidence)
        else:
            found.add(Dossier(loop=loop))
        refs, held_by = tuple(map(book.ref, group)), same.loop.id if same else loop.id
        found.uncovered_corrections.append(
            Testimony(signature=loop.signature, summary=loop.title, refs=refs, loop=held_by)
        )
