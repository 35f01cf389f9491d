"""The lines that stand for everything which takes no slot."""

from collections import Counter

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import MAX_HANDOFFS, asks_for_action
from loopdiscovery.loops.reporting.unknowns import not_known
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.reports import Summary
from loopdiscovery.model.words import AssetKind, Decision, Enforcement, EvidenceState, Origin
from loopdiscovery.syntax.plain_text import counted, listed


def summarise(analysis: Analysis, assets: list[Asset]) -> Summary:
    dossiers, leads = analysis.dossiers, len(analysis.leads)
    own = Counter(asset.kind for asset in assets if asset.origin in (Origin.PROJECT, Origin.LOCAL))
    has_handoff = any(map(asks_for_action, dossiers))
    return Summary(
        asset_counts={kind: own[kind] for kind in AssetKind if own[kind]},
        nothing_to_hand_off="" if has_handoff else _why_nothing(dossiers, own, analysis.survey.snapshot.subfolder),
        already_owned=_already_owned(dossiers),
        waiting=_waiting(dossiers, leads),
        not_known=not_known(analysis),
    )


def _why_nothing(dossiers: list[Dossier], assets: Counter[AssetKind], subfolder: str) -> str:
    duties = [dossier for dossier in dossiers if dossier.statements]
    if subfolder and not duties:
        return f"no duty or defect is about {subfolder}/ itself; give the repository's root to see the rest"
    if not assets.keys() - {AssetKind.SCRIPT}:
        return "no Rule, Skill, Hook or Gate was found, so there was nothing to examine"
    if not assets.keys() & {AssetKind.RULE, AssetKind.SKILL, AssetKind.COMMAND, AssetKind.AGENT}:
        return "there is no guidance for agents to hold the Gates against"
    if not duties:
        return "no checkable duty was found in the guidance, and no defect is worth a slot"
    if all(dossier.is_settled for dossier in duties):
        return "every duty found is enforced, and no defect is worth a slot"
    return "no gap is both certain and worth a slot"


def _already_owned(dossiers: list[Dossier]) -> str:
    owned = [dossier for dossier in dossiers if dossier.is_settled or dossier.loop.decision is Decision.COVERED]
    gated = [one for one in owned if one.verdict and one.verdict.enforcement is Enforcement.ENFORCED]
    seen = sum(dossier.loop.coverage.observed is not EvidenceState.UNOBSERVED for dossier in gated)
    rest = [one.loop for one in owned if not (one.verdict and one.verdict.enforcement is Enforcement.ENFORCED)]
    scheduled = sum(bool(loop.current_owner and loop.current_owner.kind is AssetKind.AUTOMATION) for loop in rest)
    others = len(rest) - scheduled
    phrases = [
        gated and f"{counted(len(gated), 'duty', 'duties')} enforced" + (f", {seen} seen exercised" if seen else ""),
        scheduled and f"{counted(scheduled, 'job')} on a schedule",
        others and f"{counted(others, 'other loop')} with an owner",
    ]
    return "; ".join(phrase for phrase in phrases if isinstance(phrase, str))


def _waiting(dossiers: list[Dossier], leads: int) -> str:
    behind = sum(map(asks_for_action, dossiers)) - MAX_HANDOFFS
    undecided = sum(dossier.loop.decision is Decision.NEEDS_EVIDENCE for dossier in dossiers)
    phrases = [f"{counted(behind, 'smaller handoff')}"] if behind > 0 else []
    phrases += [counted(undecided, "loop that needs evidence", "loops that need evidence")] if undecided else []
    phrases += [f"{counted(leads, 'lead')} to review"] if leads else []
    skipped = sum(dossier.loop.decision is Decision.SKIP for dossier in dossiers)
    phrases += [counted(skipped, "skipped loop")] if skipped else []
    return listed(phrases, limit=len(phrases))
