"""A leaf in the terms in which duties and Gates are compared."""

import re
from itertools import pairwise, takewhile

from msgspec import Struct

from loopdiscovery.assets.gates.commands import PIPELINE
from loopdiscovery.guidance.enforcing.operands import paths_given
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue import META_LINTERS, TASK_RUNNERS
from loopdiscovery.tools.catalogue.entry import Activity, Mode, TaskRunner
from loopdiscovery.tools.classifier import ToolUse, classify, flags_among
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.names import activity_of, mode_of, without_mode, words_of
from loopdiscovery.tools.options import read_options

_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
_MODE_WORDS = frozenset({"check", "verify", "write", "fix"})
_RUNNER_VERBS = frozenset({"run", "run-many", "run-script", "affected", "exec"})
_TOOLCHAINS = frozenset({"cargo", "go", "dotnet", "mix", "swift", "docker"})
_CARGO_RUN_OPTIONS = "-p --package --bin --example -F --features --profile --target --manifest-path"
_BUILD_PROJECTS = frozenset({"pipeline", "build", "ci", "nuke", "cake"})
_WRITING_OPTION = r"""(?:add_argument|option|argv\.includes)\(\s*["'](--(?:update|write|fix))["']"""
_NAMELESS = frozenset({"main", "index", "cli", "run", "__main__"})


class ToolRun(Struct, frozen=True, kw_only=True):
    leaf: Command
    use: ToolUse
    key: str
    activity: Activity
    mode: Mode
    paths: tuple[str, ...]  # the files and folders that it looks at
    source: str = ""  # the file or folder with its code, when that is the repository's own
    runner: TaskRunner | None = None  # with `task`, when only the task's name is known
    task: str = ""

    @property
    def callers(self) -> list[str]:
        """The tasks that lead to it."""
        return [hop.text.split()[-1] for hop in self.leaf.chain[:-1] if hop.text.strip()]

    @property
    def is_catalogued(self) -> bool:
        return self.use.activity is not Activity.UNKNOWN

    @property
    def is_understood(self) -> bool:
        """False for a program from elsewhere of which nothing is known, not even that it checks anything."""
        return self.activity is not Activity.UNKNOWN or bool(self.source or self.runner)

    @property
    def hides_work(self) -> bool:
        return (
            bool(self.leaf.opaque or self.source or self.runner) or self.leaf.tool in META_LINTERS or self.is_pipeline
        )

    @property
    def is_pipeline(self) -> bool:
        """It runs whichever checks the project has defined in another language: Nix's, or a build in C# or F#."""
        leaf = self.leaf
        if (leaf.tool, *leaf.args[:1]) == ("dotnet", "run"):
            return not _BUILD_PROJECTS.isdisjoint(words_of(" ".join([leaf.cwd, *self.values("--project")])))
        if leaf.tool == "dotnet" and leaf.args[:1] in (("fsi",), ("fake",), ("cake",), ("script",)):
            return leaf.args[0] in ("fake", "cake") or not _BUILD_PROJECTS.isdisjoint(words_of(" ".join(leaf.args)))
        return (leaf.tool, *leaf.args[:2]) == ("nix", "flake", "check")

    @property
    def is_unknowable(self) -> bool:
        """Its program is chosen at run time, or its script seems to give up before doing anything."""
        return "$" in self.key.partition(" ")[0] or self.key == "exit"

    @property
    def is_chore(self) -> bool:
        return self.activity.is_chore

    def values(self, *flags: str) -> list[str]:
        """What follows each of these flags, after a space or an equals sign."""
        words = [part for arg in self.leaf.args for part in arg.split("=", 1)]
        return [value for flag, value in pairwise(words) if flag in flags]

    @property
    def asks_to_check(self) -> bool:
        return any(arg.lstrip("-") in ("check", "verify") for arg in self.leaf.args)

    @property
    def name(self) -> str:
        """Its program's, without folder or subcommand."""
        return stem(self.key.partition(" ")[0])

    @property
    def subcommand(self) -> str:
        return self.key.partition(" ")[2]

    @property
    def label(self) -> str:
        """Its name in a sentence."""
        if self.runner:
            return f"{basename(self.leaf.tool)} {self.task}"
        return self.leaf.args[0] if self.key == PIPELINE and self.leaf.args else self.key


