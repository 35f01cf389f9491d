"""`${{ }}` expressions, in three-valued logic: whatever the files do not settle is UNKNOWN."""

import json
import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import lru_cache

from loopdiscovery.syntax.node import MAX_DEPTH


class _Unknown(Enum):
    UNKNOWN = "unknown"
    TRUTHY = "truthy"  # an unknown value that is surely true, as in `unknown || 'default'`
    FALSY = "falsy"


UNKNOWN = _Unknown.UNKNOWN

# Keys are lower-case dotted names, or calls such as `failure()`. A key such as `matrix.*` says that the context has
# no names but those given.
Values = Mapping[str, object]
_Expression = Callable[[Values], object]

_TOKEN = re.compile(r"'(?:[^']|'')*+'|[\w*-]++(?:\.[\w*-]++)*+|[=!<>]=|&&|\|\||\S")
_LEVELS = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="))
_LITERALS: dict[str, object] = {"true": True, "false": False, "null": None}
_MAX_TOKENS = 600
_MAX_LENGTH = 200_000  # of what is filled in, since values that refer to each other can grow without bound


def holds(condition: str, values: Values) -> bool | None:
    """Whether an `if:` lets its job or step run. None when that cannot be known."""
    if not condition.strip():
        return True
    if "${{" in condition and not _is_one_expression(condition):
        # Text around the braces, even a block scalar's newline, makes a string, and GitHub may take that as true.
        return (_is_one_expression(condition.strip()) and holds(condition.strip(), values) is True) or None
    return _truth(_compile(condition.removeprefix("${{").removesuffix("}}"))(values))


def value_of(text: str, values: Values) -> object:
    """The value of a setting, which keeps its type when it is a single expression."""
    if "${{" not in text:
        return text
    if _is_one_expression(text.strip()):
        value = _compile(text.strip()[3:-2])(values)
        return UNKNOWN if isinstance(value, _Unknown) else value
    pieces = _split(text)
    is_known = not any(isinstance(_compile(source)(values), _Unknown) for source in pieces[1::2])
    return render(text, values) if is_known else UNKNOWN


def render(text: str, values: Values) -> str:
    """`text` with its expressions filled in. An unknown one becomes a shell variable named after it."""
    if "${{" not in text:
        return text
    pieces = _split(text)
    limit = _MAX_LENGTH // len(pieces)
    pieces[1::2] = [_filled(source, values, limit) for source in pieces[1::2]]
    return "".join(pieces)


def as_text(value: object) -> str:
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, default=str)


def _filled(source: str, values: Values, limit: int) -> str:
    value = _compile(source)(values)
    if not isinstance(value, _Unknown) and len(text := as_text(value)) <= limit:
        return text
    name = "_".join(re.findall(r"[A-Za-z]\w*", source)[:4]).upper()
    return f"${{{name or 'EXPRESSION'}}}"


def _split(text: str) -> list[str]:
    """Literal text and the sources of expressions, by turns."""
    pieces = text.split("${{")
    return [pieces[0], *(part for piece in pieces[1:] for part in piece.partition("}}")[::2])]


def _is_one_expression(text: str) -> bool:
    return text.startswith("${{") and text.endswith("}}") and text.count("${{") == 1


@lru_cache(maxsize=4096)
def _compile(source: str) -> _Expression:
    tokens = _TOKEN.findall(source)[::-1]
    try:
        expression = _operation(tokens, 0, 0) if len(tokens) <= _MAX_TOKENS else _constant(UNKNOWN)
    except (IndexError, ValueError):
        return _constant(UNKNOWN)
    return _constant(UNKNOWN) if tokens else expression


def _operation(tokens: list[str], level: int, depth: int) -> _Expression:
    if level == len(_LEVELS):
        return _operand(tokens, depth + len(_LEVELS))
    left = _operation(tokens, level + 1, depth)
    while tokens and tokens[-1] in _LEVELS[level]:
        left = _applied(_OPERATORS.get(tokens.pop(), _unknown), left, _operation(tokens, level + 1, depth))
    return left


