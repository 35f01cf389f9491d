"""A justfile's recipes, variables, settings and modules, not yet evaluated."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`"""

_NAME = r"[A-Za-z_][\w-]*+"
_GROUP = rf"\((?:{STRING}|[^()'\"`]|\([^()]*+\))*+\)"
_SETTING = rf"set\s+({_NAME})\s*(?::=(.*))?"
_VARIABLE = rf"(export\s+|alias\s+)?({_NAME})\s*:=(.*)"
_LOAD = rf"(?:import\??|mod\??\s+({_NAME}))\s*(?:x?({STRING}))?\s*(?:#.*)?"
_RECIPE = rf"@?({_NAME})((?:{STRING}|{_GROUP}|[^:'\"`(#])*+):(?!=)((?:{STRING}|[^#])*+).*"
_PARAMETER = rf"([*+]?)(\$?)({_NAME})(?:\s*=\s*({STRING}|{_GROUP}|{_NAME}(?:{_GROUP})?))?"


class Parameter(NamedTuple):
    name: str
    default: str  # an expression
    is_variadic: bool
    is_exported: bool


class Recipe(NamedTuple):
    line: int
    parameters: list[Parameter]
    dependencies: list[str]  # each a name with its argument expressions, or the `&&` before those that run after
    attributes: str
    body: list[tuple[int, str]]


@dataclass(slots=True)
class Justfile:
    recipes: dict[str, Recipe] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    loads: list[tuple[str, str]] = field(default_factory=list)  # a module's name, or "" for an import, and its path


def parse_justfile(text: str) -> Justfile:
    justfile, attributes = Justfile(), ""
    body: list[tuple[int, str]] = []
    for number, line in _logical_lines(text):
        if not line.strip() or line[0] in " \t":
            body.append((number, line))
        elif line.startswith("["):
            attributes += line
        elif not line.startswith("#"):
            body = []
            _add(justfile, line.replace("\\\n", " ").strip(), Recipe(number, [], [], attributes, body))
            attributes = ""
    return justfile


def _add(justfile: Justfile, line: str, blank: Recipe) -> None:
    if found := re.fullmatch(_SETTING, line):
        justfile.settings[found[1]] = (found[2] or "true").strip()
    elif found := re.fullmatch(_VARIABLE, line):
        table = justfile.aliases if (found[1] or "").startswith("alias") else justfile.variables
        table[found[2]] = found[3].strip()
    elif found := re.fullmatch(_LOAD, line):
        justfile.loads.append((found[1] or "", (found[2] or "")[1:-1]))
    elif found := re.fullmatch(_RECIPE, line):
        is_for_another_system = re.search(r"\b(windows|macos)\b", blank.attributes) and not re.search(
            r"\b(unix|linux)\b", blank.attributes
        )
        if is_for_another_system and found[1] in justfile.recipes:
            return
        parameters = [
            Parameter(name, default, bool(many), bool(exported))
            for many, exported, name, default in re.findall(_PARAMETER, found[2])
        ]
        dependencies = re.findall(rf"&&|{_GROUP}|[\w:-]+", found[3])
        justfile.recipes[found[1]] = blank._replace(parameters=parameters, dependencies=dependencies)


def _logical_lines(text: str) -> list[tuple[int, str]]:
    lines: list[tuple[int, list[str]]] = []
    for number, line in enumerate(text.split("\n"), 1):
        if lines and lines[-1][1][-1].endswith("\\"):
            lines[-1][1].append(line)
        else:
            lines.append((number, [line]))
    return [(number, "\n".join(parts)) for number, parts in lines]
