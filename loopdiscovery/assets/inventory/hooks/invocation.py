"""What a handler's command runs, and whether the script that it names can start."""

import re
import shlex
from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell import simple_commands
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.wrappers import launched

SCRIPT_SUFFIXES = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".ps1")

_ROOT = "/@root"  # stands for the project's folder in a command
_MAX_COMMAND = 10_000
_GIT_ROOT = r"\$\(git rev-parse --show-toplevel[^()]{0,60}\)|`git rev-parse --show-toplevel`"
_HOST_VARIABLE = re.compile(
    r"\$\{?((?:[A-Z]{1,10}_)?PLUGIN_ROOT|(?:CLAUDE|GEMINI|QWEN|QODER|CURSOR)_PROJECT_DIR)\b(?!:?-)"
)
_INTERPRETERS = "sh bash zsh dash python node bun tsx deno ruby perl pwsh powershell source ."
_GUARDS = re.compile(r"\[|\b(?:test|if|chmod|command -v|which)\s|\|\|(?!\s*+(?:true|exit|:))")
_BUILT = frozenset({"node_modules", ".venv", "venv", "dist", "build", "target", "out", "bin", "vendor", ".git"})


class Invocation(Struct, frozen=True):
    text: str = ""
    scripts: tuple[str, ...] = ()  # the repository's files that the command itself names
    leaves: tuple[Command, ...] = ()
    fault: Loading | None = None
    caveat: Reason | None = None


class _Start(Struct, frozen=True):
    """One script that a command starts."""

    path: str
    interpreter: str  # empty when the file itself is executed
    is_relative: bool
    is_launched: bool  # by a wrapper such as `uv run`, which may not need it to be executable


def read_invocation(handler: Handler, dialect: Dialect, plugin_root: str | None) -> Invocation:
    written = handler.command.text
    if handler.type != "command" or not written:
        return Invocation()
    if len(written) > _MAX_COMMAND:
        return Invocation(leaves=(Command(tool="sh", opaque=Reason("inventory.command-too-long", limit=_MAX_COMMAND)),))
    if handler.node["args"].is_list:  # no shell splits the words
        written = shlex.join([written, *handler.node["args"].texts])
    elif not dialect.pastes_root and re.search(r"(?:^|(?<!-c)(?<!-lc)\s)'\$[A-Z]+_PROJECT_DIR", written):
        return Invocation(written, fault=dead(Reason("inventory.variable-quoted")))
    spot, text = handler.spot, _with_folders(written, dialect, plugin_root)
    if unset := _HOST_VARIABLE.search(text):
        return Invocation(written, fault=_unset(unset[1], text))
    cwd = join(spot.base, (handler.node["cwd"] or handler.node["working_directory"]).text) or spot.base
    starts = list(_starts(text, spot.base, cwd))
    faults = (_fault(spot.snapshot, start, handler) for start in starts)
    fault = next((fault for fault in faults if fault), None)
    if fault and _GUARDS.search(text):
        fault = (
            None
            if spot.snapshot.exists(starts[0].path)
            else off(Reason("inventory.guarded-script-absent", path=starts[0].path))
        )
    way_up = "/".join([".."] * len(cwd.removeprefix(spot.base).strip("/").split("/"))) if cwd != spot.base else "."
    context = Context(path=spot.real, line=handler.command.text_line, cwd=cwd, errexit=False)
    drifts = "CLAUDE_PROJECT_DIR" in dialect.root_variables[:1] and any(start.is_relative for start in starts)
    return Invocation(
        text=written,
        scripts=tuple(dict.fromkeys(filter(None, (spot.snapshot.resolve(start.path) for start in starts)))),
        leaves=spot.layout.expander.expand(text.replace(_ROOT, way_up), context),
        fault=fault,
        caveat=Reason("inventory.relative-script") if drifts else None,
    )


def _with_folders(text: str, dialect: Dialect, plugin_root: str | None) -> str:
    folders = dict.fromkeys((*dialect.root_variables, "PWD"), _ROOT)
    if plugin_root is not None:
        folders["CLAUDE_PLUGIN_ROOT"] = under(_ROOT, plugin_root).rstrip("/")
    text = re.sub(_GIT_ROOT, _ROOT, text)
    variable = r"\$(?:\{(\w++)(?::?-[^{}]{0,100})?\}|(\w++))"
    return re.sub(variable, lambda match: folders.get(match[1] or match[2], match[0]), text)


def _unset(variable: str, text: str) -> Loading:
    if variable.endswith("PLUGIN_ROOT") and not _GUARDS.search(text):
        return dead(Reason("inventory.variable-of-plugins", variable=variable))
    return conditional(Reason("inventory.variable-unknown", variable=variable))


def _starts(text: str, base: str, cwd: str | None) -> Iterator[_Start]:
    has_moved = False
    for command in simple_commands(text):
        launch = launched(command.words)
        program, *args = launch.words or ("",)
        if program in ("cd", "pushd"):
            cwd, has_moved = _located(args[0], base, cwd) if args else None, True
            continue
        if program.endswith("sh") and args[:1] in (["-c"], ["-lc"]) and len(args) == 2:
            yield from _starts(args[1], base, cwd)
            continue
        interpreter = program if program in _INTERPRETERS.split() else ""
        operands = [arg for arg in args if arg != "run" and not arg.startswith("--")]
        word = "".join(operands[:1]) if interpreter else program
        is_launched = not interpreter and program != command.words[0]
        is_file = word.endswith(SCRIPT_SUFFIXES) if interpreter or is_launched else "/" in word
        if is_file and not launch.folder and (path := _located(word, base, cwd)):
            yield _Start(path, interpreter, not (has_moved or word.startswith("/")), is_launched)


def _located(word: str, base: str, cwd: str | None) -> str | None:
    if re.search(r"[$`*?\\%{]|^[~-]|^[A-Za-z]:", word):
        return None
    if word.startswith(_ROOT):
        return join(base, word.removeprefix(_ROOT).lstrip("/"))
    return None if cwd is None else join(cwd, word)


def _fault(snapshot: Snapshot, start: _Start, handler: Handler) -> Loading | None:
    path = start.path
    if snapshot.exists(path):
        needs_bit = not (start.interpreter or start.is_launched or path.endswith((".ps1", ".cmd", ".bat", ".exe")))
        if needs_bit and snapshot.is_file(path) and not snapshot.is_executable(path):
            return dead(Reason("inventory.script-not-executable", path=path))
        return None
    is_made_later = not _BUILT.isdisjoint(path.split("/")[:-1]) and not snapshot.is_dir(parent(path))
    is_linked = any(under(path, "").startswith(f"{link}/") for link in snapshot.symlinks if not snapshot.exists(link))
    if is_made_later or is_linked or snapshot.in_submodule(path) or snapshot.is_ignored(path):
        return None
    elsewhere = next((other for other in snapshot.named(basename(path)) if other.startswith(".")), "")
    can_refuse = handler.event.lower() in ("pretooluse", "userpromptsubmit")
    exits_2 = start.interpreter if can_refuse and start.interpreter in ("python", "sh", "dash") else ""
    return dead(Reason("inventory.script-missing", path=path, elsewhere=elsewhere, exits_2=exits_2))