def _operand(tokens: list[str], depth: int) -> _Expression:
    token = tokens.pop()
    if depth > MAX_DEPTH:
        raise ValueError(token)
    if token == "!":
        return _applied(_not, _operand(tokens, depth))
    if token.startswith("'"):
        return _constant(token[1:-1].replace("''", "'"))
    if token == "(":
        (operand,) = _arguments(tokens, ")", depth)
    elif tokens[-2:] == [")", "("]:
        del tokens[-2:]
        operand = _constant(True) if token.lower() == "always" else _name(f"{token.lower()}()")
    elif tokens[-1:] == ["("]:
        tokens.pop()
        operand = _applied(_function(token.lower()), *_arguments(tokens, ")", depth))
    elif token.lower() in _LITERALS or token[0].isdigit():
        operand = _constant(_LITERALS.get(token.lower(), token))
    else:
        operand = _name(token.lower())
    while tokens and tokens[-1] in ("[", "."):
        keys = _arguments(tokens, "]", depth) if tokens.pop() == "[" else map(_constant, tokens.pop().split("."))
        operand = _applied(_member, operand, *keys)
    return operand


def _arguments(tokens: list[str], closer: str, depth: int) -> list[_Expression]:
    arguments = []
    while tokens[-1] != closer:
        arguments.append(_operation(tokens, 0, depth))
        if tokens[-1] == ",":
            tokens.pop()
    tokens.pop()
    return arguments


def _constant(value: object) -> _Expression:
    return lambda _: value


def _applied(function: Callable[..., object], *operands: _Expression) -> _Expression:
    return lambda values: function(*[operand(values) for operand in operands])


def _name(name: str) -> _Expression:
    context, *keys = name.split(".")

    def look_up(values: Values) -> object:
        if name in values:
            return values[name]
        if keys and (head := f"{context}.{keys[0]}") in values:
            return _member(values[head], *keys[1:])
        return values.get(f"{context}.*", values.get(f"{name.rpartition('.')[0]}.*", UNKNOWN)) if keys else UNKNOWN

    return look_up


def _member(value: object, *keys: object) -> object:
    for key in keys:
        if not isinstance(value, dict) or not isinstance(key, str) or key == "*":
            return None if value is None else UNKNOWN
        value = next((item for name, item in value.items() if name.lower() == key.lower()), None)
    return value


def _truth(value: object) -> bool | None:
    if isinstance(value, _Unknown):
        return None if value is UNKNOWN else value is _Unknown.TRUTHY
    return value not in (None, False, "")


def _not(value: object) -> object:
    return UNKNOWN if value is UNKNOWN else not _truth(value)


def _and(left: object, right: object) -> object:
    if left is UNKNOWN:
        return _Unknown.FALSY if _truth(right) is False else UNKNOWN
    return right if _truth(left) else left


def _or(left: object, right: object) -> object:
    if left is UNKNOWN:
        return _Unknown.TRUTHY if _truth(right) else UNKNOWN
    return left if _truth(left) else right


def _unknown(*_: object) -> object:
    return UNKNOWN


def _strict(function: Callable[..., object]) -> Callable[..., object]:
    """`function`, giving UNKNOWN for an unknown argument and for arguments that it cannot take."""

    def call(*arguments: object) -> object:
        try:
            return UNKNOWN if any(isinstance(item, _Unknown) for item in arguments) else function(*arguments)
        except (TypeError, ValueError, RecursionError):
            return UNKNOWN

    return call


def _folded(value: object) -> str:
    return as_text(value).lower()


def _equal(left: object, right: object) -> bool:
    return _folded(left) == _folded(right) or not (_truth(left) or _truth(right))


def _contains(whole: object, part: object) -> bool:
    return any(_equal(item, part) for item in whole) if isinstance(whole, list) else _folded(part) in _folded(whole)


def _format(template: object, *items: object) -> object:
    filling = {f"{{{index}}}": as_text(item) for index, item in enumerate(items)}
    if as_text(template).count("{") * sum(map(len, filling.values())) > _MAX_LENGTH:
        return UNKNOWN
    return re.sub(r"\{\d+\}", lambda slot: filling.get(slot[0], ""), as_text(template))


def _function(name: str) -> Callable[..., object]:
    return _strict(_FUNCTIONS.get(name, _unknown))


_OPERATORS: dict[str, Callable[..., object]] = {
    "||": _or,
    "&&": _and,
    "==": _strict(_equal),
    "!=": _strict(lambda left, right: not _equal(left, right)),
}
_FUNCTIONS: dict[str, Callable[..., object]] = {
    "contains": _contains,
    "startswith": lambda text, start: _folded(text).startswith(_folded(start)),
    "endswith": lambda text, end: _folded(text).endswith(_folded(end)),
    "format": _format,
    "fromjson": lambda text: json.loads(as_text(text)),
}
