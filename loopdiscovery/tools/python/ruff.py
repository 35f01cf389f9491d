"""Ruff's setting `fix = true`, which makes every `ruff check` a `ruff check --fix`."""

from collections.abc import Iterator

from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("ruff",)

_OVERRIDES = ("--no-fix", "--config", "--isolated")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    leaf = call.leaf()
    is_plain = leaf.use.key == "ruff check" and not read_options(call.args, anywhere=True).has(*_OVERRIDES, "--fix")
    is_fixing = is_plain and leaf.use.checks and fix_setting(snapshot, call.cwd)
    fixing = call.running(*call.words, "--fix").leaf()
    yield fixing if is_fixing and fixing.use.rewrites else leaf


def fix_setting(snapshot: Snapshot, cwd: str) -> Place | None:
    """Where the nearest configuration turns fixing on."""
    for folder in (cwd, *ancestors(cwd)) if snapshot.is_dir(cwd) else ():
        for name in (".ruff.toml", "ruff.toml", "pyproject.toml"):
            path = join(folder, name) or ""
            config = snapshot.toml(path)["tool"]["ruff"] if name == "pyproject.toml" else snapshot.toml(path)
            if config.is_mapping:
                return Place(path, config["fix"].line) if config["fix"].is_true else None
    return None
