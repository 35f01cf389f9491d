"""What a source of evidence can say about a loop. It states facts, and leaves the decision and the rank alone."""

from enum import StrEnum

from msgspec import Struct

from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Confidence, EvidenceState, Recurrence


class Standing(StrEnum):
    """How the work stands with its owner. Where sources differ, the first of these that one of them shows holds."""

    OVER = "over"  # the work will not return
    AT_FAULT = "at-fault"  # the owner causes the failure, is stale, does not load, or cannot fail
    OWNED = "owned"  # an owner of the right kind does the whole job
    LACKING = "lacking"  # an owner does a part of it, or there is none
    UNPROVEN = "unproven"  # the evidence cannot tell


class Harm(StrEnum):
    """What it costs to leave a loop alone, the dearest first."""

    REWORK = "rework"  # failed pushes, review rounds, corrections, or a control that gets bypassed
    FRICTION = "friction"  # agents lose time; the cost of its tasks says how much
    HOLE = "hole"  # in a net that the team believes in
    CHORE = "chore"
    UNUSABLE = "unusable"  # several Skills, commands or subagents that do not load
    UNRUN_CHECK = "unrun-check"
    MISLEADING = "misleading"  # guidance that fails when obeyed
    DEAD_REFERENCE = "dead-reference"
    SMALL = "small"  # true, and worth a slot that nothing else needs
    SLIGHT = "slight"  # never worth a slot


class Proposal(Struct, frozen=True, kw_only=True):
    """One source's account of a loop: what is wrong, who has it, and who should."""

    title: str  # a Reason, unless a user's own record gave it
    standing: Standing
    why: Reason | None = None
    fix: Reason
    done_if: Reason
    current: Owner | None = None
    proposed: Owner | None = None
    harm: Harm = Harm.SLIGHT
    weight: int = 0  # orders loops of one tier and confidence: how many files, commits or tasks it touches
    confidence: Confidence = Confidence.MEDIUM
    signature: str = ""
    commands: tuple[str, ...] = ()
    runs_earlier: bool = False  # the fix is for the proposed owner to run the first of `commands`
    recurrence: Recurrence = Recurrence.ENTROPY_ONLY  # unless two independent tasks show it
    configured: EvidenceState = EvidenceState.MISSING  # of the current owner
    is_exercised: bool = False  # a task used the current owner
    extent: Reason | None = None  # "22 commits"; for an observed loop its tasks are shown instead
    since: Reason | None = None
    new_line: Reason | None = None  # what the proposed guide should say
    missing_proof: tuple[Reason, ...] = ()
    evidence: tuple[Evidence, ...] = ()

    @property
    def asks_for_action(self) -> bool:
        is_open = self.standing not in (Standing.OVER, Standing.UNPROVEN) and self.proposed is not None
        return is_open and self.harm is not Harm.SLIGHT and self.confidence is not Confidence.LOW
