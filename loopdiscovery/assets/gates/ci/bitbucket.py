"""Bitbucket Pipelines: each step's script. Pipes cannot be followed."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.branches import has_everyday_branch
from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_steps, opaque_step, swallow_if, unseen_step
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context


def _read(file: CiFile) -> Iterator[Gate]:
    for kind, section in file.root["pipelines"].items():
        for pattern, pipeline in section.items() or [("*", section)]:
            is_change = kind in ("default", "pull-requests", "branches") and has_everyday_branch([pattern])
            if imported := pipeline["import"].text:
                context = Context(path=file.path, line=pipeline.line)
                steps = [unseen_step(imported, Reason("opaque.remote-pipeline"), context)]
                yield file.gate(pattern, pipeline, steps, on_change=is_change)
            for step in _steps(pipeline):
                yield _gate(file, step, is_change and step["trigger"].text != "manual")


def _steps(entries: Node) -> Iterator[Node]:
    for entry in entries:
        if entry["step"]:
            yield entry["step"]
        elif group := entry["parallel"] or entry["stage"]:
            yield from _steps(group["steps"] or group)


def _gate(file: CiFile, step: Node, on_change: bool) -> Gate:
    strategy = step["on-fail"]["strategy"]
    swallowed = swallow_if(strategy.text == "ignore", file.path, strategy, "strategy")
    context = Context(path=file.path, line=step.line, swallowed=swallowed)
    steps = command_steps(file.expander, step["script"], context)
    steps += [
        opaque_step(line["pipe"].text, Reason("opaque.bitbucket-pipe"), context)
        for line in step["script"]
        if line["pipe"]
    ]
    return file.gate(step["name"].text or "step", step, steps, on_change=on_change)


BITBUCKET = CiSystem("bitbucket-pipelines", ("bitbucket-pipelines.yml",), _read)
