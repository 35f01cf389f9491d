"""The paths that a well-known tool is told to look at."""

import re
from itertools import pairwise, takewhile

from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import is_glob
from loopdiscovery.tools.classifier import ToolUse
from loopdiscovery.tools.folders import matching
from loopdiscovery.tools.names import word_set

_NOT_OPERANDS = word_set(
    "-c --config --config-file --ignore --ignore-path --exclude --extend-exclude --cov --cov-config -o --output "
    "--rcfile --require -r --import --loader --deselect --ignore-pattern --configuration --outDir --rootdir"
)
_READ_TSCONFIG = ("tsc", "vue-tsc")
_PROJECT_FILES = ("pyproject.toml", "package.json", "Cargo.toml")


def paths_given(use: ToolUse, cwd: str, snapshot: Snapshot) -> list[str]:
    """The files and folders that a run is given, or else its working folder."""
    paths = []
    for flag, arg in pairwise(("", *use.args)):
        if use.key.startswith("cargo ") and flag in ("-p", "--package"):
            paths += _crates_named(arg, snapshot)
        elif flag not in _NOT_OPERANDS and not arg.startswith(("-", "!")):
            if "$" in arg and not flag.startswith("-"):
                return [cwd]
            is_shallow = use.activity.is_static and re.fullmatch(r"[\w./-]*\*\.\w+", arg)  # `*.md` enters no folder
            named = matching(snapshot, cwd, arg) if is_shallow else []
            paths += [join(cwd, name) or cwd for name in named] or _operand(arg, cwd, snapshot)
    if use.key in _READ_TSCONFIG and "$" not in cwd:
        paths = _included(use, cwd, snapshot) or paths
    return paths or _configured_paths(use.key, cwd, snapshot) or [cwd]


def _crates_named(name: str, snapshot: Snapshot) -> list[str]:
    manifests = snapshot.named("Cargo.toml")
    named = [parent(path) for path in manifests if snapshot.toml(path)["package"]["name"].text == name]
    return named or [parent(path) for path in manifests if basename(parent(path)) == name]


def _operand(arg: str, cwd: str, snapshot: Snapshot) -> list[str]:
    fixed = takewhile(lambda part: not is_glob(part) and part != "...", arg.partition("::")[0].split("/"))
    path = join(cwd, "/".join(fixed))
    if path is None or not snapshot.exists(path):
        return []
    is_project_file = basename(path).startswith("tsconfig") or basename(path) in _PROJECT_FILES
    return [parent(path) if is_project_file or path.endswith((".sln", ".csproj")) else path]


def _configured_paths(key: str, cwd: str, snapshot: Snapshot) -> list[str]:
    if key not in ("pytest", "mypy"):
        return []
    tool = snapshot.toml(join(cwd, "pyproject.toml") or "")["tool"][key]
    named = tool["ini_options"]["testpaths"].texts or tool["testpaths"].texts or tool["files"].texts
    return [path for name in named for path in _operand(name, cwd, snapshot)]


def _included(use: ToolUse, cwd: str, snapshot: Snapshot) -> list[str]:
    """What a project's own `include` names. Without one it takes in its whole folder, as it may with references."""
    given = [arg for flag, arg in pairwise(("", *use.args)) if flag in ("-p", "--project") or arg.endswith(".json")]
    path = join(cwd, given[0] if given else "tsconfig.json") or ""
    path = f"{path}/tsconfig.json".lstrip("/") if snapshot.is_dir(path) else path
    config = snapshot.json(path)
    if given[1:] or config["references"]:
        return []
    named = (one for name in config["include"].texts for one in _operand(name, parent(path), snapshot))
    return list(dict.fromkeys(named))
