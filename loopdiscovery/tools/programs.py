"""What a command's first word is: a runner, a shell script, a driver in another language, or just a tool."""

import re
import shlex
from collections.abc import Iterable

from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell import parse_shell
from loopdiscovery.tools import containers
from loopdiscovery.tools.catalogue import TASK_RUNNERS, names_in
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify, flags_among
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.folders import ROOT, first_file, is_known, located
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.registry import runner_for
from loopdiscovery.tools.shell.builtin_commands import shell_flags
from loopdiscovery.tools.steps import Call, Shell, Step, lost_here
from loopdiscovery.tools.wrappers import SHELLS, launched

IN_A_CONTAINER = Reason("opaque.container")

_NODE_OPTIONS = "-r --require --import --loader --experimental-loader -e --eval -p --print -C --conditions --run"
_INTERPRETERS = {
    "python": "-W -X -c",
    **dict.fromkeys(("node", "tsx", "ts-node", "ts-node-esm", "esno", "jiti", "zx"), f"{_NODE_OPTIONS} --tsconfig -P"),
    **dict.fromkeys(("vite-node", "babel-node", "ruby", "perl", "php", "Rscript", "lua"), "-I -r -e"),
    **dict.fromkeys(("pwsh", "powershell"), "-ExecutionPolicy"),
}
_BEFORE_A_COMMAND = ("--", "run", "exec", "shell")
_BEFORE_A_SCRIPT = ("--", "run", "--run", "-c", "--command")
_BUILD_WRAPPERS = {"gradlew": "gradle", "gradlew.bat": "gradle", "mvnw": "mvn", "bazelisk": "bazel"}
_VERSION_SUFFIX = re.compile(r"[-_@](?:v?\d[\w.+-]*|latest|\$.*)$")


