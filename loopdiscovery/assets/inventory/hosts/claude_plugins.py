"""The plugins of this repository that Claude Code also loads here."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.hooks.declared import sight_handlers
from loopdiscovery.assets.inventory.hooks.dialect import handlers_in
from loopdiscovery.assets.inventory.hosts.claude_settings import HOOKS, setting
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, off, wired
from loopdiscovery.assets.inventory.plugins import MANIFEST, components
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import join, parent, under
from loopdiscovery.syntax.node import Node

_MARKETPLACE = ".claude-plugin/marketplace.json"
_COMPONENT_KEYS = ("commands", "agents", "skills", "hooks", "mcpServers")


def enabled_plugins(layout: Layout) -> Iterator[Sighting]:
    for root, entry in _enabled(layout):
        manifest = layout.settings(under(root, MANIFEST))
        conflict = None
        if entry["strict"].is_false and any(key in manifest for key in _COMPONENT_KEYS):
            conflict = off(Reason("inventory.plugin-strict"))
        for kind, path, name, fault in components(layout, root, entry):
            spot = Spot(layout, "", path, Origin.PROJECT)
            yield from _sight(kind, spot, name, root, conflict or (off(fault) if fault else None))


def _sight(kind: AssetKind, spot: Spot, name: str, root: str, fault: Loading | None) -> Iterator[Sighting]:
    loading = fault or wired(Reason("inventory.in-plugin"))
    if kind is AssetKind.HOOK:
        events = spot.data["hooks"]["hooks"] or spot.data["hooks"]
        yield from sight_handlers(handlers_in(spot, events), HOOKS, fault, root)
    elif kind is AssetKind.MCP:
        for server, node in (spot.data["mcpServers"] or spot.data).items():
            yield Sighting(kind, spot, server, loading, node.line, entry=server)
    else:
        ignored = [key for key in ("hooks", "mcpServers", "permissionMode") if key.lower() in spot.fields]
        if kind is AssetKind.AGENT and ignored and not fault:
            loading = replace(
                loading, reason=Reason("inventory.plugin-agent-without", loads=loading.reason, key=ignored[0])
            )
        yield Sighting(kind, spot, name, loading)


def _enabled(layout: Layout) -> Iterator[tuple[str, Node]]:
    """Each plugin's folder, and its entry in a marketplace."""
    for name in layout.snapshot.children(".claude/skills"):  # a plugin placed there needs no install
        if layout.is_shared(f".claude/skills/{name}/{MANIFEST}"):
            yield f".claude/skills/{name}", Node()
    switches = {name: switch for node in setting(layout, "enabledPlugins") for name, switch in node.items()}
    for market, root in _local_marketplaces(layout):
        catalogue = layout.settings(under(root, _MARKETPLACE))
        for entry in catalogue["plugins"]:
            source, prefix = entry["source"].text, catalogue["metadata"]["pluginRoot"].text
            folder = join(root, source if source.startswith("./") else under(prefix, source))
            is_enabled = switches.get(f"{entry['name'].text}@{market}", Node()).is_true
            if is_enabled and source and (prefix or source.startswith("./")) and folder is not None:
                yield folder, entry


def _local_marketplaces(layout: Layout) -> Iterator[tuple[str, str]]:
    """Enabling a plugin does not install it, unless the settings also point at a marketplace in the repository."""
    for markets in setting(layout, "extraKnownMarketplaces"):
        for name, market in markets.items():
            kind, path = market["source"]["source"].text, join("", market["source"]["path"].text)
            if path is not None and kind in ("directory", "file"):
                yield name, path if kind == "directory" else parent(parent(path))
