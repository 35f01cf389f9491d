"""Tests that never run in CI: one loop for each cause. A duty to run them is the same loop, and lends it its id."""

import re
from collections import defaultdict
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.collection import Limit
from loopdiscovery.assets.checks.suites.collector import taken_by
from loopdiscovery.assets.checks.suites.languages import JAVASCRIPT
from loopdiscovery.assets.checks.suites.report import cause_of, finding_of, home_of
from loopdiscovery.assets.checks.suites.suite import Gap
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.verdict import Shortfall, Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import withhold
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.files.guide_lines import lines_that_give
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Observation, about
from loopdiscovery.tools.catalogue.entry import Activity

_FEW = 3
_OF_TOOLING = re.compile(r"(?:^|/)(?:scripts?|tools|hack|\.github)/")
_ABSENT = (Shortfall.NOT_RUN, Shortfall.NARROW_SCOPE)
NEW_WORKFLOW = ".github/workflows/test.yml"


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    groups: dict[str, list[Gap]] = defaultdict(list)
    for gap in survey.test_gaps:
        groups[_cause(gap)].append(gap)
    duties = [case for case in inquiry.cases() if groups and case.verdict and speaks_for(case.verdict, survey)]
    asked = {duty.key: _files_asked(duty.verdict, survey) for duty in duties if duty.verdict}
    lent: set[str] = set()
    for cause, gaps in sorted(groups.items(), key=lambda group: -len(_files(group[1]))):
        gaps.sort(key=lambda gap: (not gap.command, -len(gap.files)))
        asking = [duty for duty in duties if not gaps[0].by_hand and not asked[duty.key].isdisjoint(_files(gaps))]
        key = next((duty.key for duty in asking if duty.key not in lent), short_id("unrun-tests", cause))
        lent.add(key)
        if why := gaps[0].by_hand:
            survey.withheld += (
                withhold(gap.place.path, gap.place.line, gap.files[0], gap.by_hand or why) for gap in gaps
            )
        proposal = _proposal(cause, gaps, survey)
        if not asking:
            named = lines_that_give(proposal.commands, survey)
            proposal = replace(proposal, evidence=(*proposal.evidence, *named))
        yield from about(key, _as_asked(proposal, asking, key) if asking else proposal, *map(finding_of, gaps))


def speaks_for(verdict: Verdict, survey: Survey) -> bool:
    """All that a duty lacks is test files, which this source reports or has reason not to."""
    gaps = [part for part in verdict.parts if part.enforcement.is_gap]
    if not gaps or any(part.activity is not Activity.TEST or part.shortfall not in _ABSENT for part in gaps):
        return False
    asked = _files_asked(verdict, survey)
    is_narrow = bool(asked) and all(part.shortfall is Shortfall.NARROW_SCOPE for part in gaps)
    return is_narrow or any(not gap.by_hand and not asked.isdisjoint(gap.files) for gap in survey.test_gaps)


def _files_asked(verdict: Verdict, survey: Survey) -> set[str]:
    return {path for part in verdict.parts if part.enforcement.is_gap for path in taken_by(part.leaf, survey.snapshot)}


def _files(gaps: list[Gap]) -> list[str]:
    return [path for gap in gaps for path in gap.files]


def _cause(gap: Gap) -> str:
    """Readable, and free of line numbers. Suites that no step enters are added in one sitting."""
    where = "" if gap.left.limit is Limit.NO_STEP else f"{gap.left.name} in {gap.place.path}"
    return " ".join(f"unrun {'manual' * bool(gap.by_hand)} {gap.language.name} tests: {gap.left.limit} {where}".split())


