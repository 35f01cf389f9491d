"""`lint-staged`: the commands of every glob, without the staged files that it appends."""

from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.folders import first_file, located
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Shell, Step, read_config

PROGRAMS = ("lint-staged",)

_CODE = ("js", "cjs", "mjs", "ts", "mts")
_FILES = (
    ".lintstagedrc",
    *(f".lintstagedrc.{suffix}" for suffix in ("json", "yaml", "yml", *_CODE)),
    *(f"lint-staged.config.{suffix}" for suffix in _CODE),
    "package.json",
)


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    named = read_options(call.args, "-c --config", anywhere=True).value("-c", "--config")
    path = (located(call.cwd, named) if named else first_file(snapshot, call.cwd, _FILES)) or ""
    if path.endswith(_CODE):
        yield call.leaf(Reason("opaque.config-in-javascript"))
        return
    config = read_config(snapshot, path)
    globs = (config["lint-staged"] if path.endswith("package.json") else config).items()
    if not globs:
        yield call.leaf(Reason("opaque.config-not-found"))
    for _, commands in globs:
        for command in (each for group in commands for each in group):
            yield Shell(command.text, path, command.line, call.cwd if named else parent(path), call.env)
