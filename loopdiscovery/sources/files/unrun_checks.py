"""Checks that nothing runs: one loop for each language of a project, and one in all for a repository without CI."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.main_tools import main_tools
from loopdiscovery.assets.checks.suites.report import cause_of
from loopdiscovery.assets.checks.suites.suite import Gap
from loopdiscovery.guidance.enforcing.check_commands import parts_for
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.held_checks import is_only_for_releases
from loopdiscovery.guidance.enforcing.reasons import where
from loopdiscovery.guidance.enforcing.remedy import from_root, nearest_step
from loopdiscovery.guidance.enforcing.unrun_checks import Unrun, is_never_run
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Part, Shortfall
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import withhold
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename, is_within
from loopdiscovery.sources.files.by_hand import asked_for_by_subject
from loopdiscovery.sources.files.duty_gaps import caught, mending, waits_for_ci
from loopdiscovery.sources.files.minor_checks import is_only_bundled, named_at, why_minor
from loopdiscovery.sources.files.suite_homes import can_run_as_it_is
from loopdiscovery.sources.files.unrun_tests import steps_for
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Case, Observation, ToRun, about
from loopdiscovery.sources.owners import as_named, home_for, new_gate_owner
from loopdiscovery.tools.catalogue.entry import Activity

_FEWEST_TESTS = 3  # for which alone a project would set up CI
_FEWEST_CASES = 20  # in fewer files


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    groups: dict[str, list[Unrun]] = defaultdict(list)
    in_part: dict[str, list[Unrun]] = defaultdict(list)
    required = [case.verdict for case in inquiry.cases() if case.verdict and case.proposal.harm is Harm.UNRUN_CHECK]
    asked = {
        part.key for one in required for part in one.parts if part.shortfall in NEVER_STARTED and not part.leaf.cwd
    }
    for unrun in survey.unrun_checks:
        is_asked = unrun.checks[0].run.key in asked and not survey.has_no_ci
        if why := Reason("unrun.a-rule-speaks-for-it") if is_asked else why_minor(unrun, survey):
            survey.withheld.append(withhold(unrun.finding.path, unrun.finding.line, unrun.finding.target, why))
            yield from _loop(_own_key(unrun), [unrun], survey, Harm.SLIGHT)
        elif not is_never_run(unrun.checks[0]):
            in_part[_own_key(unrun)].append(unrun)
        else:
            tool = main_tools().get(unrun.checks[0].run.key)
            is_implied = is_only_bundled(unrun, survey) and not any(one.task for one in unrun.checks[0].definitions)
            project = "" if is_implied else unrun.project  # or each bundle would take a slot for the same news
            groups[short_id("unrun", tool.language, project) if tool else _own_key(unrun)].append(unrun)
    yield from (observation for key, group in in_part.items() for observation in _loop(key, group, survey))
    if survey.has_no_ci:
        yield from _no_ci([unrun for group in groups.values() for unrun in group], inquiry)
    else:
        yield from (observation for key, group in groups.items() for observation in _loop(key, group, survey))


def _own_key(unrun: Unrun) -> str:
    first = unrun.checks[0]
    if first.run.source and first.definitions:
        return short_id("uncalled", first.definitions[0].command)
    return short_id("unrun", unrun.finding.target)


def _loop(key: str, group: list[Unrun], survey: Survey, harm: Harm | None = None) -> Iterator[Observation]:
    parts = parts_for([check for unrun in group for check in unrun.checks], survey.snapshot)
    proposal = _proposal(group, parts, survey)
    if not is_never_run(group[0].checks[0]):
        proposal = mending(proposal, parts[0])
        others = tuple(dict.fromkeys(part.fault_at for part in parts if part.fault_at != parts[0].fault_at))
        proposal = (
            replace(proposal, fix=Reason("unrun.likewise", fix=proposal.fix, others=others)) if others else proposal
        )
    findings = (unrun.finding for unrun in group)
    proposal, first = replace(proposal, harm=harm or proposal.harm), group[0].checks[0]
    if harm is Harm.SLIGHT and first.run.source and first.definitions:
        proposal = asked_for_by_subject(proposal, first.definitions[0].task, survey)
    yield from about(key, proposal, ToRun(tuple(parts)), *findings)


def _proposal(group: list[Unrun], parts: list[Part], survey: Survey) -> Proposal:
    first, files = group[0].checks[0], max(unrun.file_count for unrun in group)
    beside = nearest_step(first.run.activity, survey.enforcer.gate_runs, first.run)
    owner = home_for(parts, beside, survey)
    tools = tuple(dict.fromkeys(unrun.checks[0].run.label for unrun in group))
    folders = tuple(dict.fromkeys(check.folder for unrun in group for check in unrun.checks))
    commands = tuple(dict.fromkeys(part.check_command for part in parts if part.check_command))
    gate = basename(owner.path)
    named = list(dict.fromkeys(line for unrun in group for line in named_at(unrun, survey)))
    is_bundled = all(is_only_bundled(unrun, survey) for unrun in group)
    return Proposal(
        title=Reason("unrun.title", tools=tools, folders=folders if all(folders) else ()),
        standing=Standing.LACKING,
        why=Reason("unrun.only-bundled", why=_why(group)) if is_bundled else _why(group),
        fix=Reason("gap.add" if commands else "gap.add-something", checks=commands, gate=as_named(owner, survey)),
        done_if=Reason("gap.fails", what=caught(parts[0]), gate=gate),
        current=Owner(AssetKind.SCRIPT, first.place.path, first.place.line),
        proposed=owner,
        harm=Harm.UNRUN_CHECK,
        weight=files * (1 + bool(named)),
        signature=" + ".join(unrun.finding.target for unrun in group),
        commands=commands,
        configured=EvidenceState.PRESENT,
        extent=Reason("unrun.files", files=files) if files else None,
        evidence=(*_evidence(group), *named),
    )


def _why(group: Sequence[Unrun]) -> Reason:
    first = group[0].checks[0]
    if not is_never_run(first):
        return Reason("loop.as-found", message=group[0].finding.message)
    if first.definitions and first.definitions[0].script:
        return Reason("unrun.why-script", place=first.place, nearest=group[0].nearest)
    places = tuple(unrun.checks[0].place for unrun in group)
    is_plural = group[1:] and not first.ruling.runs
    return Reason(
        "unrun.why", places=places, nearest=Reason("unrun.nothing-runs-them") if is_plural else group[0].nearest
    )


def _evidence(group: Sequence[Unrun]) -> tuple[Evidence, ...]:
    findings = (unrun.finding for unrun in group)
    return tuple(Evidence(role=Role.PRIMARY, path=one.path, line=one.line, note=one.message) for one in findings)


def _no_ci(group: list[Unrun], inquiry: Inquiry) -> Iterator[Observation]:
    """Its id is that of the first duty that asks for a check, if there is one."""
    survey = inquiry.survey
    duties = [case for case in inquiry.cases() if _asks_for_ci(case)]
    stated_parts = (part for case in duties if case.verdict for part in case.verdict.parts)
    asked = [part for part in stated_parts if part.shortfall in NEVER_STARTED or part.starts_its_hook]
    suites = [gap for suite in survey.suites for gap in suite.gaps if not gap.by_hand and not gap.needs_set_up]
    suites = [gap for gap in suites if not any(part.key == gap.tool for part in asked)]
    late = _at_release(survey)
    if not group and not suites and not late and not duties[1:]:
        return
    parts = [*asked, *parts_for([check for unrun in group for check in unrun.checks], survey.snapshot)]
    ready = [gap for gap in suites if _is_ready(gap, survey)]
    tests = tuple(dict.fromkeys((gap.command, gap.starter.folder) for gap in ready))
    unasked = (run for run in late if not any(part.key == run.check.key for part in asked))
    tests += tuple(dict.fromkeys(filter(None, map(_as_a_first_step, unasked))))
    lead = next((case for case in duties if case.proposal.asks_for_action), None)
    proposal = _first_workflow(parts, suites, tests, survey)
    if late:
        proposal = _too_late(proposal, late, parts, suites)
    stated = (one for case in duties for one in case.proposal.evidence if one.role is Role.PRIMARY)
    proposal = replace(proposal, evidence=(*stated, *_evidence(group), *proposal.evidence))
    is_few = sum(len(gap.files) for gap in suites) < _FEWEST_TESTS and sum(gap.cases for gap in ready) < _FEWEST_CASES
    if not parts and not late and is_few:
        proposal = replace(proposal, harm=Harm.SLIGHT)
    if lead:
        own = lead.proposal
        proposal = replace(proposal, current=own.current, configured=own.configured, signature=own.signature)
        proposal = replace(proposal, recurrence=Recurrence.DECLARED, confidence=Confidence.HIGH)
    key = lead.key if lead else short_id("unrun", "no-ci")
    yield from about(key, proposal, ToRun(tuple(parts), tests), *(unrun.finding for unrun in group))


def _at_release(survey: Survey) -> list[Run]:
    runs = (run for run in survey.enforcer.gate_runs.only_ci.runs if run.check.activity is Activity.TEST)
    return [run for run in runs if not run.leaf.swallowed and is_only_for_releases(run.gate, survey.snapshot)]


def _as_a_first_step(run: Run) -> tuple[str, str] | None:
    """The release's own command, which may leave out tests that are known to fail, and its folder."""
    text = run.leaf.chain[0].text if run.leaf.chain else "$"
    folder = run.leaf.cwd if len(run.leaf.chain) == 1 else ""
    is_plain = "$" not in text + run.leaf.cwd and folder == run.leaf.cwd
    return (re.sub(r" --no-(?:restore|build)\b", "", text), folder) if is_plain else None


