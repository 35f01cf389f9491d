"""What one run of a program does, from the catalogue."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from loopdiscovery.tools.catalogue import PROGRAMS, names_in
from loopdiscovery.tools.catalogue.entry import Activity, Entry, Mode

__all__ = ["Activity", "Mode", "ToolUse", "check_twin", "classify", "is_scanner"]

_ASKS_ABOUT_ITSELF = frozenset({"--version", "--help", "version"})
_ONLY_CHANGED_FILES = ("--dirty", "--staged", "--cached")  # in a fresh checkout they select nothing
_LONGEST_NAME = 3
_CHORES = (Activity.PLUMBING, Activity.INSTALL, Activity.SHIP)


@dataclass(frozen=True, slots=True)
class ToolUse:
    key: str  # equal for the same tool, however it is spelled: "ruff format", "go test"
    activity: Activity
    mode: Mode
    args: tuple[str, ...]  # those after the subcommand
    entry: Entry

    @property
    def checks(self) -> bool:
        """It is a test, lint, format check, type check or build that fails when the code is wrong."""
        return self.activity.is_check and self.mode is Mode.CHECKS

    @property
    def rewrites(self) -> bool:
        return self.mode is Mode.REWRITES

    @property
    def is_chore(self) -> bool:
        """It says nothing about the project's code: plumbing, an install or an upload."""
        return self.activity.is_chore

    @property
    def covers(self) -> list[str]:
        """The keys of other tools whose failures it shares."""
        return [key.strip() for key in self.entry.covers.split(",") if key]


def classify(tool: str, args: Sequence[str] = ()) -> ToolUse:
    """A program that is not in the catalogue keeps its name as its key, with activity `unknown`."""
    return _classify(tool, tuple(args))


@lru_cache(maxsize=4096)  # the packages of a workspace run the same few commands
def _classify(tool: str, args: tuple[str, ...]) -> ToolUse:
    program = tool.rpartition("/")[2].removesuffix(".exe")
    program = program.partition("@")[0] or program
    entry, rest = _look_up(program, args) or (Entry(tool, Activity.UNKNOWN), args)
    key = entry.names.partition(",")[0] if entry.activity is not Activity.UNKNOWN else tool
    if len(rest) == 1 and rest[0] in _ASKS_ABOUT_ITSELF:
        return ToolUse(f"{key} {rest[0]}", Activity.PLUMBING, Mode.REPORTS, rest, entry)
    return ToolUse(key, entry.activity, _mode(entry, rest), rest, entry)


def is_scanner(key: str) -> bool:
    return key in PROGRAMS and PROGRAMS[key].is_scanner


def check_twin(tool: str, args: Sequence[str]) -> str:
    """The shell command that fails where this one would rewrite, or "" when the catalogue knows none."""
    use = classify(tool, args)
    entry = use.entry
    dropped = {*entry.write.split(), *entry.report.split(), *_ONLY_CHANGED_FILES}
    kept = [arg for arg in use.args if dropped.isdisjoint((arg, arg.partition("=")[0]))]
    if entry.twin:
        return entry.twin.replace("{}", shlex.join(kept)).strip()
    if not entry.check and entry.mode is not Mode.CHECKS:
        return ""
    subcommands = [arg for arg in args if arg not in use.args or arg.startswith("+")]
    return shlex.join([tool, *subcommands, *entry.check.split()[:1], *(arg for arg in kept if arg[:1] != "+")])


def _look_up(program: str, args: tuple[str, ...]) -> tuple[Entry, tuple[str, ...]] | None:
    """The entry with the longest name. Flags, and a toolchain as in `cargo +nightly`, may come before a subcommand."""
    operands = [at for at, arg in enumerate(args) if not arg.startswith(("-", "+")) or f"{program} {arg}" in PROGRAMS]
    for length in range(min(_LONGEST_NAME - 1, len(operands)), -1, -1):
        taken = operands[:length]
        words = [program, *(args[index] for index in taken)]
        name = " ".join(words)
        if name.count(" ") == length and (entry := _entry(name)):  # a quoted phrase is not two subcommands
            return entry, tuple(arg for index, arg in enumerate(args) if index not in taken)
    return None


def _entry(name: str) -> Entry | None:
    if name in PROGRAMS:
        return PROGRAMS[name]
    return next((Entry(name, chore) for chore in _CHORES if name in names_in(chore)), None)


def _mode(entry: Entry, args: tuple[str, ...]) -> Mode:
    flags = {flag for arg in args if not arg.endswith("=false") for flag in (arg, arg.partition("=")[0])}
    for mode, selectors in ((Mode.REWRITES, entry.write), (Mode.CHECKS, entry.check), (Mode.REPORTS, entry.report)):
        if not flags.isdisjoint(selectors.split()):
            return mode
    return entry.mode
