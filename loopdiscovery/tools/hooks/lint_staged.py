"""`lint-staged`: the commands of every glob, without the staged files that it appends."""

from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.folders import first_file, located
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, lost_here, read_config

PROGRAMS = ("lint-staged",)

_CODE = ("js", "cjs", "mjs", "ts", "mts")
_FILES = (
    ".lintstagedrc",
    *(f".lintstagedrc.{suffix}" for suffix in ("json", "yaml", "yml", *_CODE)),
    *(f"lint-staged.config.{suffix}" for suffix in _CODE),
    "package.json",
)


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-c --config", anywhere=True)
    named, has_files = options.value("-c", "--config"), options.has("--diff", "--all") or "$" in "".join(call.args)
    skip = None if has_files else lost_here(call, LostBy.NOTHING_STAGED, "lint-staged")
    marks = Marks(is_tested=options.has("--fail-on-changes"), unless_staged=skip)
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
            yield Shell(command.text, path, command.line, call.cwd if named else parent(path), call.env, marks)
