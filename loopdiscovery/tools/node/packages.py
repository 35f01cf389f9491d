"""Packages, the workspaces that hold them, and how one of their scripts is run."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import files_named, first_file, is_known, located, nearest_file
from loopdiscovery.tools.node.managers import LOCK_FILES, MANAGERS
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, per_snapshot, with_args

_NEVER_PROGRAMS = ("lint", "test", "build", "typecheck", "format", "fmt", "check", "dev", "start", "type-check")


class Package(NamedTuple):
    path: str
    manifest: Node

    @property
    def folder(self) -> str:
        return parent(self.path)

    @property
    def name(self) -> str:
        return self.manifest["name"].text

    @property
    def scripts(self) -> Node:
        return self.manifest["scripts"]

    @property
    def dependencies(self) -> list[str]:
        return [name for key in ("dependencies", "devDependencies") for name, _ in self.manifest[key].items()]


def package_at(snapshot: Snapshot, cwd: str) -> Package | None:
    path = nearest_file(snapshot, cwd, ["package.json"])
    return Package(path, snapshot.json(path)) if path and snapshot.json(path).is_mapping else None


@per_snapshot
def workspace_root(snapshot: Snapshot, cwd: str) -> str | None:
    folders = (cwd, *ancestors(cwd)) if snapshot.is_dir(cwd) else ()
    return next((folder for folder in folders if _member_globs(snapshot, folder)), None)


@per_snapshot
def members(snapshot: Snapshot, cwd: str) -> list[Package]:
    """The packages of the workspace that holds `cwd`, without its root."""
    root = workspace_root(snapshot, cwd)
    if root is None:
        return []
    globs = _member_globs(snapshot, root)
    wanted = [join(root, glob) or "" for glob in globs if not glob.startswith("!")]
    unwanted = [join(root, glob[1:]) or "" for glob in globs if glob.startswith("!")]
    return [
        Package(path, snapshot.json(path))
        for path in files_named(snapshot, ["package.json"])
        if parent(path) != root and _is_listed(path, wanted) and not _is_listed(path, unwanted)
    ]


def _is_listed(manifest: str, globs: list[str]) -> bool:
    return any(manifest.startswith(_fixed_start(glob)) and _fits(glob, manifest) for glob in globs)


@lru_cache(maxsize=1024)
def _fixed_start(glob: str) -> str:
    return re.split(r"[*{?\[]", glob)[0]


def _fits(glob: str, manifest: str) -> bool:
    if glob.endswith("/*") and not re.search(r"[*{?\[]", glob[:-2]):  # nearly all are so, and need no glob library
        return parent(parent(manifest)) == glob[:-2]
    return glob_matches(f"{glob}/package.json", manifest)


def _member_globs(snapshot: Snapshot, folder: str) -> list[str]:
    if path := first_file(snapshot, folder, ["pnpm-workspace.yaml"]):
        return snapshot.yaml(path)["packages"].texts
    declared = snapshot.json(join(folder, "package.json") or "")["workspaces"]
    return (
        declared["packages"].texts
        or declared.texts
        or snapshot.json(join(folder, "lerna.json") or "")["packages"].texts
    )


def selected(snapshot: Snapshot, cwd: str, filters: list[str]) -> list[Package]:
    """The workspace's members that the filters pick, and its root if they name it."""
    folder = workspace_root(snapshot, cwd)
    root = package_at(snapshot, cwd if folder is None else folder)
    named_root = [root] if root and {root.name, "//"} & set(filters) else []
    return [*named_root, *among(members(snapshot, cwd), filters, cwd)]


def among(everyone: list[Package], filters: list[str], cwd: str) -> list[Package]:
    """Those that names, globs or folders pick. A filter that only a run could settle picks them all."""
    wanted = [each for each in filters if not each.startswith("!")] or ["*"]
    unwanted = [each[1:] for each in filters if each.startswith("!") and is_known(each)]
    picked = {package.path: package for selector in wanted for package in _picked(everyone, selector, cwd)}
    return [package for package in picked.values() if not any(_is_picked(package, each, cwd) for each in unwanted)]


