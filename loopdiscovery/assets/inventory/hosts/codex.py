"""Codex."""

import ast
import warnings
from collections.abc import Iterator
from itertools import islice, product

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hooks.declared import HookFile
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Signal, handlers_in
from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.hosts.host import Host, TextLimit
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off, void_file, wired
from loopdiscovery.assets.inventory.loading_rules import json_fault
from loopdiscovery.assets.inventory.permissions import ASKS, REFUSES, deny_rule
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import ancestors, basename, parent, under
from loopdiscovery.syntax.plain_text import listed

_CONFIG = ".codex/config.toml"
_MAX_BYTES = 32 * 1024
_MAX_ALTERNATIVES = 100
_LONGEST_SKILL_NAME = 64


def _names(layout: Layout) -> list[str]:
    fallbacks = layout.settings(_CONFIG)["project_doc_fallback_filenames"].texts
    return list(dict.fromkeys(["AGENTS.override.md", "AGENTS.md", *fallbacks]))


def _instructions(layout: Layout) -> Iterator[Sighting]:
    for name in _names(layout):
        yield from Named(name, _instruction_file)(layout)


def _chosen(layout: Layout, folder: str) -> str:
    """The one file that Codex takes from a folder."""
    paths = (under(folder, name) for name in _names(layout))
    return next((path for path in paths if layout.is_shared(path) and (layout.snapshot.text(path) or "").strip()), "")


def _instruction_file(spot: Spot) -> Loading:
    layout = spot.layout
    chosen = _chosen(layout, spot.base)
    if chosen and chosen != spot.path and layout.is_shared(spot.path):
        return off(Reason("inventory.one-file-per-folder", chosen=basename(chosen)))
    written = layout.settings(_CONFIG)["project_doc_max_bytes"].text
    limit = int(written) if written.isdecimal() else _MAX_BYTES
    above = (_chosen(layout, folder) for folder in ancestors(spot.base))
    room = limit - sum(_size(layout.snapshot.text(path)) for path in above if path)
    if room <= 0:
        return off(Reason("inventory.past-byte-limit", limit=limit))
    if _size(spot.text) > room:
        return wired(Reason("inventory.cut-at-byte-limit", room=room), always=True)
    return loading_rules.always(spot)


def _size(text: str | None) -> int:
    return len((text or "").encode(errors="replace"))


def _skill(spot: Spot) -> Loading:
    if len(spot.fields["name"].text) > _LONGEST_SKILL_NAME:
        return dead(Reason("inventory.skill-name-too-long", limit=_LONGEST_SKILL_NAME))
    policy = f"{parent(spot.path)}/agents/openai.yaml"
    if spot.snapshot.yaml(policy)["policy"]["allow_implicit_invocation"].is_false:
        return loading_rules.BY_NAME
    return loading_rules.BY_DESCRIPTION


def _subagent(spot: Spot) -> Loading:
    roles = spot.layout.settings(_CONFIG)["agents"].items()
    if any(basename(role["config_file"].text) == basename(spot.path) for _, role in roles):
        return loading_rules.subagent(spot)
    if not spot.data and (problem := spot.snapshot.skip_reason(spot.path)):
        return conditional(Reason("inventory.maybe-unread", problem=problem))
    if missing := tuple(key for key in ("name", "description", "developer_instructions") if not spot.data[key]):
        return dead(Reason("inventory.lacks", keys=missing))
    return loading_rules.subagent(spot)


def _hooks_file_fault(spot: Spot) -> Loading | None:
    """Codex parses the file into fixed types, so one stray key costs every Hook in it."""
    causes = [
        (node, Reason("inventory.unknown-key", key=key))
        for key, node in spot.data.items()
        if key not in ("description", "hooks")
    ] + [
        (handler.node, Reason("inventory.handler-without-type"))
        for handler in handlers_in(spot, spot.data["hooks"])
        if handler.group and handler.event in _HOOKS.events and not handler.node["type"]
    ]
    return json_fault(spot) or next((void_file(cause, node.line) for node, cause in causes), None)


def _hook_veto(handler: Handler) -> Loading | None:
    features = handler.spot.layout.settings(_CONFIG)["features"]
    if (features["hooks"] or features["codex_hooks"]).is_false:
        return off(Reason("inventory.hooks-feature-off"))
    if handler.type in ("prompt", "agent"):
        return dead(Reason("inventory.handler-type-skipped", type=handler.type))
    return None


def _blocks(handler: Handler, signals: set[Signal]) -> bool:
    by_status = handler.event not in ("PreCompact", "PostCompact") and {Signal.EXIT_2, Signal.STDERR} <= signals
    return by_status or Signal.DECISION in signals


def _command_rules(layout: Layout) -> Iterator[Sighting]:
    for spot in (spot for folder in layout.find(".codex/rules") for spot in folder.walk()):
        if spot.is_ours and spot.path.endswith(".rules"):
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(spot.text)  # Starlark's syntax is a subset of Python's
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                yield deny_rule(spot, basename(spot.path), 1, dead(Reason("inventory.not-starlark")), ())
                continue
            for call in ast.walk(tree):
                if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and call.func.id == "prefix_rule":
                    yield _prefix_rule(spot, call)


def _prefix_rule(spot: Spot, call: ast.Call) -> Sighting:
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    pattern = given.get("pattern") or next(iter(call.args), None)
    words = [_literals(word) for word in pattern.elts] if isinstance(pattern, ast.List) else [[]]
    starts = [" ".join(start) for start in islice(product(*words), _MAX_ALTERNATIVES)]
    decision = "".join(_literals(given["decision"])) if "decision" in given else "allow"
    effects = {"forbidden": REFUSES, "prompt": ASKS, "allow": off(Reason("inventory.rule-allows"))}
    loading = effects.get(decision, conditional(Reason("inventory.decision-unclear")))
    denies = tuple(("run", start) for start in starts) if loading is REFUSES else ()
    return deny_rule(spot, f"{decision} {listed(starts)}".strip(), call.lineno, loading, denies)


def _literals(node: ast.expr) -> list[str]:
    items = node.elts if isinstance(node, ast.List) else [node]
    return [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]


_HOOKS = Dialect(
    blocking="PreToolUse PermissionRequest UserPromptSubmit Stop SubagentStop PreCompact PostCompact",
    passive="PostToolUse SessionStart SessionEnd SubagentStart",
    lists_all_events=False,
    before_tool="PreToolUse",
    on_tools="PreToolUse PostToolUse PermissionRequest",
    matching=Matching(tools=("Bash",), edit_tools=("apply_patch", "Edit", "Write"), exact=r"[\w|]+"),
    veto=_hook_veto,
    blocks=_blocks,
)
_SKILL = loading_rules.requiring("description", then=_skill)  # without a `name`, it takes the folder's

HOST = Host(
    id="codex",
    name="Codex",
    homes=(".codex", "AGENTS.override.md"),
    limits=(TextLimit(_MAX_BYTES, "bytes", "chain", setting=(_CONFIG, "project_doc_max_bytes")),),
    sources=(
        _instructions,
        Skills(".agents/skills", _SKILL),
        Skills(".codex/skills", _SKILL),
        Folder(AssetKind.AGENT, ".codex/agents", _subagent, (".toml",), mistaken=(".md",)),
        HookFile(".codex/hooks.json", _HOOKS, _hooks_file_fault),
        HookFile(_CONFIG, _HOOKS),
        _command_rules,
        Servers(_CONFIG, "mcp_servers"),
    ),
)
