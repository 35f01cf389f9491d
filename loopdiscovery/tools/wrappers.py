"""Programs that only launch another: `env`, `timeout`, `uv run`, `npx`, `python -m` and the like."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.tools.options import read_options

MAX_WRAPPERS = 16


class _Wrapper(NamedTuple):
    valued: str = ""  # its options that take a value
    folder: str = ""  # those of them that change the working directory
    skips: int = 0  # its operands before the command
    takes_package: bool = False  # the command may be written as a package with a version


_UV = (
    "--with -w --with-editable --with-requirements --python -p --group --only-group --no-group --extra --no-extra "
    "--package --project --directory --env-file --from --index --index-url --default-index --extra-index-url "
    "--exclude-newer-package --resolution --prerelease "
    "--exclude-newer --config-file --cache-dir --color --python-platform --link-mode "
    "--reinstall-package --upgrade-package -P --refresh-package --find-links -f --constraints -c --python-preference"
)
_UV_RUN = _Wrapper(_UV, "--directory", takes_package=True)
_NPX = _Wrapper("-p --package --registry --cache --node-options", takes_package=True)
_CONDA = _Wrapper("-n --name -p --prefix --cwd", "--cwd")
_WRAPPERS = {
    **dict.fromkeys(
        ("exec", "command", "builtin", "nohup", "setsid", "cross-env", "chronic", "unbuffer", "winpty"), _Wrapper()
    ),
    **dict.fromkeys(("corepack", "bundle exec", "pipenv run", "rye run", "composer exec", "op run"), _Wrapper()),
    **dict.fromkeys(("uv run", "uvx", "uv tool run"), _UV_RUN),
    **dict.fromkeys(("npx", "pnpx", "bunx", "bun x", "pnpm dlx", "yarn dlx"), _NPX),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(("timeout", "gtimeout"), _Wrapper("-k --kill-after -s --signal", skips=1)),
    "env": _Wrapper("-u --unset -C --chdir", "-C --chdir"),
    "time": _Wrapper("-f --format -o --output"),
    **dict.fromkeys(("sudo", "$SUDO", "${SUDO}"), _Wrapper("-u --user -g --group")),
    "nice": _Wrapper("-n"),
    "stdbuf": _Wrapper("-i -o -e"),
    "xargs": _Wrapper("-n -P -I -L -d -a -s -E --max-args --max-procs --delimiter --arg-file"),
    "xvfb-run": _Wrapper("-s --server-args -n --server-num -e --error-file -f -w"),
    "dotenv": _Wrapper("-e -v"),
    "dotenvx run": _Wrapper("-f --env-file -e --env"),
    "env-cmd": _Wrapper("-f --file -e --environments"),
    "poetry run": _Wrapper(),
    "pipx run": _Wrapper("--spec --python --pip-args", takes_package=True),
    "volta run": _Wrapper("--node --npm --yarn --pnpm --env"),
    "rustup run": _Wrapper(skips=1),
    "direnv exec": _Wrapper(skips=1),
    "go tool": _Wrapper("-modfile", takes_package=True),
    "c8": _Wrapper("-r --reporter -o --reports-dir --include --exclude --lines --branches --functions"),
    "nyc": _Wrapper("-r --reporter --report-dir --include --exclude"),
    "coverage run": _Wrapper("--source --rcfile --include --omit --data-file --context --concurrency"),
}
_LAUNCHERS = {name.split()[0] for name in _WRAPPERS} | {"python", "go", "mise", "nix", "find"}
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
        launch = Launch(inner.words, env, inner.folder or launch.folder)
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
    length = next((length for length in (3, 2, 1) if " ".join(words[:length]) in _WRAPPERS), 0)
    return _wrapped(_WRAPPERS[" ".join(words[:length])], words[length:]) if length else None


def _wrapped(wrapper: _Wrapper, args: tuple[str, ...]) -> Launch:
    options = read_options(args, wrapper.valued)
    command = (options.operands + options.rest)[wrapper.skips :]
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
