"""What stands above a block, and so what it inherits: a trigger from its lead-in, its parent item or its heading."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

from loopdiscovery.guidance.claims import mood
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.phrases import PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence, split_sentences
from loopdiscovery.guidance.claims.terms import Terms
from loopdiscovery.guidance.claims.triggers import Trigger, find_title_trigger, find_trigger
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import DutyType
from loopdiscovery.syntax.blocks import Block, BlockKind

_HANDS_IN = Phrases(r"""
    ^\W*(?:git )?(?:commit|push)(?! (?:messages?|titles?|format|style|history|notifications?))
    ^\W*(?:open|create|submit|raise) (?:a |the |your )?(?:draft )?(?:pr|pull request|merge request)
""")
_CHANGE_COLUMN = Phrases(r"^[^|]{0,30}(?:chang(?:e|es|ed)|touch(?:ed)?|modif(?:y|ied)|edit(?:ed)?)[^|]{0,20}\|")
_WORKFLOW = Phrases(r"workflow|(?:development|dev|contribution) (?:process|loop|cycle|flow)|making changes")
_OTHER_WORKFLOW = Phrases(r"releas\w+|deploy\w*|publish\w*|ci|github|actions|debug\w*|set ?up|review|triage")
_LONGEST_LABEL = 70
_EXCUSES_BELOW = {
    mood.REMEDY: Stance.REMEDY,
    mood.AUTOMATIC: Stance.AUTOMATIC,
    mood.FORBIDDING_TITLE: Stance.FORBIDS,
    mood.NARROWED: Stance.NARROWED,
}


class Setting(Struct, frozen=True):
    trigger: Trigger | None = None
    lead_in: Sentence | None = None  # the words that directly introduce the block
    excuse: Stance | None = None  # under troubleshooting, an example or a list of things not to do
    is_emphatic: bool = False


class Outline:
    def __init__(self, terms: Terms, blocks: list[Block]) -> None:
        self._blocks = blocks
        self._terms = terms
        self._sentences: dict[Block, list[Sentence]] = {}
        self._below: dict[Block, Setting] = {}
        self._last_hand_in: dict[Block, Block | None] = {}

    def sentences(self, block: Block) -> list[Sentence]:
        if block not in self._sentences:
            text = "" if block.kind in (BlockKind.FENCE, BlockKind.HTML) else block.text
            self._sentences[block] = split_sentences(text, block.text_line, self._terms.mark_of)
        return self._sentences[block]

    def setting(self, block: Block) -> Setting:
        """Worked out from the top down, so that no depth of nesting exhausts the stack."""
        unknown = list(takewhile(lambda above: above not in self._below, introducers(block)))
        for above in reversed(unknown):
            self._below[above] = self._passed_down(above, self._own_setting(above))
        return self._own_setting(block)

    def _own_setting(self, block: Block) -> Setting:
        above = introducer(block)
        setting = self._below[above] if above else Setting()
        if setting.trigger or setting.excuse:
            return setting
        implied = self._from_columns(block) or self._from_later_step(block) or self._from_workflow(block)
        return replace(setting, trigger=implied) if implied else setting

    def introduced_by(self, block: Block) -> list[Block]:
        """The items, rows and fences that hang from a block."""
        return self._introduced.get(block, [])

    def listed_under(self, block: Block) -> list[Block]:
        """What a block introduces. A heading that introduces nothing itself reaches to its first labelled list."""
        if (own := self.introduced_by(block)) or not block.level:
            return own
        return next((items for label, items in self._introduced.items() if introducer(label) is block), [])

    def later_hand_in(self, item: Block) -> Block | None:
        """The step further down the same list that commits, pushes or opens the pull request."""
        if item.kind is not BlockKind.ITEM or not (steps := item.parent):
            return None
        if steps not in self._last_hand_in:
            later = (step for step in reversed(steps.children) if _HANDS_IN.match(step.text[:60].lower()))
            self._last_hand_in[steps] = next(later, None)
        step = self._last_hand_in[steps]
        return step if step and step.line > item.line else None

    def listed_paths(self, items: list[Block]) -> list[str]:
        sentences = (sentence for item in items for sentence in self.sentences(item)[:1])
        return [span.text for sentence in sentences for span in sentence.marked(PATH)]

    @cached_property
    def _introduced(self) -> dict[Block, list[Block]]:
        introduced: dict[Block, list[Block]] = {}
        for block in self._blocks:
            if block.kind in (BlockKind.ITEM, BlockKind.ROW, BlockKind.FENCE) and (above := introducer(block)):
                introduced.setdefault(above, []).append(block)
        return introduced

    def _passed_down(self, block: Block, outer: Setting) -> Setting:
        sentences = self.sentences(block)
        if not sentences:
            return outer
        last, is_heading = sentences[-1], block.kind is BlockKind.HEADING
        is_title = is_heading or (len(block.text) < _LONGEST_LABEL and not last.words.endswith("."))
        own = find_title_trigger(last) if is_title else find_trigger(last)
        if not own and len(sentences) > 1 and not mood.AUTOMATIC.search(sentences[-2].words):
            own = find_trigger(sentences[-2])
        if block.level == 1 and (not own or own.is_implied):
            return Setting()  # a document's title says what it is about, not when each line applies
        excuses = _EXCUSES_BELOW | ({mood.ASIDE: Stance.ASIDE} if is_title else {})
        if not any(mood.INSISTS.search(sentence.words) for sentence in sentences[-2:]):
            excuses[mood.OPTIONAL] = Stance.OPTIONAL
        trigger = outer.trigger if not own or (own.is_implied and outer.trigger and not is_heading) else own
        return Setting(
            None if not own and mood.SET_UP.search(last.words) else trigger,
            None if is_heading else last,
            outer.excuse or mood.excuse_in(last.words, excuses),
            bool(mood.EMPHATIC.search(last.words)) or (outer.is_emphatic and bool(outer.trigger)),
        )

    def _from_columns(self, row: Block) -> Trigger | None:
        """In a table headed "If you change | Run", each row's first cell is a trigger."""
        if row.kind is not BlockKind.ROW or row.info == "head" or not row.parent:
            return None
        head, cells = self.sentences(row.parent.children[0]), self.sentences(row)
        if head and cells and _CHANGE_COLUMN.search(head[0].words):
            return Trigger(DutyType.CHANGE_COUPLED, cells[0], 0, max(cells[0].words.find("|"), 0))
        return None

    def _from_later_step(self, item: Block) -> Trigger | None:
        """A step that is followed by "Open a pull request" comes before every pull request."""
        step = self.later_hand_in(item)
        if not step or not (sentences := self.sentences(step)):
            return None
        return Trigger(DutyType.RUN_COMMAND, sentences[0], 0, 0, is_implied=True)

    def _from_workflow(self, item: Block) -> Trigger | None:
        """The numbered steps under "Development workflow" are taken for every change."""
        if not (item.parent and item.parent.info == "ordered" and item.headings):
            return None
        titles = (title for title in self.sentences(item.headings[-1]) if _WORKFLOW.search(title.words))
        title = next((title for title in titles if not _OTHER_WORKFLOW.search(title.words)), None)
        return Trigger(DutyType.RUN_COMMAND, title, 0, len(title.words), is_implied=True) if title else None


def introducer(block: Block) -> Block | None:
    """The lead-in, parent item or heading that a block hangs from."""
    if block.kind in (BlockKind.ITEM, BlockKind.ROW) and block.parent:
        block = block.parent
    above = block.previous
    if block.kind in (BlockKind.LIST, BlockKind.FENCE, BlockKind.TABLE) and above and _leads_in(above, block):
        return above
    if block.parent and block.parent.kind is BlockKind.ITEM:
        return block.parent
    return block.headings[-1] if block.headings else None


def introducers(block: Block) -> Iterator[Block]:
    while above := introducer(block):
        yield above
        block = above


def _leads_in(above: Block, block: Block) -> bool:
    if above.kind is not BlockKind.PARAGRAPH:
        return False
    text = above.text.rstrip("* ")
    if block.kind is BlockKind.FENCE or not text.endswith((".", "!")):
        return True
    return any(word in text[-160:].lower() for word in ("following", "these", "below"))
