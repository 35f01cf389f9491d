"""`stale-setting`: the settings vouch for something that the repository no longer has."""

from collections.abc import Iterator

from loopdiscovery.actions.check.lookup import no_such_duty, no_such_file, verdict_on
from loopdiscovery.assets.inventory.extra_assets import files_of
from loopdiscovery.guidance.duties.supplied import is_named, stated_at
from loopdiscovery.guidance.enforcing.known_gates import live_steps
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Enforcement, FindingRule
from loopdiscovery.repo.settings.records import ExtraAsset, ExtraDuty, KnownGate
from loopdiscovery.tools.command import Context


def stale_settings(survey: Survey) -> Iterator[Finding]:
    settings = survey.settings
    problems = [
        *((extra.place, extra.path, _of_asset(extra, survey)) for extra in settings.assets),
        *((extra.place, extra.subject, _of_duty(extra, survey)) for extra in settings.duties),
        *((known.place, known.duty, _of_gate(known, survey)) for known in settings.gates),
    ]
    for at, target, problem in problems:
        if problem:
            yield new_finding(
                FindingRule.STALE_SETTING,
                at.path,
                at.line,
                target,
                Reason("check.about", subject=target, problem=problem),
            )


def _of_asset(extra: ExtraAsset, survey: Survey) -> Reason | None:
    if files_of(survey.snapshot, extra):
        return None
    return no_such_file(extra.path, survey) or Reason("check.no-such-kind", kind=extra.kind)


def _of_duty(extra: ExtraDuty, survey: Survey) -> Reason | None:
    if extra.path and not stated_at(extra, survey.snapshot):
        return no_such_file(extra.path, survey) or Reason("check.quote-gone", path=extra.path)
    if extra.cwd and not survey.snapshot.is_dir(extra.cwd):
        return Reason("check.no-such-folder", path=extra.cwd)
    context = Context(path=extra.place.path, line=extra.place.line, cwd=extra.cwd or "")
    gone = survey.expander.missing(extra.command, context) if extra.command else ()
    return Reason("check.no-such-task", path=gone[0].path, name=gone[0].name) if gone else None


def _of_gate(known: KnownGate, survey: Survey) -> Reason | None:
    duties = [duty for duty in survey.single_duties if is_named(duty, known.duty)]
    if not duties:
        return no_such_duty(known.duty, None, survey)
    if not any(live_steps(known, survey.gates)):
        lacking = Reason("check.no-such-step", path=known.path, step=known.step)
        return no_such_file(known.path, survey) or lacking
    verdicts = [verdict_on(duty, survey) for duty in duties]
    if all(verdict.enforcement is Enforcement.UNENFORCED for verdict in verdicts):
        return Reason("check.gate-disproved", cause=verdicts[0].reason)
    return None
