"""The public functions. Each runs the pipeline as far as it needs, and imports only its own report's code."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Unpack

from loopdiscovery.actions.opening import analysed, surveyed
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import PathName, ScopeOptions, new_scope
from loopdiscovery.repo.background import in_background
from loopdiscovery.repo.opening import locate, open_snapshot

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from loopdiscovery.actions.fleet.sharing import Member
    from loopdiscovery.model.check import CheckReport
    from loopdiscovery.model.fleet import Fleet, FleetRow
    from loopdiscovery.model.graph import DocGraph
    from loopdiscovery.model.reports import AssetList, CheckList, Discovery, Explanation
    from loopdiscovery.repo.settings.policy import Policy

_LONGEST_TIMEOUT = 24 * 3600


def discover(path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]) -> Discovery:
    """At most three handoffs, with every loop, duty and finding behind them."""
    with analysed(path, rev=rev, **scope) as analysis:
        from loopdiscovery.loops.reports import discovery_report
        from loopdiscovery.output.wording import worded

        return worded(discovery_report(analysis))


def explain(
    rank_or_id: int | str, path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]
) -> Explanation:
    """The evidence for one loop and, if it asks for a change, its card and a draft patch."""
    with analysed(path, rev=rev, **scope) as analysis:
        from loopdiscovery.actions.drafts.handoff import expand
        from loopdiscovery.loops.lookup import find_loop
        from loopdiscovery.loops.reports import explanation_report
        from loopdiscovery.output.wording import say, worded

        dossier = find_loop(analysis, str(rank_or_id), or_lead=True)
        card, draft = expand(dossier, analysis.survey, say)
        return worded(replace(explanation_report(analysis, dossier), card=card, draft=draft))


def list_assets(path: PathName = ".", *, rev: str | None = None, **scope: Unpack[ScopeOptions]) -> AssetList:
    """Every asset, whether it is wired, and why."""
    with analysed(path, rev=rev, assets_only=True, **scope) as analysis:
        from loopdiscovery.loops.reports import asset_report
        from loopdiscovery.output.wording import worded

        return worded(asset_report(analysis))


def list_checks(path: PathName = ".", *, rev: str | None = None) -> CheckList:
    """Every check, the files that it covers, the steps that hold it, and the files that escape."""
    with analysed(path, rev=rev, assets_only=True) as analysis:
        from loopdiscovery.loops.reports import check_report
        from loopdiscovery.output.wording import worded

        return worded(check_report(analysis))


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
    from loopdiscovery.assets.docgraph.build import build_doc_graph
    from loopdiscovery.assets.survey import AssetSurvey
    from loopdiscovery.output.wording import worded

    with opened() as snapshot:
        inventory = AssetSurvey(snapshot).inventory
        return worded(build_doc_graph(snapshot, inventory, start=start, depth=depth, route=route, exclude=exclude))


def check(
    path: PathName = ".", *, rev: str | None = None, base: str | None = None, fail_on: str | None = None
) -> CheckReport:
    """Hold a repository to its contract. With `base`, report only what became worse since that revision."""
    from loopdiscovery.actions.check.run import run_check
    from loopdiscovery.output.graph.formats import saved_graph
    from loopdiscovery.output.wording import worded

    with surveyed(path, rev) as survey:
        return worded(run_check(survey, saved_graph, folder=locate(path).subfolder, base=base, fail_on=fail_on))


def fleet(
    paths: PathName | Iterable[PathName],
    *,
    include: str | Iterable[str] = (),
    policy: PathName | None = None,
    timeout: float = 120,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Fleet:
    """A row for each repository, and the faults that several share. Without an `executor` it uses every core."""
    from loopdiscovery.actions.fleet.joining import fleet_of
    from loopdiscovery.actions.fleet.sharing import members_of, on_every_core, through_executor
    from loopdiscovery.repo.settings.reader import read_policy

    if not 0 < timeout <= _LONGEST_TIMEOUT or (jobs is not None and jobs < 1):
        raise LoopDiscoveryError("--timeout and --jobs must be above zero, and the timeout at most a day.")
    rules = None if policy is None else read_policy(os.fspath(policy))
    job = partial(_fleet_row, include=new_scope(include=include).include, policy=rules)
    members = members_of([paths] if isinstance(paths, str | os.PathLike) else list(paths))
    rows = []
    for row in (
        through_executor(job, members, executor, timeout) if executor else on_every_core(job, members, timeout, jobs)
    ):
        rows.append(row)
        if progress:
            progress(len(rows), len(members))
    return fleet_of(rows, has_policy=rules is not None)


def _fleet_row(member: Member, include: Iterable[str], policy: Policy | None) -> FleetRow:
    from loopdiscovery.actions.fleet.row import row_of
    from loopdiscovery.output.graph.formats import saved_graph
    from loopdiscovery.output.wording import worded

    with analysed(member.path, include=include) as analysis:
        return worded(row_of(member.name, analysis, policy, saved_graph))
