"""Gemini CLI."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills, skill_name
from loopdiscovery.assets.inventory.hooks.declared import HookFile
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Signal
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.hosts.host import HookFormat, Host
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off
from loopdiscovery.assets.inventory.loading_rules import json_fault
from loopdiscovery.assets.inventory.permissions import DenyList, deny_rule
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Sighting, Source
from loopdiscovery.assets.references.imports import ImportStyle
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.node import Node

_SETTINGS = ".gemini/settings.json"
_LONGEST_MISTAKEN_TIMEOUT = 120  # plausible as seconds, and too few milliseconds to start a program
_SUBAGENT_KEYS = "kind name description display_name tools mcp_servers model temperature max_turns timeout_mins"
_CLAUDE_SUBAGENT_KEYS = "color permissionmode disallowedtools maxturns"
_CLAUDE_TOOLS = (*claude_settings.MATCHING.tools, *claude_settings.MATCHING.edit_tools)
_EXACTLY_MATCHED = ("SessionStart", "SessionEnd", "PreCompress")
_ACTIONS = {"run_shell_command": "run", "ShellTool": "run"}


def context_files(settings: str, *defaults: str) -> Source:
    """The files that `context.fileName` names, in Gemini CLI and the hosts that copy its settings."""

    def sightings(layout: Layout) -> Iterator[Sighting]:
        names = layout.settings(settings)["context"]["fileName"].texts or defaults
        left_out = off(Reason("inventory.not-a-context-file"))
        for name in dict.fromkeys([*names, *defaults, "AGENTS.md"]):
            yield from Named(name, loading_rules.always if name in names else lambda spot: left_out, nests=True)(layout)

    return sightings


def _settings_fault(spot: Spot) -> Loading | None:
    return json_fault(spot, allows_comments=True)


def _skill(spot: Spot) -> Loading:
    if spot.inner.count("/") > 1:
        wanted = f"{spot.folder}/{skill_name(spot)}/SKILL.md"
        return dead(Reason("inventory.skill-too-deep"), move_to="" if spot.snapshot.exists(wanted) else wanted)
    if spot.fields["name"].text in spot.layout.settings(_SETTINGS)["skills"]["disabled"].texts:
        return off(Reason("inventory.skill-in-disabled-list"))
    rival = f".agents/skills/{spot.inner}"
    if spot.has_beside(rival) and spot.snapshot.resolve(rival) != spot.real and not spot.base:
        return off(Reason("inventory.prefers", rival=rival))
    return loading_rules.BY_DESCRIPTION


def _subagent(spot: Spot) -> Loading | None:
    if spot.stem.startswith("_"):
        return off(Reason("inventory.subagent-underscore"))
    if "/" in spot.inner:
        return off(Reason("inventory.subagent-nested"))
    if spot.fields["kind"].text == "remote" or any(key.startswith("agent_card_") for key, _ in spot.fields.items()):
        return loading_rules.requiring("name", then=loading_rules.subagent)(spot)
    return loading_rules.requiring("name", "description", then=_local_subagent)(spot)


def _local_subagent(spot: Spot) -> Loading:
    """Its front matter is held to a strict schema."""
    name, tools = spot.fields["name"].text, spot.fields["tools"]
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        return dead(Reason("inventory.subagent-name-no-slug", name=name))
    if tools and (not tools.is_list or not set(tools.texts).isdisjoint(_CLAUDE_TOOLS)):
        return dead(Reason("inventory.subagent-tools"))
    if unknown := tuple(key for key, _ in spot.fields.items() if key not in _SUBAGENT_KEYS.split()):
        reason = Reason("inventory.subagent-unknown-keys", keys=unknown)
        # Any other key may be newer than this list.
        return conditional(reason) if set(unknown).isdisjoint(_CLAUDE_SUBAGENT_KEYS.split()) else dead(reason)
    return loading_rules.subagent(spot)


def _command(spot: Spot) -> Loading:
    if spot.data["prompt"]:
        return loading_rules.command(spot)
    problem = spot.snapshot.skip_reason(spot.path)
    reason = (
        Reason("inventory.skips-unread", problem=problem) if problem else Reason("inventory.lacks", keys=("prompt",))
    )
    if spot.data or not spot.text:
        return off(reason)
    return dead(reason, file_line=spot.snapshot.syntax_error_line(spot.real) or 1)


def _hook_veto(handler: Handler) -> Loading | None:
    config, timeout = handler.spot.data["hooksConfig"], handler.node["timeout"].text
    if config["enabled"].is_false:
        return off(Reason("inventory.hooks-switched-off", setting="hooksConfig.enabled"))
    if (handler.node["name"] or handler.command).text in config["disabled"].texts:
        return off(Reason("inventory.hook-in-disabled-list"))
    if not handler.node["type"]:
        return dead(Reason("inventory.lacks", keys=("type",)))
    if handler.type != "command":
        return dead(Reason("inventory.only-command-handlers", type=handler.type))
    if timeout.isdecimal() and len(timeout) < 4 and 0 < int(timeout) <= _LONGEST_MISTAKEN_TIMEOUT:
        return dead(Reason("inventory.timeout-in-milliseconds", timeout=timeout))
    if handler.event in _EXACTLY_MATCHED and not re.fullmatch(r"\*|[a-z_]*", handler.matcher.strip()):
        return dead(Reason("inventory.matcher-exact", event=handler.event, matcher=handler.matcher))
    return None


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    return Signal.DECISION in signals or {Signal.EXIT_2, Signal.MESSAGE} <= signals


def _policies(layout: Layout) -> Iterator[Sighting]:
    for spot in (spot for folder in layout.find(".gemini/policies") for spot in folder.walk()):
        if spot.is_ours and spot.path.endswith(".toml"):
            yield deny_rule(spot, basename(spot.path), 1, dead(Reason("inventory.policies-off")), ())


def _server_veto(spot: Spot, name: str, server: Node) -> Loading | None:
    is_excluded = name in spot.data["mcp"]["excluded"].texts
    return _settings_fault(spot) or (off(Reason("inventory.server-excluded")) if is_excluded else None)


_HOOKS = Dialect(
    blocking="BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel",
    passive="BeforeToolSelection SessionStart SessionEnd PreCompress Notification",
    before_tool="BeforeTool",
    on_tools="BeforeTool AfterTool",
    matching=Matching(
        tools=(
            *("run_shell_command", "read_file", "read_many_files", "list_directory", "glob", "grep_search"),
            *("web_fetch", "google_web_search", "write_todos", "save_memory"),
        ),
        edit_tools=("write_file", "replace"),
    ),
    root_variables=("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
    pastes_root=True,
    veto=_hook_veto,
    blocks=_blocks,
)

HOST = Host(
    id="gemini",
    name="Gemini CLI",
    imports=ImportStyle(hops=5),
    rule_file="GEMINI.md",
    skill_folder=".gemini/skills",
    command_file=".gemini/commands/{}.toml",
    hook_format=HookFormat(
        settings=_SETTINGS,
        before_tool="BeforeTool",
        after_tool="AfterTool",
        edit_tools="write_file|replace",
        shell_tool="run_shell_command",
        root="$GEMINI_PROJECT_DIR",  # it is replaced in the command's text by a path that is quoted already
    ),
    homes=(".gemini", "GEMINI.md"),
    sources=(
        context_files(_SETTINGS, "GEMINI.md"),
        *(
            Skills(f"{home}/skills", loading_rules.requiring("name", "description", then=_skill))
            for home in (".agents", ".gemini")
        ),
        Folder(AssetKind.COMMAND, ".gemini/commands", _command, (".toml",), mistaken=(".md",)),
        Folder(AssetKind.AGENT, ".gemini/agents", _subagent),
        HookFile(_SETTINGS, _HOOKS, _settings_fault),
        DenyList(_SETTINGS, ("tools", "exclude"), _ACTIONS, file_fault=_settings_fault),
        _policies,
        Servers(_SETTINGS, "mcpServers", _server_veto),
    ),
)
