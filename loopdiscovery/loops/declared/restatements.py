"""Which statements are one duty."""

from collections.abc import Mapping

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.words import AssetKind


def group_restatements(verdicts: Mapping[Statement, Verdict]) -> list[list[Statement]]:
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
