"""Assets in places that no coding agent searches: by mistake, or because some other tool reads them."""

from collections.abc import Iterator

from loopdiscovery.assets.inventory.finders import is_about_folder
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import conditional, dead, off
from loopdiscovery.assets.inventory.sighting import Sighting, placed
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import basename, parent, under

_RULE, _SKILL, _HOOK, _MCP = AssetKind.RULE, AssetKind.SKILL, AssetKind.HOOK, AssetKind.MCP
_COMMAND, _AGENT = AssetKind.COMMAND, AssetKind.AGENT

# Where people put it, its kind, its host, where the host looks, and whether moving it there is enough.
_MISPLACED = (
    (".claude/hooks.json", _HOOK, "claude-code", ".claude/settings.json", True),
    (".claude/hooks/hooks.json", _HOOK, "claude-code", ".claude/settings.json", True),
    (".claude/.mcp.json", _MCP, "claude-code", ".mcp.json", True),
    (".claude/mcp.json", _MCP, "claude-code", ".mcp.json", True),
    (".claude/skill", _SKILL, "claude-code", ".claude/skills", True),
    (".claude/command", _COMMAND, "claude-code", ".claude/commands", True),
    (".claude/agent", _AGENT, "claude-code", ".claude/agents", True),
    (".claude/subagents", _AGENT, "claude-code", ".claude/agents", True),
    (".codex/hooks/hooks.json", _HOOK, "codex", ".codex/hooks.json", True),
    (".codex/mcp.json", _MCP, "codex", ".codex/config.toml", False),
    (".cursor/hooks/hooks.json", _HOOK, "cursor", ".cursor/hooks.json", True),
    (".github/hooks.json", _HOOK, "copilot", ".github/hooks/hooks.json", True),
    (".gemini/hooks.json", _HOOK, "gemini", ".gemini/settings.json", False),
    (".gemini/mcp.json", _MCP, "gemini", ".gemini/settings.json", False),
)
_RULE_FOLDERS = ((".cursor/rules", ".mdc", "cursor"), (".github/instructions", ".instructions.md", "copilot"))
_REVIEWER = conditional(Reason("inventory.for-reviewer"))
_SOURCE = conditional(Reason("inventory.source-of-copies"))
_UNKNOWN = conditional(Reason("inventory.unknown-place"))
_ELSEWHERE = (
    ("REVIEW.md", _RULE, _REVIEWER),
    (".cursor/BUGBOT.md", _RULE, _REVIEWER),
    (".gemini/styleguide.md", _RULE, _REVIEWER),
    (".greptile/rules.md", _RULE, _REVIEWER),
    (".continue/checks", _RULE, _REVIEWER),
    (".apm/instructions", _RULE, _SOURCE),
    (".apm/skills", _SKILL, _SOURCE),
    (".rulesync/rules", _RULE, _SOURCE),
    (".rulesync/skills", _SKILL, _SOURCE),
    (".ruler", _RULE, _SOURCE),
    ("WARP.md", _RULE, _UNKNOWN),
    ("CRUSH.md", _RULE, _UNKNOWN),
    (".openhands/microagents", _RULE, _UNKNOWN),
    (".agent/rules", _RULE, _UNKNOWN),
    (".agent/workflows", _COMMAND, _UNKNOWN),
    (".agents/rules", _RULE, _UNKNOWN),
    (".github/chatmodes", _AGENT, _UNKNOWN),
    (".codex/prompts", _COMMAND, off(Reason("inventory.codex-prompts"))),
    (".codex/rules", _RULE, off(Reason("inventory.codex-rules"))),
    (".github/prompts", _COMMAND, off(Reason("inventory.copilot-prompt-suffix"))),
    ("hooks/hooks.json", _HOOK, off(Reason("inventory.plugin-hooks-file"))),
    (".cline/cron", AssetKind.AUTOMATION, off(Reason("inventory.cline-schedules"))),
    (".claude/loop.md", _COMMAND, conditional(Reason("inventory.claude-loop"))),
)
_NEAR_MISSES = {  # a name in the root, in lower case, and the one that hosts look for
    "agents.md": "AGENTS.md",
    "agent.md": "AGENTS.md",
    "claude.md": "CLAUDE.md",
    "gemini.md": "GEMINI.md",
    "copilot-instructions.md": ".github/copilot-instructions.md",
}


def by_mistake(layout: Layout) -> Iterator[Sighting]:
    one_folder_up = [
        (f"{parent(folder)}/{name}", _RULE, host, f"{folder}/{name}", True)
        for folder, suffix, host in _RULE_FOLDERS
        for home in layout.find(parent(folder))
        for name in layout.snapshot.children(home.path)
        if name.endswith(suffix)
    ]
    for place, kind, host, wanted, mends in (*_MISPLACED, *one_folder_up):
        for spot in _files(layout, place, kind):
            target = under(spot.base, f"{wanted}/{spot.inner}" if spot.inner else wanted)
            is_free = mends and not layout.snapshot.exists(target)
            loading = dead(Reason("inventory.misplaced", place=place, wanted=wanted), move_to=target if is_free else "")
            if spot.snapshot.resolve(target) != spot.real:
                yield Sighting(kind, spot, basename(spot.path), placed(spot, loading), host=host)


def unsearched(layout: Layout) -> Iterator[Sighting]:
    for place, kind, loading in _ELSEWHERE:
        for spot in _files(layout, place, kind):
            if not (spot.base and place == "REVIEW.md"):
                yield Sighting(kind, spot, _name(spot), loading if not spot.base else off(loading.reason))
    root = Spot(layout, "", "", Origin.PROJECT)
    for name in layout.snapshot.children(""):
        wanted = _NEAR_MISSES.get(name.lower(), name)
        if wanted != name and wanted.lower() == name.lower() and not layout.snapshot.exists(wanted):
            reason = Reason("inventory.name-case", wanted=wanted)
            yield Sighting(_RULE, root.below(name), name, conditional(reason))
        elif wanted != name:
            yield Sighting(_RULE, root.below(name), name, off(Reason("inventory.name-near-miss", wanted=wanted)))
    for name in layout.snapshot.children(".claude"):
        if name.lower() == "claude.md" and not layout.snapshot.exists(".claude/CLAUDE.md"):
            reason = Reason("inventory.name-case", wanted=".claude/CLAUDE.md")
            yield Sighting(_RULE, root.below(f".claude/{name}"), name, conditional(reason))
    for path in layout.snapshot.named("SKILL.md"):
        if basename(path) == "SKILL.md":
            spot = Spot(layout, "", path, _origin_of_skill(layout, path))
            yield Sighting(_SKILL, spot, _name(spot), off(Reason("inventory.skill-unsearched")))


def _origin_of_skill(layout: Layout, path: str) -> Origin:
    origin = layout.origins.of(parent(parent(path)), path)
    is_published = "skills" in path.split("/") and not path.startswith(".")
    return Origin.DISTRIBUTED if origin is Origin.PROJECT and is_published else origin


def _name(spot: Spot) -> str:
    return (basename(parent(spot.path)) if basename(spot.path) == "SKILL.md" else "") or basename(spot.path)


def _files(layout: Layout, place: str, kind: AssetKind) -> Iterator[Spot]:
    for found in layout.find(place):
        if layout.snapshot.is_file(found.path):
            yield found
        elif kind is _SKILL:
            yield from (spot for spot in found.walk() if basename(spot.path) == "SKILL.md")
        else:
            yield from (
                spot for spot in found.walk() if spot.path.endswith((".md", ".mdc")) and not is_about_folder(spot)
            )
