"""PDM's `[tool.pdm.scripts]`."""

import shlex
from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.python.placeholders import filled
from loopdiscovery.tools.python.pyproject import tool_table, tool_tables
from loopdiscovery.tools.steps import Call, Shell, Step, with_args

PROGRAMS = ("pdm",)

_BUILT_IN = ("add", "build", "export", "install", "lock", "publish", "remove", "sync", "update")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    is_explicit = call.args[:1] == ("run",)
    name, *args = read_options(call.args[is_explicit:], "-p --project --venv").operands or ("",)
    path, config = tool_table(snapshot, call.cwd, "pdm")
    if name not in config["scripts"] or (name in _BUILT_IN and not is_explicit):
        yield call.running(name, *args) if is_explicit and name else call.leaf()
        return
    for each in (f"pre_{name}", name, f"post_{name}"):
        script, own_args = config["scripts"][each], args if each == name else []
        command = script["cmd"] or script["shell"] or script
        texts = [f"pdm run {item}" for item in script["composite"].texts] or [command.text or shlex.join(command.texts)]
        for text in filter(None, texts):
            text = (
                filled(text, {"args": shlex.join(own_args), "pdm": "pdm"}) if "{" in text else with_args(text, own_args)
            )
            yield Shell(text, path, script.line, parent(path), call.env)
        if script["call"]:
            yield call.leaf(Reason("opaque.python-script"))


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path, config in tool_tables(snapshot, "pdm"):
        for name, script in config["scripts"].items():
            if name != "_":
                yield Target("pdm", name, path, script.line, parent(path), f"pdm run {name}")
