"""simple-git-hooks, and yorkie's `gitHooks`: a command for each event."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import command_steps, unseen_step
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.hooks.hook import EVENTS, hook_gate, own_install
from loopdiscovery.assets.gates.hooks.installers import Installers, Wiring, wiring
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_NAME = "simple-git-hooks"
_FILES = tuple(f"{dot}{_NAME}.{suffix}" for dot in (".", "") for suffix in ("cjs", "js", "mjs", "json"))


def read_simple_git_hooks(snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
    package = snapshot.json("package.json")
    configs = [(_NAME, "package.json", package[_NAME]), ("yorkie", "package.json", package["gitHooks"])]
    for path in filter(snapshot.is_file, _FILES):
        if path.endswith(".json"):
            configs.append((_NAME, path, snapshot.json(path)))
        else:
            step = unseen_step(path, Reason("opaque.hooks-in-javascript"), Context(path=path, line=1))
            yield hook_gate(_NAME, path, 1, "pre-commit", [step], _wiring(snapshot, _NAME))
    for system, path, config in configs:
        for event in (event for event in EVENTS if event in config):
            command = config[event]
            steps = command_steps(expander, command, Context(path=path, line=command.line, errexit=False))
            yield hook_gate(system, path, command.line, event, steps, _wiring(snapshot, system))


def _wiring(snapshot: Snapshot, name: str) -> Wiring:
    found = [each for each in Installers(snapshot).find(name) if each.script or each.is_advice]
    state = wiring(found, name)
    return state if state.is_wired else own_install(snapshot, name) or state
