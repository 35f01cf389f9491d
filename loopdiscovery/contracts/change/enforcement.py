"""`lost-enforcement`: a duty is still stated, and a Gate that would have caught its neglect no longer does."""

from collections.abc import Iterator
from dataclasses import replace

from loopdiscovery.contracts.change.moves import Moves, lines_of
from loopdiscovery.contracts.duties import is_enforced, name_of, single_duties, verdict_on
from loopdiscovery.duties.statement import Statement
from loopdiscovery.duties.verdict import Verdict
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import Enforcement, FindingRule, Severity
from loopdiscovery.survey import Survey
from loopdiscovery.text.wording import shorten


class LostEnforcement:
    def __init__(self, base: Survey, head: Survey, moves: Moves) -> None:
        self._base, self._head, self._moves = base, head, moves
        self._old = [(duty, verdict_on(duty, base)) for duty in single_duties(base)]

    def findings(self) -> Iterator[Finding]:
        """One for each duty, however often it is restated."""
        seen = set()
        for duty in single_duties(self._head):
            now = verdict_on(duty, self._head)
            if is_enforced(now) or now.key in seen or self._is_stale(duty):
                continue
            before = self._counterpart(duty, now)
            if before and _is_worse(before, now):
                seen.add(now.key)
                yield self._finding(duty, before, now)

    def _counterpart(self, duty: Statement, now: Verdict) -> Verdict | None:
        """The same duty in the base: by its words or, if it was reworded, by the tools that it comes down to."""
        alike = [
            (old, verdict)
            for old, verdict in self._old
            if (old.cwd == duty.cwd or self._moves.path(old.path) == duty.path)
            and (name_of(old) == name_of(duty) or verdict.key == now.key)
        ]

        def distance(pair: tuple[Statement, Verdict]) -> tuple[bool, ...]:
            old, verdict = pair
            differences = (
                name_of(old) != name_of(duty),
                self._moves.path(old.path) != duty.path,
                old.text != duty.text,
            )
            return *differences, is_enforced(verdict)

        if not alike:
            return None
        old, verdict = min(alike, key=distance)
        # A duty for other files is a new duty, unless the old one's sentence was changed to make it.
        return verdict if old.trigger_paths == duty.trigger_paths or old not in self._kept() else None

    def _kept(self) -> list[Statement]:
        texts = {(duty.text, name_of(duty)) for duty in single_duties(self._head)}
        return [old for old, _ in self._old if (old.text, name_of(old)) in texts]

    def _is_stale(self, duty: Statement) -> bool:
        """Then `stale-command` says all that there is to say."""
        stale = (drift for drift in self._head.drifts if drift.finding.rule is FindingRule.STALE_COMMAND)
        return any(drift.undermines(duty) for drift in stale)

    def _finding(self, duty: Statement, before: Verdict, now: Verdict) -> Finding:
        name, stated = shorten(name_of(duty)), Place(duty.path, duty.line)
        taken = self._taken_away(before)
        at = (
            self._new_fault(before, now)
            or (taken and self._moves.place(taken))
            or self._new_tool(before, now)
            or stated
        )
        was = f"was {'enforced' if is_enforced(before) else 'partly enforced'}"
        by = f" by {gate}" if (gate := taken or next(iter(before.enforced_by), None)) else ""
        message = f"`{name}`, which {stated} requires, {was}{by} and is now {now.enforcement}: {now.reason}"
        finding = new_finding(FindingRule.LOST_ENFORCEMENT, at.path, at.line, name, message)
        # Unless a step was plainly taken away, the check may only have moved into code that cannot be followed.
        is_sure = now.enforcement is not Enforcement.UNRESOLVED or (taken and not self._has_new_unknowns())
        return finding if is_sure else replace(finding, severity=Severity.WARNING)

    def _new_fault(self, before: Verdict, now: Verdict) -> Place | None:
        short = {part.key for part in before.parts if part.enforcement is not Enforcement.ENFORCED}
        return next((part.fault_at for part in now.parts if part.fault_at and part.key not in short), None)

    def _new_tool(self, before: Verdict, now: Verdict) -> Place | None:
        known = {part.key for part in before.parts}
        return next(
            (part.leaf.chain[-1].place for part in now.parts if part.key not in known and part.leaf.chain), None
        )

    def _taken_away(self, before: Verdict) -> Place | None:
        """The first line, on the way from a Gate to the duty's tools, that is no longer as it was."""
        hops = (hop.place for part in before.parts if part.gate_leaf for hop in part.gate_leaf.chain)
        places = [*hops, *before.enforced_by]
        for place in places:
            written = lines_of(self._base.snapshot, place.path)[place.line - 1 : place.line]
            if not set(written) <= set(lines_of(self._head.snapshot, self._moves.path(place.path))):
                return place
        return next((place for place in before.enforced_by if not self._moves.is_unchanged(place.path)), None)

    def _has_new_unknowns(self) -> bool:
        scripts = (tool for tool, _ in _unknowns(self._head) if self._head.snapshot.is_file(tool))
        return not _unknowns(self._head) <= _unknowns(self._base) or not all(map(self._moves.is_unchanged, scripts))


def _is_worse(before: Verdict, now: Verdict) -> bool:
    if is_enforced(before):
        return True
    held = {part.key for part in before.parts if part.enforcement is Enforcement.ENFORCED}
    held -= {part.key for part in before.parts if part.enforcement is not Enforcement.ENFORCED}
    return any(part.key in held and part.enforcement is not Enforcement.ENFORCED for part in now.parts)


def _unknowns(survey: Survey) -> set[tuple[str, tuple[str, ...]]]:
    """What Gates run that cannot be followed."""
    gates = (gate for gate in survey.gates.gates if gate.wired and gate.on_change)
    return {(leaf.tool, leaf.args) for gate in gates for leaf in gate.leaves if leaf.opaque and not leaf.swallowed}
