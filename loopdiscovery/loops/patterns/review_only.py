"""The four broader patterns. No record tells them from their look-alikes, so only a review can name them."""

from loopdiscovery.loops.patterns.pattern import Pattern
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.proposals import Harm, Standing

PATTERNS = (
    Pattern(
        id=PatternId.SUCCESSFUL_PROCEDURE_NOT_REUSED,
        claim=ClaimType.OPPORTUNITY,
        stage=Stage.CODIFY,
        guardrails=("tasks-use-not-fit",),
        standing=Standing.LACKING,
        harm=Harm.SMALL,
    ),
    Pattern(
        id=PatternId.LOCAL_GAIN_WITHOUT_TRANSFER,
        claim=ClaimType.OPPORTUNITY,
        stage=Stage.GENERALIZE,
        guardrails=("results-first-helped", "tokens-unrelated-tasks-spend"),
        standing=Standing.LACKING,
        harm=Harm.SMALL,
    ),
    Pattern(
        id=PatternId.CONTEXT_OR_SKILL_REGRESSION,
        claim=ClaimType.READINESS,
        stage=Stage.MAINTAIN,
        guardrails=("change-meant-improve",),
        standing=Standing.AT_FAULT,
        harm=Harm.MISLEADING,
    ),
    Pattern(
        id=PatternId.UNSAFE_MUTABLE_MEMORY,
        claim=ClaimType.READINESS,
        stage=Stage.MAINTAIN,
        guardrails=("useful-notes-lost",),
        standing=Standing.AT_FAULT,
        harm=Harm.HOLE,
    ),
)
