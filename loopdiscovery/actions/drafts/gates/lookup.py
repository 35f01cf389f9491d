"""From a place in a file to the Gate that it is part of."""

from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Place
from loopdiscovery.tools.command import Command


def gate_at(place: Place, survey: Survey) -> Gate | None:
    """The one that starts there, has a step there, runs that line or is filtered by it."""
    gates = sorted(survey.gates.gates, key=lambda gate: not (gate.wired and gate.on_change))
    own = (gate for gate in gates if Place(gate.path, gate.line) == place or step_at(place, gate))
    running = (gate for gate in gates if any(hop.place == place for leaf in gate.leaves for hop in leaf.chain))
    return next(own, None) or next(running, None) or next((gate for gate, _ in lost_at(place, survey)), None)


def step_at(place: Place, gate: Gate) -> Step | None:
    return next(
        (step for step in gate.steps if step.path == place.path and step.line <= place.line <= step.end_line), None
    )


def lost_at(place: Place, survey: Survey) -> list[tuple[Gate, Command]]:
    """The runs whose failure a line swallows, with the checks before the chores."""
    runs = [(gate, leaf) for gate in survey.gates.gates for leaf in gate.leaves if leaf.chain]
    lost = [(gate, leaf) for gate, leaf in runs if leaf.swallowed and leaf.swallowed.hop.place == place]
    return sorted(lost, key=lambda run: not run[1].use.checks)
