"""What people wrote beside the lines that lose a failure, since that tells a choice from a slip."""

from collections.abc import Iterable
from itertools import takewhile

from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.places import Place
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import LostBy

_MAX_LINES = 12
_NEAR_LINES = 6
_UNWRITTEN = (LostBy.NO_ERREXIT, LostBy.PIPE, LostBy.NOT_LAST, LostBy.LOOP)  # nothing on the line asks for the loss


def comments_on_swallows(snapshot: Snapshot, gates: Iterable[Gate]) -> dict[Place, str]:
    comments: dict[Place, str] = {}
    for gate in gates:
        for step in gate.steps:
            for leaf in step.leaves:
                if leaf.swallowed and (place := leaf.swallowed.hop.place) not in comments:
                    is_unwritten = leaf.swallowed.kind in _UNWRITTEN
                    comments[place] = comments_at(snapshot, place, gate, step, only_near=is_unwritten)
    return comments


def comments_at(snapshot: Snapshot, place: Place, gate: Gate, step: Step, *, only_near: bool = False) -> str:
    """The line itself, with the comments above it, above its job and its step, and inside the step."""
    lines = (snapshot.text(place.path) or "").split("\n")
    starts = [place.line, *(owner.line for owner in (gate, step) if owner.path == place.path)]
    above = (reversed(lines[max(start - 1 - _MAX_LINES, 0) : start - 1]) for start in starts)
    found = [line for block in above for line in takewhile(lambda line: line.lstrip(" \t@").startswith("#"), block)]
    inside = lines[step.line - 1 : step.end_line] if step.path == place.path else []
    if only_near and not any("set +" in line for line in inside):  # in a long script, most are about other commands
        at = place.line - step.line
        inside = [line for n, line in enumerate(inside) if n < _NEAR_LINES or -2 <= at - n <= _NEAR_LINES]
    own = lines[place.line - 1 : place.line]
    said = [line.partition("echo ")[2] for line in own]
    return " ".join([*(line.partition("#")[2] for line in (*found, *inside, *own)), *said])
