"""A block's text as sentences in which code is told apart from words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from loopdiscovery.guidance.claims.phrases import CODE, COMMAND, MARKS, PATH
from loopdiscovery.model.records import replace

# Past either limit, text is data and not prose.
_LONGEST = 1500  # characters in a sentence
_MOST = 200  # sentences in a block
_NEAR = 300  # characters on each side that can bear on a subject
_SUBJECT = "\0"

# Code in backticks, and what people write without them: `make lint` after "run", or a path.
_SPAN = re.compile(
    r"`(?P<code>[^`\n]++)`"
    r"|(?<=[Rr]un )(?P<command>(?:(?:npm|pnpm|yarn|bun) (?:run )?+|(?:make|just|cargo|go) )"
    r"(?!(?:before|after|and|to|when|if|in|on|sure|the)\b)[a-z][\w:-]*+|[a-z][\w-]++(?= before| after))"
    r"|(?<![^\s(\"'])(?P<bare>(?=[\w@-]*+(?:/|\.\w))[\w.*/@-]{1,200}(?<!\.))"
)
# A full stop that ends no abbreviation, and that no lower-case letter follows.
_END = re.compile(r"[.!?](?<!\be\.g.)(?<!\bi\.e.)(?<!\betc.)(?<!\bvs.)[)\"']?\s++(?![a-z])|[。\uff01]")
_DECORATION = re.compile(rf"\*\*|[{MARKS}\ufe0f]")
_STRUCK_OUT = re.compile(r"~~[^~]{0,400}+~~")


class Span(Struct, frozen=True):
    mark: str
    text: str
    line: int
    at: int  # its place in the sentence's words
    is_quoted: bool = True  # it had backticks


class Sentence(Struct, frozen=True):
    written: str  # on one line, with a mark in place of each span
    words: str  # the same in lower case
    spans: tuple[Span, ...]
    line: int
    end_line: int

    def quote(self, start: int = 0, end: int | None = None) -> str:
        """A part of the sentence with its code put back."""
        shown = {span.at: f"`{span.text}`" if span.is_quoted else span.text for span in self.spans}
        letters = enumerate(self.written[start:end], start)
        return " ".join("".join(shown.get(at, letter) for at, letter in letters).split())

    def part(self, start: int, end: int, opening: str = "") -> Sentence:
        """A clause as a sentence of its own, after words that it borrows from an earlier one."""
        spans = tuple(replace(span, at=span.at - start + len(opening)) for span in self.spans if start <= span.at < end)
        written, words = opening + self.written[start:end], opening.lower() + self.words[start:end]
        return Sentence(written, words, spans, spans[0].line if start and spans else self.line, self.end_line)

    def marked(self, mark: str, start: int = 0, end: int = _LONGEST) -> list[Span]:
        return [span for span in self.spans if span.mark == mark and start <= span.at < end]


def split_sentences(text: str, first_line: int, mark_of: Callable[[str], str]) -> list[Sentence]:
    masked, spans = _mask(text, first_line, mark_of)
    breaks = [newline.start() for newline in re.finditer("\n", masked)]
    places = [span.at for span in spans]
    sentences = []
    for start, end in islice(_bounds(masked), _MOST):
        written = masked[start:end].replace("\n", " ").replace("\u2019", "'")
        inside = spans[bisect_right(places, start - 1) : bisect_right(places, end - 1)]
        sentences.append(
            Sentence(
                written,
                written.replace("İ", "I").lower(),  # the one letter whose lower case is longer
                tuple([replace(span, at=span.at - start) for span in inside] if start else inside),
                first_line + bisect_right(breaks, start),
                first_line + bisect_right(breaks, end - 1),
            )
        )
    return sentences


class Around(NamedTuple):
    """The words of a sentence on each side of one subject."""

    before: str
    after: str
    is_struck_out: bool = False


def words_around(text: str, start: int, end: int) -> Around:
    """The subject is `text[start:end]`, or the whole code span that this lies in."""
    if _is_in_code(text, start):
        start, end = text.rfind("`", 0, start), text.find("`", start) + 1 or end
    first = max(start - _NEAR, 0)
    before = text[first:start].partition("`")[2] if _is_in_code(text, first) else text[first:start]
    marked = f"{before}`{_SUBJECT}`{text[end : end + _NEAR]}"
    for sentence in split_sentences(marked, 1, _any_mark):
        for span in sentence.spans:
            if span.text == _SUBJECT:
                return Around(sentence.words[: span.at], sentence.words[span.at + 1 :])
    return Around("", "", is_struck_out="~~" in before)


def last_words(text: str) -> str:
    """Those of its last sentence."""
    first = max(len(text) - _NEAR, 0)
    near = text[first:].partition("`")[2] if _is_in_code(text, first) else text[first:]
    return "".join(sentence.words for sentence in split_sentences(near, 1, _any_mark)[-1:])


def _is_in_code(text: str, at: int) -> bool:
    return text.count("`", text.rfind("\n", 0, at) + 1, at) % 2 == 1


def _any_mark(text: str) -> str:
    """Without the repository, only a slash shows that bare words are a path."""
    return PATH if "/" in text and text.strip("/") else CODE


def _bounds(masked: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in (*(stop.end() for stop in _END.finditer(masked)), len(masked)):
        part = masked[start:end]
        if part.strip() and len(part) <= _LONGEST:
            yield end - len(part.lstrip()), start + len(part.rstrip())
        start = end


def _mask(text: str, line: int, mark_of: Callable[[str], str]) -> tuple[str, list[Span]]:
    pieces: list[str] = []
    spans: list[Span] = []
    length = 0
    text = _STRUCK_OUT.sub(lambda gone: "\n" * gone[0].count("\n"), text)
    for index, piece in enumerate(re.split(r"(`[^`\n]++`)", text)):
        piece = piece if index % 2 else _DECORATION.sub("", piece)
        done = 0
        for found in _SPAN.finditer(piece):
            written = " ".join(found[found.lastgroup or 0].split())
            mark = mark_of(written)
            if not found["code"] and (mark == CODE or (found["command"] and mark != COMMAND)):
                continue
            before = piece[done : found.start()]
            line += before.count("\n")
            spans.append(Span(mark, written, line, length + len(before), bool(found["code"])))
            pieces.append(before + mark)
            length += len(pieces[-1])
            done = found.end()
        pieces.append(piece[done:])
        line += pieces[-1].count("\n")
        length += len(pieces[-1])
    return "".join(pieces), spans
