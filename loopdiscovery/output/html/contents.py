"""Gathers what the page shows from one analysis."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from loopdiscovery.actions.drafts.handoff import expand
from loopdiscovery.assets.docgraph.build import build_doc_graph
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.loops.reports import asset_report, discovery_report, explanation_report
from loopdiscovery.model.checks import Check
from loopdiscovery.model.findings import Withheld
from loopdiscovery.model.graph import DocGraph
from loopdiscovery.model.ledger import Evaluation
from loopdiscovery.model.records import replace
from loopdiscovery.model.reports import Discovery, Explanation
from loopdiscovery.model.words import Enforcement
from loopdiscovery.output.gates import WORST_FIRST, worst_first
from loopdiscovery.output.html.docs import explorer_data
from loopdiscovery.output.html.hosts import HostAssets, by_host, is_in_use_here
from loopdiscovery.output.html.timeline import Timeline, timeline_of
from loopdiscovery.output.wording import say, worded

_FEWEST_IN_A_GROUP = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    report: Discovery
    handoffs: tuple[Explanation, ...]
    duties: Mapping[Enforcement, list[Explanation]]  # one for a duty and all its restatements
    checks: list[Check]
    hosts: tuple[HostAssets, ...]
    assets_for_others: int  # in fixtures, or shipped to other repositories
    docs: DocGraph
    explorer: dict[str, Any]
    timeline: Timeline | None
    ledger: tuple[Evaluation, ...]  # open entries first

    @property
    def ranks(self) -> dict[str, int]:
        """Of the handoffs, by their ids."""
        return {loop.id: rank for rank, loop in enumerate(self.report.handoffs, 1)}

    @property
    def withheld(self) -> dict[str, list[Withheld]]:
        """By the reason in words, the commonest first. Rare reasons come last, together under an empty one."""
        counts = Counter(held.message for held in self.report.withheld)
        groups = defaultdict(list)
        for held in sorted(self.report.withheld, key=lambda held: -counts[held.message]):
            groups[held.message if counts[held.message] >= _FEWEST_IN_A_GROUP else ""].append(held)
        return groups


def gather(analysis: Analysis) -> Contents:
    survey = analysis.survey
    assets = worded(asset_report(analysis)).assets
    docs = worded(build_doc_graph(survey.snapshot, survey.inventory))
    return Contents(
        handoffs=tuple(_in_full(analysis, dossier) for dossier in handoffs(analysis.dossiers)),
        duties=_duties(analysis),
        checks=worst_first(worded(analysis.checks())),
        hosts=by_host(assets, docs.always_loaded),
        assets_for_others=sum(not is_in_use_here(asset) for asset in assets),
        docs=docs,
        explorer=explorer_data(docs, survey.reach),
        timeline=timeline_of(analysis.dossiers, analysis.episodes),
        ledger=tuple(
            sorted(worded(analysis.inquiry.ledger), key=lambda evaluation: evaluation.entry.closed is not None)
        ),
        report=worded(discovery_report(analysis)),  # last, so that it lists the files that the rest had to skip
    )


def _in_full(analysis: Analysis, dossier: Dossier) -> Explanation:
    card, draft = expand(dossier, analysis.survey, say)
    return worded(replace(explanation_report(analysis, dossier), card=card, draft=draft))


def _duties(analysis: Analysis) -> dict[Enforcement, list[Explanation]]:
    duties: dict[Enforcement, list[Explanation]] = {enforcement: [] for enforcement in WORST_FIRST}
    for dossier in analysis.dossiers:
        if dossier.statements:
            verdict = dossier.verdict or analysis.survey.verdicts[dossier.statements[0]]
            duties[verdict.enforcement].append(worded(explanation_report(analysis, dossier)))
    return {enforcement: found for enforcement, found in duties.items() if found}