def _picked(everyone: list[Package], selector: str, cwd: str) -> list[Package]:
    if not is_known(selector) or "[" in selector:
        return everyone
    bare = selector.removeprefix("...").removesuffix("...").strip("^")
    picked = [package for package in everyone if _is_picked(package, bare, cwd)]
    if not selector.endswith("..."):
        return picked
    reached = with_dependencies(picked, everyone)
    return reached[len(picked) :] if selector.endswith("^...") else reached


def _is_picked(package: Package, selector: str, cwd: str) -> bool:
    if any(fnmatchcase(name, selector) for name in (package.name, package.name.rpartition("/")[2])):
        return True
    folder = located(cwd, selector.strip("{}"))
    return bool(folder) and (is_within(package.folder, folder or "") or _fits(folder or "", package.path))


def with_dependencies(packages: list[Package], everyone: list[Package]) -> list[Package]:
    unreached = {package.name: package for package in everyone if package not in packages}
    reached = list(packages)
    for package in reached:
        reached += [unreached.pop(name) for name in package.dependencies if name in unreached]
    return reached


def run_script(
    call: Call, package: Package, name: str, args: Iterable[str] = (), *, hooks: bool = True, marks: Marks | None = None
) -> Iterator[Shell]:
    """`hooks` adds the scripts `pre<name>` and `post<name>`."""
    for each in (f"pre{name}", name, f"post{name}") if hooks else (name,):
        if script := package.scripts[each]:
            text = with_args(script.text, args if each == name else ())
            yield Shell(text, package.path, script.line, package.folder, call.env, marks or Marks())


def run_in_each(
    call: Call, packages: list[Package], name: str, args: Iterable[str] = (), *, hooks: bool = True
) -> list[Step]:
    having = [package for package in packages if name in package.scripts]
    if not having:
        return [call.leaf(Reason("opaque.no-such-script", name=name))]
    return [step for package in having for step in run_script(call, package, name, args, hooks=hooks)]


def run_here(
    call: Call, package: Package | None, name: str, args: Iterable[str] = (), *, hooks: bool = True
) -> list[Step]:
    if package is None:
        return [call.leaf(Reason("opaque.package-unreadable"))]
    if name in package.scripts:
        return list(run_script(call, package, name, args, hooks=hooks))
    return [absent(call, "npm", name, package.path, (each for each, _ in package.scripts.items()))]


def run_script_or_program(
    call: Call, package: Package | None, name: str, args: Iterable[str], *, hooks: bool
) -> list[Step]:
    """Yarn, pnpm and Bun run an installed program when no script has the name."""
    is_script = ":" in name or name in _NEVER_PROGRAMS or not is_known(name)
    if (package and name in package.scripts) or (is_script and not (package and name in package.dependencies)):
        return run_here(call, package, name, args, hooks=hooks)
    return [call.running(name, *args)]


def script_targets(snapshot: Snapshot, manager: str) -> Iterator[Target]:
    """The scripts of the packages that this manager runs."""
    for path, used in _managers(snapshot):
        for name, script in snapshot.json(path)["scripts"].items() if used == manager else ():
            yield Target("npm", name, path, script.line, parent(path), f"{manager} run {name}")


@per_snapshot
def _managers(snapshot: Snapshot) -> list[tuple[str, str]]:
    return [(path, manager_of(snapshot, parent(path))) for path in files_named(snapshot, ["package.json"])]


@per_snapshot
def manager_of(snapshot: Snapshot, folder: str) -> str:
    names = snapshot.children(folder)
    declared = "package.json" in names and snapshot.json(join(folder, "package.json") or "")["packageManager"].text
    if declared and declared.partition("@")[0] in MANAGERS:
        return declared.partition("@")[0]
    locked = next((manager for name, manager in LOCK_FILES.items() if name in names), None)
    return locked or (manager_of(snapshot, parent(folder)) if folder else "npm")


def without_separator(args: Iterable[str]) -> tuple[str, ...]:
    words = tuple(args)
    return words[1:] if words[:1] == ("--",) else words
