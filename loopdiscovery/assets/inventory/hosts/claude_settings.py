"""Claude Code's settings files: when one is void, and the Hooks and deny rules in it. Other hosts read them too."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Signal, by_exit_2_or_decision
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, dead, off, void_file
from loopdiscovery.assets.inventory.loading_rules import json_fault
from loopdiscovery.assets.inventory.permissions import Permission, root_glob
from loopdiscovery.model.reasons import Reason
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
        return void_file(problem, node.line)
    return None


def _schema_errors(settings: Node) -> Iterator[tuple[Node, Reason]]:
    for key, rules in settings["permissions"].items():
        if key in ("allow", "ask", "deny") and rules and not rules.is_list:
            yield rules, Reason("inventory.not-a-list", key=key)
    if settings["hooks"] and not settings["hooks"].is_mapping:
        yield settings["hooks"], Reason("inventory.hooks-not-a-map")
    for event, groups in settings["hooks"].items():
        if event in HOOKS.events:  # an unknown event costs only its own entry
            if groups and not groups.is_list:
                yield groups, Reason("inventory.not-a-list", key=event)
            for group in groups:
                yield from _group_errors(group)


def _group_errors(group: Node) -> Iterator[tuple[Node, Reason]]:
    if group["matcher"].is_list or group["matcher"].is_mapping:
        yield group["matcher"], Reason("inventory.matcher-not-text")
    if not group["hooks"].is_list:
        yield group, Reason("inventory.entry-without-hooks")
    for handler in group["hooks"]:
        if not handler["type"].text:
            yield handler, Reason("inventory.handler-without-type")


def _veto(handler: Handler) -> Loading | None:
    event, matcher = handler.event, handler.matcher
    if any(node.is_true for node in setting(handler.spot.layout, "disableAllHooks")[-1:]):
        return off(Reason("inventory.all-hooks-disabled"))
    if handler.node["if"] and event not in _TOOL_EVENTS.split():
        return dead(Reason("inventory.if-on-other-event", event=event))
    if handler.type in ("prompt", "agent") and event in _COMMAND_ONLY_EVENTS.split():
        return dead(Reason("inventory.handler-type-on-event", type=handler.type, event=event))
    if handler.type not in ("command", "http", "mcp_tool", "prompt", "agent"):
        return off(Reason("inventory.handler-type-unknown", type=handler.type))
    if event in _OCCASIONS and not MATCHING.selects(matcher, _OCCASIONS[event]):
        return off(Reason("inventory.matcher-no-occasion", event=event, occasions=_OCCASIONS[event], matcher=matcher))
    return None


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    if handler.event in ("PermissionRequest", "PreModelSwitch"):
        return Signal.DECISION in signals
    fails_closed = handler.event == "WorktreeCreate" or handler.node["onFailure"].text == "block"
    return by_exit_2_or_decision(handler, signals) or (fails_closed and Signal.FAILURE in signals)


def denied_glob(pattern: str) -> str:
    """In a deny rule, `name/**` is a folder of that name at any depth."""
    folder, _, rest = pattern.partition("/")
    return f"**/{pattern}" if rest == "**" and folder.strip(".*") else root_glob(pattern)


def permission_veto(rule: Permission) -> Loading | None:
    if rule.pattern and (checked := _CHECKED_AS.get(rule.tool)):
        reason = Reason("inventory.deny-unconsulted", tool=rule.tool, checked=checked, pattern=rule.pattern)
        return off(reason) if f"{checked}({rule.pattern})" in rule.siblings else dead(reason)
    if rule.tool == "Bash" and rule.pattern.startswith("command:") and rule.pattern != "command:*":
        return dead(Reason("inventory.deny-command-prefix"))
    if rule.tool == "Bash" and ":*" in rule.pattern.removesuffix(":*"):
        reason = Reason("inventory.deny-inner-wildcard")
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
    unset_variables=r"(?:CLAUDE_)?TOOL_(?:INPUT\w*|NAME|OUTPUT|RESPONSE)|CLAUDE_FILE_PATHS?",
    background_keys=("async", "asyncRewake"),
    veto=_veto,
    blocks=_blocks,
)
