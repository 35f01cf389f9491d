"""TOML to Nodes. `tomli` gives the values; lines come from a scan for table headers and keys."""

import re
from collections import Counter

import tomli  # unlike `tomllib` before Python 3.15, it reads TOML 1.1

from loopdiscovery.syntax.node import MAX_DEPTH, Node, ParseError, TooDeepError

_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')"""
_DOTTED = rf"{_PART}(?:[ \t]*\.[ \t]*{_PART})*+"
_HEADER = re.compile(rf"\s*(\[\[?)\s*({_DOTTED})\s*\]\]?\s*(?:#.*)?$")
_KEY = re.compile(rf"\s*({_DOTTED})\s*=")

_KeyPath = tuple[str | int, ...]


def parse_toml(text: str) -> Node:
    try:
        data = tomli.loads(text)
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        number = int(line[1]) if line else text.rstrip().count("\n") + 1  # "at end of document"
        raise ParseError(f"not valid TOML: {str(error).split(' (at ')[0]}", number) from error
    except RecursionError as error:
        raise TooDeepError from error
    lines = text.split("\n")
    return _node(data, (), 1, _key_lines(lines), lines)


def _node(value: object, path: _KeyPath, line: int, key_lines: dict[_KeyPath, int], lines: list[str]) -> Node:
    if len(path) > MAX_DEPTH:
        raise TooDeepError(line)
    line = key_lines.get(path, line)
    if isinstance(value, dict):
        return Node({key: _node(item, (*path, key), line, key_lines, lines) for key, item in value.items()}, line)
    if isinstance(value, list):
        items, item_line = [], line
        for index, item in enumerate(value):
            item_line = _line_of(item, item_line, lines)
            items.append(_node(item, (*path, index), item_line, key_lines, lines))
        return Node(items, line)
    text = str(value).lower() if isinstance(value, bool) else str(value)
    starts_below = "\n" in text and lines[line - 1].rstrip().endswith(('"""', "'''"))
    return Node(text, line, text_line=line + starts_below)


def _line_of(item: object, start: int, lines: list[str]) -> int:
    """The line of a string in an array, when it is written just below the one before it."""
    while isinstance(item, list) and item:
        item = item[0]
    nearby = enumerate(lines[start - 1 : start + 5], start)
    return next((number for number, line in nearby if isinstance(item, str) and item in line), start)


def _key_lines(lines: list[str]) -> dict[_KeyPath, int]:
    found: dict[_KeyPath, int] = {}
    repeats: Counter[_KeyPath] = Counter()
    table: _KeyPath = ()
    in_string = False
    for number, line in enumerate(lines, 1):
        path: _KeyPath = ()
        if not in_string and (header := _HEADER.match(line)):
            path = table = _table(_parts(header[2]), header[1] == "[[", repeats)
        elif not in_string and (key := _KEY.match(line)):
            path = (*table, *_parts(key[1]))
        for length in range(1, min(len(path), MAX_DEPTH) + 1):
            found.setdefault(path[:length], number)
        if (line.count('"""') + line.count("'''")) % 2:
            in_string = not in_string
    return found


def _table(parts: list[str], is_array: bool, repeats: Counter[_KeyPath]) -> _KeyPath:
    """A header's path, with an index after each part that names an array of tables. `repeats` counts `[[headers]]`."""
    path: _KeyPath = ()
    for position, part in enumerate(parts, 1):
        path = (*path, part)
        repeats[path] += is_array and position == len(parts)
        if repeats[path]:
            path = (*path, repeats[path] - 1)
    return path


def _parts(dotted: str) -> list[str]:
    return [part.strip("\"'") for part in re.findall(_PART, dotted)]
