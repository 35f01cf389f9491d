"""What makes a text too costly to read, told without parsing it."""

import re

MAX_LINE_LENGTH = 500_000
MAX_MARKDOWN_MARKS = 200_000
MAX_MAKEFILE_LENGTH = 1_000_000

_MAY_BE_MINIFIED = (".json", ".jsonc", ".js", ".cjs", ".mjs")
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", "rules")  # the last as in `.cursorrules`
_MARKS = "\n`*_[]<>|\\&~"  # each can cost the parser an event
_EMBEDDED_DATA = r";base64,[\w+/=]++"


def exceeded_limit(path: str, text: str) -> str | None:
    """Why the text is refused, or None."""
    if len(text) <= min(MAX_LINE_LENGTH, MAX_MARKDOWN_MARKS) or path.lower().endswith(_MAY_BE_MINIFIED):
        return None
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE_LENGTH and len(re.sub(_EMBEDDED_DATA, "", line)) > MAX_LINE_LENGTH:
            return f"line {number}: longer than {MAX_LINE_LENGTH:,} characters"
    if path.lower().endswith(_MARKDOWN) and sum(map(text.count, _MARKS)) > MAX_MARKDOWN_MARKS:
        return f"more than {MAX_MARKDOWN_MARKS:,} line breaks and Markdown marks"
    if path.lower().endswith(("makefile", ".mk")) and len(text) > MAX_MAKEFILE_LENGTH:
        return f"longer than {MAX_MAKEFILE_LENGTH:,} characters"
    return None
