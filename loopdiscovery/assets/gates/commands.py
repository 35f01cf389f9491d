"""What the readers of all systems share: a written command as a Step, and what cannot be followed as an opaque one."""

import re
from collections.abc import Iterable

from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.command import Command, Context, LostBy, Swallow
from loopdiscovery.tools.expander import Expander

OUTSIDE = "$OUTSIDE"  # a working directory that is not in the repository
PIPELINE = "ci"  # the tool of a leaf that stands for unseen jobs
REMOTE_ACTION = Reason("opaque.remote-action")
REMOTE_WORKFLOW = Reason("opaque.remote-workflow")

_CD = re.compile(r"""(?:^|&&|;)[ \t]*cd[ \t]+["']?([^\s;&|"')]+)""", re.MULTILINE)


def step_at(path: str, node: Node, name: str, leaves: tuple[Command, ...]) -> Step:
    return Step(path=path, line=node.line, end_line=node.end_line, name=shorten(name, 60), leaves=leaves)


def command_step(expander: Expander, command: Node, context: Context, name: str = "") -> Step:
    leaves = expander.expand(command.text, replace(context, line=command.text_line))
    return step_at(context.path, command, name or command.text, leaves)


def command_steps(expander: Expander, commands: Iterable[Node], context: Context) -> list[Step]:
    """A Step for each of the commands that one shell runs in turn."""
    steps = []
    for command in commands:
        if command.text:
            steps.append(command_step(expander, command, context))
            context = replace(context, cwd=folder_after(command.text, context.cwd))
    return steps


def folder_after(command: str, cwd: str) -> str:
    """Where a shell that starts in `cwd` stands once `command` is done."""
    for folder in _CD.findall(command):
        cwd = folder_from(cwd, folder) if folder != "-" else ""
    return cwd


def folder_from(cwd: str, folder: str) -> str:
    path = join(cwd, folder)
    return OUTSIDE if path is None else path


def variables(mapping: Node) -> tuple[tuple[str, str], ...]:
    return tuple((name, value.text or value["value"].text) for name, value in mapping.items())


def opaque_leaf(what: str, why: Reason, context: Context, args: tuple[str, ...] = ()) -> Command:
    """Something that cannot be followed, though its name, such as an action's, hints at its work."""
    chain = (*context.chain, Hop(context.path, context.line, what))
    leaf = Command(tool=what, args=args, cwd=context.cwd, chain=chain, swallowed=context.swallowed, opaque=why)
    # An action whose name ends in `/test` is not the program `test`.
    return leaf if classify(what).activity is Activity.UNKNOWN else as_pipeline(leaf)


def as_pipeline(leaf: Command) -> Command:
    """An opaque leaf as one that may run any check at all."""
    return leaf if leaf.tool == PIPELINE else replace(leaf, tool=PIPELINE, args=(leaf.tool, *leaf.args))


def opaque_step(what: str, why: Reason, context: Context) -> Step:
    return step_at(context.path, Node(what, context.line), what, (opaque_leaf(what, why, context),))


def unseen_step(what: str, why: Reason, context: Context) -> Step:
    """A whole part of a pipeline that is out of sight."""
    return step_at(context.path, Node(what, context.line), what, (as_pipeline(opaque_leaf(what, why, context)),))


def swallow_if(is_set: bool, path: str, setting: Node, key: str) -> Swallow | None:
    """The loss of a failure through a setting such as `allow_failure: true`."""
    hop = Hop(path, setting.line, f"{key}: {setting.text or 'true'}")
    return Swallow(hop, LostBy.SETTING, key) if is_set else None


def unreadable_gate(snapshot: Snapshot, system: str, path: str) -> Gate | None:
    """A file that we cannot parse may yet run anything, since its own system may be more lenient."""
    if (problem := snapshot.skip_reason(path)) is None:
        return None
    return opaque_gate(system, path, Reason("opaque.unreadable", problem=problem))


def opaque_gate(system: str, path: str, reason: Reason) -> Gate:
    step = unseen_step(path, reason, Context(path=path, line=1))
    return Gate(system=system, path=path, line=1, name=path, steps=(step,), reason=reason, is_assumed=True)
