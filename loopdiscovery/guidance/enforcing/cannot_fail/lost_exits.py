"""An `exit 1` that is meant to fail a step, and only leaves a subshell: `(found && exit 1) || echo ok`."""

from collections.abc import Iterator, Sequence

from loopdiscovery.assets.gates.comments import comments_at
from loopdiscovery.guidance.enforcing.cannot_fail.suspect import Suspect, sign_of_purpose
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command, Context, LostBy
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.shell.builtin_commands import shell_flags

_SHELLS = ("sh", "bash", "ash", "dash")
_COMPARES = ("grep", "rg", "diff", "cmp")


def lost_exits(live: list[Run], gate_runs: GateRuns) -> Iterator[Suspect]:
    snapshot = gate_runs.snapshot
    for run in {run.place: run for run in live}.values():
        inner = (each for leaf in run.step.leaves for each in (leaf, *_run_elsewhere(leaf, snapshot)))
        if lost := list(_lost([*inner])):
            loss = lost[0].swallowed
            assert loss is not None
            place = _exact(loss.hop, snapshot)
            count = len(lost) if lost[1:] else 0
            facts: dict[str, object] = {"exit": str(lost[0]), "catcher": loss.how, "count": count}
            veto = sign_of_purpose(run, comments_at(snapshot, place, run.gate, run.step))
            yield Suspect(place, run.step.name or str(lost[0]), "cannot-fail.lost-exit", facts, veto)


def _lost(leaves: Sequence[Command]) -> Iterator[Command]:
    """Without `||`, it counts only after a check: scripts guard `cd` and their own arguments in the same way."""
    for before, leaf in zip((None, *leaves), leaves, strict=False):
        kind = leaf.swallowed.kind if leaf.swallowed and "".join(leaf.args).isdigit() else None
        if kind is LostBy.SUBSHELL_ELSE:
            yield leaf
        elif kind is LostBy.SUBSHELL and before and not before.swallowed:
            is_beside = [hop.place for hop in before.chain[-1:]] == [hop.place for hop in leaf.chain[-1:]]
            yield from [leaf] if is_beside and (before.use.checks or before.tool in _COMPARES) else ()


def _run_elsewhere(leaf: Command, snapshot: Snapshot) -> Iterator[Command]:
    """What `sh -c` runs in a container or on another machine is no check of the files, and loses an exit alike."""
    if leaf.swallowed or not leaf.chain or "-d" in leaf.args:
        return
    for shell, options, text in zip(leaf.args, leaf.args[1:], leaf.args[2:], strict=False):
        if basename(shell) in _SHELLS and options.startswith("-") and "c" in options and "exit" in text:
            hop = leaf.chain[-1]
            context = Context(path=hop.path, line=hop.line, errexit=shell_flags([options])[0])
            yield from Expander(snapshot).expand(text, context)


def _exact(hop: Hop, snapshot: Snapshot) -> Place:
    """A quoted script may start some lines below its command."""
    lines = (snapshot.text(hop.path) or "").split("\n")[hop.line - 1 : hop.line + 20]
    return Place(hop.path, next((at for at, line in enumerate(lines, hop.line) if hop.text in line), hop.line))
