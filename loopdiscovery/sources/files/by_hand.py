"""Checks that a Rule leaves to the agent's memory, and that the project already has the means to run."""

import re

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, Recurrence, Role
from loopdiscovery.tools.names import words_of

_SEARCHES_THE_CHANGE = re.compile(r"git diff\b[^|]*\| *(?:grep|rg) ")
_ASKS_TO_VERIFY = re.compile(
    r"(?i)\W*(?:for|after|on|when) ([^,.]{1,80}?) (?:changes?|edits?), (?:always )?(?:verify|validate|check|confirm)\b"
)
_IN_ANY_TASK = frozenset({"code", "test", "tests", "lint", "type", "types", "format", "build", "file", "check"})


def audit_in_a_hook(stated: Proposal, statement: Statement, survey: Survey) -> Proposal | None:
    """A search of the change needs no set-up, so a Git hook can take it. What it finds is for a person to judge."""
    is_an_audit = any(_SEARCHES_THE_CHANGE.match(command.text) for command in statement.commands)
    hook = next((gate for gate in survey.gates.gates if gate.is_git_hook), None)
    if not (is_an_audit and hook and statement.guide.always_for):
        return None
    place = Place(statement.path, statement.line)
    return replace(
        stated,
        title=Reason("by-hand.audit", place=place),
        standing=Standing.LACKING,
        why=Reason("by-hand.audit-why", place=place),
        proposed=Owner(AssetKind.GATE, hook.path, hook.line),
        fix=Reason("by-hand.audit-fix", hook=hook.path),
        done_if=Reason("by-hand.audit-done"),
        harm=Harm.SMALL,
        confidence=Confidence.MEDIUM,
        missing_proof=(),
    )


def asked_for_by_subject(unrun: Proposal, task: str, survey: Survey) -> Proposal:
    """A script that nothing runs is worth a slot when a Rule has agents verify by hand what its task is named for."""
    subjects = {word for word in words_of(task) if len(word) > 3} - _IN_ANY_TASK
    for guide in survey.inventory.guides:
        is_always_read = guide.kind is AssetKind.RULE and guide.always_for
        for number, line in enumerate(
            (survey.snapshot.text(guide.path) or "").split("\n") if is_always_read else (), 1
        ):
            if (asked := _ASKS_TO_VERIFY.match(line)) and (shared := subjects.intersection(words_of(asked[1]))):
                said = Reason("by-hand.verifies", place=Place(guide.path, number), subject=min(shared))
                return replace(
                    unrun,
                    why=Reason("by-hand.and", why=unrun.why, said=said),
                    standing=Standing.OWNED,
                    is_exercised=False,
                    proposed=unrun.current,
                    fix=Reason("by-hand.try-it", command=unrun.commands, path=guide.path),
                    done_if=Reason("by-hand.tried"),
                    harm=Harm.SMALL,
                    recurrence=Recurrence.DECLARED,
                    evidence=(*unrun.evidence, Evidence(role=Role.PRIMARY, path=guide.path, line=number, note=said)),
                )
    return unrun
