"""Tests that never run in CI: one loop for each cause. A duty to run them is the same loop, and lends it its id."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import commonpath

from loopdiscovery.assets.checks.suites.collection import Limit
from loopdiscovery.assets.checks.suites.collector import taken_by
from loopdiscovery.assets.checks.suites.languages import JAVASCRIPT
from loopdiscovery.assets.checks.suites.report import cause_of, finding_of, home_of
from loopdiscovery.assets.checks.suites.suite import Gap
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
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.files.guide_lines import lines_that_give
from loopdiscovery.sources.files.suite_homes import (
    Home,
    comes_before_its_build,
    home_of_step,
    is_for_one_purpose,
    needs_more,
)
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Observation, about
from loopdiscovery.tools.catalogue.entry import Activity

_FEW = 3
_MANY_CASES = 15
_A_PROJECTS_CASES = 10  # fewer will do where nothing else tests the project
_LONGEST_FOLDER = 36
_OF_TOOLING = re.compile(r"(?:^|/)(?:scripts?|tools|hack|\.github)/")
_ABSENT = (Shortfall.NOT_RUN, Shortfall.NARROW_SCOPE)


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    groups: dict[str, list[Gap]] = defaultdict(list)
    for gap in survey.test_gaps:
        groups[_cause(gap)].append(gap)
    duties = [case for case in inquiry.cases() if groups and case.verdict and speaks_for(case.verdict, survey)]
    asked = {duty.key: _files_asked(duty.verdict, survey) for duty in duties if duty.verdict}
    lent: set[str] = set()
    holes: set[str] = set()  # the languages that have one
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
        is_stray = proposal.harm is Harm.SLIGHT and not gaps[0].by_hand
        if is_stray and (pointed_at := lines_that_give((path for path in gaps[0].paths if "/" in path), survey)):
            notes = (replace(line, note=Reason("suite.named-in-a-rule")) for line in pointed_at)
            proposal = replace(proposal, harm=Harm.SMALL, evidence=(*proposal.evidence, *notes))
        if proposal.harm is Harm.HOLE and gaps[0].language.name in holes:  # the same news again, and smaller
            proposal = replace(proposal, harm=Harm.SMALL)
        holes.update([gaps[0].language.name] if proposal.harm is Harm.HOLE else [])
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
    where = gap.left.name if gap.left.limit is Limit.BUILD_TAG else where
    kind = "manual" if gap.by_hand else "system" if gap.needs_set_up else ""
    kind += " unscripted" * (gap.left.limit is Limit.NO_STEP and not gap.command)
    return " ".join(f"unrun {kind} {gap.language.name} tests: {gap.left.limit} {where}".split())


def _proposal(cause: str, gaps: list[Gap], survey: Survey) -> Proposal:
    first, files = gaps[0], _files(gaps)
    has_limit = first.left.limit is not Limit.NO_STEP
    homes = [] if has_limit else [home_of_step(gap, survey) for gap in gaps[: 1 if first.by_hand else None]]
    job = first.run.place if first.run else None
    if homes:
        gate = Owner(AssetKind.GATE, homes[0].path, homes[0].after or None)
    else:
        gate = Owner(AssetKind.GATE, (job or first.place).path, (job or first.place).line)
    owner = (
        Owner(AssetKind.GATE, first.place.path, first.place.line)
        if has_limit and not is_for_one_purpose(first)
        else gate
    )
    notes = [(Role.PRIMARY, gap.place, finding_of(gap).message) for gap in gaps]
    notes += (
        [(Role.SUPPORTING, job, Reason("suite.runs-the-nearest"))] if job and first.run and job != first.place else []
    )
    main = main_part(gaps, survey)[0]
    return Proposal(
        title=_title(gaps),
        standing=Standing.LACKING,
        why=cause_of(first, len(files)) if has_limit else _no_step(gaps),
        fix=Reason("suite.fix-by-hand") if first.by_hand else _fix(gaps, homes, survey),
        done_if=Reason(
            "suite.done-if",
            path=home_of(main.files) or main.files[0],
            gate=basename(homes[gaps.index(main)].path if homes[1:] else gate.path),
        ),
        current=Owner(AssetKind.GATE, job.path, job.line) if job else None,
        proposed=owner,
        harm=_harm(gaps),
        weight=len(files),
        confidence=Confidence.HIGH if has_limit or first.command else Confidence.MEDIUM,
        signature=cause,
        commands=(first.command,) if first.command else (),
        configured=EvidenceState.WIRED if first.run else EvidenceState.MISSING,
        evidence=tuple(Evidence(role=role, path=at.path, line=at.line, note=note) for role, at, note in notes),
    )


def main_part(gaps: list[Gap], survey: Survey) -> list[Gap]:
    """Those that the Fix asks to run now. The first is the one that shows it done."""
    ordered = sorted(gaps, key=lambda gap: (not gap.command, -len(gap.files)))
    return [gap for gap in ordered if gap.left.limit is not Limit.NO_STEP or not needs_more(gap, survey)] or ordered


def _title(gaps: list[Gap]) -> Reason:
    """Tells one suite from another by its folder, or else by its runner."""
    files = _files(gaps)
    homes = (home_of(files), commonpath([gap.folder for gap in gaps]))
    folder = next((home for home in homes if 0 < len(home) <= _LONGEST_FOLDER), "")
    tool, *others = {gap.tool for gap in gaps}
    language = gaps[0].language
    is_plain = others or tool == JAVASCRIPT.tool or (language is not JAVASCRIPT and " " in tool)
    kind = language.name if is_plain else Reason("suite.runner", tool=tool.split()[0])
    return Reason("suite.title", count=len(files), folder=folder, kind="" if folder else kind)


def _harm(gaps: list[Gap]) -> Harm:
    """A stray file or two, or a few that no runner is set up for, is no net that anyone believes in."""
    first, files = gaps[0], _files(gaps)
    if first.by_hand:
        return Harm.SLIGHT
    if first.left.limit is Limit.PROJECT:  # someone chose the others
        return Harm.SMALL if len(files) > 1 else Harm.SLIGHT
    if len(files) > _FEW:
        return Harm.SMALL if first.needs_set_up else Harm.HOLE
    if first.left.limit is Limit.PATTERN and not first.has_neighbours:
        return Harm.SLIGHT
    if first.left.limit is Limit.NO_STEP and not first.command:
        return Harm.SLIGHT
    if len(files) < _FEW:
        if any(gap.is_forgotten for gap in gaps):
            return Harm.SMALL
        cases = sum(gap.cases for gap in gaps)
        is_kept_up = cases >= _A_PROJECTS_CASES or bool(files[1:] and first.starter.script)
        if first.left.limit is Limit.NO_STEP and is_kept_up and not _OF_TOOLING.search(files[0]):
            return Harm.SMALL
        return Harm.SMALL if cases >= _MANY_CASES and (first.has_neighbours or len(files) > 1) else Harm.SLIGHT
    return Harm.SMALL if all(map(_OF_TOOLING.search, files)) else Harm.HOLE


def _folders(gaps: list[Gap]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(gap.folder or home_of(gap.files) or Reason("suite.root") for gap in gaps))


def _no_step(gaps: list[Gap]) -> Reason:
    if gaps[0].starter.script and not gaps[1:]:
        return cause_of(gaps[0])
    if (run := gaps[0].run) and run.leaf.cwd and all(run.leaf.cwd != gap.folder for gap in gaps):
        return Reason("suite.elsewhere", place=run.place, folder=run.leaf.cwd, folders=_folders(gaps))
    if all(gap.starter.script for gap in gaps):
        places = tuple(dict.fromkeys(gap.starter.script for gap in gaps))
        return Reason("suite.all-uncalled", places=places)
    tools = tuple(dict.fromkeys(gap.tool for gap in gaps if gap.tool != JAVASCRIPT.tool)) or (JAVASCRIPT.tool,)
    return Reason("suite.nowhere", tools=tools, folders=_folders(gaps) if any(gap.folder for gap in gaps) else ())


def _named(home: Home, survey: Survey) -> str:
    code = "suite.new-job" if survey.snapshot.is_file(home.path) else "suite.new-workflow"
    return basename(home.path) if home.gate else Reason(code, path=basename(home.path))


def _fix(gaps: list[Gap], homes: list[Home], survey: Survey) -> Reason:
    first, left = gaps[0], gaps[0].left
    if left.limit is Limit.NO_STEP:
        gates = tuple(dict.fromkeys(_named(home, survey) for home in homes))
        if not first.command:
            folders = _folders(gaps) if any(gap.folder for gap in gaps) else ()
            tools = tuple(dict.fromkeys(gap.tool for gap in gaps if gap.tool != JAVASCRIPT.tool))
            return Reason("suite.fix-no-command", tools=tools, folders=folders, paths=gates)
        needy = first.needs_set_up.args["word"] if first.needs_set_up else ""
        later = [] if needy else [gap for gap in gaps if needs_more(gap, survey)]
        steps = steps_for([gap for gap in gaps if gap not in later]) or steps_for(gaps)
        return Reason("suite.fix-no-step", steps=steps, paths=gates, needy=needy, later=_folders(later))
    if left.limit is Limit.OPERANDS and comes_before_its_build(first, survey):
        return Reason("suite.fix-own-script", steps=steps_for(gaps))
    paths = tuple(dict.fromkeys(path for gap in gaps for path in gap.paths))
    if left.limit is Limit.BUILD_TAG:  # Go tests packages
        paths = tuple(dict.fromkeys(parent(path) or "." if path.endswith(".go") else path for path in paths))
    kind: str = "list" if left.name == "testpaths" else left.limit
    kind = "out-of-reach" if kind is Limit.PATTERN and not first.has_neighbours else kind
    kind = "own-step" if is_for_one_purpose(first) else kind
    return Reason(f"suite.fix-{kind}", paths=paths, name=left.name, entry=left.entry, command=first.tool)


def steps_for(gaps: list[Gap]) -> tuple[Reason, ...]:
    """Each command that is known, with the folders to run it in."""
    folders: dict[str, dict[str, None]] = defaultdict(dict)
    for gap in gaps:
        if gap.command:
            folders[gap.command][gap.starter.folder] = None
    root = Reason("suite.root")
    return tuple(
        Reason("suite.run-in", command=command, folders=tuple(one or root for one in own) if any(own) else ())
        for command, own in folders.items()
    )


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
