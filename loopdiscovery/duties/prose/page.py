"""Reads one guide, block by block, into statements."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from loopdiscovery.duties.prose import mood
from loopdiscovery.duties.prose.commands import Asked, usable
from loopdiscovery.duties.prose.demands import Demand, demand_in, is_excused
from loopdiscovery.duties.prose.fences import Group, command_groups
from loopdiscovery.duties.prose.outline import Outline, Setting, introducer, introducers
from loopdiscovery.duties.prose.phrases import COMMAND, PATH, Phrases
from loopdiscovery.duties.prose.protection import protected_in
from loopdiscovery.duties.prose.sentences import Sentence, split_sentences
from loopdiscovery.duties.prose.terms import Terms
from loopdiscovery.duties.prose.triggers import Trigger, find_trigger
from loopdiscovery.duties.statement import Statement
from loopdiscovery.inventory.records import Guide
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.syntax.blocks import Block, BlockKind

_PROSE = (BlockKind.PARAGRAPH, BlockKind.ITEM, BlockKind.ROW)
_TIGHT = 15  # lines; a longer range no longer shows where the duty is
_GENERATES = Phrases(r"(?:re-?|auto-?)?generat\w+|run|built|produced")
_FROM_ROOT = Phrases(r"(?:from|at|in) the (?:repo|repository|project|monorepo)(?:'s)? root")
_FROM_FOLDER = Phrases(
    r"(?:(?:<command>|run|commands?) \(?(?:from|in|inside|within)|^(?:from|in|inside))(?: the)? (?=<path>)"
)


class Page:
    def __init__(self, guide: Guide, terms: Terms, blocks: list[Block]) -> None:
        self._guide = guide
        self._terms = terms
        self._outline = Outline(terms)
        self._introduced: dict[Block, list[Block]] = {}
        for block in blocks:
            if block.kind in (BlockKind.ITEM, BlockKind.FENCE) and (above := introducer(block)):
                self._introduced.setdefault(above, []).append(block)

    def read(self, blocks: Iterable[Block]) -> list[Statement]:
        statements: list[Statement] = []
        for statement in (statement for block in blocks for statement in self._read(block)):
            if statements and _is_same_checklist(statements[-1], statement):
                first = statements.pop()
                targets = tuple(dict.fromkeys(first.target_paths + statement.target_paths))
                statement = replace(first, end_line=statement.end_line, target_paths=targets)
            statements.append(statement)
        return statements

    def _read(self, block: Block) -> Iterator[Statement]:
        if block.kind is BlockKind.FENCE:
            yield from self._read_fence(block, self._outline.setting(block))
        elif block.kind in _PROSE and block.info != "head":
            yield from self._read_prose(block, self._outline.setting(block))

    def _read_prose(self, block: Block, setting: Setting) -> Iterator[Statement]:
        sentences = self._outline.sentences(block)
        demands = []
        for index, sentence in enumerate(sentences):
            earlier = sentences[index - 1] if index else None
            below = self._introduced.get(block, []) if sentence is sentences[-1] else []
            listed = self._outline.listed_paths(below)
            if (paths := protected_in(sentence, earlier, "/" + self._guide.path)) is not None:
                if paths or listed or "generated" in block.text.lower():
                    statement = self._protection(sentence, paths or listed, below if not paths else [])
                    yield self._with_generator(statement, sentences[max(index - 1, 0) : index + 2])
            elif not setting.is_aside and (demand := demand_in(sentences, index, setting, listed)):
                demands.append((demand, below))
        has_commands = any(demand.asked.spans for demand, _ in demands)
        for demand, below in demands:
            # "Run the checks:" is only the lead-in of the commands under it, or a gloss on those beside it.
            is_gloss = demand.activities and (has_commands or any(map(self._has_command, below)))
            if not is_gloss and self._is_standing(demand):
                yield self._statement(demand, block, setting)

    def _read_fence(self, fence: Block, setting: Setting) -> Iterator[Statement]:
        if setting.is_aside:
            return
        groups = command_groups(fence, self._terms.is_command)
        for (trigger, folder), run in groupby(groups, lambda group: (self._trigger_of(group, setting), group.folder)):
            members = list(run)
            asked = usable([command for group in members for command in group.commands])
            if not trigger or not asked.spans:
                continue
            is_inherited = trigger is setting.trigger
            lead_in = setting.lead_in if is_inherited and members[0] is groups[0] else None
            line, end_line = lead_in.line if lead_in else members[0].line, asked.spans[-1].line
            demand = Demand(
                sentence=lead_in or trigger.sentence,
                line=line if end_line - line <= _TIGHT else asked.spans[0].line,
                end_line=end_line,
                trigger=trigger,
                asked=asked,
            )
            if self._is_standing(demand):
                statement = self._statement(demand, fence, setting)
                shown = ", ".join(f"`{span.text}`" for span in asked.spans)
                cwd = self._terms.folder_of(folder) or statement.cwd
                yield replace(statement, text=f"{statement.text.rstrip(':.')}: {shown}", cwd=cwd)

    def _trigger_of(self, group: Group, setting: Setting) -> Trigger | None:
        comments = split_sentences(group.comment, group.line, self._terms.mark_of)
        if any(is_excused(comment.words) or mood.OTHERWISE.search(comment.words) for comment in comments):
            return None
        if own := next(filter(None, map(find_trigger, comments)), None):
            return own
        return setting.trigger

    def _has_command(self, block: Block) -> bool:
        return block.kind is BlockKind.FENCE or any(self._terms.is_command(code.text) for code in block.codes)

    def _is_standing(self, demand: Demand) -> bool:
        """The steps of a Skill's, command's or subagent's own task are no duty; its checks before handing in are."""
        if self._guide.kind is AssetKind.RULE:
            return True
        trigger = demand.trigger
        if not trigger or (trigger.is_implied and trigger.type is DutyType.CHANGE_COUPLED):
            return False
        return bool(demand.asked.spans) or (bool(demand.activities) and not trigger.is_implied)

    def _statement(self, demand: Demand, block: Block, setting: Setting) -> Statement:
        trigger, words, spans = demand.trigger, demand.sentence.words, demand.asked.spans
        is_own_task = self._guide.kind is not AssetKind.RULE and not (trigger and trigger.paths)
        trigger_paths = self._resolved(demand.trigger_paths)
        is_vague = bool(demand.targets or not (spans or demand.activities or demand.skill)) and not trigger_paths
        return Statement(
            guide=self._guide,
            line=demand.line,
            end_line=demand.end_line,
            type=demand.type,
            text=demand.sentence.quote(),
            trigger=(trigger.text or "before handing in") if trigger else "",
            commands=tuple(Hop(self._guide.path, span.line, span.text) for span in spans),
            cwd=self._cwd(demand.asked, demand.sentence, block),
            activities=demand.activities,
            skill=self._terms.skill_named(demand.skill) if demand.skill else None,
            trigger_paths=trigger_paths or self._guide.globs,
            target_paths=self._resolved(demand.targets),
            needs_judgement=demand.is_hedged or is_own_task or (is_vague and not spans),
            is_emphatic=bool(mood.EMPHATIC.search(words)) or setting.is_emphatic,
        )

    def _protection(self, sentence: Sentence, paths: list[str], items: list[Block]) -> Statement:
        return Statement(
            guide=self._guide,
            line=sentence.line,
            end_line=min(items[-1].end_line, sentence.line + _TIGHT) if items else sentence.end_line,
            type=DutyType.PROTECTED_PATH,
            text=sentence.quote(),
            cwd=self._guide.scope,
            target_paths=self._resolved(paths),
            needs_judgement=not paths or bool(mood.PERMITS.search(sentence.words)),
            is_emphatic=bool(mood.EMPHATIC.search(sentence.words)),
        )

    def _with_generator(self, protection: Statement, nearby: list[Sentence]) -> Statement:
        """A generated file's note often names the command that writes it, which a Gate may rerun."""
        about = (sentence for sentence in nearby if _GENERATES.search(sentence.words))
        spans = usable([span for sentence in about for span in sentence.marked(COMMAND)]).spans[:1]
        if not spans:
            return protection
        return replace(
            protection,
            end_line=max(protection.end_line, spans[0].line),
            commands=(Hop(protection.path, spans[0].line, spans[0].text),),
            cwd=self._terms.home_of(spans[0].text, ()),
        )

    def _resolved(self, paths: list[str] | tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self._terms.path_of, paths)))

    def _cwd(self, asked: Asked, sentence: Sentence, block: Block) -> str:
        if _FROM_ROOT.search(sentence.words):
            return ""
        stated = _FROM_FOLDER.search(sentence.words)
        if stated and (folder := self._terms.folder_of(sentence.marked(PATH, stated.end())[0].text)):
            return folder
        if not asked.spans:
            return self._guide.scope
        titles = (code.text for above in introducers(block) if above.level for code in above.codes)
        return self._terms.home_of(asked.spans[0].text, filter(None, map(self._terms.folder_of, titles)))


def _is_same_checklist(first: Statement, second: Statement) -> bool:
    """Files that one change must all touch are one duty, however many steps name them."""
    return (
        all(
            step.type is DutyType.CHANGE_COUPLED and step.target_paths and not step.commands for step in (first, second)
        )
        and first.trigger == second.trigger
        and second.end_line - first.line <= _TIGHT
    )
