"""An asset stays where its hosts load it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from loopdiscovery.actions.check.contracts.gated import pinned_runs
from loopdiscovery.actions.check.lookup import no_such_file
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin
from loopdiscovery.repo.settings.contracts import Wired
from loopdiscovery.repo.settings.entry import RootPath
from loopdiscovery.repo.settings.records import covers
from loopdiscovery.syntax.plain_text import closest

_MANY = 3
_FROM_A_WILDCARD_ON = r"(?s)(?:^|/)[^/]*[*?\[{\\].*"
_NOT_PINNED = (AssetKind.SCRIPT, AssetKind.AUTOMATION)


def problem(contract: Wired, survey: Survey) -> Reason | None:
    near = survey.assets_by_path.near([re.sub(_FROM_A_WILDCARD_ON, "", contract.path)])
    there = [one for one in near if any(covers(contract.path, path) for path in (one.path, *one.aliases))]
    if not there:
        return no_such_file(contract.path, survey) or Reason("check.no-asset", path=contract.path)
    named = [asset for asset in there if contract.name in (None, asset.name)]
    if not named:
        meant = closest(contract.name or "", (asset.name for asset in there))
        return Reason("check.no-such-name", path=contract.path, name=contract.name, meant=meant)
    return next(filter(None, (_why_not(asset, contract.hosts) for asset in named)), None)


def pin(survey: Survey) -> Iterator[Wired]:
    """The many Skills, commands or subagents of one folder are pinned by one glob, and so may come and go."""
    groups: dict[Wired, list[Wired]] = defaultdict(list)
    for one in _each_asset(survey):
        glob = re.sub(r"[^/]+(/SKILL\.md|(?<!/SKILL)\.md)$", r"*\1", one.path) if one.path.startswith(".") else one.path
        groups[replace(one, path=RootPath(glob))].append(one)
    for whole, members in groups.items():
        yield from [whole] if len(members) >= _MANY and not problem(whole, survey) else members


def _each_asset(survey: Survey) -> Iterator[Wired]:
    own = [asset for asset in survey.assets if asset.origin is Origin.PROJECT]
    in_file = Counter(asset.path for asset in own)
    # A workflow is pinned by the checks that it runs, so that it may be renamed or split.
    workflows = {path for run in pinned_runs(survey) for path in (run.gate.path, *run.gate.callers)}
    for asset in (asset for asset in own if asset.path not in workflows):
        if asset.kind not in _NOT_PINNED and asset.configured is EvidenceState.WIRED and not _is_chore(asset):
            wired_for = [host for host, state in asset.hosts.items() if state is EvidenceState.WIRED]
            # A file that declares assets can stay wired while one of them goes, so each is pinned by its name.
            is_declared = asset.kind in (AssetKind.HOOK, AssetKind.MCP) or in_file[asset.path] > 1
            yield Wired(
                path=RootPath(asset.path),
                name=asset.name if is_declared else None,
                hosts=tuple(host for host in wired_for if host in survey.inventory.hosts),
            )


def _why_not(asset: Asset, hosts: tuple[str, ...]) -> Reason | None:
    at = Place(asset.path, asset.line)
    for host in hosts:
        if asset.hosts.get(host) is not EvidenceState.WIRED:
            return Reason("check.host-does-not-load", host=host, place=at, cause=asset.host_reasons.get(host))
    if hosts or asset.configured is EvidenceState.WIRED:
        return None
    return Reason("check.no-effect", place=at, cause=asset.reason)


def _is_chore(asset: Asset) -> bool:
    return asset.kind is AssetKind.GATE and asset.can_block is False
