"""Where the repository already says, or enforces, what a note says."""

import re
from collections.abc import Sequence
from functools import cached_property

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims.negation import is_negated_at
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.sources.memory.notebook import STORE
from loopdiscovery.sources.memory.wording import Wording, code_spans
from loopdiscovery.sources.observation import Case
from loopdiscovery.syntax.blocks import BlockKind

SAYS_THE_SAME = 0.6  # of a note's terms
_PASSAGES = (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.ROW, BlockKind.FENCE)
_ON_EVERY_CHANGE = r"(?i)\b(?:before|after|every|each)\b.{0,40}\b(?:commit|push|merg|pull request|PRs?\b|chang|edit)"


class Written:
    def __init__(self, survey: Survey, cases: Sequence[Case]) -> None:
        self._survey = survey
        self._duties = [(statement, case) for case in cases for statement in case.statements]

    def duty(self, text: str) -> Case | None:
        """The declared loop whose command the text asks for, or whose statement it repeats."""
        for statement, case in self._duties:
            if any(_asks_for(text, command.text) for command in statement.commands):
                return case
        return next((self._duties[at][1] for at in self._duty_wording.restating(text, SAYS_THE_SAME)), None)

    def guide(self, text: str) -> Owner | None:
        """A Rule's line before that of any other guide."""
        owners = [self._passages[at][0] for at in self._passage_wording.restating(text, SAYS_THE_SAME)]
        return min(owners, key=lambda owner: owner.kind is not AssetKind.RULE, default=None)

    def enforcement(self, text: str) -> Verdict | None:
        """For a text that asks for commands on every change: whether a Gate fails without them."""
        commands = tuple(Hop(STORE, 1, command) for command in code_spans(text) if _asks_for(text, command))
        if not commands or not re.search(_ON_EVERY_CHANGE, text):
            return None
        guide = Guide(path=STORE, kind=AssetKind.RULE, hosts=())
        duty = Statement(guide=guide, line=1, end_line=1, type=DutyType.RUN_COMMAND, text=text, commands=commands)
        return self._survey.enforcer.judge(duty)

    @cached_property
    def _duty_wording(self) -> Wording:
        return Wording([f"{statement.trigger} {statement.text}" for statement, _ in self._duties])

    @cached_property
    def _passages(self) -> list[tuple[Owner, str]]:
        """Each with the heading above it, which often holds its subject."""
        return [
            (Owner(guide.kind, guide.path, block.line), " ".join(one.text for one in (*block.headings[-1:], block)))
            for guide in self._survey.inventory.guides
            for block in self._survey.snapshot.markdown(guide.path).blocks
            if block.kind in _PASSAGES and block.text
        ]

    @cached_property
    def _passage_wording(self) -> Wording:
        return Wording([text for _, text in self._passages])


def _asks_for(text: str, command: str) -> bool:
    """A command of one word counts only as code: `make` is also a verb."""
    edges = (r"(?<![\w-])", r"(?![\w:-])") if " " in command else ("(?<=`)", "(?=`)")
    found = re.search(re.escape(command).join(edges), text) if command in text else None
    return found is not None and not is_negated_at(text, found.start())
