"""The part of a doc that `graph` keeps: the lines between two comments."""

import re

START, END = "<!-- loopdiscovery graph -->", "<!-- /loopdiscovery graph -->"
_LINE = re.compile(r"(?im)^\ufeff?[ \t]*(?:(`{3,}|~{3,})[^\r\n]*|<!-- *(/?)loopdiscovery graph *-->)[ \t]*\r?(?:\n|\Z)")


def block_span(text: str) -> tuple[int, int] | None:
    """Where the first block's contents start and end. Markers in a fence are an example."""
    fence, start = "", None
    for line in _LINE.finditer(text):
        if line[1] and start is None:
            fence = "" if fence and line[1].startswith(fence) else fence or line[1]
        elif line[2] == "" and not fence and start is None:
            start = line.end()
        elif line[2] == "/" and start is not None:
            return start, line.start()
    return None


def with_block(text: str, contents: str) -> str:
    """The doc with new contents in its block, in its own line ends. A file with no block is replaced whole."""
    if (span := block_span(text)) is None:
        return contents
    return text[: span[0]] + (contents.replace("\n", "\r\n") if "\r\n" in text else contents) + text[span[1] :]
