"""A Makefile's lines, sorted by kind and not yet evaluated."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from loopdiscovery.syntax.continued_lines import logical_lines

_ASSIGNMENT = re.compile(
    r"(?P<modifiers>(?:(?:export|override|private)\s+)*+)"
    r"(?P<name>[^\s:=?+!#]++)\s*+(?P<operator>:{0,3}=|[?+!]=)\s*+(?P<value>.*)",
    re.DOTALL,
)
_COMMENT_START = re.compile(r"(?<![\\$])#")
_DEFINE = re.compile(r"(?:(?:export|override)\s+)*+define\s+([^\s:=?+]+)")
# A keyword before a colon is the name of a target.
_DIRECTIVE = re.compile(r"(ifeq|ifneq|ifdef|ifndef|else|endif|[-s]?include|export|unexport|vpath)(?:\s+|$|(?=\())(?!:)")


class Variable(NamedTuple):
    name: str
    operator: str
    value: str
    is_exported: bool = False


class Rule(NamedTuple):
    line: int
    targets: str
    rest: str  # prerequisites, a static pattern, or a variable for these targets


class Recipe(NamedTuple):
    line: int
    text: str


class Directive(NamedTuple):
    """A line that is only an expansion, such as `$(eval ...)`, has no keyword."""

    line: int
    keyword: str
    text: str


Entry: TypeAlias = Variable | Rule | Recipe | Directive


def parse_makefile(text: str) -> list[Entry]:
    entries: list[Entry] = []
    lines, in_rule, prefix = logical_lines(text + "\n"), False, "\t"
    for number, line in lines:
        if in_rule and line.startswith(prefix):
            entries.append(Recipe(number, line[1:].replace(f"\n{prefix}", "\n")))
            continue
        code = _code_of(line)
        if define := _DEFINE.match(code):
            entries.append(Variable(define[1], "=", "\n".join(_until_endef(lines))))
        elif variable := parse_variable(code):
            entries.append(variable)
            in_rule = False
            if variable.name == ".RECIPEPREFIX":
                prefix = variable.value[:1] or "\t"
        elif directive := _DIRECTIVE.match(code):
            entries.append(Directive(number, directive[1], code[directive.end() :]))
        elif len(sides := split_outside(code, ":", 1)) == 2:
            rest, *inline = split_outside(sides[1].removeprefix(":"), ";", 1)
            entries.append(Rule(number, sides[0].removesuffix("&"), rest.strip()))
            entries += [Recipe(number, command) for command in inline]
            in_rule = True
        elif code:
            entries.append(Directive(number, "", code))
    return entries


def parse_variable(code: str) -> Variable | None:
    if not (found := _ASSIGNMENT.match(code)):
        return None
    value = found["value"].replace("\\#", "#")
    return Variable(found["name"], found["operator"], value, "export" in found["modifiers"])


def split_outside(text: str, separator: str, limit: int = -1) -> list[str]:
    """Splits where no bracket is open."""
    if "(" not in text and "{" not in text:
        return text.split(separator, limit)
    parts: list[str] = []
    depth = start = 0
    for found in re.finditer(r"[(){},:;]", text):
        depth += (found[0] in "({") - (found[0] in ")}")
        if found[0] == separator and depth == 0 and len(parts) != limit:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _code_of(line: str) -> str:
    """On one line, and without its comment."""
    code = _COMMENT_START.split(line, maxsplit=1)[0]
    return " ".join(part.strip() for part in code.split("\\\n")).strip()


def _until_endef(lines: Iterator[tuple[int, str]]) -> Iterator[str]:
    depth = 1
    for _, line in lines:
        depth += bool(_DEFINE.match(line.strip())) - (line.split()[:1] == ["endef"])
        if not depth:
            return
        yield line
