"""The hosts that need little more than a list of places. Most of this is second-hand, and so raises no finding."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hooks.declared import HookFile
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Shape
from loopdiscovery.assets.inventory.hooks.invocation import SCRIPT_SUFFIXES
from loopdiscovery.assets.inventory.hosts import claude_settings
from loopdiscovery.assets.inventory.hosts.gemini import context_files
from loopdiscovery.assets.inventory.hosts.host import Host, TextLimit
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off, wired
from loopdiscovery.assets.inventory.permissions import DenyList
from loopdiscovery.assets.inventory.servers import Servers
from loopdiscovery.assets.inventory.sighting import Sighting, sight
from loopdiscovery.assets.references.imports import ImportStyle
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, under

_RULE, _COMMAND, _AGENT, _HOOK = AssetKind.RULE, AssetKind.COMMAND, AssetKind.AGENT, AssetKind.HOOK
_AGENTS_MD = Named("AGENTS.md", loading_rules.always)
_CLINE_EVENTS = (
    "pretooluse posttooluse taskstart taskresume taskcancel taskcomplete taskerror userpromptsubmit precompact "
    "sessionshutdown"
)
_ROO_LEFTOVERS = (".bak", ".cache", ".db", ".lock", ".log", ".old", ".pyc", ".swo", ".swp", ".temp", ".tmp")
_RUN_EDIT_READ = {"Bash": "run", "Shell": "run", "run_shell_command": "run", "Edit": "edit", "Read": "read"}


def _skills(*homes: str) -> list[Skills]:
    return [Skills(f"{home}/skills", loading_rules.shallow_skill, is_confirmed=False) for home in homes]


def _by_mode(spot: Spot, mode: str, modes: tuple[str, str, str], globs_key: str) -> Loading:
    """`modes` are the host's words for always, by glob and by description."""
    globs = loading_rules.globs_in(spot.fields[globs_key])
    if mode == modes[1]:
        return (
            loading_rules.on_globs(spot, globs) if globs else off(Reason("inventory.mode-without-pattern", mode=mode))
        )
    return {modes[0]: loading_rules.always(spot), modes[2]: loading_rules.BY_DESCRIPTION}.get(
        mode, loading_rules.by_hand()
    )


def _windsurf_rule(spot: Spot) -> Loading:
    return _by_mode(spot, spot.fields["trigger"].text or "always_on", ("always_on", "glob", "model_decision"), "globs")


def _kiro_rule(spot: Spot) -> Loading:
    return _by_mode(
        spot, spot.fields["inclusion"].text or "always", ("always", "fileMatch", "auto"), "filematchpattern"
    )


def _kiro_hooks(layout: Layout) -> Iterator[Sighting]:
    for spot in (spot for folder in layout.find(".kiro/hooks") for spot in folder.walk()):
        if spot.path.endswith(".kiro.hook"):
            yield from sight(_HOOK, spot, spot.inner, lambda spot: conditional(Reason("inventory.older-format")))


def _switched_off(handler: Handler) -> Loading | None:
    if handler.node["enabled"].is_false or handler.spot.data["disableAllHooks"].is_true:
        return off(Reason("inventory.hook-switched-off"))
    return None


def _cline_rule(spot: Spot) -> Loading:
    if spot.fields["paths"].is_list and not spot.fields["paths"]:
        return off(Reason("inventory.paths-empty"))
    return loading_rules.by_paths(spot)


def _cline_hooks(layout: Layout) -> Iterator[Sighting]:
    for home in (".cline", ".clinerules"):
        for spot in (spot for folder in layout.find(f"{home}/hooks") for spot in folder.walk()):
            if "/" not in spot.inner and ("." not in spot.inner or spot.path.endswith(SCRIPT_SUFFIXES)):
                yield from sight(_HOOK, spot, spot.inner, _cline_hook)


def _cline_hook(spot: Spot) -> Loading:
    if spot.stem.lower() in _CLINE_EVENTS.split():
        return wired(Reason("inventory.runs-on", stem=spot.stem))
    return off(Reason("inventory.script-not-an-event"))


