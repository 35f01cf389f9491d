"""A shell's state, and its words with what is known filled in. What is not known keeps its `$NAME`."""

from __future__ import annotations

import posixpath
from fnmatch import fnmatchcase

from msgspec import Struct, field
from msgspec.structs import replace

from loopdiscovery.syntax.shell_tree import Assignment, Command, Parameter, Substitution, Word
from loopdiscovery.tools.folders import ROOT, absolute, is_known, moved
from loopdiscovery.tools.steps import Env

MAX_VALUE_LENGTH = 4000

_ROOT_NAMES = (
    "GITHUB_WORKSPACE",
    "github.workspace",
    "CI_PROJECT_DIR",
    "CLAUDE_PROJECT_DIR",
    "CURSOR_PROJECT_DIR",
    "GEMINI_PROJECT_DIR",
)


class State(Struct):
    cwd: str
    script: str  # `$0`
    args: tuple[str, ...] | None
    errexit: bool
    pipefail: bool
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)
    exported: tuple[str, ...] = ()
    left_folders: tuple[str, ...] = ()  # for `popd` and `cd -`
    leaving: str = ""  # `exit`, `return`, `break` or `continue`, while it unwinds

    def copy(self) -> State:
        return replace(self, values=dict(self.values))

    @property
    def env(self) -> Env:
        return tuple((name, " ".join(self.values[name])) for name in self.exported if name in self.values)

    def export(self, name: str) -> None:
        if name not in self.exported:
            self.exported += (name,)

    def change_folder(self, path: str) -> None:
        self.left_folders, self.cwd = (*self.left_folders, self.cwd), moved(self.cwd, path)

    def assign(self, assignment: Assignment) -> None:
        name = assignment.name
        values = self.fields(assignment.values) if assignment.is_array else (self.joined(assignment.values),)
        if assignment.appends:
            before = self.values.get(name, (f"${name}",))
            values = before + values if assignment.is_array else ("".join(before + values),)
        if sum(map(len, values)) + len(values) > MAX_VALUE_LENGTH or (values[:1] and values[0].startswith(("$(", "`"))):
            is_tool = len(values) == 1 and "/bin/" in values[0][-100:]
            values = values if is_tool else (f"${name}",)
        self.values[name] = values

    def merge(self, branches: list[State]) -> None:
        """Go on after one of `branches` ran, not knowing which."""
        first, *others = [branch for branch in branches if not branch.leaving] or branches
        differing = {name for each in others for name, _ in each.values.items() ^ first.values.items()}
        self.values = first.values | {name: (f"${name}",) for name in differing}
        self.args = first.args if all(each.args == first.args for each in others) else None
        self.cwd = first.cwd if all(each.cwd == first.cwd for each in others) else self.cwd
        self.errexit = any(each.errexit for each in (first, *others))
        self.pipefail = any(each.pipefail for each in (first, *others))
        self.exported, self.leaving = first.exported, first.leaving

    def joined(self, words: tuple[Word, ...]) -> str:
        """With no splitting, as in an assignment."""
        return " ".join("".join(" ".join(self._values(part)) for part in word) for word in words)

    def fields(self, words: tuple[Word, ...]) -> tuple[str, ...]:
        return tuple([each for word in words for each in self._fields(word)])

    def _fields(self, word: Word) -> list[str]:
        if len(word) == 1 and isinstance(word[0], str):
            return [word[0]]
        fields: list[str] = []
        for part in word:
            values = self._values(part)
            if not isinstance(part, str) and not part.is_quoted:
                values = tuple(piece for value in values for piece in _split(value))
            if fields and values:
                fields[-1:] = [fields[-1] + values[0], *values[1:]]
            else:
                fields += values
        return fields

    def _values(self, part: str | Parameter | Substitution) -> tuple[str, ...]:
        if isinstance(part, str):
            return (part,)
        if isinstance(part, Substitution):
            return (self.output_of(part) or part.source,)
        values = self._lookup(part.name)
        if not part.operator or part.operator.endswith("?"):
            return (part.source,) if values is None else values
        operand, text = self.joined((part.operand,)), " ".join(values or ())
        if values is None:
            # The caller is taken not to override a default, except in what CI systems always set.
            has_default = part.operator[-1] in "-=" and operand and not part.name.startswith(("CI", "GITHUB_"))
            return (operand if has_default and not part.name.isdigit() else part.source,)
        if part.operator[-1] in "-=":
            return values if text else (operand,)
        if not is_known(text):
            return (part.source,)
        if part.operator[-1] == "+":
            return self.fields((part.operand,)) if text else ()
        return (_trimmed(text, part.operator, operand),)

    def _lookup(self, name: str) -> tuple[str, ...] | None:
        if name in ("0", "BASH_SOURCE"):
            return (f"{ROOT}/{self.script}",)
        if name in _ROOT_NAMES or name == "PWD":
            return (absolute(self.cwd) if name == "PWD" else ROOT,)
        if self.args is None or not (name in ("@", "*", "#") or (name.isdecimal() and len(name) < 4)):
            return self.values.get(name.removeprefix("env."), ("make",) if name == "MAKE" else None)
        if name == "#":
            return (str(len(self.args)),) if all(map(is_known, self.args)) else None
        return self.args if name in ("@", "*") else self.args[int(name) - 1 : int(name)] or ("",)

    def output_of(self, substitution: Substitution) -> str | None:
        """What the usual ways of finding a folder or a program print."""
        state = self
        for pipeline in (pipeline for statement in substitution.body for pipeline in statement.pipelines):
            command = pipeline.stages[0]
            if len(pipeline.stages) > 1 or not isinstance(command, Command):
                return None
            if command.name not in ("cd", "pwd", "dirname", "realpath", "readlink", "git", "which", "command"):
                return None
            name, *args = state.fields(command.words)
            operands = [arg for arg in args if not arg.startswith("-")]
            if name != "cd" or not operands:
                return state._printed(name, args, operands)
            state = replace(state, cwd=moved(state.cwd, operands[0]))
        return None

    def _printed(self, name: str, args: list[str], operands: list[str]) -> str | None:
        match name, operands:
            case "pwd", []:
                return absolute(self.cwd)
            case "git", _ if "--show-toplevel" in args:
                return ROOT
            case "dirname", [path] if is_known(path):
                return posixpath.dirname(path) or "."
            case "realpath" | "readlink", [path] if is_known(path):
                return absolute(moved(self.cwd, path))
            case "which" | "command", [program] if name == "which" or "-v" in args:
                return program
        return None


def _split(value: str) -> list[str]:
    return [value] if value.startswith(("$(", "`", "<(", "${")) else value.split()


def _trimmed(text: str, operator: str, pattern: str) -> str:
    cuts = range(len(text) + 1) if operator in ("#", "%%") else range(len(text), -1, -1)
    if operator.startswith("#"):
        return next((text[cut:] for cut in cuts if fnmatchcase(text[:cut], pattern)), text)
    return next((text[:cut] for cut in cuts if fnmatchcase(text[cut:], pattern)), text)
