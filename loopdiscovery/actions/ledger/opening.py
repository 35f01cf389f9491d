"""The ledger's part in an analysis. A repository without one does not pay for importing the rest."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Sequence

    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.model.scope import Scope
    from loopdiscovery.repo.snapshot import Snapshot
    from loopdiscovery.sources.sessions.episode import Episode

_PATH = ".loopdiscovery/ledger.yaml"


def evaluate_ledger(snapshot: Snapshot, scope: Scope, episodes: Sequence[Episode]) -> tuple[Evaluation, ...]:
    """Every entry of the snapshot's ledger. One that cannot be read is listed under `skipped`."""
    if not (os.path.lexists(snapshot.root / _PATH) if snapshot.is_on_disk else snapshot.exists(_PATH)):
        return ()
    from loopdiscovery.actions.ledger.evaluation import evaluate_entries
    from loopdiscovery.actions.ledger.windows import Sources
    from loopdiscovery.stores.ledger import LEDGER

    return evaluate_entries(LEDGER.read_or_skip(snapshot), Sources(snapshot, scope, episodes))
