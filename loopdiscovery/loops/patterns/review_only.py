"""The four broader patterns. No record tells them from their look-alikes, so only a review can name them."""

from loopdiscovery.loops.patterns.pattern import Pattern
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.words import Decision

PATTERNS = (
    Pattern(
        id=PatternId.SUCCESSFUL_PROCEDURE_NOT_REUSED,
        claim=ClaimType.OPPORTUNITY,
        stage=Stage.CODIFY,
        cause="the steps that worked were not kept",
        intervention="Write the steps that worked in {owner}",
        metric="the calls that the procedure takes",
        guardrails=("tasks that use it where it does not fit",),
        stop_or_revert="Remove it if comparable tasks do not use it, or do no better with it",
        decision=Decision.EXTEND,
        worth=36,
    ),
    Pattern(
        id=PatternId.LOCAL_GAIN_WITHOUT_TRANSFER,
        claim=ClaimType.OPPORTUNITY,
        stage=Stage.GENERALIZE,
        cause="what helps one host or folder is not loaded for the others",
        intervention="Widen {owner} to the other tasks that need it",
        metric="the share of tasks elsewhere that meet the same obstacle",
        guardrails=("results where it first helped", "tokens that unrelated tasks spend"),
        stop_or_revert="Return to the narrow scope if the other tasks do not gain",
        decision=Decision.EXTEND,
        worth=36,
    ),
    Pattern(
        id=PatternId.CONTEXT_OR_SKILL_REGRESSION,
        claim=ClaimType.READINESS,
        stage=Stage.MAINTAIN,
        cause="a change to the guidance may have made tasks worse",
        intervention="Narrow or undo the last change to {owner}",
        metric="the share of tasks that show the fault",
        guardrails=("what the change was meant to improve",),
        stop_or_revert="Restore the change if the fault stays without it",
        worth=56,
    ),
    Pattern(
        id=PatternId.UNSAFE_MUTABLE_MEMORY,
        claim=ClaimType.READINESS,
        stage=Stage.MAINTAIN,
        cause="agents can change what later tasks trust, and nobody reviews it",
        intervention="Put changes to {owner} under review",
        metric="the number of entries that nobody reviewed",
        guardrails=("useful notes that are lost",),
        stop_or_revert="Loosen the review if useful notes stop being kept",
        worth=56,
    ),
)
