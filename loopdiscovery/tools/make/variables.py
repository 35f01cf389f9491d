"""Make's variables and their expansion. What only a run could tell becomes the shell's `${NAME}`."""

import re
from collections.abc import Mapping
from functools import lru_cache

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.makefile import Variable, split_outside
from loopdiscovery.tools.folders import ROOT, absolute, is_known, matching, moved
from loopdiscovery.tools.make.functions import TEXT_FUNCTIONS, patsubst
from loopdiscovery.tools.steps import Env

MAX_NESTING = 40
MAX_LENGTH = 20_000
MAX_REFERENCES = 20_000  # for one line
MAX_REFERENCES_IN_ALL = 500_000

_DEFAULTS = {"MAKE": "make", "CC": "cc", "CXX": "c++", "RM": "rm -f", "AR": "ar", "CI": "$${CI}"}
_FUNCTION = re.compile(r"([a-z-]+)\s+")
_BRACKETS = {"(": re.compile(r"[()]"), "{": re.compile(r"[{}]")}


class Variables:
    def __init__(self, snapshot: Snapshot, cwd: str, env: Env, overrides: Env) -> None:
        self._snapshot = snapshot
        self._cwd = cwd
        self._overrides = dict(overrides)
        given = {"CURDIR": absolute(cwd), "PWD": absolute(cwd), **dict(env), **self._overrides}
        self.values = _DEFAULTS | {name: _escaped(value) for name, value in given.items()}
        self.exported: dict[str, None] = {}
        self.evaluated: list[str] = []  # the texts given to `$(eval)`, for the reader to take
        self._open: list[str] = []
        self._references = 0
        self._allowed = MAX_REFERENCES

    def assign(self, variable: Variable, only_if_unset: bool = False) -> None:
        name, value = self.expand(variable.name), variable.value
        if variable.is_exported:
            self.exported[name] = None
        if name in self._overrides or (name in self.values and (only_if_unset or variable.operator == "?=")):
            return
        if variable.operator == "+=":
            value = f"{self.values.get(name, '')} {value}".strip()
        elif variable.operator == "!=":
            value = _escaped(f"${{{name}}}")
        elif variable.operator.startswith(":"):
            self._open.append(f"{name}=")
            value = _escaped(self.expand(value))
            self._open.pop()
        self.values[name] = value

    def expand(self, text: str, local: Mapping[str, str] | None = None) -> str:
        """`local` holds unexpanded values that hide the others: `$@`, `$(1)`, a target's own variables."""
        self._allowed = min(self._references + MAX_REFERENCES, MAX_REFERENCES_IN_ALL)
        return self._expand(text, local or {}, 0)

    def _expand(self, text: str, local: Mapping[str, str], depth: int) -> str:
        if "$" not in text:
            return text
        references, rest = _references_in(text)
        parts, length = [], 0
        for before, body in references:
            self._references += 1
            if depth > MAX_NESTING or length > MAX_LENGTH or self._references > self._allowed:
                return self._unknown()
            value = "$" if body is None else self._reference(body, local, depth + 1)
            parts += [before, value]
            length += len(value)
        return "".join(parts) + rest if length <= MAX_LENGTH else self._unknown()

    def _reference(self, body: str, local: Mapping[str, str], depth: int) -> str:
        if function := _FUNCTION.match(body):
            return self._function(function[1], body[function.end() :], local, depth)
        name, _, change = self._expand(body, local, depth).partition(":")
        value = self._value(name, local, depth) if is_known(name) else self._unknown()
        old, equals, new = change.partition("=")
        if not equals:
            return value
        return patsubst(old, new, value) if "%" in old else patsubst(f"%{old}", f"%{new}", value)

    def _value(self, name: str, local: Mapping[str, str], depth: int) -> str:
        if name in self._open and not name.isdigit():
            return self._unknown()
        self._open.append(name)
        value = self._expand(local.get(name, self.values.get(name, "")), local, depth)
        self._open.pop()
        return value

    def _unknown(self) -> str:
        name = re.sub(r"\W", "_", self._open[-1].removesuffix("=")) if self._open else "UNKNOWN"
        return f"${{{name}}}"

    def _function(self, name: str, text: str, local: Mapping[str, str], depth: int) -> str:
        def expand(part: str, **more: str) -> str:
            return self._expand(part, {**local, **more} if more else local, depth)

        if name in TEXT_FUNCTIONS:
            count, function = TEXT_FUNCTIONS[name]
            args = [expand(part) for part in split_outside(text, ",", count - 1)]
            is_guess = name in ("findstring", "filter", "words", "dir") and not all(map(is_known, args))
            return self._unknown() if is_guess or len(args) < count else function(*args)
        match name, split_outside(text, ",", 2):
            case "if", [condition, then, *otherwise]:
                return expand(then) if expand(condition).strip() else expand("".join(otherwise))
            case "or", _:
                return next(filter(None, (expand(part).strip() for part in split_outside(text, ","))), "")
            case "foreach", [variable, words, body]:
                return " ".join(expand(body, **{variable.strip(): _escaped(each)}) for each in expand(words).split())
            case "call", _:
                macro, *args = map(expand, split_outside(text, ","))
                numbered = {str(at): _escaped(arg) for at, arg in enumerate([*args, *[""] * 9], 1)}
                return self._value(macro.strip(), {**local, **numbered}, depth)
        return self._outside(name, expand(text).strip())

    def _outside(self, name: str, text: str) -> str:
        """The functions that look beyond the Makefile's text."""
        if name == "eval":
            self.evaluated.append(text)
        if name in ("eval", "info", "warning", "error"):
            return ""
        if name == "shell":
            return self._shell(text)
        if name == "wildcard" and is_known(text):
            return " ".join(path for word in text.split() for path in matching(self._snapshot, self._cwd, word))
        if name in ("abspath", "realpath"):
            return " ".join(absolute(moved(self._cwd, word)) for word in text.split())
        return self._unknown()

    def _shell(self, command: str) -> str:
        match command.split():
            case ["pwd"]:
                return absolute(self._cwd)
            case ["git", "rev-parse", "--show-toplevel", *_]:
                return ROOT
            case ["dirname", path] if is_known(path):
                return path.rpartition("/")[0] or "."
            case ["which", program, *_] | ["command", "-v", program, *_]:
                return program
        return self._unknown() if self._open else f"$({command})"


def _escaped(text: str) -> str:
    return text.replace("$", "$$")


@lru_cache(maxsize=1024)  # a macro is expanded once for each call
def _references_in(text: str) -> tuple[list[tuple[str, str | None]], str]:
    """Each one's body, or None for `$$`, with the text before it; and the text after the last."""
    references: list[tuple[str, str | None]] = []
    at = 0
    while (dollar := text.find("$", at)) >= 0:
        end = _reference_end(text, dollar)
        body = text[dollar + 2 : end - 1] if end > dollar + 2 else text[dollar + 1 : end]
        references.append((text[at:dollar], None if text[dollar:end] == "$$" else body))
        at = end
    return references, text[at:]


def _reference_end(text: str, dollar: int) -> int:
    opener = text[dollar + 1 : dollar + 2]
    if opener not in _BRACKETS:
        return dollar + 2
    depth = 0
    for bracket in _BRACKETS[opener].finditer(text, dollar):
        depth += 1 if bracket[0] == opener else -1
        if not depth:
            return bracket.end()
    return len(text) + 1
