"""Reads the duties that a repository's guides state."""

import re

from loopdiscovery.duties.statement import Statement
from loopdiscovery.inventory.records import Inventory
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import DutyType
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import BlockKind

_TRIGGER = re.compile(
    r"\b(?:(before) (?:\w+ )?(?:commit|push|pull request)\w*|(?:after|whenever) (?:you )?chang\w+)", re.I
)


def read_statements(snapshot: Snapshot, inventory: Inventory) -> list[Statement]:
    statements = []
    for guide in inventory.guides:
        for block in snapshot.markdown(guide.path).blocks:
            trigger = _TRIGGER.search(" ".join([block.text, *(heading.text for heading in block.headings[-1:])]))
            if block.kind is BlockKind.FENCE:
                spans = [(line, text) for line, text in enumerate(block.text.split("\n"), block.text_line) if text]
            else:
                spans = [(code.line, code.text) for code in block.codes if " " in code.text]
            if trigger and spans:
                statements.append(
                    Statement(
                        guide=guide,
                        line=block.line,
                        end_line=block.end_line,
                        type=DutyType.RUN_COMMAND if trigger[1] else DutyType.CHANGE_COUPLED,
                        text=" ".join(block.text.split()),
                        trigger=trigger[0],
                        commands=tuple(Hop(guide.path, line, text) for line, text in spans),
                        cwd=guide.scope,
                    )
                )
    return statements