def checks_of(leaf: Command, snapshot: Snapshot) -> list[ToolRun]:
    """One for each task that a leaf names; otherwise just one."""
    use = leaf.use
    paths = [leaf.cwd] if use.is_chore or use.activity is Activity.UNKNOWN else paths_given(use, leaf.cwd, snapshot)
    plain = ToolRun(leaf=leaf, use=use, key=use.key, activity=use.activity, mode=use.mode, paths=tuple(paths))
    if any(snapshot.is_file(path) for path in leaf.writes) and not plain.use.checks:
        writer = _program(plain, snapshot) if not plain.is_catalogued else plain
        key = _writer_name(leaf, snapshot) if use.is_chore else writer.key
        if not activity_of(stem(key)).is_chore:
            return [replace(writer, key=key, activity=Activity.GENERATE, mode=Mode.REWRITES)]
    if plain.is_catalogued:
        return [plain]
    if leaf.tool in META_LINTERS:
        return [replace(plain, activity=Activity.LINT)]
    runner = TASK_RUNNERS.get(leaf.tool)
    if runner and (leaf.opaque or runner.name != "npm"):  # a package manager's own commands are not tasks
        tasks, left_out = _task_names(leaf.args, runner) or ["default"], tasks_left_out(leaf.args, runner)
        return [_task(plain, runner, "compile" if task in left_out else task) for task in tasks]
    return [_program(plain, snapshot)]


def _writer_name(leaf: Command, snapshot: Snapshot) -> str:
    """Plumbing that writes a tracked file is a generator, and goes by the name of its script."""
    return leaf.chain[-1].path if _is_in_script(leaf, snapshot) else f"{leaf.tool} > {leaf.writes[0]}"


def _is_in_script(leaf: Command, snapshot: Snapshot) -> bool:
    path = leaf.chain[-1].path if leaf.chain else ""
    return path.endswith(".sh") or (snapshot.text(path) or "").startswith("#!")


def _task_names(args: tuple[str, ...], runner: TaskRunner) -> list[str]:
    names, flag = [], ""
    selectors, valued = runner.selectors.split(), runner.valued.split()
    for arg in takewhile("--".__ne__, args):
        if arg.startswith("-"):
            flag, _, value = arg.partition("=")
            if value and flag in (*selectors, "--target", "--targets"):
                names += value.split(",")
            flag = "" if value else flag
        elif flag in valued:
            flag = ""
        elif (flag in selectors or not selectors) and arg not in _RUNNER_VERBS and not re.search("[=/]", arg):
            names += arg.split(",")
    return names


def tasks_left_out(args: tuple[str, ...], runner: TaskRunner) -> list[str]:
    """As by Gradle's `-x test` or Maven's `-DskipTests`."""
    named = read_options(args, runner.excluding, anywhere=True).values(*runner.excluding.split())
    return [*named, *(["test"] if flags_among(args, runner.without_tests) else [])]


def _task(plain: ToolRun, runner: TaskRunner, task: str) -> ToolRun:
    name = task.rpartition(":")[2] if runner.name == "gradle" else task
    is_phase = name in runner.lifecycle.split()
    activity = activity_of(name)
    if is_phase and activity is not Activity.TEST:
        activity = Activity.BUILD
    key = f"{runner.name} {name if is_phase else without_mode(name)}"
    flags = " ".join(arg for arg in plain.leaf.args if arg.lstrip("-") in _MODE_WORDS and arg.startswith("-"))
    return replace(
        plain, key=key, activity=activity, mode=mode_of(f"{name} {flags}", activity), runner=runner, task=task
    )


