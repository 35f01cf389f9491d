"""Buildkite: command steps. Plugins, triggers and uploaded pipelines cannot be followed."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_steps, swallow_if, unseen_step, variables
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context


def _read(file: CiFile) -> Iterator[Gate]:
    steps = [inner for step in file.root["steps"] or file.root for inner in step["steps"] or [step]]
    for step in steps:
        if not step["skip"] or step["skip"].is_false:
            yield from _gate(file, step)


def _gate(file: CiFile, step: Node) -> Iterator[Gate]:
    commands = step["command"] or step["commands"]
    context = Context(
        path=file.path,
        line=step.line,
        env=(*variables(file.root["env"]), *variables(step["env"])),
        swallowed=swallow_if(step["soft_fail"].is_true, file.path, step["soft_fail"], "soft_fail"),
    )
    steps = command_steps(file.expander, commands, context)
    if step["trigger"] or any("pipeline upload" in command for command in commands.texts):
        steps.append(unseen_step("pipeline", Reason("opaque.another-pipeline"), context))
    elif step["plugins"] and not commands:
        steps.append(unseen_step("plugins", Reason("opaque.buildkite-plugin"), context))
    if steps:
        yield file.gate(step["label"].text or step["name"].text or steps[0].name, step, steps)


BUILDKITE = CiSystem(
    "buildkite", (".buildkite/*.{yml,yaml}", "buildkite/pipeline.*{yml,yaml}", "buildkite.*{yml,yaml}"), _read
)
