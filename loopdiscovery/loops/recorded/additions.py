"""What the private stores add to a run, gathered as each is read."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.observations import Testimony
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.words import Role


@dataclass(slots=True)
class Additions:
    dossiers: list[Dossier]  # every loop of the run
    episodes_were_read: bool
    leads: list[Lead] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    severe_events: list[Testimony] = field(default_factory=list)
    uncovered_corrections: list[Testimony] = field(default_factory=list)
    has_notes: bool = False

    def add(self, dossier: Dossier) -> None:
        """Neither a feedback task nor a note is a Task Episode, so no episode shows a loop of theirs."""
        count = 0 if self.episodes_were_read else None
        self.dossiers.append(replace(dossier, loop=replace(dossier.loop, episode_count=count)))

    def support(self, dossier: Dossier, evidence: Iterable[Evidence]) -> None:
        """Support changes neither a loop's class nor its rank."""
        at = next(at for at, one in enumerate(self.dossiers) if one.loop.id == dossier.loop.id)
        loop = self.dossiers[at].loop
        added = tuple(replace(item, role=Role.SUPPORTING) for item in evidence)
        self.dossiers[at] = replace(self.dossiers[at], loop=replace(loop, evidence=loop.evidence + added))

    def report_unreadable(self, name: str, error: LoopDiscoveryError, folder: Path) -> None:
        """Without the store's folder, which would put a home path in the output."""
        self.notices.append(f"{name} was left out: {str(error).replace(os.path.join(folder, ''), '')}")
