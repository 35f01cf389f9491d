"""Registering a Hook in a host's settings."""

import re
from collections.abc import Mapping

from loopdiscovery.actions.drafts.editing import json
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.hosts.host import HookFormat
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent, under

CLAUDE_SETTINGS = claude_settings.SETTINGS[0]


def script_word(host: HookFormat, path: str) -> str:
    if not re.fullmatch(r"[\w./-]+", path):
        raise NoDraftError(Reason("draft.name-needs-escape", path=path))
    return under(host.root, path)


def at_root(host: HookFormat, command: str) -> str:
    return f"cd {host.root} && {command}" if host.root else command


def register(host: HookFormat, patch: Patch, event: str, matcher: str, command: str) -> None:
    document = patch.edit(host.settings)
    selects = {"matcher": matcher} if matcher else {}
    entry: Mapping[str, object] = {**selects, "hooks": [{"type": "command", "command": command}]}
    if host.is_flat:
        entry = {"command": command, **selects}
    if host.is_flat and not str(document).strip():
        json.add(document, (), {"version": 1, "hooks": {event: [entry]}})
    else:
        json.add(document, ("hooks", event), [entry])


def format_for(path: str) -> HookFormat:
    """That of the host in whose folder a file lies."""
    formats = filter(None, (host.hook_format for host in HOSTS.values()))
    if found := next((each for each in formats if path.startswith(f"{parent(each.settings)}/")), None):
        return found
    raise NoDraftError(Reason("draft.other-host", path=path))
