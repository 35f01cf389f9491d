"""Declared loops: one for each duty, however often it is restated."""

import re
from collections import Counter
from dataclasses import replace

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.declared.remedies import remedy_for
from loopdiscovery.loops.declared.restatements import group_restatements
from loopdiscovery.loops.declared.tolerated_gaps import proof_wanted
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import MENDED_WITH_ANOTHER, asks_for_action
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    Decision,
    DutyType,
    Enforcement,
    EvidenceState,
    Recurrence,
    Role,
)
from loopdiscovery.syntax.plain_text import listed, shorten

_NEIGHBOUR_LINES = 8
_JOINS_A_SENTENCE = r"before|prior|after|when(?:ever)?|while|if|once|upon|on|with|for|following|at|as|every|each|\w+ly"


def declared_loops(survey: Survey) -> list[Dossier]:
    groups = group_restatements(survey.verdicts)
    verdicts = [survey.verdicts[group[0]] for group in groups]
    uses = Counter(key for verdict in verdicts for key in {verdict.key, verdict.whole_key})
    # A list of commands is known by them all, so that its id stays when its gap is closed.
    keys = [each.whole_key if each.whole_key and uses[each.whole_key] == 1 else each.key for each in verdicts]
    return _one_slot_for_each_guard([_dossier(group, key, survey) for group, key in zip(groups, keys, strict=True)])


def _one_slot_for_each_guard(dossiers: list[Dossier]) -> list[Dossier]:
    """Paths that one file should protect are added in one edit, so the first loop speaks for the rest."""
    guarded = [each for each in dossiers if _is_for_a_guard(each)]
    if len(guarded) < 2:
        return dossiers
    first, *others = guarded
    places = listed(f"{each.statements[0].path}:{each.statements[0].line}" for each in others)
    action = f"{first.loop.action}, and to the paths at {places}"
    return [
        replace(
            each,
            loop=replace(each.loop, action=action)
            if each is first
            else replace(each.loop, priority_score=MENDED_WITH_ANOTHER),
        )
        if _is_for_a_guard(each)
        else each
        for each in dossiers
    ]


def _is_for_a_guard(dossier: Dossier) -> bool:
    is_protection = dossier.statements[0].type is DutyType.PROTECTED_PATH
    return is_protection and dossier.verdict is not None and not dossier.verdict.parts and asks_for_action(dossier)


def _dossier(statements: list[Statement], key: str, survey: Survey) -> Dossier:
    first, verdict = statements[0], survey.verdicts[statements[0]]
    loop = Loop(
        id=short_id("duty", key),
        title=_title(first),
        signature=verdict.key,
        commands=tuple(command.text for command in first.commands),
        recurrence=Recurrence.DECLARED,
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(survey.configured(first.path)),
        current_owner=Owner(first.guide.kind, first.path, first.line),
        proposed_owner=None,
        confidence=Confidence.LOW,
        gap=verdict.reason,
        action="",
        acceptance="",
        evidence=_evidence(statements, verdict),
    )
    if verdict.enforcement is Enforcement.ENFORCED:
        loop = _owned(loop, verdict)
    elif verdict.enforcement.is_gap and verdict.is_checkable and not first.needs_judgement:
        loop = _handed_off(loop, statements, survey)
    else:
        loop = _undecided(loop, verdict)
    is_settled = verdict.enforcement is Enforcement.ENFORCED
    return Dossier(loop=loop, statements=tuple(statements), verdict=verdict, is_settled=is_settled)


def _owned(loop: Loop, verdict: Verdict) -> Loop:
    owners = [Owner(verdict.enforcer, place.path, place.line) for place in verdict.enforced_by]
    return replace(
        loop,
        decision=Decision.TRY_EXISTING,
        coverage=Coverage(EvidenceState.WIRED),
        current_owner=owners[0] if owners else loop.current_owner,
        confidence=Confidence.HIGH,
        action=f"Keep the {verdict.enforcer.label} that enforces it",
        acceptance="it keeps failing a change that skips the duty",
    )


