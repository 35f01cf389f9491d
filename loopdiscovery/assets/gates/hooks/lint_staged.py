"""lint-staged installs nothing: its configuration is wired only when a hook or a job calls it."""

from collections.abc import Iterator, Sequence

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.hooks.hook import hook_gate, steps_by_line
from loopdiscovery.assets.gates.hooks.installers import Installers, Wiring
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.expander import Expander

_NAME = "lint-staged"
_READERS = (_NAME, "nano-staged")


def read_lint_staged(snapshot: Snapshot, expander: Expander, others: Sequence[Gate]) -> Iterator[Gate | Finding]:
    if not (config := _config_in(snapshot, "")):
        return
    calls = [(gate, leaf) for gate in others for leaf in gate.leaves if _passes_through(snapshot, leaf)]
    from_root = [gate for gate, leaf in calls if _may_use(snapshot, config, leaf)]
    if caller := max(from_root, key=lambda gate: gate.wired, default=None):
        reason = Reason("gate.run-by" if caller.wired else "gate.run-by-dead-hook", path=caller.path)
        steps = steps_by_line(config.path, (leaf for leaf in caller.leaves if _passes_through(snapshot, leaf)))
        yield hook_gate(_NAME, config.path, config.line, "pre-commit", steps, Wiring(caller.wired, reason))
        return
    reason = (
        Reason("gate.only-in-folder", path=calls[0][0].path, folder=calls[0][1].cwd)
        if calls
        else Reason("gate.no-hook-calls-it")
    )
    steps = steps_by_line(config.path, expander.expand(_NAME, Context(path=config.path, line=config.line)))
    yield hook_gate(_NAME, config.path, config.line, "pre-commit", steps, Wiring(False, reason))
    if calls:
        gate, leaf = calls[0]
        line = next((hop.line for hop in leaf.chain if hop.path == gate.path), gate.line)
        message = Reason("gate.root-config-unused", tool=_NAME, folder=leaf.cwd, config=config)
        yield new_finding(FindingRule.UNWIRED_ASSET, gate.path, line, _NAME, message)
    elif not _may_be_called_unseen(snapshot, others):
        message = Reason("gate.config-unused", tool=_NAME, cause=reason)
        yield new_finding(FindingRule.UNWIRED_ASSET, config.path, config.line, _NAME, message)


def _config_in(snapshot: Snapshot, folder: str) -> Place | None:
    prefix = f"{folder}/" if folder else ""
    if key := snapshot.json(f"{prefix}package.json")[_NAME]:
        return Place(f"{prefix}package.json", key.line)
    names = (name for name in snapshot.children(folder) if name.startswith((".lintstagedrc", f"{_NAME}.config.")))
    return next((Place(prefix + name, 1) for name in names), None)


def _passes_through(snapshot: Snapshot, leaf: Command) -> bool:
    """A script that we cannot follow may use it as a library."""
    source = snapshot.text(leaf.tool) or "" if leaf.opaque else ""
    return any(name in text for text in (leaf.tool, source, *(hop.text for hop in leaf.chain)) for name in _READERS)


def _may_use(snapshot: Snapshot, config: Place, leaf: Command) -> bool:
    """A call from a folder that has a configuration of its own never reaches the root's."""
    moves = any("cd " in line or "--cwd" in line for hop in leaf.chain[:1] for line in _lines_to(snapshot, hop.place))
    is_direct = any(hop.path == config.path and hop.line >= config.line for hop in leaf.chain)
    return is_direct or not (moves and leaf.cwd and _config_in(snapshot, leaf.cwd))


def _lines_to(snapshot: Snapshot, place: Place) -> list[str]:
    return (snapshot.text(place.path) or "").split("\n")[: place.line]


def _may_be_called_unseen(snapshot: Snapshot, gates: Sequence[Gate]) -> bool:
    """By a hook that we cannot follow or do not know, or by hand through a script."""
    package = snapshot.json("package.json")
    settings = [value for key, value in package.items() if key != _NAME and not key.lower().endswith("dependencies")]
    return (
        any(leaf.opaque for gate in gates if gate.is_git_hook for leaf in gate.leaves)
        or any(_NAME in str(value.plain()) for value in settings)
        or bool(snapshot.named("pre-commit")) != any(gate.path.endswith("/pre-commit") for gate in gates)
        or bool(Installers(snapshot).find(_NAME))
    )
