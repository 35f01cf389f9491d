"""The oldest version of a runtime or a dependency that the project's manifests allow."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import is_within, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import files_named

_DEEPEST = 2  # folders below a guide, in which a manifest still speaks for it
_LOWER_BOUND = re.compile(r"(?:^|[|,] ?)(?:[\^~=]|>=?|~[=>]|==)? ?v?(\d{1,4}(?:\.\d{1,4}){0,2})")
_LOCKED_GEM = re.compile(r" {4}([\w-]+) \(([\d.]+)")
_TOOLCHAINS = ("rust-toolchain.toml", "rust-toolchain")
_REQUIREMENT = re.compile(r"([\w.-]+)(?:\[[^\]]*\])? ?(.*)")


class Required(NamedTuple):
    version: tuple[int, ...]
    place: Place
    is_a_pin: bool = False  # what the team works with, which says nothing of the oldest that works


class Runtime(NamedTuple):
    parts: int  # how many numbers tell one release from the next
    manifest: str
    field: Callable[[Snapshot, str], tuple[str, int]]  # the constraint, and its line
    pins: tuple[str, ...] = ()


def _at(node: Node) -> tuple[str, int]:
    return node.text, node.line


def _go(snapshot: Snapshot, path: str) -> tuple[str, int]:
    lines = enumerate((snapshot.text(path) or "").split("\n"), 1)
    return next(((line[3:], number) for number, line in lines if line.startswith("go ")), ("", 1))


def _python(snapshot: Snapshot, path: str) -> tuple[str, int]:
    manifest = snapshot.toml(path)
    return _at(manifest["project"]["requires-python"] or manifest["tool"]["poetry"]["dependencies"]["python"])


def _rust(snapshot: Snapshot, path: str) -> tuple[str, int]:
    manifest = snapshot.toml(path)
    return _at(manifest["workspace"]["package"]["rust-version"] or manifest["package"]["rust-version"])


def _pin(snapshot: Snapshot, path: str) -> tuple[str, int]:
    return (
        _at(snapshot.toml(path)["toolchain"]["channel"]) if path.endswith(".toml") else (snapshot.text(path) or "", 1)
    )


RUNTIMES = {
    "node": Runtime(
        1, "package.json", lambda s, path: _at(s.json(path)["engines"]["node"]), (".nvmrc", ".node-version")
    ),
    "python": Runtime(2, "pyproject.toml", _python, (".python-version",)),
    "php": Runtime(2, "composer.json", lambda s, path: _at(s.json(path)["require"]["php"])),
    "ruby": Runtime(2, "", lambda *_: ("", 1), (".ruby-version",)),
    "go": Runtime(2, "go.mod", _go),
    "rust": Runtime(2, "Cargo.toml", _rust, _TOOLCHAINS),
    "toolchain": Runtime(2, "", lambda *_: ("", 1), _TOOLCHAINS),
}


def required_runtime(snapshot: Snapshot, scope: str, runtime: Runtime) -> Required | None:
    stated = ((path, *runtime.field(snapshot, path)) for path in _near(snapshot, scope, runtime.manifest))
    if found := _oldest(scope, stated):
        return found
    pins = ((path, *_pin(snapshot, path)) for name in runtime.pins for path in _near(snapshot, scope, name))
    pinned = _oldest(scope, pins)
    return pinned and pinned._replace(is_a_pin=True)


def required_dependency(snapshot: Snapshot, scope: str, name: str) -> Required | None:
    """Unlike a runtime's, the nearest manifest does not overrule the others."""
    stated = [
        (path, constraint, line)
        for manifest, dependencies in _DEPENDENCIES.items()
        for path in _near(snapshot, scope, manifest)
        if name in (snapshot.text(path) or "").lower()
        for each, constraint, line in dependencies(snapshot, path)
        if each.lower() == name
    ]
    return _oldest(None, iter(stated))


def _near(snapshot: Snapshot, scope: str, name: str) -> list[str]:
    deepest = scope.count("/") + bool(scope) + _DEEPEST
    paths = (path for path in files_named(snapshot, [name]) if path.count("/") <= deepest and not is_specimen(path))
    return [path for path in paths if is_within(path, scope) or is_within(scope, parent(path))]


def _oldest(scope: str | None, stated: Iterator[tuple[str, str, int]]) -> Required | None:
    """The nearest at or above `scope` or, when there is none, the oldest of all."""
    found = [
        Required(tuple(map(int, bound.split("."))), Place(path, line))
        for path, constraint, line in stated
        for bound in _LOWER_BOUND.findall(constraint.strip()[:200])
    ]
    above = [parent(one.place.path) for one in found if scope is not None and is_within(scope, parent(one.place.path))]
    return min((one for one in found if not above or parent(one.place.path) == max(above, key=len)), default=None)


def _of_npm(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str, int]]:
    for key in ("dependencies", "devDependencies", "peerDependencies"):
        yield from ((name, *_at(node)) for name, node in snapshot.json(path)[key].items())


def _of_cargo(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str, int]]:
    manifest = snapshot.toml(path)
    for table in (manifest["dependencies"], manifest["workspace"]["dependencies"]):
        yield from ((name, *_at(node["version"] or node)) for name, node in table.items())


def _of_python(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str, int]]:
    for node in snapshot.toml(path)["project"]["dependencies"]:
        if requirement := _REQUIREMENT.match(node.text):
            yield requirement[1], requirement[2], node.line


def _of_composer(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str, int]]:
    for key in ("require", "require-dev"):
        yield from ((name, *_at(node)) for name, node in snapshot.json(path)[key].items())


def _of_bundler(snapshot: Snapshot, path: str) -> Iterator[tuple[str, str, int]]:
    for number, line in enumerate((snapshot.text(path) or "").split("\n"), 1):
        if gem := _LOCKED_GEM.match(line):
            yield gem[1], gem[2], number


_DEPENDENCIES = {
    "package.json": _of_npm,
    "Cargo.toml": _of_cargo,
    "pyproject.toml": _of_python,
    "composer.json": _of_composer,
    "Gemfile.lock": _of_bundler,
}