def _too_late(proposal: Proposal, late: list[Run], parts: list[Part], suites: list[Gap]) -> Proposal:
    tools = (*(run.check.label for run in late), *(p.key for p in parts if p.shortfall is Shortfall.NOT_ON_CHANGE))
    never = _unrun([part for part in parts if part.shortfall is not Shortfall.NOT_ON_CHANGE], suites)
    why = Reason("unrun.why-at-release", where=where(late), tools=tuple(dict.fromkeys(tools)), unrun=never)
    step = Evidence(role=Role.PRIMARY, path=late[0].place.path, line=late[0].place.line, note=why)
    return replace(proposal, title=Reason("unrun.at-release"), why=why, evidence=(step, *proposal.evidence))


def _unrun(parts: list[Part], suites: list[Gap]) -> tuple[Reason, ...]:
    tests = [Reason("unrun.test-files", files=sum(len(gap.files) for gap in suites))] if suites else []
    return (*tests, *(Reason("unrun.tool", tool=tool) for tool in dict.fromkeys(part.key for part in parts)))


def _is_ready(gap: Gap, survey: Survey) -> bool:
    """Its command starts no test that needs more. It may also enter the projects below its own."""
    gaps = (other for suite in survey.suites for other in suite.gaps if other.language is gap.language)
    others = (one for one in gaps if one.starter == gap.starter or _is_below(one.folder, gap.folder))
    return all(can_run_as_it_is(other, survey) for other in others)


