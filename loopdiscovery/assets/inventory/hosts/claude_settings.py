"""Claude Code's settings files: when one is void, and the Hooks and deny rules in it. Other hosts read them too."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Signal, by_exit_2_or_decision
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, dead, off
from loopdiscovery.assets.inventory.permissions import Permission
from loopdiscovery.assets.inventory.strict_json import json_fault
from loopdiscovery.syntax.node import Node

SETTINGS = (".claude/settings.json", ".claude/settings.local.json")

MATCHING = Matching(
    tools=(
        *("Bash", "PowerShell", "Read", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "Task", "Skill"),
        *("TodoWrite", "AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TaskCreate", "TaskUpdate", "ToolSearch"),
    ),
    edit_tools=("Edit", "Write", "NotebookEdit"),
    exact=r"[\w\- ,|]+",
)
_TOOL_EVENTS = "PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied"
_COMMAND_ONLY_EVENTS = (
    "SessionStart Setup SessionEnd Notification PreCompact PostCompact SubagentStart ConfigChange CwdChanged "
    "FileChanged InstructionsLoaded WorktreeCreate WorktreeRemove StopFailure Elicitation ElicitationResult"
)
_OCCASIONS = {"SessionStart": ("startup", "resume", "clear", "compact", "fork"), "PreCompact": ("manual", "auto")}
_CHECKED_AS = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}


def setting(layout: Layout, key: str) -> list[Node]:
    """A key's value in each of the team's settings files that is not void, the one that prevails last."""
    spots = (spot for place in SETTINGS for spot in layout.find(place) if not spot.base and layout.is_shared(place))
    return [spot.data[key] for spot in spots if key in spot.data and not settings_fault(spot)]


def settings_fault(spot: Spot) -> Loading | None:
    if fault := json_fault(spot):
        return fault
    for node, problem in _schema_errors(spot.data):
        return dead(f"ignores the whole file: {problem} on line {node.line}", file_line=node.line)
    return None


def _schema_errors(settings: Node) -> Iterator[tuple[Node, str]]:
    for key, rules in settings["permissions"].items():
        if key in ("allow", "ask", "deny") and rules and not rules.is_list:
            yield rules, f"`{key}` is not a list"
    if settings["hooks"] and not settings["hooks"].is_mapping:
        yield settings["hooks"], "`hooks` is not a map of events"
    for event, groups in settings["hooks"].items():
        if event in HOOKS.events:  # an unknown event costs only its own entry
            if groups and not groups.is_list:
                yield groups, f"`{event}` is not a list"
            for group in groups:
                yield from _group_errors(group)


def _group_errors(group: Node) -> Iterator[tuple[Node, str]]:
    if group["matcher"].is_list or group["matcher"].is_mapping:
        yield group["matcher"], "a `matcher` is not a string"
    if not group["hooks"].is_list:
        yield group, "an entry has no `hooks` list around its handler"
    for handler in group["hooks"]:
        if not handler["type"].text:
            yield handler, "a handler has no `type`"


def _veto(handler: Handler) -> Loading | None:
    event, matcher = handler.event, handler.matcher
    if any(node.is_true for node in setting(handler.spot.layout, "disableAllHooks")[-1:]):
        return off("runs no Hooks: `disableAllHooks` is set")
    if handler.node["if"] and event not in _TOOL_EVENTS.split():
        return dead(f"never runs it: `if` works only on tool events, and `{event}` is not one")
    if handler.type in ("prompt", "agent") and event in _COMMAND_ONLY_EVENTS.split():
        return dead(f"does not run `{handler.type}` handlers on `{event}`")
    if handler.type not in ("command", "http", "mcp_tool", "prompt", "agent"):
        return off(f"is not known to have handlers of the type `{handler.type}`")
    if event in _OCCASIONS and not MATCHING.selects(matcher, _OCCASIONS[event]):
        return off(f"matches `{event}` against {', '.join(_OCCASIONS[event])}, and `{matcher}` is none of them")
    return None


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    if handler.event in ("PermissionRequest", "PreModelSwitch"):
        return Signal.DECISION in signals
    fails_closed = handler.event == "WorktreeCreate" or handler.node["onFailure"].text == "block"
    return by_exit_2_or_decision(handler, signals) or (fails_closed and Signal.FAILURE in signals)


def permission_veto(rule: Permission) -> Loading | None:
    if rule.pattern and (checked := _CHECKED_AS.get(rule.tool)):
        reason = f"never consults `{rule.tool}(path)`; the rule that covers it is `{checked}({rule.pattern})`"
        return off(reason) if f"{checked}({rule.pattern})" in rule.siblings else dead(reason)
    if rule.tool == "Bash" and rule.pattern.startswith("command:") and rule.pattern != "command:*":
        return dead("ignores a `Bash` rule that starts with `command:`")
    if rule.tool == "Bash" and ":*" in rule.pattern.removesuffix(":*"):
        reason = "takes `:*` for a wildcard only at the end of a rule; elsewhere it needs a colon in the command"
        return off(reason) if "://" in rule.pattern or " :*" in rule.pattern else dead(reason)
    return None


HOOKS = Dialect(
    blocking="PreToolUse UserPromptSubmit UserPromptExpansion Stop SubagentStop PostToolBatch TeammateIdle TaskCreated "
    "TaskCompleted ConfigChange PreCompact Elicitation ElicitationResult WorktreeCreate PermissionRequest "
    "PreModelSwitch",
    passive="PostToolUse PostToolUseFailure SessionStart SessionEnd Setup SubagentStart Notification StopFailure "
    "Interrupt PermissionDenied PostCompact PostModelSwitch InstructionsLoaded CwdChanged DirectoryAdded FileChanged "
    "WorktreeRemove MessageDisplay",
    unconfirmed="PreSkillShellCommand",
    before_tool="PreToolUse",
    on_tools=_TOOL_EVENTS,
    matching=MATCHING,
    root_variables=("CLAUDE_PROJECT_DIR",),
    veto=_veto,
    blocks=_blocks,
)
