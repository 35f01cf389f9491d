"""Which programs a command needs, which a job has, and the steps that supply the rest.

The actions, and what GitHub's Ubuntu image holds, are as of December 2026.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.assets.checks.main_tools import is_foreign_to_node
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing.yaml import Fields
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.node.managers import LOCK_FILES

PACKAGES = "node_modules/"  # needed and provided like a program
EVERYWHERE = frozenset({"sh", "bash", "git", "make", "test"})
ON_GITHUB = frozenset({"node", "python", "cargo", "shellcheck", "yamllint", "docker", "dotnet", "java", "yarn"})

_SAME_AS = {
    **dict.fromkeys(("npm", "npx"), "node"),
    **dict.fromkeys(("python3", "pip", "pip3", "unittest", "compileall", "doctest"), "python"),
    **dict.fromkeys(("gradlew", "mvnw", "gradle", "mvn"), "java"),
    **dict.fromkeys(("rustfmt", "rustup", "rust"), "cargo"),
    "bundle": "ruby",
    "gofmt": "go",
    "golang": "go",
    "uvx": "uv",
    "bunx": "bun",
    "pnpx": "pnpm",
}
_LAUNCHERS = frozenset({"uv", "poetry", "pdm", "pipenv", "hatch", "ruby", "go", "node", "pnpm", "yarn", "bun", "mise"})
_RUNNERS = _LAUNCHERS | {"just", "task", "tox", "nox", "poe", "deno", "composer", "pre-commit", "prek", "cargo"}
_BY_SUFFIX = {"py": "python", "js": "node", "mjs": "node", "cjs": "node", "ts": "node", "mts": "node", "rb": "ruby"}
_ACTIONS = {
    "go": "actions/setup-go@v5",
    "uv": "astral-sh/setup-uv@v6",
    "pnpm": "pnpm/action-setup@v4",
    "bun": "oven-sh/setup-bun@v2",
    "deno": "denoland/setup-deno@v2",
    "golangci-lint": "golangci/golangci-lint-action@v9",
    "just": "extractions/setup-just@v3",
    "mise": "jdx/mise-action@v2",
}
_INSTALLS = {
    lock: "npm ci" if manager == "npm" else f"{manager} install --frozen-lockfile"
    for lock, manager in LOCK_FILES.items()
}
_DESKTOP_CRATES = r"(?m)^(?:tauri|wry|gtk4?) *[=.]"
_IMPORTS_THE_PROJECT = frozenset({"pytest", "mypy", "pyright", "pylint"})
_ON_PYPI = _IMPORTS_THE_PROJECT | {
    "ruff",
    "black",
    "isort",
    "flake8",
    "bandit",
    "codespell",
    "tox",
    "nox",
    "pre-commit",
}


def needed_by(leaves: Iterable[Command], snapshot: Snapshot) -> set[str]:
    """A tool behind a launcher, or in a package's script, comes with the project and not from the PATH."""
    needed: set[str] = set()
    for leaf in leaves:
        starts = [_program(hop.text) for hop in leaf.chain]
        needed |= _RUNNERS.intersection(starts)
        activity = leaf.activity
        if activity is Activity.PLUMBING:
            continue
        in_package = any(basename(hop.path) == "package.json" for hop in leaf.chain)
        is_launched = bool(starts) and starts[-1] in _LAUNCHERS
        if in_package and not is_launched and is_foreign_to_node(leaf.use.key):
            needed |= {_program(leaf.tool), *_system_libraries(leaf, snapshot)}
        elif in_package or (is_launched and starts[-1] in ("node", "pnpm", "yarn", "bun") and not _installs(leaf)):
            needed |= {PACKAGES} if _nearest(("package.json",), leaf.cwd, snapshot) else set()
        elif not is_launched:
            is_own = snapshot.is_file(leaf.tool) and basename(leaf.tool) not in _SAME_AS
            needed |= _system_libraries(leaf, snapshot)
            needed.add(_BY_SUFFIX.get(leaf.tool.rpartition(".")[2], "sh") if is_own else _program(leaf.tool))
    return needed - EVERYWHERE


def installed_apart(leaves: Sequence[Command], folder: str, snapshot: Snapshot) -> str:
    """Another folder whose own Node packages a command needs, and does not install."""
    ready = {_lock_file(cwd, snapshot) for cwd in (folder, *(leaf.cwd for leaf in leaves if _installs(leaf)))}
    apart = (leaf for leaf in leaves if _lock_file(leaf.cwd, snapshot) not in ready)
    return next((leaf.cwd for leaf in apart if PACKAGES in needed_by([leaf], snapshot)), "")


def provided_by(leaves: Sequence[Command], names: Iterable[str], folder: str, snapshot: Snapshot) -> set[str]:
    """What a job's steps run or install. `names` are those of its actions and its image."""
    have = needed_by(leaves, snapshot) - {PACKAGES}
    words = [word for name in names for word in (basename(name), *re.split(r"[^a-z]+", name.lower()))]
    for leaf in leaves:
        if leaf.activity in (Activity.INSTALL, Activity.LOCK):
            words += (re.split(r"[=<>@\[]", basename(arg))[0] for arg in leaf.args)
            words += _declared_tools(snapshot) if _installs_the_project(leaf) else ()
        uses_packages = _installs(leaf) or PACKAGES in needed_by([leaf], snapshot)
        if uses_packages and _lock_file(leaf.cwd, snapshot) == _lock_file(folder, snapshot):
            have.add(PACKAGES)
    have |= {_SAME_AS.get(word, word) for word in words}
    if "mise" in have:
        have |= {
            basename(tool) for name in ("mise.toml", ".mise.toml") for tool, _ in snapshot.toml(name)["tools"].items()
        }
    return have | ({"python"} if have & _ON_PYPI else set())


