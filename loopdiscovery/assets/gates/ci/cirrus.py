"""Cirrus CI: the scripts of each task."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_steps, swallow_if, unseen_step, variables
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context


def _read(file: CiFile) -> Iterator[Gate]:
    for name, task in file.root.items():
        if name.endswith(("task", "docker_builder", "pipe")):
            allowed = task["allow_failures"]
            swallowed = swallow_if(allowed.is_true, file.path, allowed, "allow_failures")
            context = Context(path=file.path, line=task.line, env=variables(task["env"]), swallowed=swallowed)
            steps = [step for script in _scripts(task) for step in command_steps(file.expander, script, context)]
            yield file.gate(task["name"].text or name, task, steps, on_change=task["trigger_type"].text != "manual")
    if f"\n{file.snapshot.text(file.path)}".count("\ntask:") > 1:
        step = unseen_step("task", Reason("opaque.unnamed-tasks"), Context(path=file.path, line=1))
        yield file.gate("task", Node(), [step])


def _scripts(task: Node) -> Iterator[Node]:
    for key, value in task.items():
        if key.endswith("script"):
            yield value
        elif key in ("matrix", "steps", "always"):
            yield from (script for part in value for script in _scripts(part))


CIRRUS = CiSystem("cirrus-ci", (".cirrus.yml",), _read)
