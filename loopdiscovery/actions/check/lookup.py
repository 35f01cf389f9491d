"""The duties and files that settings and comparisons name. A duty is taken one command at a time."""

from loopdiscovery.assets.references.suggestions import case_variant, likely_meant
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import DutyType, Enforcement
from loopdiscovery.syntax.globs import is_glob
from loopdiscovery.syntax.plain_text import closest


def name_of(duty: Statement) -> str:
    """Words for which `is_named` is true."""
    if duty.commands and duty.type is not DutyType.PROTECTED_PATH:
        return duty.commands[0].text
    return duty.target_paths[0] if duty.target_paths else duty.text


def verdict_on(duty: Statement, survey: Survey) -> Verdict:
    return survey.enforcer.judge(duty)


def is_enforced(verdict: Verdict) -> bool:
    return verdict.enforcement is Enforcement.ENFORCED


def no_such_duty(words: str, path: str | None, survey: Survey) -> Reason:
    others = (name for duty in survey.single_duties if (name := name_of(duty)) != words)
    return Reason("check.no-such-duty", path=path, meant=closest(words, others))


def no_such_file(path: str, survey: Survey) -> Reason | None:
    """Nothing, when it is there."""
    snapshot = survey.snapshot
    if snapshot.exists(path):
        return Reason("check.excluded", path=path) if survey.settings.excludes(path) else None
    if is_glob(path):
        return Reason("check.no-match", path=path)
    meant = case_variant(snapshot, path) or likely_meant(snapshot, "", path, path)
    return Reason("check.no-such-file", path=path, meant=meant)
