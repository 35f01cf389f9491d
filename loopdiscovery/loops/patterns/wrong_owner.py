"""`wrong-durable-owner`: something that must hold depends on an agent choosing to follow guidance.

A tip in a Skill is not mandatory. One severe event is enough, and is never called repeated.
"""

from collections.abc import Iterator
from itertools import pairwise

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.owners import edit_guard_owner, gate_owner
from loopdiscovery.loops.patterns.observations import Observations
from loopdiscovery.loops.patterns.pattern import (
    OPTIONAL_KINDS,
    Detection,
    Need,
    Pattern,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    Decision,
    DutyType,
    Enforcement,
    Provenance,
)
from loopdiscovery.repo.paths import join
from loopdiscovery.syntax.plain_text import counted

_OUTPUT_FLAGS = ("-o", "--out", "--output", "--outdir", "--outfile", "--out-dir")


def _detect(seen: Observations) -> Iterator[Detection]:
    for dossier in seen.dossiers:
        if _is_only_guided(dossier) and not _builds_locally(dossier, seen) and (owner := dossier.loop.current_owner):
            steps = (f"{statement.path}:{statement.line}" for statement in dossier.statements)
            found = of_loop(dossier, f"{dossier.loop.title.rstrip('.')}; no Gate or Hook enforces it")
            yield found._replace(matches=(), asset=asset_of(owner, steps=steps), infers_absence=True)
        elif dossier.matches and dossier.matches[0].signal.kind == "severe-event":
            behavior = f"{dossier.loop.title}, in {counted(len(dossier.matches), 'task')}"
            yield of_loop(dossier, behavior)._replace(is_severe=True, infers_absence=True)
    for event in seen.severe_events:
        yield Detection(
            signature=event.signature,
            behavior=event.summary,
            loop=event.loop or short_id("severe-event", event.signature),
            proposed=edit_guard_owner(seen.survey) or gate_owner(seen.survey),
            causes=("no Hook or Gate stopped it",),
            refs=event.refs,
            provenance=Provenance.SUPPLIED,
            confidence=Confidence.LOW,
            is_severe=True,
        )


def _is_only_guided(dossier: Dossier) -> bool:
    verdict = dossier.verdict
    if verdict is None or verdict.enforcement is not Enforcement.UNENFORCED or dossier.findings:
        return False
    return verdict.is_checkable and any(
        (statement.guide.kind is AssetKind.RULE or statement.is_emphatic)
        and statement.type is not DutyType.CADENCE
        and dossier.loop.proposed_owner is not None
        for statement in dossier.statements
    )


def _builds_locally(dossier: Dossier, seen: Observations) -> bool:
    """A duty to refresh files that Git ignores is about one working copy, and no invariant of the repository."""
    leaves = [part.leaf for part in dossier.verdict.parts] if dossier.verdict else []
    outputs = [join(leaf.cwd, path) for leaf in leaves for flag, path in pairwise(leaf.args) if flag in _OUTPUT_FLAGS]
    is_coupled = all(statement.type is DutyType.CHANGE_COUPLED for statement in dossier.statements)
    return is_coupled and bool(outputs) and all(path and seen.survey.snapshot.is_ignored(path) for path in outputs)


PATTERN = Pattern(
    id=PatternId.WRONG_DURABLE_OWNER,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    cause="only guidance asks for it, and nothing fails without it",
    intervention="Enforce it in {owner}",
    metric="the share of changes that break it and still get through",
    guardrails=("sound changes that are blocked", "the time that the check adds"),
    stop_or_revert="Narrow the check if it blocks a change that keeps the rule",
    decision=Decision.EXTEND,
    worth=54,
    detect=_detect,
    need=Need(
        "a Rule, Skill, command or subagent as its asset, with the mandatory step in `requiredStepRefs`",
        lambda match: (
            match.signal.kind == "severe-event"
            or bool((asset := match.signal.asset) and asset.kind in OPTIONAL_KINDS and asset.required_step_refs)
        ),
    ),
)
