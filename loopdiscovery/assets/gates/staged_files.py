"""A Git hook has staged files to look at. A CI job's checkout has none, so what reads only those is skipped there."""

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.records import replace
from loopdiscovery.tools.command import Command, LostBy, Swallow

_STAGING = frozenset({"add", "reset", "apply", "merge", "cherry-pick", "rm", "update-index", "read-tree"})


def with_nothing_staged(gate: Gate) -> Gate:
    if gate.is_git_hook or not any(map(_loss, gate.leaves)):
        return gate
    if any(leaf.tool == "git" and _STAGING.intersection(leaf.args) for leaf in gate.leaves):
        return gate
    steps = (
        replace(step, leaves=tuple(replace(leaf, swallowed=leaf.swallowed or _loss(leaf)) for leaf in step.leaves))
        for step in gate.steps
    )
    return replace(gate, steps=tuple(steps))


def _loss(leaf: Command) -> Swallow | None:
    if leaf.chain and leaf.use.reads_only_staged_files:
        return Swallow(leaf.chain[-1], LostBy.NOTHING_STAGED, leaf.use.key)
    return leaf.unless_staged
