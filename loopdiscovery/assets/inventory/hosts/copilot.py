"""GitHub Copilot: the CLI, VS Code and the cloud agent. What any of the three loads is wired."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hooks.declared import HookFile
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Shape, Signal, by_exit_2_or_decision
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.hosts.host import Host
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, off, wired
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.assets.references.imports import ImportStyle
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind

_SETTINGS = ".github/copilot/settings.json"
_POSIX_KEYS = ("command", "bash", "exec", "linux", "osx")  # `exec` is the CLI's, and the last two are VS Code's
_MATCHING = Matching(
    tools=("bash", "powershell", "view", "grep", "glob", "task", "web_fetch", *claude_settings.MATCHING.tools),
    edit_tools=("edit", "create", "apply_patch", *claude_settings.MATCHING.edit_tools),
    is_anchored=True,
)


def _instructions(spot: Spot) -> Loading:
    if globs := loading_rules.globs_in(spot.fields["applyto"]):
        return loading_rules.on_globs(spot, globs)
    if spot.fields["description"]:
        return wired(Reason("inventory.by-description-in-vs-code"))
    return loading_rules.by_hand("applyTo")


def _agents_md(spot: Spot) -> Loading:
    if spot.base and not spot.layout.settings(".vscode/settings.json")["chat.useNestedAgentsMdFiles"].is_true:
        return conditional(Reason("inventory.nested-by-setting"))
    return loading_rules.always(spot)


def _is_hidden(spot: Spot) -> Loading | None:
    if spot.fields["user-invocable"].is_false and spot.fields["disable-model-invocation"].is_true:
        return off(Reason("inventory.offered-to-nobody"))
    return None


def _skill(spot: Spot) -> Loading:
    name = spot.fields["name"].text
    if name and not re.fullmatch(r"[A-Za-z0-9-]+", name):
        return conditional(Reason("inventory.skill-name-in-vs-code", name=name))
    return _is_hidden(spot) or loading_rules.shallow_skill(spot)


def _hook_veto(handler: Handler) -> Loading | None:
    if (
        handler.spot.data["disableAllHooks"].is_true
        or handler.spot.layout.settings(_SETTINGS)["disableAllHooks"].is_true
    ):
        return off(Reason("inventory.all-hooks-disabled"))
    if not any(handler.node[key] for key in _POSIX_KEYS) and handler.type == "command":
        return conditional(Reason("inventory.only-on-windows"))
    is_claude_format = handler.group is not None and handler.event.lower().endswith("tooluse")
    if is_claude_format and _MATCHING.veto(handler.matcher):
        return conditional(Reason("inventory.matcher-ignored"))
    return None


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    denies_on_error = handler.event.lower() == "pretooluse" and Signal.FAILURE in signals
    return denies_on_error or by_exit_2_or_decision(handler, signals)


def _in_both_cases(events: str) -> str:
    return " ".join(f"{event} {event[0].upper()}{event[1:]}" for event in events.split())


_HOOKS = Dialect(
    blocking=_in_both_cases("preToolUse permissionRequest agentStop subagentStop") + " Stop",
    passive=_in_both_cases(
        "sessionStart sessionEnd userPromptSubmitted postToolUse postToolUseFailure preCompact subagentStart "
        "errorOccurred notification"
    )
    + " UserPromptSubmit",
    before_tool=_in_both_cases("preToolUse"),
    on_tools=_in_both_cases("preToolUse postToolUse"),
    shape=Shape.EITHER,
    command_keys=(*_POSIX_KEYS, "powershell", "windows"),
    matching=_MATCHING,
    root_variables=("CLAUDE_PROJECT_DIR", "COPILOT_PROJECT_DIR"),
    veto=_hook_veto,
    blocks=_blocks,
)


def _root_servers(layout: Layout) -> Iterator[Sighting]:
    """Beside a solution, Visual Studio reads the same file under another key."""
    has_solution = any(name.endswith((".sln", ".slnx")) for name in layout.snapshot.children(""))
    key = "servers" if has_solution and "servers" in layout.snapshot.json(".mcp.json") else "mcpServers"
    return Servers(".mcp.json", key, takes_bare_map=True, is_confirmed=False)(layout)


HOST = Host(
    id="copilot",
    name="Copilot",
    imports=ImportStyle(),
    skill_folder=".github/skills",
    command_file=".github/prompts/{}.prompt.md",
    homes=(".github", ".vscode"),
    sources=(
        Named(".github/copilot-instructions.md", loading_rules.always),
        Folder(AssetKind.RULE, ".github/instructions", _instructions, (".instructions.md",), mistaken=(".md",)),
        Named("AGENTS.md", _agents_md, nests=True),
        Named("CLAUDE.md", loading_rules.always),
        Folder(AssetKind.RULE, ".claude/rules", loading_rules.by_paths),
        *(Skills(f"{home}/skills", _skill) for home in (".github", ".claude", ".agents")),
        Folder(AssetKind.COMMAND, ".github/prompts", loading_rules.command, (".prompt.md",)),
        Folder(AssetKind.COMMAND, ".claude/commands", loading_rules.command),
        *(
            Folder(AssetKind.AGENT, f"{home}/agents", lambda spot: _is_hidden(spot) or loading_rules.subagent(spot))
            for home in (".github", ".claude")
        ),
        HookFile(".github/hooks", _HOOKS),
        HookFile(_SETTINGS, _HOOKS),
        *(
            HookFile(place, replace(_HOOKS, is_confirmed=False), claude_settings.settings_fault)
            for place in claude_settings.SETTINGS
        ),
        _root_servers,
        Servers(".github/mcp.json", "mcpServers", takes_bare_map=True, is_confirmed=False),
        Servers(".vscode/mcp.json", "servers"),
    ),
)
