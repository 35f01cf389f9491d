"""The aliases of poetry-exec-plugin: https://github.com/keattang/poetry-exec-plugin."""

from collections.abc import Iterator

from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.python.pyproject import tool_table, tool_tables
from loopdiscovery.tools.steps import Call, Shell, Step, with_args

PROGRAMS = ("poetry",)

_TABLE = "poetry-exec-plugin"


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    if call.args[:1] == ("exec",) and call.args[1:]:
        path, config = tool_table(snapshot, call.cwd, _TABLE)
        if alias := config["commands"][call.args[1]]:
            args = [arg for arg in call.args[2:] if arg != "--"]
            yield Shell(with_args(alias.text, args), path, alias.line, parent(path), call.env)
            return
    yield call.leaf()


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path, config in tool_tables(snapshot, _TABLE):
        for name, alias in config["commands"].items():
            yield Target("poetry", name, path, alias.line, parent(path), f"poetry exec {name}")
