"""What one run of a program does, from the catalogue."""

import shlex
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from msgspec import Struct

from loopdiscovery.tools.catalogue import LEADING_OPTIONS, PROGRAMS, TASK_RUNNERS, names_in
from loopdiscovery.tools.catalogue.entry import Activity, Entry, Mode

__all__ = ["Activity", "Mode", "ToolUse", "check_twin", "classify", "is_scanner"]

_ASKS_ABOUT_ITSELF = frozenset({"--version", "-version", "--help", "-help", "version"})
_ONLY_CHANGED_FILES = ("--dirty", "--staged", "--cached")  # in a fresh checkout they select nothing
_CHOOSE_THE_PROJECT = ("--project", "--directory", "--script")
_LONGEST_NAME = 3
_CHORES = {
    "plumbing": Activity.PLUMBING,
    "subcommands-that-check-nothing": Activity.PLUMBING,
    "install": Activity.INSTALL,
    "ship": Activity.SHIP,
}


class ToolUse(Struct, frozen=True):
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
    def renews(self) -> bool:
        """It changes a sound lock file whenever a dependency has a new release."""
        return bool(flags_among(self.args, self.entry.renews))

    @property
    def fails_on_the_rest(self) -> bool:
        """It is a linter that mends what it can, and fails on what it cannot."""
        is_linter = self.activity is Activity.LINT and self.entry.mode is Mode.CHECKS
        return self.rewrites and is_linter and not flags_among(self.args, self.entry.report)

    @property
    def reads_only_staged_files(self) -> bool:
        return self.activity.is_check and any(flag in self.args for flag in _ONLY_CHANGED_FILES)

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
    program = _program(tool)
    valued = (
        LEADING_OPTIONS[program].valued.split() if args and args[0][:1] in "-+" and program in LEADING_OPTIONS else []
    )
    use = use_by(_entry, tool, args, valued)
    entry, flags = use.entry, [arg for arg in use.args if arg.startswith("-")]
    if not flags or use.is_chore:
        return use
    if entry.activity is Activity.UNKNOWN:
        entry = entry._replace(idle=TASK_RUNNERS[program].idle if program in TASK_RUNNERS else "")
    elif variant := next((name for flag in flags if (name := f"{use.key} {flag}") in PROGRAMS), ""):
        entry = PROGRAMS[variant]
        use = ToolUse(variant, entry.activity, _mode(entry, use.args), use.args, entry)
    if idle := flags_among(use.args, f"{entry.idle} --help {'--version' if use.activity.is_static else ''}"):
        return ToolUse(f"{use.key} {idle[0]}", Activity.PLUMBING, Mode.REPORTS, use.args, entry)
    return use


def use_by(
    rows: Callable[[str], Entry | None], tool: str, args: tuple[str, ...], valued: Sequence[str] = ()
) -> ToolUse:
    """`rows` gives the entry of a name. `valued` are the options that may stand before a subcommand with a value."""
    entry, rest = _look_up(rows, _program(tool), args, valued) or (Entry(tool, Activity.UNKNOWN), args)
    key = entry.names.partition(",")[0] if entry.activity is not Activity.UNKNOWN else tool
    if len(rest) == 1 and rest[0] in _ASKS_ABOUT_ITSELF:
        return ToolUse(f"{key} {rest[0]}", Activity.PLUMBING, Mode.REPORTS, rest, entry)
    return ToolUse(key, entry.activity, _mode(entry, rest), rest, entry)


def flags_among(args: Sequence[str], selectors: str) -> list[str]:
    """Those of a row's flags that a run was given."""
    if not selectors:
        return []
    given = {flag for arg in args if not arg.endswith("=false") for flag in (arg, arg.partition("=")[0])}
    given.update(f"{flag}={value}" for flag, value in pairwise(args))
    return [selector for selector in selectors.split() if selector in given or selector in args]


