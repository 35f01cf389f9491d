"""Reads the work that one guide requires into statements: what to run, and what to keep up to date."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims import cues, mood
from loopdiscovery.guidance.claims.asked_commands import usable
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.fences import FenceLine, fence_lines, may_hold_commands
from loopdiscovery.guidance.claims.orders import Order, one_for_each_duty, order_in
from loopdiscovery.guidance.claims.outline import Outline, Setting, introducers
from loopdiscovery.guidance.claims.phrases import COMMAND, PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Span, split_sentences
from loopdiscovery.guidance.claims.terms import Terms
from loopdiscovery.guidance.claims.triggers import Trigger, find_insistence, find_trigger
from loopdiscovery.guidance.duties.statement import LONGEST_RANGE, Statement
from loopdiscovery.model.findings import Withheld
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.syntax.blocks import Block, BlockKind

_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.ROW)
_EXCUSES_IN_A_COMMENT = mood.EXCUSES | {mood.OTHERWISE: Stance.ALTERNATIVE}
_WORK_CUES = ("test", "lint", "format", "check", "build", "generat", "snap", "run")
_FROM_ROOT = Phrases(r"(?:from|at|in) the (?:repo|repository|project|monorepo)(?:'s)? root")
_FROM_FOLDER = Phrases(r"(?:(?:<command>|run|commands?) \(?|^)(?:from|in|inside|within)(?: the)? (?=<path>)")


class RequiredWork:
    def __init__(self, guide: Guide, terms: Terms, outline: Outline, withheld: list[Withheld]) -> None:
        self._guide = guide
        self._terms = terms
        self._outline = outline
        self._withheld = withheld

    def read(self, block: Block) -> Iterator[Statement]:
        if block.kind is BlockKind.FENCE and may_hold_commands(block) and self._may_hold_an_order(block):
            orders = self._in_fence(block)
        elif block.kind in _PROSE and block.info != "head" and self._may_hold_an_order(block):
            orders = self._in_prose(block)
        else:
            return
        for written in orders:
            order = written.without_chores()
            claim = (order or written).claim(self._guide.path)
            if order is None:
                self._withheld.append(claim.withheld(Reason("withheld.only-installs")))
            elif veto := self._veto(order, claim):
                self._withheld.append(claim.withheld(veto))
            else:
                yield self._statement(order, claim, block)

    def _may_hold_an_order(self, block: Block) -> bool:
        """Spares most of a Skill's text the cost of being read as sentences."""
        if self._guide.kind is AssetKind.RULE:
            return True
        text = block.text.lower()
        if not (block.codes or block.kind is BlockKind.FENCE or any(cue in text for cue in _WORK_CUES)):
            return False
        texts = (each.text for each in (block, *introducers(block)))
        return self._outline.later_hand_in(block) is not None or any(map(_has_cue, texts))

    def _in_prose(self, block: Block) -> Iterator[Order]:
        setting = self._outline.setting(block)
        sentences = [clause for sentence in self._outline.sentences(block) for clause in one_for_each_duty(sentence)]
        if not sentences:
            return
        below = self._outline.introduced_by(block)
        listed: list[list[str]] = [*([] for _ in sentences[1:]), self._outline.listed_paths(below)]
        found = [order for index, paths in enumerate(listed) if (order := order_in(sentences, index, setting, paths))]
        yield from (order for order in found if order.stance is not Stance.REQUIRES)
        orders = [order for order in found if order.stance is Stance.REQUIRES]
        has_commands = any(order.asked.spans for order in orders) or any(map(self._has_command, below))
        seen = set()
        for order in orders:
            # "Run the checks:" is only the lead-in of the commands under it, or a gloss on those beside it.
            if not (order.activities and has_commands) and order.asked.spans not in seen:
                yield order
            if order.asked.spans:
                seen.add(order.asked.spans)

    def _in_fence(self, fence: Block) -> Iterator[Order]:
        setting = self._outline.setting(fence)
        lines = [line for line in fence_lines(fence) if not line.only_moves]
        lines = [line for line in lines if line.is_surely_shell or self._terms.is_command(line.text)]
        runs = groupby(lines, lambda line: (*self._read_notes(line, setting), line.folder))
        for (trigger, stance, folder), run in runs:
            members = list(run)
            if trigger and trigger.is_implied:
                members = [line for line in members if self._terms.is_command(line.text)]
            asked = usable([Span(COMMAND, line.text, line.line, 0) for line in members])
            if not trigger or not (spans := asked.spans or asked.idle):
                continue
            first, last = spans[0].line, spans[-1].line
            lead_in = setting.lead_in if trigger is setting.trigger else trigger.sentence
            is_near = lead_in and last - lead_in.line <= LONGEST_RANGE
            yield Order(
                sentence=lead_in or trigger.sentence,
                line=lead_in.line if lead_in and is_near else first,
                end_line=last,
                trigger=trigger,
                stance=stance,
                asked=asked,
                folder=folder,
            )

    def _read_notes(self, line: FenceLine, setting: Setting) -> tuple[Trigger | None, Stance]:
        notes = [note for text, at in line.comments for note in split_sentences(text, at, self._terms.mark_of)]
        excuses = (setting.excuse, *(mood.excuse_in(note.words, _EXCUSES_IN_A_COMMENT) for note in notes))
        triggers = (*map(find_trigger, notes), setting.trigger, *map(find_insistence, notes))
        return next(filter(None, triggers), None), next(filter(None, excuses), Stance.REQUIRES)

    def _has_command(self, block: Block) -> bool:
        return block.kind is BlockKind.FENCE or any(self._terms.is_command(code.text) for code in block.codes)

    def _veto(self, order: Order, claim: Claim) -> Reason | None:
        is_rule = self._guide.kind is AssetKind.RULE
        if not is_rule and not self._outlasts_its_task(order):
            return Reason("withheld.step-of-own-task")
        if is_rule and order.is_a_stray_step and order.type is DutyType.RUN_COMMAND:
            return Reason("withheld.step-checks-nothing")
        if order.asked.idle and not order.asked.spans:
            return Reason("withheld.command-checks-nothing")
        return None if claim.stance is Stance.REQUIRES else claim.excuse

    def _outlasts_its_task(self, order: Order) -> bool:
        """The steps of a Skill's, command's or subagent's own task are no duty; its checks before handing in are."""
        trigger = order.trigger
        if not trigger or (trigger.is_implied and not trigger.is_a_later_step):
            return False
        if trigger.type is DutyType.CADENCE:
            return False
        if order.asked.spans:
            return order.is_a_check or any(map(self._terms.is_known, trigger.paths))
        return bool(order.activities) and trigger.type is DutyType.RUN_COMMAND and not trigger.is_implied

    def _statement(self, order: Order, claim: Claim, block: Block) -> Statement:
        spans, text = order.asked.spans, order.sentence.quote()
        if block.kind is BlockKind.FENCE:
            text = f"{text.rstrip(':.')}: " + ", ".join(f"`{span.text}`" for span in spans)
        trigger_paths = self._terms.paths_of(order.trigger_paths)
        is_own_task = self._guide.kind is not AssetKind.RULE and not any(map(self._terms.is_known, order.trigger_paths))
        is_vague = not (spans or order.activities or order.skill or trigger_paths)
        return Statement(
            guide=self._guide,
            line=claim.place.line,
            end_line=order.end_line,
            type=order.type,
            text=text,
            trigger=claim.trigger,
            commands=tuple(Hop(self._guide.path, span.line, span.text) for span in spans),
            cwd=self._cwd(order, block),
            activities=order.activities,
            skill=self._terms.skill_named(order.skill),
            trigger_paths=trigger_paths or self._guide.globs,
            target_paths=self._terms.paths_of(order.targets),
            needs_judgement=order.is_hedged or is_own_task or is_vague,
            is_emphatic=bool(mood.EMPHATIC.search(order.sentence.words)) or self._outline.setting(block).is_emphatic,
        )

    def _cwd(self, order: Order, block: Block) -> str:
        sentence = order.sentence
        stated = _FROM_FOLDER.search(sentence.words)
        named = order.folder or (sentence.marked(PATH, stated.end())[0].text if stated else "")
        if folder := self._terms.folder_of(named):
            return folder
        if _FROM_ROOT.search(sentence.words):
            return ""
        if not order.asked.spans:
            return self._guide.scope
        titles = (code.text for above in introducers(block) if above.level for code in above.codes)
        return self._terms.home_of(order.asked.spans[0].text, filter(None, map(self._terms.folder_of, titles)))


@lru_cache(maxsize=16384)  # a heading is asked about for each block under it, and in each copy of its guide
def _has_cue(text: str) -> bool:
    return cues.may_hold_trigger(text.lower())


def join_checklists(statements: Iterable[Statement]) -> list[Statement]:
    """Files that one change must all touch are one duty, however many steps name them."""
    joined: list[Statement] = []
    for step in statements:
        first = joined[-1] if joined else None
        is_near = first and first.trigger == step.trigger and step.end_line - first.line <= LONGEST_RANGE
        if first and is_near and _is_an_update(first) and _is_an_update(step):
            targets = tuple(dict.fromkeys(first.target_paths + step.target_paths))
            joined[-1] = replace(first, end_line=step.end_line, target_paths=targets)
        else:
            joined.append(step)
    return joined


def _is_an_update(step: Statement) -> bool:
    return step.type is DutyType.CHANGE_COUPLED and bool(step.trigger and step.target_paths) and not step.commands
