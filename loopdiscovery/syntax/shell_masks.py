"""Hides from the grammar what it would trip on. Every byte keeps its offset, so words are read from the real text."""

import re
from bisect import bisect_right
from collections import defaultdict

_HEREDOC = re.compile(rb"(?<!<)<<-?[ \t]*+(['\"]?)\\?([\w.-]++)\1")
_CI_EXPRESSION = re.compile(rb"\$\{\{.{1,500}?\}\}", re.DOTALL)
_HARD_EXPANSION = re.compile(rb"\$\{\w++(?::\$|:[-+][^{}$\n(\[]{0,200}+[(\[])[^{}\n]{0,2000}+\}")
_LAST_WORD_LIKE_AN_OPERATOR = re.compile(rb"(?<= )=[=~](?=[ \t]*+[\n;&|])")
_END_BEFORE_A_BRACE = re.compile(rb"\b(fi|done|esac) (?=[ \t]*+\})")  # the grammar wants a `;` that shells do not
_DASH_BEFORE_A_REDIRECT = re.compile(rb"(?<= )-(?= ++\d[<>])")
_PLACEHOLDER = re.compile(rb"(?<!<)<[A-Za-z][\w./|:, -]{0,60}(?<![ \d])>|(?<!<)<[A-Za-z][\w.-]{0,60}>")


def masked(source: bytes) -> bytes:
    if b"<<" in source:
        source = _without_heredocs(source)
    for expansion in (_CI_EXPRESSION, _HARD_EXPANSION):
        source = expansion.sub(lambda found: b"${" + b"_" * (len(found[0]) - 3) + b"}", source)
    source = source.replace(b"((10#$", b"((10+$")
    source = _LAST_WORD_LIKE_AN_OPERATOR.sub(b"__", source)
    source = _DASH_BEFORE_A_REDIRECT.sub(b"_", _END_BEFORE_A_BRACE.sub(rb"\1;", source))
    return _PLACEHOLDER.sub(lambda found: b"_" * len(found[0]), source)


def _without_heredocs(source: bytes) -> bytes:
    lines = source.split(b"\n")
    numbers = defaultdict(list)
    for number, line in enumerate(lines):
        numbers[line.strip()].append(number)
    for number, line in enumerate(lines):
        end = number
        for opener in _HEREDOC.finditer(line):
            closers = numbers.get(opener[2], [])
            position = bisect_right(closers, end)
            if position < len(closers) and not _is_quoted(line[: opener.start()]):
                end = closers[position]
                lines[number] = lines[number].replace(opener[0], b" " * len(opener[0]), 1)
        lines[number + 1 : end + 1] = [b" " * len(body) for body in lines[number + 1 : end + 1]]
    return b"\n".join(lines)


def _is_quoted(before: bytes) -> bool:
    before = before.rpartition(b"$(")[2]
    return before.lstrip().startswith(b"#") or before.count(b'"') % 2 == 1
