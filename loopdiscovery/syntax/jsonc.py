"""JSON, with the comments and trailing commas that editors allow, to Nodes."""

import json
import re
from itertools import pairwise

from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import MAX_DEPTH, MAX_NODES, Node, ParseError, TooDeepError

_COMMENT = r"//[^\n]*+|/\*(?s:.*?)\*/"
_OPEN_STRING = r'"(?:[^"\\\n]++|\\.)*+'
_GAP = re.compile(rf"(?:\s+|{_COMMENT})*+")
_STRING = re.compile(f'{_OPEN_STRING}"')
# What is left unclosed is one token, so that no text is searched twice.
_TOKEN = rf'(?P<comment>{_COMMENT}|/\*(?s:.*))|{_OPEN_STRING}"?|[][{{}}:,]|[\w.+-]++'
# `"key": "value",` and the way to the next key. Most of a package.json is so, and is read at one stroke.
_PLAIN_LINE = re.compile(r'"([^"\\\n]*+)": "([^"\\\n]*+)",\n[ \t]*+(?=")')
_LITERAL = re.compile(r"true|false|null|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?")


def parse_jsonc(text: str) -> Node:
    if text.count(",") > MAX_NODES:
        raise ParseError(f"more than {MAX_NODES:,} values")
    reader = _Reader(text)
    node = reader.value(0)
    if reader.peek():
        raise reader.error("the end of the file")
    return node


def tokens(text: str) -> list[re.Match[str]]:
    """Without the comments."""
    return [token for token in re.finditer(_TOKEN, text) if not token["comment"]]


def trailing_commas(text: str) -> list[int]:
    """Their offsets."""
    return [one.start() for one, after in pairwise(tokens(text)) if one[0] == "," and after[0] in "]}"]


def strict_fault(text: str, *, allows_comments: bool = False) -> tuple[Reason, int] | None:
    """What `parse_jsonc` may forgive and a strict parser does not, and its line."""
    if allows_comments:
        text = re.sub(_TOKEN, lambda token: "\n" * token[0].count("\n") if token["comment"] else token[0], text)
    try:
        json.loads(text or "{}")
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            return Reason("inventory.json-comment"), error.lineno
        # Python points at the comma from 3.13, and at the bracket after it until then.
        is_comma = len(text[: error.pos + 1].removesuffix("]").removesuffix("}").rstrip()) - 1 in trailing_commas(text)
        return Reason("inventory.json-trailing-comma" if is_comma else "inventory.json-invalid"), error.lineno
    except (RecursionError, ValueError):
        pass  # past this parser's limits, which says nothing of another's
    return None


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._line = 1

    def peek(self) -> str:
        """Moves past space and comments, and gives the next character without taking it."""
        symbol = self._text[self._at : self._at + 1]
        if symbol != "/" and not symbol.isspace():
            return symbol
        if gap := _GAP.match(self._text, self._at):
            self._line += gap[0].count("\n")
            self._at = gap.end()
        return self._text[self._at : self._at + 1]

    def error(self, expected: str) -> ParseError:
        return ParseError(f"not valid JSON: expected {expected}", self._line)

    def value(self, depth: int) -> Node:
        opener, line = self.peek(), self._line
        if depth > MAX_DEPTH:
            raise TooDeepError(line)
        if opener == "{":
            return Node(self._object(depth), line, end_line=self._line)
        if opener == "[":
            return Node(self._array(depth), line, end_line=self._line)
        if opener == '"':
            return Node(self._string(), line)
        if not (literal := _LITERAL.match(self._text, self._at)):
            raise self.error("a value")
        self._at = literal.end()
        return Node(None if literal[0] == "null" else literal[0], line)

    def _object(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        self._at += 1
        while not self._closes("}", bool(entries)):
            while plain := _PLAIN_LINE.match(self._text, self._at):
                entries[plain[1]] = Node(plain[2], self._line)
                self._at, self._line = plain.end(), self._line + 1
            line, key = self._line, self._string()
            if not self._take(":"):
                raise self.error("a colon")
            entries[key] = self.value(depth + 1)
            entries[key].line = line
        return entries

    def _array(self, depth: int) -> list[Node]:
        items: list[Node] = []
        self._at += 1
        while not self._closes("]", bool(items)):
            items.append(self.value(depth + 1))
        return items

    def _closes(self, closer: str, after_item: bool) -> bool:
        if after_item and not self._take(",") and self.peek() != closer:
            raise self.error(f"a comma or {closer}")
        return self._take(closer)

    def _take(self, symbol: str) -> bool:
        if self.peek() != symbol:
            return False
        self._at += 1
        return True

    def _string(self) -> str:
        if not (quoted := _STRING.match(self._text, self._at)):
            raise self.error("a quoted string")
        self._at = quoted.end()
        if "\\" not in quoted[0]:
            return quoted[0][1:-1]
        try:
            text: str = json.loads(quoted[0], strict=False)
        except ValueError as error:
            raise self.error("a valid escape") from error
        # Half of a surrogate pair is valid JSON, but is no text that can be encoded.
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