def is_scanner(key: str) -> bool:
    return key in PROGRAMS and PROGRAMS[key].is_scanner


def check_twin(tool: str, args: Sequence[str]) -> str:
    """The shell command that fails where this one would rewrite, or "" when the catalogue knows none."""
    use = classify(tool, args)
    entry = use.entry
    if use.renews:
        pairs_of = pairwise(("", *use.args))
        where = [arg for before, arg in pairs_of if {before, arg.partition("=")[0]} & {*_CHOOSE_THE_PROJECT}]
        return check_twin(tool, [*(entry.covers or use.key).split()[1:], *where])
    checking = entry.check.split()
    dropped = {*entry.write.split(), *entry.report.split(), *_ONLY_CHANGED_FILES, *(() if entry.twin else checking)}
    if "--locked" in checking:  # it cannot be given together with `--frozen`
        dropped.add("--frozen")
    pairs = [at for at, pair in enumerate(pairwise(use.args)) if "=".join(pair) in dropped]
    kept = [
        arg
        for at, arg in enumerate(use.args)
        if dropped.isdisjoint((arg, arg.partition("=")[0])) and at not in pairs and at - 1 not in pairs
    ]
    if entry.twin:
        here = ["."] if all(arg.startswith("-") for arg in kept) else []
        return entry.twin.replace("{}", shlex.join(kept)).replace("{.}", shlex.join([*kept, *here])).strip()
    if not entry.check and entry.mode is not Mode.CHECKS:
        return ""
    subcommands = [arg for arg in args if arg not in use.args or arg.startswith("+")]
    # A release that is told to write by a verb, as in `csharpier format`, is told to check by one.
    has_verb = any(arg in entry.write.split() and arg[0] != "-" for arg in use.args[:1])
    verbs = [word for word in checking if has_verb and word[0] != "-"]
    return shlex.join([tool, *subcommands, *(verbs or checking)[:1], *(arg for arg in kept if arg[:1] != "+")])


def _program(tool: str) -> str:
    program = tool.rpartition("/")[2].removesuffix(".exe")
    return program.partition("@")[0] or program


def _look_up(
    rows: Callable[[str], Entry | None], program: str, args: tuple[str, ...], valued: Sequence[str]
) -> tuple[Entry, tuple[str, ...]] | None:
    """The entry with the longest name. Flags, and a toolchain as in `cargo +nightly`, may come before a subcommand."""
    operands = [
        at
        for at, (before, arg) in enumerate(pairwise(("", *args)))
        if before not in valued and (not arg.startswith(("-", "+")) or rows(f"{program} {arg}"))
    ]
    for length in range(min(_LONGEST_NAME - 1, len(operands)), -1, -1):
        taken = operands[:length]
        words = [program, *(args[index] for index in taken)]
        name = " ".join(words)
        if name.count(" ") == length and (entry := rows(name)):  # a quoted phrase is not two subcommands
            return entry, tuple(arg for index, arg in enumerate(args) if index not in taken)
    return None


def _entry(name: str) -> Entry | None:
    if name in PROGRAMS:
        return PROGRAMS[name]
    chore = _chores().get(name)
    return Entry(name, chore) if chore else None


@cache
def _chores() -> dict[str, Activity]:
    return {name: activity for title, activity in _CHORES.items() for name in names_in(title)}


def _mode(entry: Entry, args: tuple[str, ...]) -> Mode:
    reports = flags_among(args, entry.report)
    # `--exit-code 0` undoes `--exit-code`, and a linter's `--exit-zero` undoes everything. `--diff` undoes nothing.
    never_fails = any(entry.mode is Mode.CHECKS or "=" in flag for flag in reports)
    if flags_among(args, entry.strict) and not never_fails:
        return Mode.CHECKS
    if flags_among(args, entry.write):
        return Mode.REWRITES
    if flags_among(args, entry.check) and not never_fails:
        return Mode.CHECKS
    return Mode.REPORTS if reports else entry.mode
