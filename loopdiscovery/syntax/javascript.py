"""The literals of a settings file that is written in JavaScript or TypeScript, as Nodes.

Nothing is evaluated. An expression that is no literal becomes a list tagged `CODE` of the literals inside it.
"""

import re
from collections.abc import Iterator

from loopdiscovery.syntax.node import MAX_DEPTH, Node, ParseError, TooDeepError

CODE = "code"
REGEX = "regex"
MAX_LENGTH = 100_000

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|`(?:\\.|[^`\\])*+`?"""
    r"|(?:(?<=[:,(\[=])|(?<=\s))/(?![ =])(?:\\.|\[[^\]\n]{0,99}+\]|[^/\\\n]){1,999}+/[a-z]*|[\w$]+|\.\.\.|=>|\S",
    re.DOTALL,
)
_OWN_FOLDER = re.compile(
    r"\b(?:__dirname|import\.meta\.dirname)\b|\b(?:path\.)?dirname\((?:fileURLToPath\(import\.meta\.url\)|__filename)\)"
)
_CLOSERS = ("}", "]", ")", "")
_JOINERS = ("join", "resolve")
_MAX_PATH = 1000
_DECLARERS = ("const", "let", "var")
_STATEMENTS = (*_DECLARERS, "export", "import", "module", "function", "return", "if")


def parse_javascript(text: str, folder: str) -> Node:
    """The whole file as one piece of code. A declared name stands for its value, and `__dirname` for `folder`."""
    if len(text) > MAX_LENGTH:
        raise ParseError(f"longer than {MAX_LENGTH:,} characters")
    return _Parser(_OWN_FOLDER.sub(lambda _: repr(folder), text)).whole()


def tables_in(node: Node) -> Iterator[Node]:
    """The outermost object literals, each once."""
    yield from (each for each in _literals(node, set()) if each.is_mapping)


def strings_in(node: Node) -> list[Node]:
    return [each for each in _literals(node, set()) if each.text]


def is_literal(node: Node) -> bool:
    """It is a string, or a list of nothing but strings."""
    return node.tag != CODE and all(each.tag != CODE and not each.is_mapping for each in node)


def _literals(node: Node, seen: set[int]) -> Iterator[Node]:
    pending = [node]
    while pending:
        if id(each := pending.pop()) not in seen:
            seen.add(id(each))
            if each.is_list:
                pending += reversed(list(each))
            else:
                yield each


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[tuple[str, int]] = []
        line, counted = 1, 0
        for match in _TOKEN.finditer(text):
            line, counted = line + text.count("\n", counted, match.start()), match.start()
            if not match[0].startswith(("//", "/*")):
                self._tokens.append((match[0], line))
        self._at = 0
        self._names: dict[str, Node] = {}

    def whole(self) -> Node:
        module = self._block(0)
        if self._at != len(self._tokens) + 1:
            raise ParseError("brackets that could not be paired", self._line())
        return module

    def _block(self, depth: int) -> Node:
        """Statements or arguments, up to the bracket that closes them."""
        line, found = self._line(), []
        while self._peek() not in _CLOSERS:
            if self._peek() in _DECLARERS:
                name = self._peek(1)
                self._at += 1
                while self._peek() not in ("=", ";", "{", "[", "(", *_CLOSERS) or self._peek(1) == "]":
                    self._at += 1 + (self._peek() == "[")
                if self._peek() == "=":
                    self._at += 1
                    self._names[name] = self._expression(depth)
                    found.append(self._names[name])
            elif self._peek() in (",", ";", *_STATEMENTS):
                self._at += 1
            else:
                found.append(self._expression(depth))
        self._at += 1
        return Node(found, line, tag=CODE)

    def _expression(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise TooDeepError(self._line())
        parts: list[Node] = []
        line, is_type = self._line(), False
        while self._peek() not in (",", ";", *_CLOSERS) and not (parts and self._peek() in _STATEMENTS[:5]):
            is_type |= self._peek() in ("as", "satisfies")
            if self._peek() == "as" and self._peek(1) == "const":
                self._at += 1
            part = self._part(depth + 1)
            parts += [] if is_type else [part]
        return parts[0] if len(parts) == 1 else Node(parts, line, tag=CODE)

    def _part(self, depth: int) -> Node:
        token, line = self._peek(), self._line()
        is_member = self._at > 0 and self._peek(-1) == "."
        self._at += 1
        if token == "path" and self._peek() == "." and self._peek(1) in _JOINERS:
            token, self._at = self._peek(1), self._at + 2
        if token in _JOINERS and self._peek() == "(" and not is_member:
            self._at += 1
            parts = self._block(depth)
            is_plain = bool(parts) and all(each.text and not each.tag for each in parts)
            return Node("/".join(parts.texts)[:_MAX_PATH], line) if is_plain else parts
        if token == "{":
            is_object = self._peek() in ("...", "}", "[") or self._peek(1) in (":", ",", "}")
            return self._object(line, depth) if is_object else self._block(depth)
        if token == "[":
            return self._array(line, depth)
        if token == "(":
            return self._block(depth)
        if token[0] in "\"'`" and not (token[0] == "`" and "${" in token):
            return Node(re.sub(r"\\(.)", r"\1", token[1:-1]), line)
        if token[0] == "/" and len(token) > 2:
            return Node(token[1 : token.rindex("/")], line, tag=REGEX)
        return self._names[token] if token in self._names and not is_member else Node([], line, tag=CODE)

    def _array(self, line: int, depth: int) -> Node:
        items: list[Node] = []
        while self._peek() not in _CLOSERS:
            is_spread = self._peek() == "..."
            self._at += is_spread
            item = self._expression(depth)
            items += list(item)[:1000] if is_spread and item.is_list and item.tag != CODE else [item]
            self._at += self._peek() in (",", ";")
        self._at += 1
        return Node(items, line)

    def _object(self, line: int, depth: int) -> Node:
        fields: dict[str, Node] = {}
        while self._peek() not in _CLOSERS:
            key, has_value = self._peek().strip("\"'"), self._peek(1) == ":"
            self._at += 2 if has_value else key == "..."
            is_shorthand = not has_value and self._peek(1) in (",", "}")
            value = self._expression(depth)
            if key == "...":
                fields |= dict(value.items()) if value.is_mapping else {key: value}
            elif has_value or is_shorthand:
                fields[key] = value
            self._at += self._peek() in (",", ";")
        self._at += 1
        return Node(fields, line)

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead][0] if self._at + ahead < len(self._tokens) else ""

    def _line(self) -> int:
        return self._tokens[min(self._at, len(self._tokens) - 1)][1] if self._tokens else 1