def _undecided(loop: Loop, verdict: Verdict) -> Loop:
    if verdict.enforcement is Enforcement.UNRESOLVED:
        proof = verdict.missing_proof or ("whether any Gate fails when the duty is skipped",)
        action = "Skip the duty on a branch, and see whether a Gate fails"
    else:
        proof = ("a trigger that a machine can tell, or tasks in which the duty was skipped",)
        action = "Leave it to review, unless tasks show that it is skipped"
    return replace(loop, missing_proof=proof, action=action, acceptance="the missing proof is in hand")


def _handed_off(loop: Loop, statements: list[Statement], survey: Survey) -> Loop:
    first, verdict = statements[0], survey.verdicts[statements[0]]
    if proof := proof_wanted(first, verdict, survey):
        action = "Leave it to the Rule, unless the missing proof shows that a Gate would help"
        return replace(loop, missing_proof=(proof,), action=action, acceptance="the missing proof is in hand")
    remedy = remedy_for(first, verdict, survey)
    return replace(
        loop,
        decision=remedy.decision,
        proposed_owner=remedy.owner,
        confidence=Confidence.HIGH if first.commands and not verdict.missing_proof else Confidence.MEDIUM,
        priority_score=remedy.worth + _demand(statements, survey),
        action=remedy.action,
        acceptance=remedy.acceptance,
        missing_proof=verdict.missing_proof,
    )


def _demand(statements: list[Statement], survey: Survey) -> int:
    """How much the project shows that it means the duty."""
    first = statements[0]
    is_odd_one_out = any(
        verdict.enforcement is Enforcement.ENFORCED and other.commands and first.commands
        for other, verdict in survey.verdicts.items()
        if other.path == first.path and abs(other.line - first.line) <= _NEIGHBOUR_LINES
    )
    return (
        min(len(statements) - 1, 3)
        + 2 * any(statement.is_emphatic for statement in statements)
        + 3 * is_odd_one_out
        - 6 * (not first.guide.always_for)
        - 22 * (first.guide.kind is not AssetKind.RULE)
    )


def _title(statement: Statement) -> str:
    place = f"{statement.path}:{statement.line}"
    if statement.type is DutyType.PROTECTED_PATH and statement.target_paths:
        return f"{place} forbids edits to {listed(statement.target_paths, limit=2)}"
    if statement.commands:
        commands = listed((f"`{shorten(command.text, 60)}`" for command in statement.commands), limit=2)
        trigger = _mid_sentence(shorten(statement.trigger, 60))
        return f"{place} requires {commands} {_as_occasion(trigger)}".rstrip()
    return f"{place} says: {shorten(statement.text, 110)}"


def _as_occasion(trigger: str) -> str:
    """A heading has no conjunction of its own: "when adding a flag", "(PR checklist)"."""
    opening = trigger.partition(" ")[0].lower()
    if not trigger or re.fullmatch(_JOINS_A_SENTENCE, opening):
        return trigger
    return f"when {trigger}" if opening.endswith("ing") else f"({trigger})"


def _mid_sentence(phrase: str) -> str:
    """A heading or label as the end of a sentence. Names in capitals keep them."""
    words = phrase.rstrip(":").split(" ")
    is_heading = all(word[:1].isupper() for word in words if len(word) > 3)
    return " ".join(
        word.lower() if word.istitle() and (is_heading or not at) else word for at, word in enumerate(words)
    )


def _evidence(statements: list[Statement], verdict: Verdict) -> tuple[Evidence, ...]:
    stated = [
        Evidence(role=Role.PRIMARY, path=one.path, line=one.line, end_line=one.end_line, note=shorten(one.text, 160))
        for one in statements
    ]
    notes = dict.fromkeys(verdict.enforced_by, "enforces a part" if verdict.enforcement.is_gap else "enforces it")
    notes |= {part.fault_at: f"lets `{part.key}` through" for part in verdict.parts if part.fault_at}
    gates = [Evidence(role=Role.SUPPORTING, path=at.path, line=at.line, note=note) for at, note in notes.items()]
    return (*stated, *gates)
