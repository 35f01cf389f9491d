"""What a Markdown file points at once it is rendered: links, images and code spans, but no examples or comments."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any

from msgspec import Struct, field

from loopdiscovery.syntax.blocks import CodeSpan
from loopdiscovery.syntax.html import attributes, blanked, tags, without_comments
from loopdiscovery.syntax.markdown import Markdown

# A scheme or a host. Cursor's `mdc:` leads to a file of the repository.
_ELSEWHERE = re.compile(r"(?!mdc:)[A-Za-z][A-Za-z0-9+.-]*+:|//")
_RENDERED_TAGS = {"a", "img", "source", "video"}  # GitHub drops `link`, `script`, `iframe` and the rest
_ADDRESS_ATTRIBUTES = {"href", "src", "srcset", "poster"}
_BY_DEFINITION = ("Reference", "Collapsed", "Shortcut")
_MAX_LABEL_BYTES = 200
_LINK_SIGNS = (re.compile(r"\]\((?!https?:)"), re.compile(r"<(?i:a|img|source|video)\s"))
# These two look behind only after the backtick, since a regex that opens with a literal is searched far faster.
_FENCE = re.compile(r"```(?<!\S```)[^`\n]*+(?!`)")
_ONE_LINE_CODE = re.compile(r"`(?<!``)([^`\n]++)`(?!`)")


class Link(Struct, frozen=True):
    line: int  # where the target is written, which for `[text][label]` is the label's definition
    target: str
    label: str = ""


class Pointers(Struct):
    links: list[Link] = field(default_factory=list)  # none that has a scheme or a host
    codes: list[CodeSpan] = field(default_factory=list)  # none that is a link's label


def find_pointers(markdown: Markdown, *, is_mdx: bool = False) -> Pointers:
    return _Finder(Markdown(_mdx_as_markdown(markdown.body)) if is_mdx else markdown, is_mdx).find()


def codes_if_linkless(markdown: Markdown) -> list[str] | None:
    """Without parsing: all that may be a code span, in a file that surely has no local link. Otherwise None."""
    text = markdown.text
    if any(sign.search(text) for sign in _LINK_SIGNS) or ("]:" in text and markdown.definition_lines):
        return None
    codes: list[str] = _ONE_LINE_CODE.findall(text)
    is_every_backtick_explained = text.count("`") == 2 * len(codes) + 3 * len(_FENCE.findall(text))
    return [code.strip() for code in codes] if is_every_backtick_explained else None


class _Finder:
    def __init__(self, markdown: Markdown, is_mdx: bool) -> None:
        self._markdown = markdown
        self._source = markdown.body.encode()
        self._is_mdx = is_mdx
        self._found = Pointers()
        self._link_end = 0

    def find(self) -> Pointers:
        for event, span in self._markdown.stream():
            if "Text" in event or "End" in event or type(event) is str:  # most events, so they are tested first
                continue
            if tag := event.get("Start"):
                if type(tag) is dict:
                    if link := tag.get("Link") or tag.get("Image"):
                        self._link(link, span)
                elif tag == "HtmlBlock":
                    self._html(span)
            elif "Code" in event and span["start"] >= self._link_end:
                self._found.codes.append(CodeSpan(event["Code"], self._markdown.line_at(span["start"])))
            elif "InlineHtml" in event:
                self._html(span)
        return self._found

    def _link(self, link: dict[str, Any], span: dict[str, int]) -> None:
        start, target = span["start"], link["dest_url"]
        self._link_end = max(self._link_end, span["end"])
        if link["link_type"] == "Email" or not _is_local(target):
            return
        line = self._markdown.line_at(span["end"] - 1)
        if link["link_type"] in _BY_DEFINITION:
            line = self._markdown.definition_lines.get(target, line)
        label = self._source[start : start + _MAX_LABEL_BYTES].partition(b"]")[0]
        self._found.links.append(Link(line, target, label.decode(errors="ignore").lstrip("![")))

    def _html(self, span: dict[str, int]) -> None:
        source = self._source[span["start"] : span["end"]]
        if b"=" not in source:
            return
        html = without_comments(source.decode(errors="replace"))
        line, position = self._markdown.line_at(span["start"]), 0
        for offset, target in self._addresses(html):
            line, position = line + html.count("\n", position, offset), offset
            if _is_local(target):
                self._found.links.append(Link(line, target))

    def _addresses(self, html: str) -> Iterator[tuple[int, str]]:
        for tag in tags(html):
            if self._is_mdx or tag[1].lower() in _RENDERED_TAGS:
                for name, value, offset in attributes(tag):
                    if name in _ADDRESS_ATTRIBUTES:
                        yield from ((offset, unescape(address).strip()) for address in _choices(name, value))


def _choices(attribute: str, value: str) -> list[str]:
    if attribute != "srcset" or ":" in value:  # a URL can hold commas of its own
        return [value]
    return [choice.split()[0] for choice in value.split(",") if choice.strip()]


def _is_local(target: str) -> bool:
    return bool(target) and not _ELSEWHERE.match(target)


def _mdx_as_markdown(text: str) -> str:
    """MDX has its own comments and no indented code, and renders the Markdown inside its tags."""
    text = re.sub(r"\{/\*.*?(?:\*/\s*\}|\Z)", blanked, text, flags=re.DOTALL)
    lines = (line.lstrip() for line in text.split("\n"))
    # After a word, a tag is inline, and does not hide the lines below it.
    return "\n".join(f"x {line}" if line.startswith("<") and line[1:2] != "!" else line for line in lines)
