"""Hosts of which only the places for prose are known, at second hand. As of December 2026."""

from loopdiscovery.assets.inventory import loading_rules
from loopdiscovery.assets.inventory.finders import Folder, Named, Skills
from loopdiscovery.assets.inventory.hosts.host import Host
from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading
from loopdiscovery.assets.inventory.sighting import Source
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind


def _rule(spot: Spot) -> Loading:
    """Their front matter differs in words, but a Rule with none always loads."""
    fields = spot.fields
    if fields["alwaysapply"].is_true:
        return loading_rules.always(spot)
    if globs := loading_rules.globs_in(fields["globs"]):
        return loading_rules.on_globs(spot, globs)
    if fields["alwaysapply"].is_false or fields["type"].text in ("agent_requested", "auto", "manual"):
        return (
            loading_rules.BY_DESCRIPTION
            if fields["description"] and fields["type"].text != "manual"
            else loading_rules.by_hand()
        )
    return loading_rules.always(spot)


def _host(host_id: str, name: str, home: str, *more: Source, commands: str = "", has_skills: bool = True) -> Host:
    sources: tuple[Source, ...] = (
        Folder(AssetKind.RULE, f"{home}/rules", _rule),
        Named("AGENTS.md", loading_rules.always),
        *([Skills(f"{home}/skills", loading_rules.shallow_skill, is_confirmed=False)] if has_skills else []),
        *(
            [Folder(AssetKind.COMMAND, f"{home}/{commands}", loading_rules.command, (".md", ".prompt"))]
            if commands
            else []
        ),
        *more,
    )
    return Host(id=host_id, name=name, homes=(home,), sources=sources)


HOSTS = (
    _host(
        "continue",
        "Continue",
        ".continue",
        Folder(AssetKind.AGENT, ".continue/agents", loading_rules.subagent, (".md", ".yaml")),
        commands="prompts",
    ),
    replace(
        _host(
            "kilo-code",
            "Kilo Code",
            ".kilocode",
            Skills(".kilo/skills", loading_rules.shallow_skill, is_confirmed=False),
            Folder(AssetKind.COMMAND, ".kilo/commands", loading_rules.command),
            Folder(AssetKind.AGENT, ".kilo/agents", loading_rules.subagent),
            commands="workflows",
        ),
        homes=(".kilo", ".kilocode"),
    ),
    _host("junie", "Junie", ".junie", Named(".junie/guidelines.md", loading_rules.always), commands="commands"),
    _host("augment", "Augment", ".augment", commands="commands"),
    _host("amazon-q", "Amazon Q", ".amazonq", has_skills=False),
    _host("trae", "Trae", ".trae"),
)
