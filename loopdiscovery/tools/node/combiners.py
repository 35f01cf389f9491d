"""Programs that run several package scripts: `npm-run-all`, `run-s`, `run-p` and `concurrently`."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.tools.node.packages import Package, package_at, run_here, without_separator
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Shell, Step

PROGRAMS = ("npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently", "conc")

_CONCURRENTLY = "-n --names -c --prefix-colors -p --prefix -m --max-processes -s --success --restart-tries --hide"


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    package = package_at(snapshot, call.cwd)
    if call.words[0].startswith("conc"):
        yield from _concurrently(call, package)
        return
    for task in read_options(call.args, "--max-parallel --npm-path", anywhere=True).operands:
        pattern, *args = [word for word in task.split() if not re.fullmatch(r"\{[@*\d]\}", word)] or [""]
        names = _names(package) if is_glob(pattern) else []
        fitting = [name for name in names if glob_matches(pattern.replace(":", "/"), name.replace(":", "/"))]
        for name in fitting or [pattern]:
            yield from run_here(call, package, name, without_separator(args))


def _names(package: Package | None) -> list[str]:
    return [name for name, _ in package.scripts.items()] if package else []


def _concurrently(call: Call, package: Package | None) -> Iterator[Step]:
    for command in read_options(call.args, _CONCURRENTLY, anywhere=True).operands:
        if not (short := re.match(r"(?:npm|pnpm|yarn|bun|node):([^\s(]+)(?:\(!([^)]*)\))?", command)):
            yield Shell(command, "", 0, call.cwd, call.env)
            continue
        fitting = [name for name in _names(package) if fnmatchcase(name, short[1])]
        for name in fitting or [short[1]]:
            if not (short[2] and any(word in name for word in short[2].split("|"))):
                yield from run_here(call, package, name)
