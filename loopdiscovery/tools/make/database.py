"""A Makefile and its includes, read as make reads them before it builds anything."""

import re
from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct, field

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.makefile import (
    Directive,
    Entry,
    Recipe,
    Rule,
    Variable,
    parse_makefile,
    parse_variable,
    split_outside,
)
from loopdiscovery.tools.folders import ROOT, is_known, located, matching
from loopdiscovery.tools.make.functions import stem_of
from loopdiscovery.tools.make.variables import Variables
from loopdiscovery.tools.steps import Env, per_snapshot

MAX_PATTERNS = 200
MAX_INCLUDES = 500  # files and `$(eval)` texts


class _Branch(IntEnum):
    SKIPPED = 0
    DOUBTFUL = 1
    TAKEN = 2


class Line(NamedTuple):
    number: int
    text: str
    is_conditional: bool


class Definition(Struct):
    """One rule for one target. A target may have several."""

    path: str
    line: int
    prerequisites: list[str]
    recipe: list[Line]
    is_conditional: bool = False
    stem: str = ""


class Database(Struct):
    variables: Variables
    rules: dict[str, list[Definition]] = field(default_factory=lambda: defaultdict(list))
    own_variables: dict[str, list[Variable]] = field(default_factory=lambda: defaultdict(list))
    patterns: list[str] = field(default_factory=list)
    skipped_targets: set[str] = field(default_factory=set)  # those in a branch that was not taken
    is_complete: bool = True  # no other target can exist

    def listed(self, special: str) -> list[str]:
        return [name for definition in self.rules.get(special, ()) for name in definition.prerequisites]

    @property
    def names(self) -> list[str]:
        return [
            name for name in self.rules if "%" not in name and is_known(name) and not re.fullmatch(r"\.[^/]*", name)
        ]

    def definitions(self, target: str) -> list[Definition]:
        """Its rules, with the pattern rule that fits best where none of them has a recipe."""
        explicit = self.rules.get(target, [])
        if any(definition.recipe for definition in explicit):
            return explicit
        stems = [
            (stem, rule)
            for pattern in self.patterns
            if (stem := stem_of(pattern, target)) and (pattern != "%" or not explicit)
            for rule in self.rules[pattern]
            if rule.recipe
        ]
        if not stems:
            return explicit
        stem, rule = min(stems, key=lambda found: len(found[0]))
        prerequisites = [name.replace("%", stem, 1) for name in rule.prerequisites]
        return [*explicit, Definition(rule.path, rule.line, prerequisites, rule.recipe, rule.is_conditional, stem)]


@per_snapshot
def _entries(snapshot: Snapshot, path: str) -> list[Entry]:
    return parse_makefile(snapshot.text(path) or "")


@per_snapshot
def read_database(snapshot: Snapshot, path: str, cwd: str, env: Env, overrides: Env) -> Database:
    reader = _Reader(snapshot, cwd, Database(Variables(snapshot, cwd, env, overrides)))
    reader.include(path)
    return reader.database


