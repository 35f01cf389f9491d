"""Duties: one loop for each, however often it is restated."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import withhold
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, DutyType, Enforcement, EvidenceState, Recurrence, Role
from loopdiscovery.sources.files.by_hand import audit_in_a_hook
from loopdiscovery.sources.files.duty_gaps import adding, closing_the_gap, waits_for_ci
from loopdiscovery.sources.files.tolerated_gaps import proof_wanted, worth_closing
from loopdiscovery.sources.files.unrun_tests import speaks_for
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, Stated, ToRun, about
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.catalogue.entry import Activity

_JOINS_A_SENTENCE = r"before|prior|after|when(?:ever)?|while|if|once|upon|on|with|for|following|at|as|every|each|\w+ly"
_NEIGHBOUR_LINES = 8


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    groups = _group_restatements(survey.verdicts)
    duties = [Stated(tuple(group), _joint_verdict(group, survey.verdicts)) for group in groups]
    uses = Counter(key for _, verdict in duties for key in {verdict.key, verdict.whole_key})
    guards: list[tuple[str, Stated, Proposal]] = []
    generators: dict[Owner | None, list[tuple[str, Stated, Proposal]]] = defaultdict(list)
    has_asked_for_ci = False
    repairs: set[tuple[Place, str]] = set()
    for duty in duties:
        # A list of commands is known by them all, so that its id stays when its gap is closed.
        whole = duty.verdict.whole_key
        key = short_id("duty", whole if whole and uses[whole] == 1 else duty.verdict.key)
        proposal = _proposal(duty, survey)
        if proposal.asks_for_action and speaks_for(duty.verdict, survey):
            proposal = replace(proposal, harm=Harm.SLIGHT)
        if proposal.asks_for_action and key not in inquiry.skipped_keys:  # two lists may share the one fault
            faults = {(part.fault_at, part.key) for part in duty.verdict.parts if part.fault_at}
            proposal = replace(proposal, harm=Harm.SLIGHT) if faults and faults <= repairs else proposal
            repairs |= faults
        is_for_a_guard = duty.statements[0].type is DutyType.PROTECTED_PATH and not duty.verdict.parts
        takes_a_slot = proposal.asks_for_action and key not in inquiry.skipped_keys
        if takes_a_slot and survey.has_no_ci and waits_for_ci(duty.statements[0], duty.verdict):
            # One workflow closes them all, and `unrun_checks` has the first loop speak for the rest.
            proposal, has_asked_for_ci = replace(proposal, harm=Harm.SLIGHT) if has_asked_for_ci else proposal, True
        if is_for_a_guard and takes_a_slot:
            guards.append((key, duty, proposal))
        elif takes_a_slot and not survey.has_no_ci and _only_lacks_generators(duty, proposal):
            generators[proposal.proposed].append((key, duty, proposal))
        else:
            yield from about(key, duty, proposal)
    for group in generators.values():
        yield from _in_one_sitting(group, survey)
    # Paths that one file should protect are added in one edit, so the first loop speaks for the rest.
    others = tuple(proposal.current for _, _, proposal in guards[1:])
    for at, (key, duty, proposal) in enumerate(guards):
        fix = Reason("gap.guard-others", fix=proposal.fix, others=others)
        yield from about(key, duty, replace(proposal, harm=Harm.SLIGHT) if at else replace(proposal, fix=fix))


def _only_lacks_generators(duty: Stated, proposal: Proposal) -> bool:
    kinds = {part.activity for part in duty.verdict.parts if part.enforcement.is_gap}
    is_unrun = proposal.harm is Harm.UNRUN_CHECK and waits_for_ci(duty.statements[0], duty.verdict)
    return is_unrun and kinds == {Activity.GENERATE}


def _in_one_sitting(group: list[tuple[str, Stated, Proposal]], survey: Survey) -> Iterator[Observation]:
    """Generators that one job should run are added in one edit, so the first loop speaks for the rest."""
    (key, duty, lead), *others = group
    if others and lead.proposed:
        verdicts = (worth_closing(one.statements[0], one.verdict, survey) for _, one, _ in group)
        parts = [part for verdict in verdicts for part in verdict.parts if part.enforcement.is_gap]
        why = Reason("duty.and-likewise", why=lead.why, others=tuple(one.current for _, _, one in others))
        stated = (one.evidence[0] for _, _, one in others)
        lead = adding(lead, duty.statements[0], parts, lead.proposed, survey)
        lead = replace(lead, why=why, evidence=(*lead.evidence, *stated))
        yield from about(key, ToRun(tuple(parts)))
    yield from about(key, duty, lead)
    for key, duty, proposal in others:
        yield from about(key, duty, replace(proposal, harm=Harm.SLIGHT))


def _group_restatements(verdicts: Mapping[Statement, Verdict]) -> list[list[Statement]]:
    """Each group starts with the statement that best stands for it.

    Statements are one duty when they resolve to the same tools, or when one change would close both their gaps.
    """
    groups: dict[str, list[Statement]] = {}
    group_of_gap: dict[str, str] = {}
    group_of_key: dict[str, str] = {}
    for statement in sorted(verdicts, key=lambda statement: _prominence(statement, verdicts[statement])):
        verdict = verdicts[statement]
        gaps = [part.key for part in verdict.parts if part.enforcement.is_gap]
        shared = group_of_gap[gaps[0]] if gaps and all(gap in group_of_gap for gap in gaps) else verdict.key
        name = group_of_key.setdefault(verdict.key, shared)
        groups.setdefault(name, []).append(statement)
        for gap in gaps:
            group_of_gap.setdefault(gap, name)
    return list(groups.values())


def _joint_verdict(group: list[Statement], verdicts: Mapping[Statement, Verdict]) -> Verdict:
    """The first statement's, with any gap that only a restatement has."""
    lead = verdicts[group[0]]
    known = {part.key for part in lead.parts}
    binding = (verdicts[one] for one in group[1:] if one.guide.kind is AssetKind.RULE and not one.needs_judgement)
    gaps = {part.key: part for verdict in binding for part in verdict.parts if part.enforcement.is_gap}
    return replace(lead, parts=(*lead.parts, *(part for key, part in gaps.items() if key not in known)))


