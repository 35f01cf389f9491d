"""Take the inventory of a repository."""

from __future__ import annotations

from loopdiscovery.gates.gate import Gates
from loopdiscovery.inventory.records import Guide, Inventory
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.references.imports import find_imports, resolve_import
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

LOCAL_FILES = ("CLAUDE.local.md", ".claude/settings.local.json")

_NAMES = {"AGENTS.md": "codex", "CLAUDE.md": "claude-code", "GEMINI.md": "gemini", "copilot-instructions.md": "copilot"}
_RULES = {
    ".claude/rules": "claude-code",
    ".cursor/rules": "cursor",
    ".github/instructions": "copilot",
    ".clinerules": "cline",
}
_SKILLS = {
    ".claude/skills": "claude-code",
    ".agents/skills": "codex",
    ".codex/skills": "codex",
    ".cline/skills": "cline",
}


def take_inventory(snapshot: Snapshot, expander: object, gates: Gates) -> Inventory:
    found = [
        (AssetKind.RULE, path, host)
        for name, host in _NAMES.items()
        for path in snapshot.named(name)
        if basename(path) == name
    ]
    found += [
        (AssetKind.RULE, path, host)
        for folder, host in _RULES.items()
        for path in snapshot.files_under(folder)
        if path.endswith((".md", ".mdc"))
    ]
    found += [
        (AssetKind.SKILL, f"{folder}/{name}/SKILL.md", host)
        for folder, host in _SKILLS.items()
        for name in snapshot.children(folder)
    ]
    guides: dict[str, Guide] = {}
    for kind, path, host in found:
        real = snapshot.resolve(path)
        if real and not {"fixtures", "examples", "templates", "tests"} & set(path.split("/")):
            always = (host,) if kind is AssetKind.RULE and not parent(path) else ()
            scope = "" if path.startswith(".") else parent(path)
            guides.setdefault(real, Guide(path=real, kind=kind, hosts=(host,), always_for=always, scope=scope))
    for guide in list(guides.values()):
        for imported in find_imports(snapshot.markdown(guide.path)):
            if real := resolve_import(snapshot, guide.path, imported, guide.hosts[0]):
                place = Place(guide.path, imported.line)
                guides.setdefault(real, Guide(path=real, kind=guide.kind, hosts=guide.hosts, imported_by=place))
    assets = [
        Asset(
            kind=guide.kind,
            path=path,
            name=basename(path),
            aliases=tuple(snapshot.aliases(path)),
            configured=EvidenceState.WIRED,
            reason="its host loads it",
        )
        for path, guide in guides.items()
    ]
    hosts = tuple(dict.fromkeys(guide.hosts[0] for guide in guides.values()))
    return Inventory(
        assets=(*assets, *gates.assets), guides=tuple(guides.values()), findings=gates.findings, hosts=hosts
    )
