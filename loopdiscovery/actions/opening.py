"""From a path and a scope to what every command starts with.

The stages are imported where they are used: importing them takes longer than Git does to list the files, so the two
overlap, and no command pays for another's.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack, cast

from loopdiscovery.model.places import LEDGER_PATH
from loopdiscovery.model.scope import PathName, Scope, ScopeOptions, new_scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.background import in_background
from loopdiscovery.repo.opening import locate, open_snapshot

if TYPE_CHECKING:
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.loops.analysis import Analysis
    from loopdiscovery.model.ledger import Evaluation
    from loopdiscovery.sources.inquiry import Inquiry


@contextmanager
def surveyed(path: PathName, rev: str | None = None) -> Iterator[Survey]:
    """The whole repository, whichever of its folders `path` is, since contracts and the baseline are the whole's."""
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.stores.baseline import BASELINE

    with open_snapshot(locate(path).root, rev, [BASELINE]) as snapshot:
        yield Survey(snapshot)


@contextmanager
def analysed(
    path: PathName, *, rev: str | None = None, assets_only: bool = False, **options: Unpack[ScopeOptions]
) -> Iterator[Analysis]:
    """`assets_only` spares the search for loops, unless evidence beyond the files could change an asset's state."""
    progress = options.pop("progress", None)
    scope = new_scope(**cast("Any", options))
    opened = in_background(partial(open_snapshot, path, rev, _local_files(scope)))
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.loops.analysis import Analysis, analyse
    from loopdiscovery.repo.history import History
    from loopdiscovery.sources.inquiry import Inquiry

    with opened() as snapshot:
        survey = Survey(snapshot, History(snapshot, scope.since) if Include.HISTORY in scope.include else None)
        inquiry = Inquiry(survey, scope, _evaluate_ledger, progress)
        is_enough = assets_only and not scope.has_episodes and scope.include <= {Include.LOCAL}
        yield Analysis(inquiry, survey.assets, []) if is_enough else analyse(inquiry)


def _local_files(scope: Scope) -> Iterable[str]:
    if Include.LOCAL not in scope.include:
        return ()
    from loopdiscovery.assets.inventory.collect import LOCAL_FILES

    return LOCAL_FILES


def _evaluate_ledger(inquiry: Inquiry) -> tuple[Evaluation, ...]:
    """A ledger that cannot be read is listed under `skipped`."""
    snapshot = inquiry.survey.snapshot
    if not (os.path.lexists(snapshot.root / LEDGER_PATH) if snapshot.is_on_disk else snapshot.exists(LEDGER_PATH)):
        return ()
    from loopdiscovery.actions.ledger.evaluation import evaluate_entries
    from loopdiscovery.actions.ledger.windows import Sources
    from loopdiscovery.stores.ledger import LEDGER

    return evaluate_entries(LEDGER.read_or_skip(snapshot), Sources(inquiry))
