"""Woodpecker and Drone, from which it was forked. Plugins cannot be followed."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_steps, opaque_step, swallow_if, unseen_step
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context


def _read(file: CiFile) -> Iterator[Gate]:
    root = file.root
    written = root["steps"] or root["pipeline"]
    for name, step in written.items() or [(step["name"].text, step) for step in written]:
        swallowed = swallow_if(step["failure"].text == "ignore", file.path, step["failure"], "failure")
        context = Context(path=file.path, line=step.line, swallowed=swallowed)
        steps = command_steps(file.expander, step["commands"], context)
        on_change = _admits_changes(root["when"] or root["trigger"]) and _admits_changes(step["when"])
        yield file.gate(
            name,
            step,
            steps or [opaque_step(step["image"].text, Reason("opaque.plugin"), context)],
            on_change=on_change,
        )
    if len(re.findall(r"(?m)^(?:steps|pipeline):", file.snapshot.text(file.path) or "")) > 1:
        step_for_rest = unseen_step(file.path, Reason("opaque.earlier-pipelines"), Context(path=file.path, line=1))
        yield file.gate(file.path, Node(), [step_for_rest])


def _admits_changes(when: Node) -> bool:
    events = [condition["event"].texts for condition in when]
    return not events or any(not names or "push" in names or "pull_request" in names for names in events)


WOODPECKER = CiSystem("woodpecker", (".woodpecker.yml", ".woodpecker.yaml", ".woodpecker/*.{yml,yaml}"), _read)
DRONE = CiSystem("drone", (".drone.yml", ".drone.yaml"), _read)
