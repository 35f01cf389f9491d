"""Reads one guide's protected paths into statements."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims import cues, mood
from loopdiscovery.guidance.claims.asked_commands import usable
from loopdiscovery.guidance.claims.edit_bans import forbidden_edit, protected_in
from loopdiscovery.guidance.claims.fences import may_hold_commands, tree_entries
from loopdiscovery.guidance.claims.outline import Outline, introducer
from loopdiscovery.guidance.claims.phrases import COMMAND, PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence, Span, split_sentences
from loopdiscovery.guidance.claims.terms import Terms
from loopdiscovery.guidance.duties.statement import LONGEST_RANGE, Statement
from loopdiscovery.model.findings import Withheld, withhold
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.syntax.blocks import Block, BlockKind

_MACHINE_MADE = Phrases(r"(?:auto-?)?generated|vendored|snapshots?|lock ?files?")
_GENERATES = Phrases(r"(?:re-?|auto-?)?generat\w+|run|built|produced")
_BY_MEANS_OF = Phrases(r"(?:re-?|auto-?)?generated? (?:with|by|via|using) $")
_SCRIPTS = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb")
# An exception that only a reader can see was granted.
_PERMITS = Phrases(
    r"unless|without|except|proactively|only (?:when|if)|avoid|existing|already|once|after|when|while|during"
)


class ProtectedPaths:
    def __init__(self, guide: Guide, terms: Terms, outline: Outline, withheld: list[Withheld]) -> None:
        self._guide = guide
        self._terms = terms
        self._outline = outline
        self._withheld = withheld

    def read(self, block: Block) -> Iterator[Statement]:
        text = block.text.lower()
        is_rule = self._guide.kind is AssetKind.RULE
        # A Skill's "do not touch X" holds for its own task, unless X is made by a machine.
        if is_rule or cues.may_guard_generated_files(text):
            found = self._in_map(block) if block.kind is BlockKind.FENCE else self._in_prose(block)
            for each in found:
                if is_rule or any(map(self._terms.is_known, each.target_paths)):
                    yield each
                else:
                    why = Reason("withheld.ban-within-own-task")
                    self._withheld.append(withhold(each.path, each.line, each.subject, why))

    def _in_prose(self, block: Block) -> Iterator[Statement]:
        sentences = self._outline.sentences(block)
        for index, sentence in enumerate(sentences):
            paths = protected_in(sentence, sentences[index - 1] if index else None, "/" + self._guide.path)
            if paths is None and not index and self._is_under_ban(block):
                paths = forbidden_edit(sentence)
            if paths is None:
                continue
            nearby = sentences[max(index - 1, 0) : index + 2]
            items = [] if paths or sentence is not sentences[-1] else self._outline.listed_under(block)
            listed = [(item, path) for item in items if (path := self._first_path(item))]
            if listed:
                end_line = min(listed[-1][0].end_line, sentence.line + LONGEST_RANGE)
                yield self._statement(sentence, [path for _, path in listed], nearby, end_line)
            elif paths or (not block.level and any(_MACHINE_MADE.search(near.words) for near in nearby)):
                located = [self._under_title(path, block) for path in paths]
                yield self._statement(sentence, located, nearby, sentence.end_line)

    def _in_map(self, fence: Block) -> Iterator[Statement]:
        for entry in (one for one in tree_entries(fence) if one.note) if may_hold_commands(fence) else ():
            notes = split_sentences(entry.note, entry.line, self._terms.mark_of)
            bans = (note for note in notes if protected_in(note, None, "") is not None)
            whole = entry.path.strip("/")
            # A map often starts with the repository's own name.
            path = next(filter(self._terms.is_known, (whole, whole.partition("/")[2])), None)
            if path and (ban := next(bans, None)):
                yield self._statement(ban, [path], notes, entry.line)

    def _under_title(self, path: str, block: Block) -> str:
        """Below a heading that names a folder, a path that is not found otherwise starts there."""
        folders = (self._terms.folder_of(code.text) for title in reversed(block.headings) for code in title.codes)
        return next(filter(self._terms.is_known, (path, *(f"{folder}/{path}" for folder in folders if folder))), path)

    def _is_under_ban(self, block: Block) -> bool:
        above = introducer(block)
        return bool(above and len(above.text) < 40 and mood.FORBIDDING_TITLE.search(above.text.lower()))

    def _first_path(self, item: Block) -> str | None:
        spans = (span for sentence in self._outline.sentences(item)[:1] for span in sentence.marked(PATH))
        return next((span.text for span in spans), None)

    def _statement(self, sentence: Sentence, paths: list[str], nearby: list[Sentence], end_line: int) -> Statement:
        """A generated file's note often names the command that writes it, which a Gate may rerun."""
        notes = (near for near in nearby if _GENERATES.search(near.words))
        generator = usable([span for note in notes for span in note.spans if _is_a_generator(span, note)]).spans[:1]
        return Statement(
            guide=self._guide,
            line=sentence.line,
            end_line=max([end_line, *(span.line for span in generator)]),
            type=DutyType.PROTECTED_PATH,
            text=sentence.quote(),
            commands=tuple(Hop(self._guide.path, span.line, span.text) for span in generator),
            cwd=self._terms.home_of(generator[0].text, ()) if generator else self._guide.scope,
            target_paths=self._terms.paths_of(paths),
            needs_judgement=not paths or bool(_PERMITS.search(sentence.words)),
            is_emphatic=bool(mood.EMPHATIC.search(sentence.words)),
        )


def _is_a_generator(span: Span, note: Sentence) -> bool:
    is_script = span.mark == PATH and span.text.endswith(_SCRIPTS) and _BY_MEANS_OF.search(note.words[: span.at])
    return span.mark == COMMAND or bool(is_script)
