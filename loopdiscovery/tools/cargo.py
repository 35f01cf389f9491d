"""Cargo's `[alias]` table."""

from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue import LEADING_OPTIONS
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import files_named, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step, via

PROGRAMS = ("cargo",)

_BUILT_IN = ("build", "check", "test", "run", "doc", "bench", "clean", "fix", "install", "publish", "update")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    words = tuple(word for word in call.args if not word.startswith("+"))
    name, *args = read_options(words, LEADING_OPTIONS["cargo"].valued).operands or ("",)
    path = nearest_file(snapshot, call.cwd, (".cargo/config.toml", ".cargo/config"))
    if path and name not in _BUILT_IN and (alias := snapshot.toml(path)["alias"][name]):
        words = ("cargo", *(alias.text.split() or alias.texts), *args)
        yield call.running(*words, marks=via(path, alias.line, " ".join(words)))
    else:
        yield call.leaf(Reason("opaque.runs-a-program") if name in ("run", "xtask", "make") else None)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, ["config.toml"]):
        for name, alias in snapshot.toml(path)["alias"].items() if f"/{path}".endswith("/.cargo/config.toml") else ():
            yield Target("cargo", name, path, alias.line, parent(parent(path)), f"cargo {name}")
