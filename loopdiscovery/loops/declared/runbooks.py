"""Costly single tasks: manual runbooks with a step that cannot be taken back."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.duties.runbooks import SUBJECT, Risk, Runbook, find_runbooks, risk_of
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import AssetKind, Confidence, Decision, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.syntax.plain_text import counted, shorten

_HANDOFF_PRIORITY = 35
_QUIET_PRIORITY = 15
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


def runbook_loops(survey: Survey) -> list[Dossier]:
    """One loop for each kind of work, however many docs describe it."""
    found = (runbook for path in _candidates(survey) for runbook in find_runbooks(survey.snapshot, path))
    manual = [runbook for runbook in found if not _is_automated(runbook, survey)]
    by_work: dict[str, list[Runbook]] = {}
    for runbook in manual:
        if runbook.path in survey.reach.docs:
            by_work.setdefault(_NAMES[runbook.irreversible[0][0]][0], []).append(runbook)
    return [Dossier(loop=_loop(work, runbooks, survey)) for work, runbooks in by_work.items()]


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


def _loop(work: str, runbooks: list[Runbook], survey: Survey) -> Loop:
    runbook = max(runbooks, key=lambda runbook: len(runbook.commands))
    risk, step = runbook.irreversible[0]
    owner = _existing_owner(work, runbooks, survey)
    is_only_a_tag = all(risk is Risk.TAG for risk, _ in runbook.irreversible)
    script = None
    if owner:
        decision, action = Decision.TRY_EXISTING, f"Use {owner.path} for the next {work}"
    elif is_only_a_tag or len(runbook.commands) < _COMMANDS_WORTH_A_SCRIPT:
        decision, action = Decision.NEEDS_EVIDENCE, "See whether these few steps have gone wrong before scripting them"
    else:
        script = Owner(AssetKind.SCRIPT, f"{'script' if survey.snapshot.is_dir('script') else 'scripts'}/{work}.sh")
        decision, action = Decision.CREATE, f"Put the steps in {script.path}, stopping at the first that fails"
    return Loop(
        id=short_id("runbook", work),
        title=f"{runbook.path}:{runbook.line} ({shorten(runbook.title, 40)}) {risk.effect} by hand",
        signature=f"runbook {work}",
        commands=tuple(command.text for command in runbook.commands),
        recurrence=Recurrence.COSTLY_SINGLE,
        decision=decision,
        coverage=Coverage(EvidenceState.WIRED if owner else EvidenceState.MISSING),
        current_owner=owner or Owner(AssetKind.RULE, runbook.path, runbook.line),
        proposed_owner=script,
        confidence=Confidence.MEDIUM if script or owner else Confidence.LOW,
        priority_score=_HANDOFF_PRIORITY if script else _QUIET_PRIORITY,
        gap=f"{counted(len(runbook.commands), 'command')} to type, and `{shorten(step.text, 40)}` cannot be undone",
        action=action,
        acceptance=f"one command does the next {work}, and a failed step stops it before `{shorten(step.text, 40)}`",
        missing_proof=("how often it is done, and whether it has gone wrong",),
        evidence=tuple(_evidence(runbook, runbooks)),
    )


def _evidence(main: Runbook, runbooks: list[Runbook]) -> Iterator[Evidence]:
    yield Evidence(role=Role.PRIMARY, path=main.path, line=main.line, end_line=main.end_line, note=main.title)
    for risk, step in main.irreversible:
        yield Evidence(role=Role.SUPPORTING, path=step.path, line=step.line, note=f"`{step.text}` {risk.effect}")
    for other in runbooks:
        if other is not main:
            yield Evidence(role=Role.SUPPORTING, path=other.path, line=other.line, note=other.title)
