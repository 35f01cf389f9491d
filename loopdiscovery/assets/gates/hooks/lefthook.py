"""lefthook."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import unreadable_gate
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.hooks.hook import EVENTS, hook_gate, own_install, steps_by_line
from loopdiscovery.assets.gates.hooks.installers import Installers, Wiring, wiring
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.hooks.lefthook import CONFIGS
from loopdiscovery.tools.steps import read_config

_INSTALL = r"""(?i)lefthook(?:@[\w.]+)?[)}"',]{0,2} ["']?install\b"""
_PACKAGES = ("lefthook", "@evilmartians/lefthook", "@evilmartians/lefthook-installer")


def read_lefthook(snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
    if not (path := next(filter(snapshot.is_file, CONFIGS), None)):
        return
    config = read_config(snapshot, path)
    if unreadable := unreadable_gate(snapshot, "lefthook", path):
        yield unreadable
        return
    state = wiring(Installers(snapshot).find(_INSTALL), "lefthook install")
    if not state.is_wired:
        state = next(filter(None, (own_install(snapshot, name) for name in _PACKAGES)), state)
    for event in [event for event in EVENTS if event in config] or ["pre-commit"]:
        line = config[event].line
        steps = steps_by_line(path, expander.expand(f"lefthook run {event}", Context(path=path, line=line)))
        own = Wiring(False, Reason("gate.skipped")) if config[event]["skip"].is_true else state
        yield hook_gate("lefthook", path, line, event, steps, own)
