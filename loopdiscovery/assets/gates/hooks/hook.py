"""What all Git-hook managers share."""

import re
from collections.abc import Iterable
from itertools import groupby

from loopdiscovery.assets.gates.commands import opaque_step, step_at
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.assets.gates.hooks.installers import Wiring
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.expander import Expander

BLOCKING_EVENTS = ("pre-commit", "pre-push", "commit-msg", "pre-merge-commit")
EVENTS = (*BLOCKING_EVENTS, "prepare-commit-msg", "pre-rebase", "post-commit", "post-checkout", "post-merge")


def hook_gate(system: str, path: str, line: int, event: str, steps: Iterable[Step], wiring: Wiring) -> Gate:
    return Gate(
        system=system,
        path=path,
        line=line,
        name=event,
        title=system if path == "package.json" else "",
        steps=tuple(steps),
        is_git_hook=True,
        wired=wiring.is_wired,
        reason=wiring.reason,
        is_opt_in=wiring.is_opt_in,
        on_change=event in BLOCKING_EVENTS,
    )


def script_steps(snapshot: Snapshot, expander: Expander, path: str, *, errexit: bool) -> list[Step]:
    """A hook that is a script of its own. Git runs it from the root."""
    text = snapshot.text(path) or ""
    shebang = text.partition("\n")[0] if text.startswith("#!") else "#!/bin/sh"
    context = Context(path=path, line=1, errexit=errexit or bool(re.search(r"sh\s+-[a-z]*e", shebang)))
    if snapshot.skip_reason(path) or not re.search(r"\b(?:ba|z|da|k)?sh\b", shebang):
        return [opaque_step(path, Reason("opaque.hook-not-shell"), context)]
    return steps_by_line(path, expander.expand(text, context), first=True)


def steps_by_line(path: str, leaves: Iterable[Command], *, first: bool = False) -> list[Step]:
    """Leaves, grouped by the last line of `path` that they pass through, or by the first."""

    def hop_of(leaf: Command) -> Hop:
        hops = (hop for hop in (leaf.chain if first else reversed(leaf.chain)) if hop.path == path)
        return next(hops, Hop(path, 1, leaf.tool))

    return [step_at(path, Node(None, hop.line), hop.text, tuple(group)) for hop, group in groupby(leaves, hop_of)]


def dependency_version(snapshot: Snapshot, name: str) -> Node:
    package = snapshot.json("package.json")
    return package["devDependencies"][name] or package["dependencies"][name]


def major_version(version: str) -> int | None:
    number = re.match(r"(?:\w+@|[\^~=v])?(\d{1,4})\b", version)
    return int(number[1]) if number else None


def own_install(snapshot: Snapshot, name: str) -> Wiring | None:
    """The wiring of an npm package that installs its hooks when it is itself installed."""
    if not (version := dependency_version(snapshot, name)):
        return None
    package = snapshot.json("package.json")
    manager = package["packageManager"].text
    if manager.startswith("pnpm@") and (major_version(manager) or 0) >= 10:
        settings = f"{package['pnpm'].plain()} {snapshot.text('pnpm-workspace.yaml')} {snapshot.text('.npmrc')}"
        if name not in settings and "dangerouslyAllowAllBuilds" not in settings:
            return Wiring(False, Reason("gate.pnpm-blocks-install", name=name))
    return Wiring(True, Reason("gate.installs-itself", place=Place("package.json", version.line)))
