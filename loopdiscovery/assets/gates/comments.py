"""What people wrote beside the lines that lose a failure, since that tells a choice from a slip."""

from collections.abc import Iterable
from itertools import takewhile

from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.places import Place
from loopdiscovery.repo.snapshot import Snapshot

_MAX_LINES = 12


def comments_on_swallows(snapshot: Snapshot, gates: Iterable[Gate]) -> dict[Place, str]:
    comments: dict[Place, str] = {}
    for gate in gates:
        for step in gate.steps:
            for leaf in step.leaves:
                if leaf.swallowed and (place := leaf.swallowed.hop.place) not in comments:
                    comments[place] = comments_at(snapshot, place, gate, step)
    return comments


def comments_at(snapshot: Snapshot, place: Place, gate: Gate, step: Step) -> str:
    """The line itself, with the comments above it, above its job and its step, and inside the step."""
    lines = (snapshot.text(place.path) or "").split("\n")
    starts = [place.line, *(owner.line for owner in (gate, step) if owner.path == place.path)]
    above = (reversed(lines[max(start - 1 - _MAX_LINES, 0) : start - 1]) for start in starts)
    found = [line for block in above for line in takewhile(lambda line: line.lstrip(" \t@").startswith("#"), block)]
    inside = lines[step.line - 1 : step.end_line] if step.path == place.path else []
    own = lines[place.line - 1 : place.line]
    said = [line.partition("echo ")[2] for line in own]
    return " ".join([*(line.partition("#")[2] for line in (*found, *inside, *own)), *said])