def _is_below(folder: str, home: str) -> bool:
    return folder != home and is_within(folder, home)


def _asks_for_ci(case: Case) -> bool:
    is_open = case.proposal.standing is Standing.LACKING
    return is_open and case.verdict is not None and waits_for_ci(case.statements[0], case.verdict)


def _first_workflow(parts: list[Part], suites: list[Gap], ready: Sequence[tuple[str, str]], survey: Survey) -> Proposal:
    owner, tests = new_gate_owner(survey), sum(len(gap.files) for gap in suites)
    commands = (*(from_root(*each) for each in ready), *(part.check_command for part in parts))
    commands = tuple(dict.fromkeys(filter(None, commands)))
    later = steps_for([gap for gap in suites if (gap.command, gap.starter.folder) not in ready])
    what = Reason("gap.catches-test", path="") if ready or not parts else caught(parts[0])
    return Proposal(
        title=Reason("unrun.no-ci"),
        standing=Standing.LACKING,
        why=Reason("unrun.nothing-runs", unrun=_unrun(parts, suites)),
        fix=Reason("unrun.add-workflow", commands=commands, path=owner.path, later=later),
        done_if=Reason("gap.fails", what=what, gate=basename(owner.path)),
        proposed=owner,
        harm=Harm.UNRUN_CHECK,
        weight=tests + len(parts),
        signature="no CI",
        commands=commands,
        evidence=tuple(
            Evidence(role=Role.PRIMARY, path=gap.place.path, line=gap.place.line, note=cause_of(gap)) for gap in suites
        ),
    )
