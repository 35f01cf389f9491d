"""Claude Code."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills, skill_name
from loopdiscovery.assets.inventory.hooks.declared import HookFile, sight_handlers
from loopdiscovery.assets.inventory.hooks.dialect import handlers_in
from loopdiscovery.assets.inventory.hosts.claude_plugins import enabled_plugins
from loopdiscovery.assets.inventory.hosts.claude_settings import (
    HOOKS,
    SETTINGS,
    denied_glob,
    permission_veto,
    setting,
    settings_fault,
)
from loopdiscovery.assets.inventory.hosts.host import HookFormat, Host, TextLimit
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off, wired
from loopdiscovery.assets.inventory.loading_rules import json_fault
from loopdiscovery.assets.inventory.permissions import ASKS, REFUSES, DenyList
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Judge, Sighting, Source, placed
from loopdiscovery.assets.references.imports import ImportStyle
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import parent
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.node import Node, ParseError

_MEMORY_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_MAX_BYTES = 4 * 1024 * 1024
_RESERVED_SERVERS = ("workspace", "claude-in-chrome", "computer-use")
_ACTIONS = {"Edit": "edit", "Read": "read edit", "Bash": "run"}
_PLAIN_VALUE = re.compile(r"^([\w-]++:[ \t]++)(?:[^\s\"'\[{|>].*+|\[.*\][ \t]*+$)", re.MULTILINE)


def _unless_excluded(judge: Judge) -> Judge:
    def judged(spot: Spot) -> Loading | None:
        excludes = (glob for node in setting(spot.layout, "claudeMdExcludes") for glob in node.texts)
        if any(glob_matches(glob, spot.path) for glob in excludes):
            return off(Reason("inventory.excluded-by-setting"))
        if len(spot.text) > _MAX_BYTES:
            return dead(Reason("inventory.too-large"))
        return judge(spot)

    return judged


def _agents_md(spot: Spot) -> Loading:
    preferred = [name for name in _MEMORY_FILES if spot.layout.is_shared(name) or spot.has_beside(name)]
    if not preferred:
        return loading_rules.always(spot)
    if any('"instructionFiles"' in (spot.snapshot.text(path) or "") for path in SETTINGS):
        return conditional(Reason("inventory.beside-by-option", other=preferred[0]))
    return off(Reason("inventory.replaced-unimported", other=preferred[0]))


def _skill(spot: Spot) -> Loading:
    top = spot.inner.partition("/")[0]
    if top.lower() == "synced":
        return off(Reason("inventory.skill-reserved-folder"))
    if any(node[skill_name(spot)].text == "off" for node in setting(spot.layout, "skillOverrides")):
        return off(Reason("inventory.skill-overridden"))
    if _has_broken_yaml(spot) and spot.inner.count("/") == 1:
        return wired(Reason("inventory.skill-unparsed"))
    return loading_rules.shallow_skill(spot)


def _command(spot: Spot) -> Loading:
    rival = f".claude/skills/{spot.inner.removesuffix('.md')}/SKILL.md"
    if "/" not in spot.inner and spot.has_beside(rival):
        return off(Reason("inventory.command-shadowed", rival=rival))
    return loading_rules.command(spot)


def _subagent(spot: Spot) -> Loading:
    name = spot.fields["name"].text
    if name.startswith("-") or ":" in name:
        return dead(Reason("inventory.subagent-name", name=name))
    if _has_broken_yaml(spot):
        return dead(Reason("inventory.front-matter-invalid"))
    return loading_rules.subagent(spot)


def _has_broken_yaml(spot: Spot) -> bool:
    """Claude Code forgives a one-line value that only lacks its quotes."""
    from loopdiscovery.syntax.front_matter import find_front_matter
    from loopdiscovery.syntax.yaml import parse_yaml

    if not (spot.front_matter and spot.front_matter.problem and (block := find_front_matter(spot.text))):
        return False
    try:
        parse_yaml(_PLAIN_VALUE.sub(r"\1text", block[2]).expandtabs(2))
    except ParseError:
        return True
    return False


def _subagents(layout: Layout) -> Iterator[Sighting]:
    judge = loading_rules.requiring("name", "description", then=_subagent)
    holders: dict[tuple[str, str], Spot] = {}
    for found in Folder(AssetKind.AGENT, ".claude/agents", judge, mistaken=(".yaml", ".yml", ".toml"))(layout):
        spot = found.spot
        first = holders.setdefault((spot.base, spot.fields["name"].text), spot) if found.loading.is_wired else spot
        rivalry = conditional(Reason("inventory.subagent-twin", other=first.path))
        yield found if first.real == spot.real else replace(found, loading=rivalry)


def _with_their_hooks(source: Source) -> Source:
    """A Skill's or subagent's front matter may declare Hooks, which last only while it is in use."""

    def sightings(layout: Layout) -> Iterator[Sighting]:
        for found in source(layout):
            yield found
            if found.loading.is_wired and found.spot.fields["hooks"].is_mapping:
                for hook in sight_handlers(
                    handlers_in(found.spot, found.spot.fields["hooks"]), HOOKS, None, parent(found.spot.path)
                ):
                    lasting = wired(Reason("inventory.hook-while-in-use", runs=hook.loading.reason, name=found.name))
                    yield replace(hook, loading=lasting if hook.loading.is_wired else hook.loading, is_passing=True)

    return sightings


def _server_veto(spot: Spot, name: str, server: Node) -> Loading | None:
    if fault := json_fault(spot):
        return fault
    if any(name in node.texts for node in setting(spot.layout, "disabledMcpjsonServers")):
        return off(Reason("inventory.server-in-disabled-list"))
    if name in _RESERVED_SERVERS:
        return dead(Reason("inventory.server-reserved", name=name))
    if "url" in server and "type" not in server and "command" not in server:
        return dead(Reason("inventory.server-without-type"))
    return None


def _server_in_settings(spot: Spot, name: str, server: Node) -> Loading:
    reason = Reason("inventory.server-in-settings")
    is_also_there = name in spot.layout.settings(".mcp.json")["mcpServers"]
    return off(reason) if is_also_there else dead(reason)


def _scheduled_tasks(layout: Layout) -> Iterator[Sighting]:
    for spot in layout.find(".claude/scheduled_tasks.json"):
        runs = wired(Reason("inventory.scheduled"))
        for_jobs = (
            runs if spot.is_ours and (spot.data["tasks"] or spot.data.is_list) else off(Reason("inventory.no-job"))
        )
        yield Sighting(AssetKind.AUTOMATION, spot, "scheduled tasks", placed(spot, for_jobs))


HOST = Host(
    id="claude-code",
    name="Claude Code",
    imports=ImportStyle(hops=4, in_all_prose=True),
    rule_file="CLAUDE.md",
    skill_folder=".claude/skills",
    command_file=".claude/commands/{}.md",
    hook_format=HookFormat(
        settings=SETTINGS[0],
        before_tool="PreToolUse",
        after_tool="PostToolUse",
        edit_tools="Edit|Write",
        shell_tool="Bash",
        root='"$CLAUDE_PROJECT_DIR"',
    ),
    homes=(".claude", "CLAUDE.md", "CLAUDE.local.md", ".mcp.json"),
    limits=(TextLimit(200, "lines", enforced=False), TextLimit(_MAX_BYTES, "bytes")),
    sources=(
        *(Named(name, _unless_excluded(loading_rules.always), nests=True) for name in _MEMORY_FILES),
        *(Named(name, _unless_excluded(_agents_md), nests=True) for name in ("AGENTS.md", ".claude/AGENTS.md")),
        Folder(
            AssetKind.RULE,
            ".claude/rules",
            _unless_excluded(loading_rules.by_paths),
            mistaken=(".mdc", ".txt", ".markdown"),
            nests=True,
        ),
        _with_their_hooks(Skills(".claude/skills", _skill, nests=True, needs_fields=False)),
        Skills(".agents/skills", lambda spot: off(Reason("inventory.agents-skills-undocumented")), is_confirmed=False),
        Folder(AssetKind.COMMAND, ".claude/commands", _command, mistaken=(".toml", ".mdc")),
        _with_their_hooks(_subagents),
        *(HookFile(place, HOOKS, settings_fault) for place in SETTINGS),
        *(
            DenyList(place, ("permissions", key), _ACTIONS, permission_veto, settings_fault, effect, denied_glob)
            for place in SETTINGS
            for key, effect in (("deny", REFUSES), ("ask", ASKS))
        ),
        Servers(".mcp.json", "mcpServers", _server_veto),
        *(Servers(place, "mcpServers", _server_in_settings, is_confirmed=False) for place in SETTINGS),
        enabled_plugins,
        _scheduled_tasks,
    ),
)
