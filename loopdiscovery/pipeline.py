"""The pipeline: open a snapshot, survey its files, collect the episodes in scope, and assemble the loops.

The stages are imported where they are used: importing them takes longer than Git does to list the files, so the two
overlap, and no command pays for another's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from loopdiscovery.actions.ledger.opening import evaluate_ledger
from loopdiscovery.model.scope import PathName, Scope, new_scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.background import in_background
from loopdiscovery.repo.opening import locate, open_snapshot

if TYPE_CHECKING:
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.loops.analysis import Analysis
    from loopdiscovery.repo.workers import Progress
    from loopdiscovery.sources.sessions.collect import Collected


class ScopeOptions(TypedDict, total=False):
    """The command line's options of the same names."""

    include: str | Iterable[str]
    sessions_from: PathName | Iterable[PathName]
    sessions_ref: str | Iterable[str]
    records: PathName | Iterable[PathName]
    host: str | None
    since: str | datetime | None
    excerpts: bool
    progress: Callable[[int, int], None] | None  # told how many transcripts are read, and of how many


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
    from loopdiscovery.loops.analysis import Analysis
    from loopdiscovery.loops.assemble import assemble
    from loopdiscovery.repo.history import History

    with opened() as snapshot:
        if assets_only and not scope.has_episodes and scope.include <= {Include.LOCAL}:
            survey = Survey(snapshot)
            yield Analysis(survey=survey, scope=scope, assets=survey.assets)
            return
        history = History(snapshot, scope.since) if Include.HISTORY in scope.include else None
        survey = Survey(snapshot, history)
        yield assemble(survey, scope, _episodes(survey, scope, progress), partial(evaluate_ledger, snapshot, scope))


def _local_files(scope: Scope) -> Iterable[str]:
    if Include.LOCAL not in scope.include:
        return ()
    from loopdiscovery.assets.inventory.collect import LOCAL_FILES

    return LOCAL_FILES


def _episodes(survey: Survey, scope: Scope, progress: Progress | None) -> Collected | None:
    if not scope.has_episodes:
        return None
    from loopdiscovery.sources.sessions.collect import collect_episodes

    collected = collect_episodes(survey.snapshot, scope, progress, meanwhile=partial(_work_ahead, survey))
    for skipped in collected.skipped:
        survey.snapshot.skip(skipped.path, skipped.reason)
    return collected


def _work_ahead(survey: Survey) -> None:
    """While workers read transcripts, import the next stage and fill the survey's slowest cached parts."""
    import_module("loopdiscovery.loops.episodes")
    _ = survey.verdicts, survey.drifts
