"""Things in a repository that guide or check work."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from loopdiscovery.model.words import AssetKind, EvidenceState, Origin


@dataclass(frozen=True, slots=True, kw_only=True)
class Asset:
    """A Skill, Rule, Hook, Gate, command, subagent, MCP server, script or automation."""

    kind: AssetKind
    path: str
    line: int = 1
    name: str
    aliases: tuple[str, ...] = ()
    configured: EvidenceState
    observed: EvidenceState = EvidenceState.UNOBSERVED
    reason: str
    hosts: Mapping[str, EvidenceState] = field(default_factory=dict, hash=False)
    host_reasons: Mapping[str, str] = field(default_factory=dict, hash=False)
    can_block: bool | None = None  # None when the kind never blocks, or the files do not tell
    origin: Origin = Origin.PROJECT
