"""Hides from the grammar what it would trip on. Every byte keeps its offset, so words are read from the real text."""

import re
from bisect import bisect_right
from collections import defaultdict

# `<<EOF`, `<<-'EOF'` or `<<\EOF`, but not `<<<`
_HEREDOC = re.compile(rb"(?<!<)<<-?[ \t]*+(['\"]?)\\?([\w.-]++)\1")
# `${{ github.ref }}`
_CI_EXPRESSION = re.compile(rb"\$\{\{.{1,500}?\}\}", re.DOTALL)
# `${name:$offset}`, or a bracket in a default: `${name:-(none)}`
_HARD_EXPANSION = re.compile(rb"\$\{\w++(?::\$|:[-+][^{}$\n(\[]{0,200}+[(\[])[^{}\n]{0,2000}+\}")
# `echo == done ==`
_LAST_WORD_LIKE_AN_OPERATOR = re.compile(rb"(?<= )=[=~](?=[ \t]*+[\n;&|])")
# `fi }`: the grammar wants a `;` that shells do not
_END_BEFORE_A_BRACE = re.compile(rb"\b(fi|done|esac) (?=[ \t]*+\})")
# `cd - 2>/dev/null`
_DASH_BEFORE_A_REDIRECT = re.compile(rb"(?<= )-(?= ++\d[<>])")
# `<file>` or `<test name>` in a doc, but not the redirects of `sort <in >out` or `sort <in 2>log`
_PLACEHOLDER = re.compile(rb"(?<!<)<[A-Za-z][\w./|:, -]{0,60}(?<![ \d])>|(?<!<)<[A-Za-z][\w.-]{0,60}>")


def masked(source: bytes) -> bytes:
    if b"<<" in source:
        source = _without_heredocs(source)
    for expansion in (_CI_EXPRESSION, _HARD_EXPANSION):
        source = expansion.sub(lambda found: b"${" + b"_" * (len(found[0]) - 3) + b"}", source)
    source = source.replace(b"((10#$", b"((10+$")  # a number in base 10, whose `#` opens no comment
    source = _LAST_WORD_LIKE_AN_OPERATOR.sub(b"__", source)
    source = _DASH_BEFORE_A_REDIRECT.sub(b"_", _END_BEFORE_A_BRACE.sub(rb"\1;", source))
    return _PLACEHOLDER.sub(lambda found: b"_" * len(found[0]), source)


def _without_heredocs(source: bytes) -> bytes:
    """Blanks each opener, body and closing word. An opener that nothing closes is left as it is."""
    lines = source.split(b"\n")
    lines_that_say = defaultdict(list)
    for number, line in enumerate(lines):
        lines_that_say[line.strip()].append(number)
    for number, line in enumerate(lines):
        end = number
        for opener in _HEREDOC.finditer(line):
            closers = lines_that_say.get(opener[2], [])
            position = bisect_right(closers, end)
            if position < len(closers) and not _is_quoted(line[: opener.start()]):
                end = closers[position]
                lines[number] = lines[number].replace(opener[0], b" " * len(opener[0]), 1)
        lines[number + 1 : end + 1] = [b" " * len(body) for body in lines[number + 1 : end + 1]]
    return b"\n".join(lines)


def _is_quoted(before: bytes) -> bool:
    before = before.rpartition(b"$(")[2]
    return before.lstrip().startswith(b"#") or before.count(b'"') % 2 == 1
