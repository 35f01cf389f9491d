"""What a plugin holds. Only its manifest is read, because a catalogue may ship thousands of files."""

from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import off
from loopdiscovery.assets.inventory.sighting import NOT_OURS, Sighting
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import basename, is_within, join, parent, under
from loopdiscovery.syntax.node import Node

MANIFEST = ".claude-plugin/plugin.json"

_PARTS = (  # the manifest's key, the default place, and whether the key replaces that place
    (AssetKind.SKILL, "skills", "skills", False),
    (AssetKind.COMMAND, "commands", "commands", True),
    (AssetKind.AGENT, "agents", "agents", True),
    (AssetKind.HOOK, "hooks", "hooks/hooks.json", False),
    (AssetKind.MCP, "mcpServers", ".mcp.json", False),
)


class Component(NamedTuple):
    kind: AssetKind
    path: str
    name: str
    fault: Reason | None  # why Claude Code leaves it out even when the plugin is enabled


def shipped(layout: Layout) -> Iterator[Sighting]:
    """The components of every plugin, as assets that are for others."""
    for root in sorted(layout.origins.plugin_roots | _offered(layout)):
        origin = Origin.FIXTURE if layout.origins.of(root, "") is Origin.FIXTURE else Origin.DISTRIBUTED
        for kind, path, name, _ in components(layout, root, Node(), reads_manifest=origin is Origin.DISTRIBUTED):
            yield Sighting(kind, Spot(layout, root, path, origin), name, off(NOT_OURS[origin]))


def components(layout: Layout, root: str, entry: Node, *, reads_manifest: bool = True) -> Iterator[Component]:
    """`entry` is the plugin's own in a marketplace, which may list components too."""
    manifest = layout.settings(under(root, MANIFEST)) if reads_manifest else Node()
    for kind, key, default, replaces in _PARTS:
        written = [*manifest[key].texts, *entry[key].texts]
        hides_default = (replaces and written) or (
            kind is AssetKind.SKILL and entry[key] and entry["source"].text == "./"
        )
        places = {
            under(root, default): Reason("inventory.plugin-lists-others", key=key) if hides_default else None,
            under(root, f".claude-plugin/{default}"): Reason("inventory.plugin-inner-folder"),
        }
        for path in written:
            if (place := join(root, path)) is not None:
                is_valid = path.startswith("./") and is_within(place, root)
                places[place] = None if is_valid else Reason("inventory.plugin-path", path=path)
        for place, fault in places.items():
            yield from (Component(kind, path, _name(path), fault) for path in _files(layout, kind, place))
        if manifest[key].is_mapping and not replaces:
            yield Component(kind, under(root, MANIFEST), key, None)
    if root and layout.snapshot.is_file(f"{root}/SKILL.md"):
        yield Component(AssetKind.SKILL, f"{root}/SKILL.md", basename(root), None)


def _files(layout: Layout, kind: AssetKind, place: str) -> list[str]:
    if layout.snapshot.is_file(place):
        return [place]
    paths = (under(place, inner) for inner in layout.paths_below(place))
    if kind is AssetKind.SKILL:
        return [path for path in paths if basename(path) == "SKILL.md"]
    if kind in (AssetKind.COMMAND, AssetKind.AGENT):
        return [path for path in paths if path.endswith((".md", ".toml")) and basename(path).lower() != "readme.md"]
    return []


def _name(path: str) -> str:
    return basename(parent(path)) if basename(path) == "SKILL.md" else basename(path).removesuffix(".md")


def _offered(layout: Layout) -> set[str]:
    """A plugin that a marketplace lists needs no manifest of its own."""
    folders = set()
    for place in (".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"):
        catalogue = layout.settings(place)
        for entry in catalogue["plugins"]:
            if source := entry["source"].text or entry["source"]["path"].text:
                prefix = "" if source.startswith("./") else catalogue["metadata"]["pluginRoot"].text
                folders.add(join(prefix, source))
    return {folder for folder in folders if folder is not None and layout.snapshot.is_dir(folder)}
