"""Reads the duties that a repository's guides state."""

from collections.abc import Iterator, Mapping

from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.guidance.claims import cues
from loopdiscovery.guidance.claims.outline import Outline
from loopdiscovery.guidance.claims.phrases import CODE
from loopdiscovery.guidance.claims.sentences import split_sentences
from loopdiscovery.guidance.claims.terms import Terms
from loopdiscovery.guidance.claims.triggers import find_cadence, mentions_cadence
from loopdiscovery.guidance.duties.protected_paths import ProtectedPaths
from loopdiscovery.guidance.duties.required_work import RequiredWork, join_checklists
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.findings import Withheld
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

MAX_GUIDE_LENGTH = 300_000

_DESCRIPTION_ROOM = 600  # characters at the top of a file in which its description opens


def read_statements(snapshot: Snapshot, inventory: Inventory, withheld: list[Withheld]) -> list[Statement]:
    skills = {basename(parent(guide.path)): guide.path for guide in inventory.guides if guide.kind is AssetKind.SKILL}
    statements = [statement for guide in inventory.guides for statement in _read(snapshot, guide, skills, withheld)]
    return sorted(statements, key=lambda statement: (statement.path, statement.line))


def _read(snapshot: Snapshot, guide: Guide, skills: Mapping[str, str], withheld: list[Withheld]) -> Iterator[Statement]:
    if guide.kind is not AssetKind.RULE:
        yield from _declared_cadence(snapshot, guide)
        if not _may_state_a_duty(snapshot.text(guide.path) or ""):
            return
    if len(snapshot.text(guide.path) or "") > MAX_GUIDE_LENGTH:
        snapshot.skip(guide.path, f"its duties were not read: it is longer than {MAX_GUIDE_LENGTH:,} characters")
        return
    blocks, terms = snapshot.markdown(guide.path).blocks, Terms(snapshot, guide, skills)
    outline = Outline(terms, blocks)
    required, protected = RequiredWork(guide, terms, outline, withheld), ProtectedPaths(guide, terms, outline, withheld)
    yield from join_checklists(statement for block in blocks for statement in required.read(block))
    yield from (statement for block in blocks for statement in protected.read(block))


def _may_state_a_duty(text: str) -> bool:
    words = text.lower()
    return cues.may_hold_trigger(words) or cues.may_hand_in(words) or cues.may_guard_generated_files(words)


def _declared_cadence(snapshot: Snapshot, guide: Guide) -> Iterator[Statement]:
    """A Skill or command that describes itself as scheduled work: "Write the weekly digest"."""
    document = snapshot.markdown(guide.path)
    if not mentions_cadence(document.text[:_DESCRIPTION_ROOM]) or not (front_matter := document.front_matter):
        return
    description = front_matter.fields["description"]
    for sentence in split_sentences(description.text, description.text_line, lambda _: CODE)[:1]:
        if trigger := find_cadence(sentence):
            yield Statement(
                guide=guide,
                line=description.line,
                end_line=max(description.line, min(description.end_line, description.text_line + 1)),
                type=DutyType.CADENCE,
                text=sentence.quote(),
                trigger=trigger.text,
                skill=basename(parent(guide.path)) if guide.kind is AssetKind.SKILL else None,
                # "A weekly digest" may only name what it makes, on request.
                needs_judgement=not trigger.words.startswith(("every", "each", "once")),
            )