def follow_program(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    launch = launched(call.words)
    if not launch.words:
        return []
    is_module = "-m" in call.words[: len(call.words) - len(launch.words)]
    env = tuple(dict(call.env + launch.env).items())
    call = Call(launch.words, call.cwd, env).inside(launch.folder)
    program = call.words[0]
    if is_module and (module := _module_file(call, snapshot)):
        return [_driver(call, module)]
    if program.startswith("@"):  # a scoped npm package
        return [call.leaf()]
    if "/" in program or ("." in program and first_file(snapshot, call.cwd, [program])):
        return _path(call, snapshot)
    return _named(call, snapshot)


def _named(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    program = call.words[0]
    if call.args in (("--version",), ("-V",), ("--help",), ("-h",)):
        return [call.leaf()]
    if runner := runner_for(program):
        return runner.follow(call, snapshot)
    if program in SHELLS:
        return _shell(call, snapshot)
    if program == "eval":
        return [Shell(" ".join(call.args), "", 0, call.cwd, call.env)]
    if program in _INTERPRETERS:
        return [_interpreted(call, snapshot)]
    if call.words[:2] == ("uv", "run"):
        return [call.leaf(Reason("opaque.inline-code"))]
    if call.words[:2] == ("go", "run"):
        return [_go_run(call)]
    if program in containers.PROGRAMS and _is_a_program(inside := containers.command_inside(call.words)):
        return [Shell(shlex.join(inside), "", 0, call.cwd, call.env)]
    leaf = call.leaf(_why_opaque(call))
    if not leaf.opaque and leaf.activity is Activity.UNKNOWN and (given := _command_given(call.args)):
        return [Shell(given, "", 0, call.cwd, call.env)]
    if program in TASK_RUNNERS and (flags := flags_among(call.args, TASK_RUNNERS[program].forgiving)):
        return [replace(leaf, swallowed=lost_here(call, LostBy.SETTING, flags[0]))]
    return [leaf]


def _command_given(args: tuple[str, ...]) -> str:
    """An unknown program that is handed a known one launches it: `devbox run -- just lint`, `nix-shell --run "..."`."""
    for at, word in enumerate(args[:-1], 1):
        rest = args[at:]
        if word in _BEFORE_A_SCRIPT and " " in rest[0] and _is_a_program(tuple(rest[0].split())):
            return rest[0]
        # One word alone after `run` is as likely the name of a task.
        if word in _BEFORE_A_COMMAND and (word == "--" or rest[1:]) and _is_a_program(rest):
            return shlex.join(rest)
    return ""


def _is_a_program(words: tuple[str, ...]) -> bool:
    """Other words may be arguments for an image's entry point."""
    program, *args = launched(words).words or ("",)
    return program in SHELLS or bool(runner_for(program)) or classify(program, args).activity.is_check


def _why_opaque(call: Call) -> Reason | None:
    program = call.words[0]
    if not is_known(program):
        return Reason("opaque.program-at-run-time")
    if program in names_in("runners-not-followed") or call.words[:2] == ("nix", "run"):
        return None if classify(program, call.args).is_chore else Reason("opaque.runner", program=program)
    if program in ("source", "."):
        is_set_up = re.search(r"activate|env|profile|rc$|nvm", " ".join(call.args))
        return None if is_set_up else Reason("opaque.sourced-file")
    if program in containers.PROGRAMS and {"run", "exec"} & set(call.args):
        return IN_A_CONTAINER
    return None


def _path(call: Call, snapshot: Snapshot, shell_options: tuple[str, ...] | None = None) -> Iterable[Step]:
    """`shell_options` are given when a shell is told to run the file, which overrides its shebang."""
    written, name = call.words[0], basename(call.words[0])
    if name in _BUILD_WRAPPERS:
        return [call.running(_BUILD_WRAPPERS[name], *call.args)]
    path = located(call.cwd, written)
    if path is None or not snapshot.is_file(path):
        is_installed = re.search(r"bin\W{0,2}/|tools?\W{0,2}/[^/]+$", written, re.IGNORECASE) and not name.endswith(
            ".sh"
        )
        if is_installed and shell_options is None:
            return [call.running(_VERSION_SUFFIX.sub("", name) or name, *call.args)]
        return [call.leaf(Reason("opaque.no-file"), path or written)]
    path = snapshot.resolve(path) or path
    text = snapshot.text(path)
    shebang = text[2:200].partition("\n")[0].split() if text and text.startswith("#!") else []
    is_shell = any(basename(word) in SHELLS for word in shebang) or (not shebang and "." not in name)
    if text is None or not (is_shell or shell_options is not None or name.endswith((".sh", ".bash"))):
        return [_driver(call, path)]
    if parse_shell(text) is None:
        return [call.leaf(Reason("opaque.not-shell"), path)]
    errexit, pipefail = shell_flags(shebang if shell_options is None else shell_options)
    return [Shell(text, path, 1, call.cwd, call.env, errexit=errexit, pipefail=pipefail, args=call.args)]


def _shell(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    words = call.args
    start = next((at for at, word in enumerate(words) if not re.match(r"[-+]|pipefail$|errexit$|nounset$", word)), None)
    letters = "".join(word for word in words[:start] if re.fullmatch(r"-[a-z]+", word))
    if "n" in letters or "--version" in words[:start]:
        return [call.leaf()]
    if start is None or "s" in letters:
        return [call.leaf(Reason("opaque.script-from-input"))]
    if re.match(r"[<$]\((?:curl|wget) ", words[start]):  # an installer
        return []
    if "c" not in letters:
        return _path(call.running(*words[start:]), snapshot, words[:start])
    errexit, pipefail = shell_flags(words[:start])
    return [Shell(words[start], "", 0, call.cwd, call.env, errexit=errexit, pipefail=pipefail, args=words[start + 2 :])]


def _interpreted(call: Call, snapshot: Snapshot) -> Step:
    options = read_options(call.args, _INTERPRETERS[call.words[0]])
    if options.has("--run"):
        return call.running("npm", "run", "--ignore-scripts", options.value("--run"), "--", *options.rest)
    if options.has("--test", "--version", "-v", "-V", "--check", "-l"):
        return call.leaf()
    if options.has("-c", "-e", "--eval", "-p", "-pe", "-Command") or options.operands[:1] in ((), ("-",)):
        return call.leaf(Reason("opaque.inline-code"))
    script, *args = options.operands
    if installed := re.search(r"node_modules/(?:\.bin/|@[^/]+/)?([^/]+)", script):
        return call.running("tsc" if installed[1] == "typescript" else installed[1], *args)
    path = located(call.cwd, script) or script
    found = first_file(snapshot, "", [path + ending for ending in ("", ".js", ".ts", "/index.js", "/index.ts")])
    return _driver(call.running(script, *args), (found and snapshot.resolve(found)) or path)


def _go_run(call: Call) -> Step:
    package, *args = read_options(call.args[1:], "-modfile -mod -tags -ldflags").operands or (".",)
    if re.match(r"[\w-]+\.[\w.-]+/", package):
        return call.running("go", "tool", package, *args)
    return _driver(call.running(package, *args), located(call.cwd, package) or package)


def _module_file(call: Call, snapshot: Snapshot) -> str | None:
    stem = call.words[0].replace(".", "/")
    return first_file(
        snapshot, call.cwd, [f"{top}{stem}{end}" for top in ("", "src/") for end in (".py", "/__main__.py")]
    )


def _driver(call: Call, path: str) -> Step:
    return call.leaf(Reason("opaque.program"), path.removeprefix(f"{ROOT}/"))
