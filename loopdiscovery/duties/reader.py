"""Reads the duties that a repository's guides state."""

from collections.abc import Iterator, Mapping

from loopdiscovery.duties.prose.page import Page
from loopdiscovery.duties.prose.phrases import CODE
from loopdiscovery.duties.prose.sentences import split_sentences
from loopdiscovery.duties.prose.terms import Terms
from loopdiscovery.duties.prose.triggers import find_cadence
from loopdiscovery.duties.statement import Statement
from loopdiscovery.inventory.records import Guide, Inventory
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot


def read_statements(snapshot: Snapshot, inventory: Inventory) -> list[Statement]:
    skills = {basename(parent(guide.path)): guide.path for guide in inventory.guides if guide.kind is AssetKind.SKILL}
    statements = [statement for guide in inventory.guides for statement in _read(snapshot, guide, skills)]
    return sorted(statements, key=lambda statement: (statement.path, statement.line))


def _read(snapshot: Snapshot, guide: Guide, skills: Mapping[str, str]) -> Iterator[Statement]:
    blocks = snapshot.markdown(guide.path).blocks
    if guide.kind is not AssetKind.RULE:
        yield from _declared_cadence(snapshot, guide)
    yield from Page(guide, Terms(snapshot, guide, skills), blocks).read(blocks)


def _declared_cadence(snapshot: Snapshot, guide: Guide) -> Iterator[Statement]:
    """A Skill or command that describes itself as scheduled work: "Write the weekly digest"."""
    front_matter = snapshot.markdown(guide.path).front_matter
    if not front_matter:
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
                needs_judgement=trigger.words.startswith("periodic"),
            )
