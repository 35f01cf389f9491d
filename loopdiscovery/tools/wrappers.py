"""Programs that only launch another: `env`, `timeout`, `uv run`, `npx`, `python -m` and the like."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.tools.catalogue import LEADING_OPTIONS, WRAPPERS
from loopdiscovery.tools.catalogue.entry import Wrapper
from loopdiscovery.tools.options import read_options

MAX_WRAPPERS = 16
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh"})

_LAUNCHERS = {name.split()[0] for name in WRAPPERS} | {
    "python",
    "go",
    "mise",
    "nix",
    "find",
    "cargo",
    "terraform",
    "tofu",
}
_PACKAGE_PROGRAMS = {"typescript": "tsc", "@biomejs/biome": "biome", "@playwright/test": "playwright"}
_TOOL_FOLDERS = re.compile(
    r"(?:^|/)(?:node_modules/\.bin|\.?venv/(?:bin|Scripts)|vendor/bin)/[^/]+$|^/(?:usr|bin|opt)/"
)
_VARIABLE = re.compile(r"[A-Za-z_]\w*=")


class Launch(NamedTuple):
    words: tuple[str, ...]
    env: tuple[tuple[str, str], ...] = ()
    folder: str = ""  # where a wrapper moved to, as written


def unwrap(words: Sequence[str]) -> tuple[str, ...]:
    """The command that the wrappers launch: `timeout 60 uv run python -m pytest -x` gives `pytest -x`."""
    return launched(words).words


def launched(words: Sequence[str]) -> Launch:
    """`unwrap`, with what the wrappers did to the environment and the working directory."""
    launch = Launch(tuple(words))
    for _ in range(MAX_WRAPPERS):
        words = launch.words
        count = next((at for at, word in enumerate(words) if not _VARIABLE.match(word)), len(words))
        env = launch.env + tuple((name, value) for name, _, value in (word.partition("=") for word in words[:count]))
        words = (_program(words[count]), *words[count + 1 :]) if words[count:] else ()
        inner = _inner(words) if words and words[0] in _LAUNCHERS else None
        if not inner or not inner.words:
            return Launch(words, env, launch.folder)
        launch = Launch(
            inner.words, env, posixpath.join(launch.folder, inner.folder) if inner.folder else launch.folder
        )
    return launch


def _program(word: str) -> str:
    name = word.rpartition("/")[2] if _TOOL_FOLDERS.search(word) else word
    return "python" if re.fullmatch(r"python[\d.]*(?:\.exe)?|py|pypy3?", name) else name


def _inner(words: tuple[str, ...]) -> Launch | None:
    match words:
        case ("command", "-v" | "-V", *_) | ("corepack", "enable" | "prepare" | "install" | "use" | "disable", *_):
            return None
        case ("go", "tool", "cover" | "covdata" | "pprof" | "trace" | "dist", *_) | ("uv", "run", *_, "-"):
            return None
        case (program, option, *_) if option.startswith("-") and program in LEADING_OPTIONS:
            return _past_leading_options(words)
        case ("go", verb, "-C", folder, *args):
            return Launch(("go", verb, *args), folder=folder)
        case ("python", *args):
            return _python_module(args)
        case ("go", "run", *args):
            package = read_options(args, "-modfile -mod -tags -ldflags").operands
            is_remote = package and re.match(r"[\w-]+\.[\w.-]+/[^@]*@|(?:golang\.org|mvdan\.cc|gotest\.)", package[0])
            return Launch((_package_program(package[0]), *package[1:])) if is_remote else None
        case ("mise", "exec" | "x", *args) if "--" in args:
            return Launch(tuple(args[args.index("--") + 1 :]))
        case ("nix", "develop" | "shell", *args):
            return _after(args, ("-c", "--command"))
        case ("find", *args):
            return _after(args, ("-exec", "-execdir"), until=(";", "+"))
    length = next((length for length in (3, 2, 1) if " ".join(words[:length]) in WRAPPERS), 0)
    return _wrapped(WRAPPERS[" ".join(words[:length])], words[length:]) if length else None


def _past_leading_options(words: tuple[str, ...]) -> Launch | None:
    """`uv -q run` is `uv run`, and `go -C api test` is `go test` in another folder."""
    leading = LEADING_OPTIONS[words[0]]
    options = read_options(words[1:], leading.valued)
    if not options.operands or options.operands[0].startswith("-"):
        return None
    bare, folder = (words[0], *options.operands), options.value(*leading.folder.split())
    return Launch(bare, folder=folder) if folder or _inner(bare) else None


def _wrapped(wrapper: Wrapper, args: tuple[str, ...]) -> Launch:
    options = read_options(args, wrapper.valued)
    command = (options.operands + options.rest)[wrapper.skips :]
    command = command[command[:1] == ("-",) :]  # `env -` is `env -i`
    if command and wrapper.takes_package:
        command = (_package_program(command[0]), *command[1 + (command[1:2] == ("--",)) :])
    return Launch(command, folder=options.value(*wrapper.folder.split()))


def _python_module(args: list[str]) -> Launch | None:
    options = read_options(args, "-W -X -c")
    return Launch(options.operands) if options.has("-m") else None


def _after(args: list[str], markers: tuple[str, ...], until: tuple[str, ...] = ()) -> Launch:
    start = next((at + 1 for at, word in enumerate(args) if word in markers), len(args))
    end = next((at for at in range(start, len(args)) if args[at] in until), len(args))
    return Launch(tuple(args[start:end]))


def _package_program(package: str) -> str:
    """`ruff==0.9`, `@biomejs/biome@2` or `mvdan.cc/gofumpt@latest` to the program's name. A path stays a path."""
    name = package[:1] + re.split(r"@|[=<>~]=|\[", package[1:], maxsplit=1)[0]
    if re.match(r"[\w-]+\.[\w.-]+/", name):
        return re.sub(r"/v\d+$", "", name).rpartition("/")[2]
    return package if "/" in name and not name.startswith("@") else _PACKAGE_PROGRAMS.get(name, name)