def setup_steps(missing: set[str], have: set[str], folder: str, snapshot: Snapshot) -> Iterator[Fields]:
    """GitHub steps that supply programs. Those with `run` alone suit any system that has Python or Node."""
    lock = _lock_file(folder, snapshot) if PACKAGES in missing else ""
    managers = {LOCK_FILES[name] for name in snapshot.children(parent(lock)) if name in LOCK_FILES} if lock else set()
    if len(managers) > 1 and not snapshot.json(join(parent(lock), "package.json") or "")["packageManager"]:
        raise NoDraftError(Reason("draft.two-lock-files", managers=tuple(sorted(managers))))  # one is likely stale
    install = _INSTALLS.get(basename(lock), "npm install")
    programs = (missing | {_program(install)} if PACKAGES in missing else missing) - have - {PACKAGES}
    if unknown := sorted(programs - set(_ACTIONS) - (_ON_PYPI if "python" in have else set())):
        raise NoDraftError(Reason("draft.not-installed", program=unknown[0]))
    if "golangci-lint" in programs and "go" not in have:
        programs.add("go")
    for program in sorted(programs & set(_ACTIONS)):
        yield {"uses": action(_ACTIONS[program], snapshot), **_inputs(program, folder, snapshot)}
    if tools := sorted(programs & _ON_PYPI):
        project = _project_arguments(snapshot) if programs & _IMPORTS_THE_PROJECT else []
        yield {"run": " ".join(["pip install", *project, *tools])}
    if PACKAGES in missing:
        yield {"run": install, "working-directory": parent(lock) if lock else folder}


def action(default: str, snapshot: Snapshot) -> str:
    """At the version, or the commit, that the repository's workflows already use."""
    pattern = re.compile(rf"uses: *[\"']?({re.escape(default.partition('@')[0])}@[\w.-]+)")
    found = (pattern.search(snapshot.text(path) or "") for path in snapshot.files_under(".github/workflows"))
    return next((match[1] for match in found if match), default)


def _inputs(program: str, folder: str, snapshot: Snapshot) -> Fields:
    if program == "go":
        module = _nearest(("go.mod",), folder, snapshot)
        return {"with": {"go-version-file": module} if module else {"go-version": "stable"}}
    if program == "golangci-lint":
        settings = _nearest((".golangci.yml", ".golangci.yaml"), folder, snapshot)
        if settings and snapshot.yaml(settings)["version"].text != "2":  # the action installs a release that refuses it
            raise NoDraftError(Reason("draft.not-installed", program=program))
        return {"with": {"install-only": True}}
    if program == "pnpm" and not snapshot.json("package.json")["packageManager"]:
        return {"with": {"version": "latest"}}
    return {}


def _program(command: str) -> str:
    name = basename(next((word for word in command.lstrip("@-(").split() if "=" not in word), ""))
    return _SAME_AS.get(name, name)


def _installs(leaf: Command) -> bool:
    is_manager = leaf.tool in ("npm", "pnpm", "yarn", "bun")
    return (
        is_manager
        and "-g" not in leaf.args
        and classify(leaf.tool, leaf.args or ("install",)).activity is Activity.LOCK
    )


def _system_libraries(leaf: Command, snapshot: Snapshot) -> set[str]:
    """A desktop crate does not compile on a bare runner. A job that compiles it already has what it takes."""
    if leaf.tool != "cargo" or leaf.activity is Activity.FORMAT:
        return set()
    manifests = (path for path in snapshot.named("Cargo.toml") if is_within(path, leaf.cwd))
    is_desktop = any(re.search(_DESKTOP_CRATES, snapshot.text(path) or "") for path in manifests)
    return {"GTK"} if is_desktop else set()


def _installs_the_project(leaf: Command) -> bool:
    return leaf.tool.startswith("pip") and any(arg in ("-r", "-e", "--group") or arg[:1] == "." for arg in leaf.args)


def _declared_tools(snapshot: Snapshot) -> list[str]:
    lists = [name for name in snapshot.children("") if name.startswith("requirements") and name.endswith(".txt")]
    project = snapshot.toml("pyproject.toml")
    groups = (project["project"]["optional-dependencies"], project["dependency-groups"])
    text = " ".join([*(snapshot.text(name) or "" for name in lists), *(str(group.plain()) for group in groups)])
    return sorted(_ON_PYPI.intersection(re.findall(r"[\w-]+", text)))


def _project_arguments(snapshot: Snapshot) -> list[str]:
    lists = [f"-r {name}" for name in ("requirements.txt", "requirements-dev.txt") if snapshot.is_file(name)]
    return lists or (["."] if snapshot.toml("pyproject.toml")["project"] else [])


def _lock_file(folder: str, snapshot: Snapshot) -> str:
    return _nearest(tuple(_INSTALLS), folder, snapshot)


def _nearest(names: Sequence[str], folder: str, snapshot: Snapshot) -> str:
    paths = (join(home, name) or "" for home in (folder, *ancestors(folder)) for name in names)
    return next(filter(snapshot.is_file, paths), "")
