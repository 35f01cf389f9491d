"""OpenCode. All of this is second-hand, and so raises no finding."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hosts.host import Host
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, off, wired
from loopdiscovery.assets.inventory.permissions import REFUSES, command_start, deny_rule, root_glob
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Sighting, sight
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.syntax.globs import glob_matches

_CONFIGS = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
_ACTIONS = {"bash": "run", "edit": "edit", "read": "read"}
_TURNED_OFF = off(Reason("inventory.disabled"))


def _claude_md(spot: Spot) -> Loading:
    return (
        off(Reason("inventory.replaced-by-agents-md")) if spot.has_beside("AGENTS.md") else loading_rules.always(spot)
    )


def _subagent(spot: Spot) -> Loading:
    return _TURNED_OFF if spot.fields["disable"].is_true else loading_rules.subagent(spot)


_SKILL = loading_rules.second_hand(
    loading_rules.requiring("name", "description", then=lambda spot: loading_rules.BY_DESCRIPTION)
)


def _configured(layout: Layout) -> Iterator[Sighting]:
    for config in (spot for place in _CONFIGS for spot in layout.find(place) if not spot.base):
        root = Spot(layout, "", "", config.origin)
        for glob in config.data["instructions"].texts:
            for path in (path for path in layout.snapshot.files if glob_matches(glob.removeprefix("./"), path)):
                yield from sight(AssetKind.RULE, root.below(path), basename(path), loading_rules.always)
        for folder in filter(None, (join("", path) for path in config.data["skills"]["paths"].texts)):
            for spot in (spot for spot in root.below(folder).walk() if spot.path.endswith("/SKILL.md")):
                yield from sight(AssetKind.SKILL, spot, spot.path.split("/")[-2], _SKILL)
        for kind, offered in (
            (AssetKind.COMMAND, loading_rules.command(config)),
            (AssetKind.AGENT, loading_rules.subagent(config)),
        ):
            for name, node in config.data[kind].items():
                yield Sighting(kind, config, name, _TURNED_OFF if node["disable"].is_true else offered, node.line, name)
        yield from _permissions(config)


def _permissions(config: Spot) -> Iterator[Sighting]:
    rules = [
        (tool, pattern, node)
        for tool, value in config.data["permission"].items()
        for pattern, node in value.items() or [("*", value)]
    ]
    for position, (tool, pattern, node) in enumerate(rules, 1):
        if node.text == "deny":
            is_undone = any(
                later_tool in (tool, "*") and fnmatchcase(pattern, later) and decision.text == "allow"
                for later_tool, later, decision in rules[position:]
            )
            loading = off(Reason("inventory.deny-undone")) if is_undone else REFUSES
            target = command_start(pattern) if tool == "bash" else root_glob(pattern)
            denies = ((_ACTIONS[tool], target),) if tool in _ACTIONS else ()
            yield deny_rule(config, f"deny {tool}({pattern})", node.line, loading, denies)


HOST = Host(
    id="opencode",
    name="OpenCode",
    command_file=".opencode/commands/{}.md",
    homes=(".opencode", "opencode.json", "opencode.jsonc"),
    sources=(
        Named("AGENTS.md", loading_rules.always, nests=True),
        Named("CLAUDE.md", _claude_md, nests=True),
        *(
            Skills(place, _SKILL, is_confirmed=False)
            for place in (".opencode/skill", ".opencode/skills", ".claude/skills", ".agents/skills")
        ),
        *(Folder(AssetKind.COMMAND, f".opencode/{name}", loading_rules.command) for name in ("command", "commands")),
        *(Folder(AssetKind.AGENT, f".opencode/{name}", _subagent) for name in ("agent", "agents")),
        *(
            Folder(
                AssetKind.HOOK, f".opencode/{name}", lambda spot: wired(Reason("inventory.as-plugin")), (".js", ".ts")
            )
            for name in ("plugin", "plugins")
        ),
        _configured,
        *(Servers(place, "mcp", is_confirmed=False) for place in _CONFIGS),
    ),
)
