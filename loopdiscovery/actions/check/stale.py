"""`stale-setting`: the settings vouch for something that the repository no longer has."""

from collections.abc import Iterator

from loopdiscovery.actions.check.duties import no_such_duty, single_duties, verdict_on
from loopdiscovery.actions.check.paths import no_such_file
from loopdiscovery.assets.inventory.supplied import files_of
from loopdiscovery.guidance.duties.supplied import is_named, stated_at
from loopdiscovery.guidance.enforcing.known_gates import live_steps
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, new_finding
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
            yield new_finding(FindingRule.STALE_SETTING, at.path, at.line, target, f"`{target}`: {problem}")


def _of_asset(extra: ExtraAsset, survey: Survey) -> str:
    if files_of(survey.snapshot, extra):
        return ""
    return no_such_file(extra.path, survey) or f"it holds no {extra.kind}"


def _of_duty(extra: ExtraDuty, survey: Survey) -> str:
    if extra.path and not stated_at(extra, survey.snapshot):
        return no_such_file(extra.path, survey) or f"{extra.path} no longer has the words of `quote`"
    if extra.cwd and not survey.snapshot.is_dir(extra.cwd):
        return f"there is no folder {extra.cwd}"
    context = Context(path=extra.place.path, line=extra.place.line, cwd=extra.cwd or "")
    gone = survey.expander.missing(extra.command, context) if extra.command else ()
    return f"{gone[0].path} has no task `{gone[0].name}`" if gone else ""


def _of_gate(known: KnownGate, survey: Survey) -> str:
    duties = [duty for duty in single_duties(survey) if is_named(duty, known.duty)]
    if not duties:
        return no_such_duty(known.duty, None, survey)
    if not any(live_steps(known, survey.gates)):
        lacking = f"{known.path} has no step `{known.step}` that runs on a change and can fail"
        return no_such_file(known.path, survey) or lacking
    verdicts = [verdict_on(duty, survey) for duty in duties]
    if all(verdict.enforcement is Enforcement.UNENFORCED for verdict in verdicts):
        return f"a Gate can be named only for an unresolved duty, and the files show that {verdicts[0].reason}"
    return ""
