"""Costly single tasks: manual runbooks with a step that cannot be taken back."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.duties.runbooks import SUBJECT, Risk, Runbook, find_runbooks, risk_of
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation

_COMMANDS_WORTH_A_SCRIPT = 3
# Other docs on deploying are mostly for the product's users, not for its maintainers.
_MAINTAINERS_DOC = re.compile(
    r"runbook|(?:^|/)(?:releas(?:e|es|ing)(?:[-_](?:process|guide|checklist))?|publishing|contributing|maintain\w*"
    r"|develop(?:ment|ing)|operations)\.md$|^deploy\w*\.md$"
)
_NAMES = {
    Risk.PUBLISH: ("release", "publish"),
    Risk.TAG: ("release", "publish"),
    Risk.DEPLOY: ("deploy",),
    Risk.DATA: ("migrate",),
}


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    """One loop for each kind of work, however many docs describe it."""
    survey = inquiry.survey
    found = (runbook for path in _candidates(survey) for runbook in find_runbooks(survey.snapshot, path))
    manual = [runbook for runbook in found if not _is_automated(runbook, survey)]
    by_work: dict[str, list[Runbook]] = {}
    for runbook in manual:
        if runbook.path in survey.reach.docs:
            by_work.setdefault(_NAMES[runbook.irreversible[0][0]][0], []).append(runbook)
    return (Observation(short_id("runbook", work), _proposal(work, docs, survey)) for work, docs in by_work.items())


def _candidates(survey: Survey) -> Iterator[str]:
    guides = {guide.path: guide for guide in survey.inventory.guides}
    for path, guide in guides.items():
        if guide.kind is AssetKind.RULE or SUBJECT.search(_name(guide)):
            yield path
    docs = (path for path in survey.snapshot.files if path.endswith(".md") and path not in guides)
    yield from (path for path in docs if _MAINTAINERS_DOC.search(path.lower()))


def _is_automated(runbook: Runbook, survey: Survey) -> bool:
    """A workflow, script or task does the same, or is named for it. A tag that starts such a job is only its button."""
    risks = {risk for risk, _ in runbook.irreversible}
    names = [name for risk in risks for name in _NAMES[risk]]
    jobs = survey.gates.gates
    titles = [
        *(f"{basename(job.path)} {job.name}" for job in jobs),
        *(target.name for target in survey.expander.targets()),
        *(asset.path for asset in survey.assets if asset.kind is AssetKind.SCRIPT),
    ]
    if any(re.search(rf"(?<![a-z]){name}(?![a-z])", title.lower()) for name in names for title in titles):
        return True
    performed = {risk_of(str(leaf)) for job in jobs for leaf in job.leaves} - {None}
    return bool(performed) and risks <= {*performed, Risk.TAG}


def _name(guide: Guide) -> str:
    return basename(parent(guide.path) if guide.kind is AssetKind.SKILL else guide.path).lower()


def _existing_owner(work: str, runbooks: list[Runbook], survey: Survey) -> Owner | None:
    paths = {runbook.path for runbook in runbooks}
    guides = (guide for guide in survey.inventory.guides if guide.kind is not AssetKind.RULE)
    return next(
        (Owner(guide.kind, guide.path, 1) for guide in guides if guide.path in paths or work in _name(guide)), None
    )


def _proposal(work: str, runbooks: list[Runbook], survey: Survey) -> Proposal:
    runbook = max(runbooks, key=lambda runbook: len(runbook.commands))
    risk, step = runbook.irreversible[0]
    owner = _existing_owner(work, runbooks, survey)
    is_only_a_tag = all(risk is Risk.TAG for risk, _ in runbook.irreversible)
    script = None
    if owner:
        standing, fix = Standing.OWNED, Reason("runbook.use", path=owner.path, work=work)
    elif is_only_a_tag or len(runbook.commands) < _COMMANDS_WORTH_A_SCRIPT:
        standing, fix = Standing.UNPROVEN, Reason("runbook.see-first")
    else:
        script = Owner(AssetKind.SCRIPT, f"{'script' if survey.snapshot.is_dir('script') else 'scripts'}/{work}.sh")
        standing, fix = Standing.LACKING, Reason("runbook.script-it", path=script.path)
    return Proposal(
        title=Reason("runbook.by-hand", place=Place(runbook.path, runbook.line), risk=risk.effect),
        standing=standing,
        why=Reason("runbook.why", commands=len(runbook.commands), step=step.text),
        fix=fix,
        done_if=Reason("runbook.done", work=work, step=step.text),
        current=owner or Owner(AssetKind.RULE, runbook.path, runbook.line),
        proposed=script,
        harm=Harm.SMALL,
        confidence=Confidence.MEDIUM if script or owner else Confidence.LOW,
        signature=f"runbook {work}",
        commands=tuple(command.text for command in runbook.commands),
        recurrence=Recurrence.COSTLY_SINGLE,
        configured=EvidenceState.WIRED if owner else EvidenceState.MISSING,
        missing_proof=(Reason("runbook.proof"),),
        evidence=tuple(_evidence(runbook, runbooks)),
    )


def _evidence(main: Runbook, runbooks: list[Runbook]) -> Iterator[Evidence]:
    yield Evidence(role=Role.PRIMARY, path=main.path, line=main.line, end_line=main.end_line, note=main.title)
    for risk, step in main.irreversible:
        yield Evidence(
            role=Role.SUPPORTING,
            path=step.path,
            line=step.line,
            note=Reason("runbook.step", step=step.text, risk=risk.effect),
        )
    for other in runbooks:
        if other is not main:
            yield Evidence(role=Role.SUPPORTING, path=other.path, line=other.line, note=other.title)
