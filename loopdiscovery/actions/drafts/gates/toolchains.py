"""Which programs a command needs, which a job has, and the steps that supply the rest.

The actions, and what GitHub's Ubuntu image holds, are as of December 2026.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import python_packages, runtimes
from loopdiscovery.assets.checks.main_tools import is_foreign_to_node
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing.yaml import Fields
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.node.managers import LOCK_FILES
from loopdiscovery.tools.node.packages import manager_of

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
_INSTALLS = {
    lock: "npm ci" if manager == "npm" else f"{manager} install --frozen-lockfile"
    for lock, manager in LOCK_FILES.items()
}
_DESKTOP_CRATES = r"(?m)^(?:tauri|wry|gtk4?) *[=.]"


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
            needed |= {python_packages.PROJECT} if python_packages.is_imported_by(leaf, snapshot) else set()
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
            words += python_packages.installed_by(leaf, snapshot)
        uses_packages = _installs(leaf) or PACKAGES in needed_by([leaf], snapshot)
        if uses_packages and _lock_file(leaf.cwd, snapshot) == _lock_file(folder, snapshot):
            have.add(PACKAGES)
    have |= {_SAME_AS.get(word, word) for word in words}
    if "mise" in have:
        have |= {
            basename(tool) for name in ("mise.toml", ".mise.toml") for tool, _ in snapshot.toml(name)["tools"].items()
        }
    return have | ({"python"} if have & python_packages.TOOLS else set())


def setup_steps(
    needs: set[str], have: set[str], folder: str, snapshot: Snapshot, stock: frozenset[str] = frozenset()
) -> Iterator[Fields]:
    """GitHub steps that supply programs. Those with `run` alone suit any system that has Python or Node.

    `stock` is what the runner comes with, at versions that need not be the project's.
    """
    missing = needs - have
    install, home = _install(folder, snapshot) if PACKAGES in missing else ("", "")
    programs = (missing | {_program(install)} if install else missing) - {PACKAGES}
    from_pypi = programs & {*python_packages.TOOLS, python_packages.PROJECT}
    programs |= {"python"} if from_pypi else set()
    programs |= {"node"} if programs & {"pnpm", "yarn"} else set()
    programs |= {"go"} if "golangci-lint" in programs else set()
    programs -= have
    if unknown := sorted(programs - from_pypi - stock - set(runtimes.ACTIONS)):
        raise NoDraftError(Reason("draft.not-installed", program=unknown[0]))
    if "yarn" in programs and _needs_corepack(folder, snapshot):
        yield {"run": "corepack enable"}
    for program in (program for program in runtimes.ACTIONS if program in programs):
        yield from runtimes.set_up(program, folder, snapshot, has_one=program in stock)
    if from_pypi:
        yield from python_packages.install_steps(from_pypi, folder, snapshot)
    if install:
        yield {"run": install, "working-directory": home}


def _install(folder: str, snapshot: Snapshot) -> tuple[str, str]:
    """The command that installs a folder's Node packages, and where it is run."""
    lock, manager = _lock_file(folder, snapshot), manager_of(snapshot, folder)
    if not lock:
        if deno := _nearest(("deno.lock",), folder, snapshot):
            return "deno install --frozen", parent(deno)
        return f"{manager} install", parent(_nearest(("package.json",), folder, snapshot))
    locks = {LOCK_FILES[name]: name for name in snapshot.children(parent(lock)) if name in LOCK_FILES}
    pinned = runtimes.pinned_manager(parent(lock), snapshot)[0].partition("@")[0]
    if (len(locks) > 1 or pinned) and pinned not in locks:  # one is likely stale
        raise NoDraftError(Reason("draft.two-lock-files", managers=tuple(sorted({*locks, pinned} - {""}))))
    name = locks.get(pinned, basename(lock))
    is_modern_yarn = name == "yarn.lock" and _is_modern_yarn(folder, snapshot)
    return "yarn install --immutable" if is_modern_yarn else _INSTALLS[name], parent(lock)


def _is_modern_yarn(folder: str, snapshot: Snapshot) -> bool:
    lock, pin = _nearest(("yarn.lock",), folder, snapshot), runtimes.pinned_manager(folder, snapshot)[0]
    return bool(re.match(r"yarn@(?!1\.)", pin) or (lock and b"__metadata:" in snapshot.peek(lock)))


def _needs_corepack(folder: str, snapshot: Snapshot) -> bool:
    """The runner has Yarn 1, which hands over only to a release that the repository holds."""
    settings = _nearest((".yarnrc.yml",), folder, snapshot)
    if not _is_modern_yarn(folder, snapshot) or (settings and snapshot.yaml(settings)["yarnPath"]):
        return False
    if not runtimes.pinned_manager(folder, snapshot)[0].startswith("yarn@"):
        raise NoDraftError(Reason("draft.not-installed", program="yarn"))
    return True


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


def _lock_file(folder: str, snapshot: Snapshot) -> str:
    return _nearest(tuple(_INSTALLS), folder, snapshot)


def _nearest(names: Sequence[str], folder: str, snapshot: Snapshot) -> str:
    paths = (join(home, name) or "" for home in (folder, *ancestors(folder)) for name in names)
    return next(filter(snapshot.is_file, paths), "")
