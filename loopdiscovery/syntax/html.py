"""Tags and attributes of the HTML inside Markdown, which is too fragmentary for a document parser."""

import re
from collections.abc import Iterator

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# A quoted value may hold `>`. Nothing may hold `<`, so that an unclosed tag costs no more than the way to the next.
_TAG = re.compile(r"""<([A-Za-z][\w.-]*+)\s(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+>""")
# `name="value"`, `name='value'` or `name=value`
_ATTRIBUTE = re.compile(r"""(?<=\s)([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))""")


def blanked(found: re.Match[str]) -> str:
    """Only its line breaks, so that the lines below keep their numbers."""
    return "\n" * found[0].count("\n")


def without_comments(html: str) -> str:
    """Scripts and styles go too. Lines keep their numbers."""
    return _COMMENT.sub(blanked, html)


def tags(html: str) -> Iterator[re.Match[str]]:
    """The opening tags that have attributes. Group 1 is the tag's name."""
    return _TAG.finditer(html)


def attributes(tag: re.Match[str]) -> Iterator[tuple[str, str, int]]:
    """Each attribute's name in lower case, its value, and its offset in the text that was searched."""
    for match in _ATTRIBUTE.finditer(tag.string, tag.end(1), tag.end()):
        yield match[1].lower(), match[2] or match[3] or match[4] or "", match.start()
