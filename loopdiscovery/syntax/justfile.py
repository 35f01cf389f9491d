"""A justfile's recipes, variables, settings and modules, not yet evaluated."""

import re
from typing import NamedTuple

from msgspec import Struct, field

from loopdiscovery.syntax.continued_lines import logical_lines

STRING = r""""(?:[^"\\]|\\.)*+"|'[^']*+'|`[^`]*+`"""

_NAME = r"[A-Za-z_][\w-]*+"
# `(build 'a)' (b))`: brackets, which may hold strings and one more level of brackets
_GROUP = rf"\((?:{STRING}|[^()'\"`]|\([^()]*+\))*+\)"
# `set NAME := VALUE`
_SETTING = rf"set\s+({_NAME})\s*(?::=(.*))?"
# `export NAME := VALUE`, or `alias NAME := RECIPE`
_VARIABLE = rf"(export\s+|alias\s+)?({_NAME})\s*:=(.*)"
# `import 'PATH'`, or `mod NAME 'PATH'`
_LOAD = rf"(?:import\??|mod\??\s+({_NAME}))\s*(?:x?({STRING}))?\s*(?:#.*)?"
# `NAME PARAMETERS: DEPENDENCIES # comment`
_RECIPE = rf"@?({_NAME})((?:{STRING}|{_GROUP}|[^:'\"`(#])*+):(?!=)((?:{STRING}|[^#])*+).*"
# `*$NAME=DEFAULT`: variadic, exported and with a default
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


class Justfile(Struct):
    recipes: dict[str, Recipe] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    loads: list[tuple[str, str]] = field(default_factory=list)  # a module's name, or "" for an import, and its path


def parse_justfile(text: str) -> Justfile:
    justfile, attributes = Justfile(), ""
    body: list[tuple[int, str]] = []
    for number, line in logical_lines(text):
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
        if found[1] in justfile.recipes and _is_for_another_system(blank.attributes):
            return
        parameters = [
            Parameter(name, default, bool(many), bool(exported))
            for many, exported, name, default in re.findall(_PARAMETER, found[2])
        ]
        dependencies = re.findall(rf"&&|{_GROUP}|[\w:-]+", found[3])
        justfile.recipes[found[1]] = blank._replace(parameters=parameters, dependencies=dependencies)


def _is_for_another_system(attributes: str) -> bool:
    return bool(re.search(r"\b(windows|macos)\b", attributes)) and not re.search(r"\b(unix|linux)\b", attributes)
