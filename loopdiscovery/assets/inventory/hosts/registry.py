"""Every host. Where two load an asset equally well, the earlier one gives the reason."""

from functools import lru_cache

from loopdiscovery.assets.inventory.hosts import (
    claude_code,
    codex,
    copilot,
    cursor,
    gemini,
    opencode,
    rule_folders,
    smaller_hosts,
)

COMMON_HOSTS = (claude_code.HOST, codex.HOST, cursor.HOST, copilot.HOST, gemini.HOST)  # reported for every repository
HOSTS = {host.id: host for host in (*COMMON_HOSTS, opencode.HOST, *smaller_hosts.HOSTS, *rule_folders.HOSTS)}
IMPORT_STYLES = {host.id: host.imports for host in HOSTS.values() if host.imports}

_HOMES = {home: host.id for host in HOSTS.values() for home in host.homes}


@lru_cache(maxsize=4096)
def home_of(path: str) -> str | None:
    """The host whose own folder or file this is, or None in a neutral place."""
    parts = path.split("/")
    if parts[-1] == "AGENTS.md":
        return None
    inward = (*parts[-1:], *parts[:-1]) if parts[-1] in ("CLAUDE.md", "GEMINI.md") else parts
    return next((_HOMES[part] for part in inward if part in _HOMES), None)