def _roo_rules(layout: Layout) -> Iterator[Sighting]:
    folders = [name for name in layout.snapshot.children(".roo") if name.startswith("rules-")]
    files = [name for name in layout.snapshot.children("") if name.startswith(".roorules-")]
    for name in ("rules", *folders):
        yield from Folder(_RULE, f".roo/{name}", _roo_rule, suffixes=("",))(layout)
    for name in (".roorules", *files):
        yield from Named(name, _roo_file)(layout)


def _roo_rule(spot: Spot) -> Loading | None:
    if spot.path.endswith(_ROO_LEFTOVERS):
        return None
    mode = basename(spot.folder).partition("rules-")[2]
    return wired(Reason("inventory.in-mode", mode=mode)) if mode else loading_rules.always(spot)


def _roo_file(spot: Spot) -> Loading | None:
    folder = under(spot.base, ".roo/" + basename(spot.path).removeprefix(".roo"))
    return off(Reason("inventory.replaced", folder=folder)) if spot.layout.paths_below(folder) else _roo_rule(spot)


def _roo_agent_md(spot: Spot) -> Loading:
    return (
        off(Reason("inventory.replaced-by-agents-md")) if spot.has_beside("AGENTS.md") else loading_rules.always(spot)
    )


def _roo_skills(layout: Layout) -> Iterator[Sighting]:
    """Those in `skills-MODE` are for one mode."""
    for home in (".roo", ".agents"):
        for name in ("skills", *(name for name in layout.snapshot.children(home) if name.startswith("skills-"))):
            yield from Skills(f"{home}/{name}", loading_rules.shallow_skill, is_confirmed=False)(layout)


def _roo_modes(layout: Layout) -> Iterator[Sighting]:
    for spot in layout.find(".roomodes"):
        yield from sight(_AGENT, spot, ".roomodes", loading_rules.subagent)


def _qwen_skill(spot: Spot) -> Loading:
    if re.search(r"[\s/\\]", spot.fields["name"].text):
        return dead(Reason("inventory.skill-name-characters"))
    return loading_rules.shallow_skill(spot)


def _like_claude(*root_variables: str, events: str = "") -> Dialect:
    claude = claude_settings.HOOKS
    return Dialect(
        unconfirmed=f"{claude.blocking} {events}",
        passive=claude.passive,
        before_tool="PreToolUse",
        root_variables=root_variables,
        veto=_switched_off,
    )


_WINDSURF_HOOKS = Dialect(
    blocking="pre_read_code pre_write_code pre_run_command pre_mcp_tool_use pre_user_prompt",
    passive="post_read_code post_write_code post_run_command post_mcp_tool_use post_cascade_response "
    "post_cascade_response_with_transcript post_setup_worktree",
    before_edit="pre_write_code",
    command_keys=("command", "powershell"),
    shape=Shape.FLAT,
    is_confirmed=False,
)
_KIRO_HOOKS = Dialect(
    unconfirmed="PreToolUse UserPromptSubmit PreTaskExec",
    passive="SessionStart Stop PostToolUse PostTaskExec PostFileCreate PostFileSave PostFileDelete Manual",
    shape=Shape.FLAT,
    is_confirmed=False,
    veto=_switched_off,
)
_KIRO_AGENT_HOOKS = replace(
    _KIRO_HOOKS, unconfirmed="preToolUse userPromptSubmit", passive="agentSpawn postToolUse stop"
)