def _prominence(statement: Statement, verdict: Verdict) -> tuple[object, ...]:
    guide = statement.guide
    return (
        not verdict.enforcement.is_gap,
        statement.needs_judgement,
        guide.kind is not AssetKind.RULE,
        not statement.commands,
        not guide.always_for,
        len(statement.commands),
        guide.generated_from is not None,
        statement.path.count("/"),
        statement.path,
        statement.line,
    )


def _proposal(duty: Stated, survey: Survey) -> Proposal:
    first, verdict = duty.statements[0], duty.verdict
    stated = Proposal(
        title=requirement(first),
        standing=Standing.UNPROVEN,
        why=verdict.reason,
        fix=Reason("duty.leave-to-review"),
        done_if=Reason("loop.proof-in-hand"),
        current=Owner(first.guide.kind, first.path, first.line),
        confidence=Confidence.LOW,
        signature=verdict.key,
        commands=tuple(command.text for command in first.commands),
        recurrence=Recurrence.DECLARED,
        configured=survey.configured(first.path),
        missing_proof=(Reason("duty.proof-of-trigger"),),
        evidence=_evidence(duty),
    )
    if verdict.enforcement is Enforcement.ENFORCED:
        owners = [Owner(verdict.enforcer, place.path, place.line) for place in verdict.enforced_by]
        owner = owners[0] if owners else stated.current
        return replace(
            stated,
            standing=Standing.OWNED,
            current=owner,
            configured=EvidenceState.WIRED,
            confidence=Confidence.HIGH,
            fix=Reason("loop.keep", owner=owner),
            done_if=Reason("duty.keeps-failing"),
            missing_proof=(),
        )
    if verdict.enforcement is Enforcement.UNRESOLVED:
        proof = verdict.missing_proof or (Reason("duty.proof-of-gate"),)
        return replace(stated, fix=Reason("duty.try-on-a-branch"), missing_proof=proof)
    if not verdict.is_checkable or first.needs_judgement:
        return stated
    if audit := audit_in_a_hook(stated, first, survey):
        return audit
    if objection := proof_wanted(first, verdict, survey):
        held = withhold(first.path, first.line, first.subject, objection)
        survey.withheld.append(replace(held, message=Reason("tolerated.not-known", what=objection)))
        return replace(stated, fix=Reason("duty.leave-to-rule"), missing_proof=(objection,))
    gap = replace(
        stated,
        confidence=Confidence.HIGH if first.commands and not verdict.missing_proof else Confidence.MEDIUM,
        weight=_demand(duty, survey),
        missing_proof=verdict.missing_proof,
    )
    return closing_the_gap(gap, first, worth_closing(first, verdict, survey), survey)


def _demand(duty: Stated, survey: Survey) -> int:
    """How often the project shows that it means the duty: it says it, stresses it, or enforces its neighbours."""
    first = duty.statements[0]
    neighbours = sum(
        verdict.enforcement is Enforcement.ENFORCED and bool(other.commands and first.commands)
        for other, verdict in survey.verdicts.items()
        if other.path == first.path and abs(other.line - first.line) <= _NEIGHBOUR_LINES
    )
    return neighbours + sum(1 + one.is_emphatic + bool(one.guide.always_for) for one in duty.statements)


def requirement(statement: Statement) -> Reason:
    place = Place(statement.path, statement.line)
    if statement.type is DutyType.PROTECTED_PATH and statement.target_paths:
        return Reason("duty.forbids", place=place, paths=statement.target_paths)
    if not statement.commands:
        return Reason("duty.says", place=place, text=statement.text)
    commands = tuple(command.text for command in statement.commands)
    return Reason("duty.requires", place=place, commands=commands, occasion=_occasion(statement.trigger))


def _occasion(trigger: str) -> str:
    """The trigger as the end of a sentence. A heading or label is no part of one, and is left to `explain`."""
    if isinstance(trigger, Reason):
        return trigger
    first, *words = shorten(re.sub(r" *\([^)]*$", "", trigger), 60).rstrip(":").split(" ")
    if not words or not re.fullmatch(_JOINS_A_SENTENCE, first.lower()):
        return ""
    is_heading = all(word[:1].isupper() for word in words if len(word) > 3)  # names in capitals keep them
    return " ".join([first.lower(), *(word.lower() if is_heading and word.istitle() else word for word in words)])


def _evidence(duty: Stated) -> tuple[Evidence, ...]:
    verdict = duty.verdict
    stated = [
        Evidence(role=Role.PRIMARY, path=one.path, line=one.line, end_line=one.end_line, note=shorten(one.text, 160))
        for one in duty.statements
    ]
    holds = Reason("duty.holds-a-part" if verdict.enforcement.is_gap else "duty.holds-it")
    notes = dict.fromkeys(verdict.enforced_by, holds)
    notes |= {part.fault_at: Reason("duty.lets-through", tool=part.key) for part in verdict.parts if part.fault_at}
    gates = [Evidence(role=Role.SUPPORTING, path=at.path, line=at.line, note=note) for at, note in notes.items()]
    return (*stated, *gates)
