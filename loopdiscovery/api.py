"""The pipeline: open a snapshot, survey its files, add the evidence that the user included, and report.

The stages are imported where they are used: importing them takes longer than Git does to list the files, so the two
overlap, and no command pays for another's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, cast

from loopdiscovery.ledger.opening import evaluate_ledger
from loopdiscovery.model.scope import PathName, Scope, new_scope
from loopdiscovery.model.words import Include
from loopdiscovery.repo.background import in_background
from loopdiscovery.repo.opening import locate, open_snapshot

if TYPE_CHECKING:
    from loopdiscovery.episodes.collect import Collected
    from loopdiscovery.loops.assemble import Analysis
    from loopdiscovery.model.check import CheckReport
    from loopdiscovery.model.graph import DocGraph
    from loopdiscovery.model.reports import AssetList, Discovery, Explanation
    from loopdiscovery.repo.workers import Progress
    from loopdiscovery.survey import Survey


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


def discover(path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]) -> Discovery:
    """At most three handoffs, with every loop, duty and finding behind them."""
    with analysed(path, rev=rev, **scope) as analysis:
        from loopdiscovery.loops.reporting.reports import discovery_report

        return discovery_report(analysis)


def explain(
    rank_or_id: int | str, path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]
) -> Explanation:
    """The evidence for one loop and, if it asks for a change, its card and a draft patch."""
    with analysed(path, rev=rev, **scope) as analysis:
        from loopdiscovery.drafts.handoff import expand
        from loopdiscovery.loops.reporting.reports import explanation_report, find_loop

        dossier = find_loop(analysis, str(rank_or_id), or_lead=True)
        card, draft = expand(dossier, analysis.survey)
        return replace(explanation_report(analysis, dossier), card=card, draft=draft)


def list_assets(path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]) -> AssetList:
    """Every asset, whether it is wired, and why."""
    with analysed(path, rev=rev, assets_only=True, **scope) as analysis:
        from loopdiscovery.loops.reporting.reports import asset_report

        return asset_report(analysis)


def doc_graph(
    path: PathName = ".",
    *,
    rev: str | None = None,
    start: str | None = None,
    depth: int | None = None,
    route: str | None = None,
    exclude: str | Iterable[str] = (),
) -> DocGraph:
    """How the docs link to each other, and what agents can reach. `start` is the command line's `--from`."""
    opened = in_background(partial(open_snapshot, path, rev))
    from loopdiscovery.docgraph.build import build_doc_graph
    from loopdiscovery.survey import Survey

    with opened() as snapshot:
        inventory = Survey(snapshot).inventory
        return build_doc_graph(snapshot, inventory, start=start, depth=depth, route=route, exclude=exclude)


def check(
    path: PathName = ".", *, rev: str | None = None, base: str | None = None, fail_on: str | None = None
) -> CheckReport:
    """Hold a repository to its contract. With `base`, report only what became worse since that revision."""
    from loopdiscovery.contracts.run import run_check

    with surveyed(path, rev) as survey:
        return run_check(survey, folder=locate(path).subfolder, base=base, fail_on=fail_on)


@contextmanager
def surveyed(path: PathName, rev: str | None = None) -> Iterator[Survey]:
    """The whole repository, whichever of its folders `path` is, since contracts and the baseline are the whole's."""
    from loopdiscovery.stores.baseline import BASELINE
    from loopdiscovery.survey import Survey

    with open_snapshot(locate(path).root, rev, [BASELINE]) as snapshot:
        yield Survey(snapshot)


@contextmanager
def analysed(
    path: PathName, *, rev: str | None = None, assets_only: bool = False, **options: Unpack[ScopeOptions]
) -> Iterator[Analysis]:
    progress = options.pop("progress", None)
    scope = new_scope(**cast("Any", options))
    opened = in_background(partial(open_snapshot, path, rev, _local_files(scope)))
    from loopdiscovery.loops.assemble import assemble, without_loops
    from loopdiscovery.repo.history import History
    from loopdiscovery.survey import Survey

    with opened() as snapshot:
        if assets_only and not scope.has_episodes and scope.include <= {Include.LOCAL}:
            yield without_loops(Survey(snapshot), scope)
            return
        history = History(snapshot, scope.since) if Include.HISTORY in scope.include else None
        survey = Survey(snapshot, history)
        yield assemble(survey, scope, _episodes(survey, scope, progress), partial(evaluate_ledger, snapshot, scope))


def _local_files(scope: Scope) -> Iterable[str]:
    if Include.LOCAL not in scope.include:
        return ()
    from loopdiscovery.inventory.collect import LOCAL_FILES

    return LOCAL_FILES


def _episodes(survey: Survey, scope: Scope, progress: Progress | None) -> Collected | None:
    if not scope.has_episodes:
        return None
    from loopdiscovery.episodes.collect import collect_episodes

    def survey_ahead() -> object:
        return import_module("loopdiscovery.loops.episodes"), survey.verdicts, survey.drifts

    collected = collect_episodes(survey.snapshot, scope, progress, survey_ahead)
    for skipped in collected.skipped:
        survey.snapshot.skip(skipped.path, skipped.reason)
    return collected