def _proposal(cause: str, gaps: list[Gap], survey: Survey) -> Proposal:
    first, files = gaps[0], _files(gaps)
    other = None if first.run else likeliest_job(survey)
    job = first.run.place if first.run else Place(other.path, other.line) if other else None
    gate = Owner(AssetKind.GATE, job.path, job.line) if job else Owner(AssetKind.GATE, NEW_WORKFLOW)
    has_limit = first.left.limit is not Limit.NO_STEP
    owner = Owner(AssetKind.GATE, first.place.path, first.place.line) if has_limit else gate
    notes = [(Role.PRIMARY, gap.place, finding_of(gap).message) for gap in gaps]
    notes += (
        [(Role.SUPPORTING, job, Reason("suite.runs-the-nearest"))] if job and first.run and job != first.place else []
    )
    return Proposal(
        title=Reason("suite.title", count=len(files)),
        standing=Standing.LACKING,
        why=cause_of(first) if has_limit else _no_step(gaps),
        fix=Reason("suite.fix-by-hand") if first.by_hand else _fix(gaps, basename(gate.path)),
        done_if=Reason("suite.done-if", path=home_of(first.files) or first.files[0], gate=basename(gate.path)),
        current=gate if first.run else None,
        proposed=owner,
        harm=_harm(gaps),
        weight=len(files),
        confidence=Confidence.HIGH if has_limit or first.command else Confidence.MEDIUM,
        signature=cause,
        commands=(first.command,) if first.command else (),
        configured=EvidenceState.WIRED if first.run else EvidenceState.MISSING,
        evidence=tuple(Evidence(role=role, path=at.path, line=at.line, note=note) for role, at, note in notes),
    )


def _harm(gaps: list[Gap]) -> Harm:
    """A stray test or two of a helper script, or that no runner is set up for, is no net that anyone believes in."""
    files = _files(gaps)
    is_aside = all(gap.left.limit is Limit.NO_STEP and not gap.command for gap in gaps)
    is_stray = len(files) <= _FEW and (is_aside or all(_OF_TOOLING.search(path) for path in files))
    return Harm.SLIGHT if gaps[0].by_hand or (is_stray and len(files) == 1) else Harm.SMALL if is_stray else Harm.HOLE


def likeliest_job(survey: Survey) -> Gate | None:
    """One that checks each change already."""
    jobs = [gate for gate in survey.gates.gates if gate.wired and gate.on_change and not gate.is_git_hook]
    checking = [gate for gate in jobs if any(leaf.use.checks for leaf in gate.leaves)]
    checking = [gate for gate in checking if not any(leaf.activity is Activity.SHIP for leaf in gate.leaves)]
    return min(checking, key=lambda gate: (bool(gate.filters), "pull_request" not in gate.events), default=None)


def _folders(gaps: list[Gap]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(gap.folder or home_of(gap.files) or Reason("suite.root") for gap in gaps))


def _no_step(gaps: list[Gap]) -> Reason:
    if (run := gaps[0].run) and run.leaf.cwd and run.leaf.cwd != gaps[0].folder:
        return Reason("suite.elsewhere", place=run.place, folder=run.leaf.cwd, folders=_folders(gaps))
    tools = tuple(dict.fromkeys(gap.tool for gap in gaps if gap.tool != JAVASCRIPT.tool)) or (JAVASCRIPT.tool,)
    return Reason("suite.nowhere", tools=tools, folders=_folders(gaps) if any(gap.folder for gap in gaps) else ())


def _fix(gaps: list[Gap], gate: str) -> Reason:
    first, left = gaps[0], gaps[0].left
    if left.limit is Limit.NO_STEP:
        folders = _folders(gaps) if any(gap.folder for gap in gaps) else ()
        code = "suite.fix-no-step" if first.command else "suite.fix-no-command"
        return Reason(code, command=first.command, folders=folders, path=gate)
    paths = tuple(dict.fromkeys(path for gap in gaps for path in gap.paths))
    kind = "list" if left.name == "testpaths" else left.limit
    return Reason(f"suite.fix-{kind}", paths=paths, name=left.name, entry=left.entry)


def _as_asked(proposal: Proposal, duties: list[Case], key: str) -> Proposal:
    duty = next((duty for duty in duties if duty.key == key), duties[0])
    own, first = duty.proposal, duty.statements[0]
    stated = [one for each in duties for one in each.proposal.evidence if one.role is Role.PRIMARY]
    return replace(
        proposal,
        why=Reason("suite.why", cause=proposal.why, rule=Place(first.path, first.line)),
        current=own.current,
        configured=own.configured,
        confidence=Confidence.HIGH,
        weight=2 * proposal.weight + own.weight,
        signature=own.signature if duty.key == key else proposal.signature,
        commands=own.commands or proposal.commands,
        recurrence=Recurrence.DECLARED,
        evidence=(*stated, *proposal.evidence),
    )
