"""`wrong-durable-owner`: something that must hold depends on an agent choosing to follow guidance.

A tip in a Skill is not mandatory. One severe event is enough, and is never called repeated.
"""

from collections.abc import Iterator
from itertools import pairwise

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    OPTIONAL_KINDS,
    Pattern,
    PatternMatch,
    asset_of,
    of_loop,
)
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    DutyType,
    Enforcement,
    Provenance,
)
from loopdiscovery.repo.paths import join
from loopdiscovery.sources.files.duties import requirement
from loopdiscovery.sources.owners import edit_guard_owner, gate_owner

_OUTPUT_FLAGS = ("-o", "--out", "--output", "--outdir", "--outfile", "--out-dir")


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    for dossier in seen.dossiers:
        if _is_only_guided(dossier) and not _builds_locally(dossier, seen) and (owner := dossier.loop.current_owner):
            steps = (f"{statement.path}:{statement.line}" for statement in dossier.statements)
            found = of_loop(dossier, Reason("pattern.only-guided", what=requirement(dossier.statements[0])))
            yield found._replace(matches=(), asset=asset_of(owner, steps=steps), infers_absence=True)
        elif dossier.matches and dossier.matches[0].signal.kind == "severe-event":
            behavior = Reason("pattern.in-tasks", what=dossier.loop.title, tasks=len(dossier.matches))
            yield of_loop(dossier, behavior)._replace(is_severe=True, infers_absence=True)
    for key, event in seen.noted(is_severe=True):
        yield PatternMatch(
            signature=event.signature,
            behavior=event.summary,
            loop=key,
            proposed=edit_guard_owner(seen.survey) or gate_owner(seen.survey),
            causes=(Reason("supplied.unstopped"),),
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


def _builds_locally(dossier: Dossier, seen: AllEvidence) -> bool:
    """A duty to refresh files that Git ignores is about one working copy, and no invariant of the repository."""
    leaves = [part.leaf for part in dossier.verdict.parts] if dossier.verdict else []
    outputs = [join(leaf.cwd, path) for leaf in leaves for flag, path in pairwise(leaf.args) if flag in _OUTPUT_FLAGS]
    is_coupled = all(statement.type is DutyType.CHANGE_COUPLED for statement in dossier.statements)
    return is_coupled and bool(outputs) and all(path and seen.survey.snapshot.is_ignored(path) for path in outputs)


PATTERN = Pattern(
    id=PatternId.WRONG_DURABLE_OWNER,
    claim=ClaimType.READINESS,
    stage=Stage.MAINTAIN,
    guardrails=("sound-changes-blocked", "time-check-adds"),
    standing=Standing.LACKING,
    harm=Harm.UNRUN_CHECK,
    detect=_detect,
    need=(
        lambda match: (
            match.signal.kind == "severe-event"
            or bool((asset := match.signal.asset) and asset.kind in OPTIONAL_KINDS and asset.required_step_refs)
        )
    ),
)