HOSTS = (
    Host(
        id="windsurf",
        name="Windsurf",
        homes=(".windsurf", ".devin", ".windsurfrules"),
        limits=(TextLimit(12_000, "characters"),),
        sources=(
            *(Folder(_RULE, f"{home}/rules", _windsurf_rule, nests=True) for home in (".devin", ".windsurf")),
            Named(".windsurfrules", loading_rules.always),
            _AGENTS_MD,
            *_skills(".devin", ".windsurf"),
            Folder(_COMMAND, ".windsurf/workflows", loading_rules.command),
            Folder(_AGENT, ".devin/agents", loading_rules.subagent, ("AGENT.md",)),
            HookFile(".windsurf/hooks.json", _WINDSURF_HOOKS),
            HookFile(".devin/config.json", replace(_like_claude("DEVIN_PROJECT_DIR"), is_confirmed=False)),
            Servers(".devin/mcp_config.json", "mcpServers", is_confirmed=False),
        ),
    ),
    Host(
        id="cline",
        name="Cline",
        homes=(".cline", ".clinerules"),
        sources=(
            *(
                Folder(
                    _RULE, place, loading_rules.second_hand(_cline_rule), (".md", ".txt"), (".mdc",), leaves_out=others
                )
                for place, others in ((".clinerules", ("hooks/", "workflows/", "skills/")), (".cline/rules", ()))
            ),
            *(
                Named(name, loading_rules.always)
                for name in (".clinerules", "AGENTS.md", ".cursorrules", ".windsurfrules")
            ),
            *(
                Skills(f"{home}/skills", loading_rules.shallow_skill)
                for home in (".cline", ".clinerules", ".claude", ".agents")
            ),
            *(Folder(_COMMAND, f"{home}/workflows", loading_rules.command) for home in (".cline", ".clinerules")),
            Folder(_AGENT, ".cline/agents", loading_rules.subagent, (".md", ".yaml", ".yml")),
            _cline_hooks,
        ),
    ),
    Host(
        id="roo",
        name="Roo",
        homes=(".roo", ".roorules", ".roomodes"),
        sources=(
            _roo_rules,
            _AGENTS_MD,
            Named("AGENT.md", _roo_agent_md),
            _roo_skills,
            Folder(_COMMAND, ".roo/commands", loading_rules.command),
            _roo_modes,
            Servers(".roo/mcp.json", "mcpServers", is_confirmed=False),
        ),
    ),
    Host(
        id="kiro",
        name="Kiro",
        imports=ImportStyle(hops=1, from_importer=False, from_root=True, is_kiro_form=True),
        homes=(".kiro",),
        sources=(
            Folder(_RULE, ".kiro/steering", _kiro_rule),
            _AGENTS_MD,
            *_skills(".kiro"),
            Folder(_AGENT, ".kiro/agents", loading_rules.subagent, (".md", ".json")),
            HookFile(".kiro/hooks", _KIRO_HOOKS),
            HookFile(".kiro/agents", _KIRO_AGENT_HOOKS),
            _kiro_hooks,
            Servers(".kiro/settings/mcp.json", "mcpServers", is_confirmed=False),
        ),
    ),
    Host(
        id="qoder",
        name="Qoder",
        homes=(".qoder", "AGENTS.local.md"),
        sources=(
            context_files(".qoder/settings.json", "AGENTS.md", "AGENTS.local.md"),
            Folder(_RULE, ".qoder/rules", loading_rules.second_hand(loading_rules.by_paths)),
            *_skills(".qoder"),
            Folder(_COMMAND, ".qoder/commands", loading_rules.command),
            Folder(_AGENT, ".qoder/agents", loading_rules.subagent),
            *(
                HookFile(f".qoder/{name}.json", _like_claude("QODER_PROJECT_DIR"))
                for name in ("settings", "settings.local")
            ),
        ),
    ),
    Host(
        id="qwen-code",
        name="Qwen Code",
        imports=ImportStyle(),
        homes=(".qwen", "QWEN.md"),
        sources=(
            context_files(".qwen/settings.json", "QWEN.md", "AGENTS.md"),
            Named(".qwen/QWEN.local.md", loading_rules.always),
            Folder(_RULE, ".qwen/rules", loading_rules.second_hand(loading_rules.by_paths)),
            *(Skills(f"{home}/skills", _qwen_skill) for home in (".qwen", ".agents")),
            Folder(_COMMAND, ".qwen/commands", loading_rules.command, (".md", ".toml")),
            Folder(_AGENT, ".qwen/agents", loading_rules.subagent),
            HookFile(
                ".qwen/settings.json",
                _like_claude(
                    *("QWEN_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR"),
                    events="SessionDelete TodoCreated TodoCompleted",
                ),
            ),
            *(
                DenyList(".qwen/settings.json", keys, _RUN_EDIT_READ)
                for keys in (("permissions", "deny"), ("tools", "exclude"))
            ),
            *(Servers(place, "mcpServers", is_confirmed=False) for place in (".qwen/settings.json", ".mcp.json")),
        ),
    ),
)
