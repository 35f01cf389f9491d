"""Markdown templates as their authors mean them, when the fences inside are no shorter than the one around them."""

import re

_FENCE = re.compile(r"\s*+```++\s*+(?P<language>[^`\s]*+)[^`]*+")
_MARKDOWN = ("markdown", "md", "mdx")


def template_lines(text: str) -> set[int]:
    """A renderer ends such a template at the first inner fence. An agent, which reads the source, pairs them."""
    lines: set[int] = set()
    opened: list[tuple[int, str]] = []
    source = ["", *text.split("\n"), ""]
    for number, line in enumerate(source):
        if not (fence := _FENCE.fullmatch(line)):
            continue
        language = fence["language"].lower()
        leads_into_text = not source[number - 1].strip() and source[number + 1].strip()
        if not opened or ((language or leads_into_text) and opened[-1][1] in _MARKDOWN):
            opened.append((number, language))
        elif not language:
            start, language = opened.pop()
            if not opened and language in _MARKDOWN:
                lines.update(range(start, number))
    return lines
