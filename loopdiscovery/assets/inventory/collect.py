"""Take the inventory: ask each host what it finds, and merge the answers."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.inventory import misplaced, plugins
from loopdiscovery.assets.inventory.extra_assets import as_settings_say
from loopdiscovery.assets.inventory.guides import follow_imports, list_guides, through_imports
from loopdiscovery.assets.inventory.hooks.unregistered import unregistered_scripts
from loopdiscovery.assets.inventory.hosts.registry import COMMON_HOSTS, HOSTS
from loopdiscovery.assets.inventory.layout import Layout
from loopdiscovery.assets.inventory.loading import Status
from loopdiscovery.assets.inventory.merge import Item, hosts_in_use, merge
from loopdiscovery.assets.inventory.records import Denial, Hook, Inventory
from loopdiscovery.assets.inventory.scripts import prompts_of_jobs, scripts
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.assets.inventory.unwired import find_unwired
from loopdiscovery.model.places import Place
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Origin
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

LOCAL_FILES = (
    "CLAUDE.local.md",
    "AGENTS.override.md",
    "AGENTS.local.md",
    ".claude/settings.local.json",
    ".qoder/settings.local.json",
    ".qwen/QWEN.local.md",
)
_MANUALS = ("README.md", "CONTRIBUTING.md")
_POINTERS = (plugins.MANIFEST, ".claude/settings.json", ".vscode/settings.json")  # they can name a file by its path


def take_inventory(snapshot: Snapshot, expander: Expander, gates: Gates, settings: Settings) -> Inventory:
    layout = Layout(snapshot, expander)
    sightings = list(_by_hosts(layout))
    sightings += [*misplaced.by_mistake(layout), *misplaced.unsearched(layout), *plugins.shipped(layout)]
    sightings += [*unregistered_scripts(layout, sightings), *prompts_of_jobs(layout, gates)]
    sightings = as_settings_say(layout, sightings, settings)
    imported = [each for each in follow_imports(snapshot, sightings) if not settings.excludes(each.path)]
    items = merge([*sightings, *through_imports(sightings, imported)])
    in_use = hosts_in_use(items)
    guides = list_guides(snapshot, items, imported, in_use)
    shared = [item for item in items if item.origin is Origin.PROJECT]
    hooks = list(_hooks(shared))
    called = merge(found for found in scripts(layout, gates, hooks, guides) if _is_new(found, items, settings))
    prose = [
        *(guide.path for guide in guides),
        *(item.path for item in shared if item.status is Status.WIRED),
        *_MANUALS,
    ]
    programs = [*(item.path for item in called), *(gate.path for gate in gates.gates), *_POINTERS]
    assets = [*(item.asset() for item in (*items, *called)), *gates.assets]
    return Inventory(
        assets=tuple(sorted(assets, key=lambda asset: (asset.path, asset.line))),
        guides=tuple(guides),
        hooks=tuple(hooks),
        denials=tuple(_denials(shared)),
        findings=(*find_unwired(snapshot, items, in_use, prose, programs), *gates.findings),
        hosts=in_use,
        is_excluded=settings.excludes,
    )


def _by_hosts(layout: Layout) -> Iterator[Sighting]:
    for host in HOSTS.values():
        if host in COMMON_HOSTS or any(map(layout.has_name, host.homes)):
            yield from (replace(found, host=host.id) for source in host.sources for found in source(layout))


def _is_new(script: Sighting, items: list[Item], settings: Settings) -> bool:
    supplied = (item.path for item in items if item.deciding.kind is script.kind)
    return not settings.excludes(script.spot.path) and not (settings.assets and script.spot.real in supplied)


def _hooks(items: list[Item]) -> Iterator[Hook]:
    for item in items:
        if (firing := item.deciding.firing) and not item.deciding.is_passing:
            yield Hook(
                asset=item.asset(),
                host=item.deciding.host,
                event=firing.event,
                matcher=firing.matcher,
                command=firing.command,
                script=next(iter(firing.scripts), None),
                leaves=firing.leaves,
                guards_edits=firing.guards_edits,
            )


def _denials(items: list[Item]) -> Iterator[Denial]:
    for item in items:
        found = item.deciding
        for action, pattern in found.denies if found.loading.is_wired else ():
            yield Denial(host=found.host, place=Place(item.path, found.line), action=action, pattern=pattern)