class _Reader:
    def __init__(self, snapshot: Snapshot, cwd: str, database: Database) -> None:
        self.database = database
        self._snapshot = snapshot
        self._cwd = cwd
        self._variables = database.variables
        self._branches: list[tuple[_Branch, bool]] = []  # each open conditional, and whether a branch of it was taken
        self._recipe: list[Line] = []
        self._open: list[str] = []
        self._includes = 0

    def include(self, path: str) -> None:
        self.database.is_complete &= self._snapshot.text(path) is not None
        if path not in self._open:
            self._variables.assign(Variable("MAKEFILE_LIST", "+=", f"{ROOT}/{path}"))
            self._read(path, _entries(self._snapshot, path))

    @property
    def _branch(self) -> _Branch:
        return self._branches[-1][0] if self._branches else _Branch.TAKEN

    def _read(self, path: str, entries: list[Entry], at_line: int = 0) -> None:
        self._includes += 1
        if self._includes > MAX_INCLUDES or len(self._open) > 20:
            self.database.is_complete = False
            return
        self._open.append(path)
        for entry in entries:
            branch = self._branch
            if isinstance(entry, Directive):
                self._directive(path, entry._replace(line=at_line or entry.line), branch)
            elif isinstance(entry, Rule):
                self._rule(path, entry._replace(line=at_line or entry.line), branch)
            elif branch and isinstance(entry, Recipe):
                self._recipe.append(Line(at_line or entry.line, entry.text, branch is _Branch.DOUBTFUL))
            elif branch and isinstance(entry, Variable):
                self._variables.assign(entry, only_if_unset=branch is _Branch.DOUBTFUL)
        self._open.pop()

    def _rule(self, path: str, rule: Rule, branch: _Branch) -> None:
        targets = self._variables.expand(rule.targets).replace("\\:", ":").split()
        # A file name that is only partly known cannot be mistaken for a task; a task's name can.
        self.database.is_complete &= all(is_known(target) or "/" in target for target in targets)
        if not branch:
            self.database.skipped_targets.update(targets)
        elif variable := parse_variable(rule.rest):
            for target in targets:
                self.database.own_variables[target].append(variable)
        else:
            *pattern, rest = [self._variables.expand(part) for part in split_outside(rule.rest, ":", 1)]
            names = rest.replace("\\:", ":").replace("|", " ").split()
            self._recipe = []
            for target in targets:
                stem = (pattern and stem_of(pattern[0].strip(), target)) or ""
                needs = [name.replace("%", stem, 1) for name in names] if pattern else names
                definition = Definition(path, rule.line, needs, self._recipe, branch is _Branch.DOUBTFUL, stem)
                if "%" in target and target not in self.database.rules:
                    self._add_pattern(target)
                self.database.rules[target].append(definition)

    def _add_pattern(self, target: str) -> None:
        if len(self.database.patterns) < MAX_PATTERNS:
            self.database.patterns.append(target)
        else:
            self.database.is_complete = False

    def _directive(self, path: str, directive: Directive, branch: _Branch) -> None:
        keyword, text = directive.keyword, directive.text
        if keyword.startswith("if"):
            self._open_branch(keyword, text, is_settled=False)
        elif keyword in ("else", "endif"):
            is_settled = self._branches.pop()[1] if self._branches else False
            if keyword == "else":
                self._open_branch(*re.findall(r"(\w*)\s*(.*)", text)[0], is_settled=is_settled)
        elif not branch:
            self.database.is_complete &= "include" not in keyword and "$(eval" not in text
        elif keyword == "export":
            self._variables.exported.update(dict.fromkeys(self._variables.expand(text).split()))
        elif "include" in keyword:
            for name in self._variables.expand(text).split():
                self._include_named(name)
        elif not keyword:
            self._variables.evaluated.clear()
            self.database.is_complete &= not self._variables.expand(text).strip()
            for evaluated in self._variables.evaluated.copy():
                self._read(path, parse_makefile(evaluated), directive.line)

    def _include_named(self, name: str) -> None:
        found = matching(self._snapshot, self._cwd, name)
        self.database.is_complete &= bool(found) or bool(re.search(r"\.env\b|\.d$", name))
        for each in found:
            self.include(located(self._cwd, each) or "")

    def _open_branch(self, keyword: str, text: str, *, is_settled: bool) -> None:
        holds = self._holds(keyword, text) if keyword else True
        branch = _Branch.SKIPPED if is_settled or holds is False else _Branch.TAKEN if holds else _Branch.DOUBTFUL
        self._branches.append((min(branch, self._branch), is_settled or holds is True))

    def _holds(self, keyword: str, text: str) -> bool | None:
        if keyword.endswith("def"):
            sides = [f"$({text})", ""]
        else:
            sides = (
                split_outside(text[1:-1], ",", 1) if text.startswith("(") else re.findall(r"[\"']([^\"']*)[\"']", text)
            )
        values = [self._variables.expand(side).strip() for side in sides]
        if len(values) != 2 or not all(map(is_known, values)):
            return None
        return (values[0] == values[1]) == (keyword in ("ifeq", "ifndef"))
