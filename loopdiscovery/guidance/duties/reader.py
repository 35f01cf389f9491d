"""Reads the duties that a repository's guides state."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.guidance.claims import cues
from loopdiscovery.guidance.claims.outline import Outline
from loopdiscovery.guidance.claims.terms import Terms
from loopdiscovery.guidance.duties.protected_paths import ProtectedPaths
from loopdiscovery.guidance.duties.required_work import RequiredWork, join_checklists
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.findings import Withheld
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

MAX_GUIDE_LENGTH = 300_000


def read_statements(snapshot: Snapshot, inventory: Inventory, withheld: list[Withheld]) -> list[Statement]:
    skills = {basename(parent(guide.path)): guide.path for guide in inventory.guides if guide.kind is AssetKind.SKILL}
    statements = [statement for guide in inventory.guides for statement in _read(snapshot, guide, skills, withheld)]
    return sorted(statements, key=lambda statement: (statement.path, statement.line))


def _read(snapshot: Snapshot, guide: Guide, skills: Mapping[str, str], withheld: list[Withheld]) -> Iterator[Statement]:
    if guide.kind is not AssetKind.RULE and not _may_state_a_duty(snapshot.text(guide.path) or ""):
        return
    if len(snapshot.text(guide.path) or "") > MAX_GUIDE_LENGTH:
        snapshot.skip(guide.path, f"its duties were not read: it is longer than {MAX_GUIDE_LENGTH:,} characters")
        return
    blocks, terms = snapshot.markdown(guide.path).blocks, Terms(snapshot, guide, skills)
    outline = Outline(terms, blocks)
    required, protected = RequiredWork(guide, terms, outline, withheld), ProtectedPaths(guide, terms, outline, withheld)
    yield from join_checklists(statement for block in blocks for statement in required.read(block))
    yield from (statement for block in blocks for statement in protected.read(block))


@lru_cache(maxsize=512)  # for the copies of a guide
def _may_state_a_duty(text: str) -> bool:
    words = text.lower()
    return cues.may_hold_trigger(words) or cues.may_hand_in(words) or cues.may_guard_generated_files(words)
