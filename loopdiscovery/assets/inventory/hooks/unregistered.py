"""Scripts in a host's hooks folder. Lying there wires nothing: a settings file has to name them."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory.hooks.invocation import SCRIPT_SUFFIXES
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

_FOLDERS = {
    ".claude/hooks": "claude-code",
    ".codex/hooks": "codex",
    ".cursor/hooks": "cursor",
    ".gemini/hooks": "gemini",
}
_SETTINGS = ("settings.json", "hooks.json", "config.toml")
_NOT_A_HANDLER = (
    r"(?:^|[-_./])(?:tests?|spec|lib|utils?|common|helpers?|example|sample|template|install)(?:[-_./]|$)|^_"
)
_HANDLES_AN_EVENT = r"tool_input|hook_event_name|hookSpecificOutput|(?:Pre|Post)ToolUse|UserPromptSubmit|SessionStart"
_RUNS_ITS_NEIGHBOURS = r"/\*(?:\.\w+)?[\"';\s]|readdir|listdir|iterdir|\.glob\(|run-parts"
_OPTIONAL = r"(?i)opt[- ]in|optional|settings\.local|~/\.\w+/|to (?:enable|install|use)"


def unregistered_scripts(layout: Layout, sightings: list[Sighting]) -> Iterator[Sighting]:
    snapshot = layout.snapshot
    firings = [found.firing for found in sightings if found.firing]
    named = {path for firing in firings for path in firing.scripts}
    declaring = dict.fromkeys(
        each.spot.real for each in sightings if each.kind is AssetKind.HOOK and not each.spot.base
    )
    settings = [snapshot.text(path) or "" for path in declaring]
    callers = "\n".join([*settings, *(snapshot.text(path) or "" for path in sorted(named))])
    for place, host in _FOLDERS.items():
        for folder in (folder for folder in layout.find(place) if not folder.base):
            for spot in folder.walk():
                is_script = spot.path.endswith(SCRIPT_SUFFIXES) or spot.text.startswith("#!")
                is_named = spot.real in named or re.search(rf"(?<![\w-]){re.escape(spot.stem)}(?![\w-])", callers)
                if is_script and not is_named and not re.search(_NOT_A_HANDLER, spot.inner):
                    yield Sighting(AssetKind.HOOK, spot, basename(spot.path), _judged(spot, folder, callers), host=host)


def unread_settings(snapshot: Snapshot) -> list[str]:
    paths = (f"{parent(folder)}/{name}" for folder in _FOLDERS for name in _SETTINGS)
    return [path for path in paths if snapshot.is_unread(path)]


def _judged(spot: Spot, folder: Spot, callers: str) -> Loading:
    if re.search(_RUNS_ITS_NEIGHBOURS, callers):
        return conditional(Reason("inventory.script-maybe-by-pattern"))
    if unread := unread_settings(spot.snapshot):
        return off(Reason("inventory.script-maybe-in-unread", path=unread[0]))
    reason = Reason("inventory.script-unregistered")
    if spot.snapshot.is_ignored(f"{parent(folder.path)}/settings.local.json"):
        return off(Reason("inventory.script-maybe-personal"))
    neighbours = (other.text for other in folder.walk() if other.path != spot.path)
    is_handler = "/" not in spot.inner and re.search(_HANDLES_AN_EVENT, spot.text)
    if not is_handler or re.search(_OPTIONAL, spot.text) or any(spot.stem in text for text in neighbours):
        return off(reason)
    return dead(reason)
