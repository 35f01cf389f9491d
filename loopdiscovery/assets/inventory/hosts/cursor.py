"""Cursor."""

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hooks.declared import HookFile
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Shape, Signal, by_exit_2_or_decision
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.hosts.host import HookFormat, Host, TextLimit
from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading, off
from loopdiscovery.assets.inventory.permissions import DenyList
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.references.imports import ImportStyle
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind

_ROOT_VARIABLES = ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR")


def _rule(spot: Spot) -> Loading:
    if spot.fields["alwaysapply"].is_true:
        return loading_rules.always(spot)
    if globs := loading_rules.globs_in(spot.fields["globs"]):
        return loading_rules.on_globs(
            spot, tuple(glob if "/" in glob or glob == "**" else f"**/{glob}" for glob in globs)
        )
    if spot.fields["description"]:
        return loading_rules.BY_DESCRIPTION
    return loading_rules.by_hand("alwaysApply: true", "globs", "description")


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    if handler.event in ("stop", "subagentStop"):
        return Signal.DECISION in signals
    return by_exit_2_or_decision(handler, signals) or (handler.node["failClosed"].is_true and Signal.FAILURE in signals)


def _claude_hook_veto(handler: Handler) -> Loading | None:
    return off(Reason("inventory.no-glob-tool")) if handler.matcher == "Glob" else None


_HOOKS = Dialect(
    blocking="preToolUse beforeShellExecution subagentStart stop subagentStop",
    passive="sessionStart sessionEnd postToolUse postToolUseFailure afterShellExecution afterMCPExecution "
    "afterFileEdit afterTabFileEdit afterAgentResponse afterAgentThought preCompact workspaceOpen",
    unconfirmed="beforeMCPExecution beforeReadFile beforeTabFileRead beforeSubmitPrompt",
    before_tool="preToolUse",
    on_tools="preToolUse postToolUse postToolUseFailure",
    shape=Shape.FLAT,
    matching=Matching(tools=("Shell", "Read", "Grep", "Task", "WebFetch", "WebSearch"), edit_tools=("Write", "Delete")),
    root_variables=_ROOT_VARIABLES,
    blocks=_blocks,
)
_CLAUDE_HOOKS = replace(
    claude_settings.HOOKS,
    blocking="PreToolUse Stop SubagentStop",
    passive="PostToolUse SessionStart SessionEnd PreCompact",
    unconfirmed="UserPromptSubmit",
    root_variables=_ROOT_VARIABLES,
    is_confirmed=False,
    veto=_claude_hook_veto,
)

HOST = Host(
    id="cursor",
    name="Cursor",
    imports=ImportStyle(from_root=True),
    command_file=".cursor/commands/{}.md",
    hook_format=HookFormat(
        settings=".cursor/hooks.json",
        before_tool="preToolUse",
        after_tool="postToolUse",
        edit_tools="Write|Delete",
        shell_tool="Shell",
        is_flat=True,
    ),
    homes=(".cursor", ".cursorrules"),
    limits=(TextLimit(500, "lines", enforced=False),),
    sources=(
        Folder(AssetKind.RULE, ".cursor/rules", _rule, (".mdc",), mistaken=(".md", ".txt"), nests=True),
        Named("AGENTS.md", loading_rules.always, nests=True),
        Named("CLAUDE.md", loading_rules.always),
        Named(".cursorrules", loading_rules.always),
        *(Skills(f"{home}/skills", loading_rules.skill, nests=True) for home in (".cursor", ".agents")),
        *(Skills(f"{home}/skills", loading_rules.skill) for home in (".claude", ".codex")),
        Folder(AssetKind.COMMAND, ".cursor/commands", loading_rules.command),
        *(
            Folder(AssetKind.AGENT, f"{home}/agents", loading_rules.subagent)
            for home in (".cursor", ".claude", ".codex")
        ),
        HookFile(".cursor/hooks.json", _HOOKS),
        *(HookFile(place, _CLAUDE_HOOKS, claude_settings.settings_fault) for place in claude_settings.SETTINGS),
        DenyList(".cursor/cli.json", ("permissions", "deny"), {"Shell": "run", "Read": "read", "Write": "edit"}),
        Servers(".cursor/mcp.json", "mcpServers", is_confirmed=False),
    ),
)
