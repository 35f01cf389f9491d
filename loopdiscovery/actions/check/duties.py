"""Duties as settings and comparisons name them: one command at a time."""

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.supplied import one_by_one
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.words import DutyType, Enforcement
from loopdiscovery.syntax.plain_text import did_you_mean


def single_duties(survey: Survey) -> list[Statement]:
    return [duty for statement in survey.statements for duty in one_by_one(statement)]


def name_of(duty: Statement) -> str:
    """Words for which `is_named` is true."""
    if duty.commands and duty.type is not DutyType.PROTECTED_PATH:
        return duty.commands[0].text
    return duty.target_paths[0] if duty.target_paths else duty.text


def verdict_on(duty: Statement, survey: Survey) -> Verdict:
    return survey.verdicts.get(duty) or survey.enforcer.judge(duty)


def is_enforced(verdict: Verdict) -> bool:
    return verdict.enforcement is Enforcement.ENFORCED


def no_such_duty(words: str, path: str | None, survey: Survey) -> str:
    others = (name for duty in single_duties(survey) if (name := name_of(duty)) != words)
    return f"no such duty is stated{f' in {path}' if path else ''}. {did_you_mean(words, others)}".rstrip(". ")
