"""`lost-enforcement`: a duty is still stated, and a Gate that would have caught its neglect no longer does."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.actions.check.change.edits import Edits
from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.actions.check.lookup import is_enforced, name_of, verdict_on
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement, FindingRule, Severity
from loopdiscovery.syntax.plain_text import shorten


class Loss(NamedTuple):
    finding: Finding
    duties: set[Place]  # where the duties that it speaks for are stated
    tools: set[str]  # the keys of the checks that are lost


def without_echoes(findings: list[Finding], losses: list[Loss]) -> list[Finding]:
    """What is reported as lost is not also reported as never run, unless settings make that the graver."""
    gravest_first = list(Severity)
    reported = {finding.id: finding.severity for finding in findings}

    def is_an_echo(finding: Finding) -> bool:
        severities = (reported.get(loss.finding.id) for loss in losses if _speaks_for(loss, finding))
        return any(gravest_first.index(one) <= gravest_first.index(finding.severity) for one in severities if one)

    return [one for one in findings if not is_an_echo(one)]


def _speaks_for(loss: Loss, finding: Finding) -> bool:
    if finding.rule in (FindingRule.UNRUN_CHECK, FindingRule.UNRUN_TESTS):
        return finding.target.partition(" in ")[0] in loss.tools
    return finding.rule is FindingRule.UNENFORCED_DUTY and Place(finding.path, finding.line) in loss.duties


class LostEnforcement:
    def __init__(self, base: Survey, head: Survey, moves: Moves) -> None:
        self._head, self._moves, self._edits = head, moves, Edits(base, head, moves)
        self._old = [(duty, verdict_on(duty, base)) for duty in base.single_duties]
        self._new = [(duty, verdict_on(duty, head)) for duty in head.single_duties]

    def losses(self) -> Iterator[Loss]:
        """One for each line at fault, however many duties and restatements hang on it."""
        by_place: dict[Place, dict[str, Finding]] = defaultdict(dict)
        for key, finding in self._findings_by_duty().items():
            by_place[Place(finding.path, finding.line)][key] = finding
        for findings in by_place.values():
            worst, *others = sorted(findings.values(), key=lambda finding: finding.severity is not Severity.ERROR)
            message = Reason("change.with-others", message=worst.message, others=tuple(one.target for one in others))
            stated = {Place(duty.path, duty.line) for duty, now in self._new if now.key in findings}
            parts = (part for _, now in self._new if now.key in findings for part in now.parts)
            yield Loss(replace(worst, message=message), stated, {part.key for part in parts if part.shortfall})

    def _findings_by_duty(self) -> dict[str, Finding]:
        found: dict[str, Finding] = {}
        for duty, now in sorted(self._new, key=lambda pair: not pair[0].commands):
            if is_enforced(now) or now.key in found or self._is_stale(duty):
                continue
            before = self._counterpart(duty, now)
            if before and _fallen_to(before, now):
                found[now.key] = self._finding(duty, before, now)
        return found

    def _counterpart(self, duty: Statement, now: Verdict) -> Verdict | None:
        """The same duty in the base: by its words or, if it was reworded, by the tools that it comes down to."""

        def distance(pair: tuple[Statement, Verdict]) -> tuple[bool, ...]:
            old, verdict = pair
            is_elsewhere = self._moves.path(old.path) != duty.path
            return name_of(old) != name_of(duty), is_elsewhere, old.text != duty.text, is_enforced(verdict)

        alike = [pair for pair in self._old if name_of(pair[0]) == name_of(duty) or pair[1].key == now.key]
        for old, verdict in sorted(alike, key=distance):
            if not self._stands_beside(old, duty):
                return verdict
        return None

    def _stands_beside(self, old: Statement, duty: Statement) -> bool:
        """Whether the old statement is still there as another one, which makes `duty` new and not a rewording."""
        path = self._moves.path(old.path)
        heirs = [new for new, _ in self._new if (new.path, new.text, name_of(new)) == (path, old.text, name_of(old))]
        return bool(heirs) and duty not in heirs

    def _is_stale(self, duty: Statement) -> bool:
        """Then `stale-command` says all that there is to say."""
        stale = (drift for drift in self._head.drifts if drift.finding.rule is FindingRule.STALE_COMMAND)
        return any(drift.undermines(duty) for drift in stale)

    def _finding(self, duty: Statement, before: Verdict, now: Verdict) -> Finding:
        name, stated = shorten(name_of(duty)), Place(duty.path, duty.line)
        hops = [hop for part in before.parts if part.gate_leaf for hop in part.gate_leaf.chain]
        taken = self._edits.taken_away(hops, before.enforced_by)
        at = self._new_fault(before, now) or (taken and self._moves.place(taken)) or stated
        is_gap = _fallen_to(before, now) != {Enforcement.UNRESOLVED}
        is_sure = is_gap or (taken and not self._edits.may_have_moved(taken))
        cause = now.reason
        # The verdict's own reason may be about an older gap, or about a doubt that the base had too.
        if is_sure and not (is_gap and is_enforced(before)) and (tools := _lost_tools(before, now)):
            cause = Reason("change.lost-tools", tools=tuple(tools))
        if removal := taken and self._edits.removal(taken, hops):
            code = "change.removes-required" if removal.args.get("command") == name else "change.still-required"
            message = Reason(code, removal=removal, stated=stated, name=name, cause=cause)
        else:
            code = "change.less-checked" if now.enforcement is Enforcement.PARTIAL else "change.unchecked"
            gate = next(iter(before.enforced_by), taken)
            message = Reason(code if is_sure else "change.doubtful", name=name, stated=stated, gate=gate, cause=cause)
        finding = new_finding(FindingRule.LOST_ENFORCEMENT, at.path, at.line, name, message)
        return finding if is_sure else replace(finding, severity=Severity.WARNING)

    def _new_fault(self, before: Verdict, now: Verdict) -> Place | None:
        """The line, in a file that changed, which loses a failure or adds a tool that no Gate runs."""
        short = {part.key for part in before.parts if part.enforcement is not Enforcement.ENFORCED}
        known = {part.key for part in before.parts}
        gaps = [part for part in now.parts if part.enforcement is not Enforcement.ENFORCED]
        faults = [part.fault_at for part in gaps if part.fault_at and part.key not in short]
        faults += [part.leaf.chain[-1].place for part in gaps if part.key not in known and len(part.leaf.chain) > 1]
        return next((place for place in faults if not self._moves.is_unchanged(place.path)), None)


def _fallen_to(before: Verdict, now: Verdict) -> set[Enforcement]:
    """The present verdicts on whatever was enforced and no longer is."""
    if is_enforced(before):
        return {now.enforcement}
    lost = _lost_tools(before, now)
    return {part.enforcement for part in now.parts if part.key in lost} - {Enforcement.ENFORCED}


def _lost_tools(before: Verdict, now: Verdict) -> list[str]:
    held = {part.key for part in before.parts if part.enforcement is Enforcement.ENFORCED}
    held -= {part.key for part in before.parts if part.enforcement is not Enforcement.ENFORCED}
    return [part.key for part in now.parts if part.key in held and part.enforcement is not Enforcement.ENFORCED]