def _program(plain: ToolRun, snapshot: Snapshot) -> ToolRun:
    """A program that the catalogue lacks goes by its name and subcommand, whether it is run built or from source."""
    name, source, args = _identify(plain.leaf, snapshot)
    known = classify(name, args)
    if not source and known.activity is not Activity.UNKNOWN:
        return replace(plain, use=known, key=known.key, activity=known.activity, mode=known.mode)
    if "--help" in args:
        return replace(plain, activity=Activity.PLUMBING)
    if plain.leaf.opaque and not source and args[:1] in (("-c",), ("-e",), ("-",)):
        return replace(plain, key=" ".join(str(plain.leaf).split()))  # code that is written inline
    named = args[1:] if args[:1] in (("check",), ("verify",)) else args  # `tool check fmt` is the twin of `tool fmt`
    words = [arg for arg in named[: 2 if name in _TOOLCHAINS or args[:1] == ("run",) else 1] if arg != "--"]
    subcommand = " ".join(takewhile(lambda word: _is_subcommand(word, plain.leaf.cwd, snapshot), words))
    own_name = f"{stem(name)} {subcommand}"
    meanings = (activity_of(text) for text in (subcommand, own_name, _caller(plain.leaf, source, snapshot)))
    activity = next((meaning for meaning in meanings if meaning is not Activity.UNKNOWN), Activity.UNKNOWN)
    if activity is Activity.GENERATE and not source and len(plain.leaf.chain) < 2 and "gen" not in own_name:
        activity = Activity.UNKNOWN  # another project's `update` or `sync` need not write here
    switches = " ".join(arg for arg in args if arg.rpartition("=")[2].lstrip("-") in _MODE_WORDS)
    mode = _declared_mode(source, args, snapshot) or mode_of(f"{own_name} {switches}", activity)
    paths = ("",) if source else plain.paths  # a script does the same work wherever it is called from
    return replace(plain, key=f"{name} {subcommand}".strip(), activity=activity, mode=mode, source=source, paths=paths)


def _declared_mode(source: str, args: tuple[str, ...], snapshot: Snapshot) -> Mode | None:
    """A script that has to be told to write only checks when it is not, whatever its name."""
    text = (snapshot.text(source) or "") if source and snapshot.is_file(source) else ""
    if not (flags := re.findall(_WRITING_OPTION, text)) or "--check" in text:
        return None
    return Mode.REWRITES if any(flag in args for flag in flags) else Mode.CHECKS


def _caller(leaf: Command, source: str, snapshot: Snapshot) -> str:
    """The name of the task that a program serves. A shell script calls too many helpers to lend them its name."""
    if len(leaf.chain) < 2 or ".github/" in leaf.chain[-2].text or (not source and _is_in_script(leaf, snapshot)):
        return ""
    return called_name(leaf.chain[-2].text)


def _identify(leaf: Command, snapshot: Snapshot) -> tuple[str, str, tuple[str, ...]]:
    """A program's name, the path of its source, and its own arguments."""
    if leaf.tool == "cargo" and leaf.args[:1] == ("run",):
        options = read_options(leaf.args[1:], _CARGO_RUN_OPTIONS)
        name = options.value("-p", "--package") or options.value("--bin") or "cargo run"
        crates = (parent(path) for path in snapshot.named("Cargo.toml") if basename(parent(path)) == name)
        return name, next(crates, ""), options.operands + options.rest
    is_ours = bool(leaf.opaque) and snapshot.exists(leaf.tool)
    if is_ours and snapshot.is_file(leaf.tool) and not leaf.tool.endswith("/main.go"):
        return leaf.tool, leaf.tool, leaf.args
    # A Go package and the program that is built from it have one name.
    name = basename(leaf.tool.removesuffix("/main.go"))
    folder = leaf.tool.removesuffix("/main.go") if is_ours else f"cmd/{name}"
    return name, folder if snapshot.is_dir(folder) else "", leaf.args


def _is_subcommand(word: str, cwd: str, snapshot: Snapshot) -> bool:
    return (
        bool(_SUBCOMMAND.fullmatch(word))
        and word not in _MODE_WORDS
        and not snapshot.exists(f"{cwd}/{word}".lstrip("/"))
    )


def called_name(command: str) -> str:
    """The words of a command that can be a task's or a script's name."""
    return " ".join(stem(word) for word in command.split()[:4] if not word.startswith("-") and "=" not in word)


def stem(path: str) -> str:
    """A script's name, or its folder's where that says more: `scripts/graph/cli.mjs` is `graph`."""
    name = basename(path.partition("@")[0] or path).partition(".")[0]
    return basename(parent(path)) or name if name in _NAMELESS else name
