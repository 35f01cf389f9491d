"""What would close the gap between a duty and its Gates."""

from collections.abc import Sequence

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.held_checks import is_only_for_releases
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Part, Shortfall, Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Confidence, DutyType
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.owners import as_named, automation_owner, edit_guard_owner, gate_owner, home_for
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import LostBy

# The ways in which a Gate that looks complete is not, the worst first.
_AT_FAULT = {
    Shortfall.SWALLOWED: Standing.AT_FAULT,
    Shortfall.NARROW_DIFF: Standing.LACKING,
    Shortfall.NOT_COMPARED: Standing.LACKING,
    Shortfall.FILTERED: Standing.LACKING,
    Shortfall.UNWIRED: Standing.AT_FAULT,
    Shortfall.NARROW_SCOPE: Standing.LACKING,
    Shortfall.MUTED: Standing.LACKING,
    Shortfall.LAXER: Standing.LACKING,
}
_LESS_THAN_A_HOLE = (Shortfall.NARROW_SCOPE, Shortfall.LAXER, Shortfall.UNWIRED)
_CAUGHT = (Activity.TEST, Activity.LINT, Activity.FORMAT, Activity.TYPECHECK, Activity.GENERATE, Activity.LOCK)


def closing_the_gap(stated: Proposal, statement: Statement, verdict: Verdict, survey: Survey) -> Proposal:
    """`stated` says what the guide requires."""
    gaps = [part for part in verdict.parts if part.enforcement.is_gap]
    faulty = [part for part in gaps if part.shortfall in _AT_FAULT and (part.fault_at or part.gate)]
    faulty = [part for part in faulty if not part.starts_its_hook]
    why = Reason("duty.why", asked=stated.title, found=verdict.reason)
    gap = replace(stated, standing=Standing.LACKING, why=why)
    if statement.type is DutyType.CADENCE:
        gap = replace(
            gap,
            title=Reason("gap.unscheduled", commands=stated.commands),
            proposed=_extension(verdict, AssetKind.AUTOMATION) or automation_owner(survey),
            fix=Reason("gap.schedule-it"),
            done_if=Reason("gap.runs-alone"),
            harm=Harm.SMALL,
        )
    elif faulty:
        gap = mending(gap, min(faulty, key=lambda part: list(_AT_FAULT).index(part.shortfall or Shortfall.UNKNOWN)))
        unrun = {part.check_command: 0 for part in gaps if part.shortfall in NEVER_STARTED and part.check_command}
        gap = replace(gap, fix=Reason("gap.and-add", fix=gap.fix, checks=tuple(unrun)))
    elif statement.type is DutyType.PROTECTED_PATH:
        gap = _protect(gap, statement.target_paths, survey)
    elif gaps and not statement.trigger_paths:
        gap = adding(gap, statement, gaps, home_for(gaps, verdict.extend_at, survey), survey)
    else:
        gap = adding(gap, statement, gaps, _extension(verdict, AssetKind.GATE) or gate_owner(survey), survey)
    if statement.guide.kind is AssetKind.RULE:
        return gap
    # A Skill's steps bind only the tasks that call it.
    is_serious = gap.harm in (Harm.HOLE, Harm.UNRUN_CHECK)
    return replace(gap, harm=Harm.SMALL if is_serious else Harm.SLIGHT, confidence=Confidence.MEDIUM)


def waits_for_ci(statement: Statement, verdict: Verdict) -> bool:
    """A Rule asks for a check, and all that is wrong is that no job runs it."""
    gaps = [part for part in verdict.parts if part.enforcement.is_gap]
    is_a_check = statement.guide.kind is AssetKind.RULE and statement.type is not DutyType.CADENCE
    return is_a_check and bool(gaps) and all(map(_lacks_a_job, gaps))


def _lacks_a_job(part: Part) -> bool:
    """A Git hook, or a job after the merge, that checks only some of the code is no reason for a second handoff."""
    is_aside = bool(part.gate and (part.gate.is_git_hook or part.gate.is_after_merge))
    is_in_part = part.shortfall is Shortfall.NARROW_SCOPE and is_aside
    return part.shortfall in NEVER_STARTED or bool(part.starts_its_hook) or is_in_part


def without_variants(parts: Sequence[Part]) -> list[Part]:
    """`test` and `test:coverage` run the same tests, so CI needs only the first."""
    first: dict[object, Part] = {}
    for part in parts:
        operands = tuple(arg for arg in part.leaf.use.args if not arg.startswith("-") and arg != "run")
        first.setdefault((part.key, part.leaf.cwd, operands), part)
    return list(first.values())


def caught(part: Part) -> Reason:
    """The concrete thing that a check is there to catch."""
    if part.shortfall is Shortfall.LAXER:  # CI fails on the rest already
        return Reason("gap.catches-race" if "-race" in part.flags else "gap.catches-warning", tool=part.key)
    if part.activity not in _CAUGHT:
        return Reason("gap.catches-other", tool=part.key, path=next(iter(part.missed), ""))
    suffixes = part.leaf.use.entry.suffixes.split()
    suffix = suffixes[0] if len(suffixes) == 1 and suffixes[0].startswith(".") else ""
    return Reason(f"gap.catches-{part.activity}", suffix=suffix, path=next(iter(part.missed), ""))


def mending(gap: Proposal, part: Part) -> Proposal:
    place, shortfall = part.fault_at or part.gate, part.shortfall
    assert place is not None and shortfall is not None
    at, is_hook = Place(place.path, place.line), bool(part.gate and part.gate.is_git_hook)
    facts = {"tool": part.key, "missed": part.missed, "flags": part.flags, "at": at, "command": part.check_command}
    kind = "unwired-hook" if shortfall is Shortfall.UNWIRED and is_hook else shortfall.value
    has_twin = shortfall is Shortfall.NOT_COMPARED and bool(part.check_command)
    if shortfall is Shortfall.NOT_COMPARED and part.gate_leaf and part.gate_leaf.chain:
        if part.gate_leaf.mode is Mode.REPORTS:
            kind, has_twin = "only-printed", False
        else:  # contributors rely on the task to mend their files, so it is the step that changes
            facts["at"] = part.gate_leaf.chain[0].place
            has_twin = has_twin and not part.check_command.endswith("git diff --exit-code")
    loss = part.gate_leaf.swallowed if part.gate_leaf and shortfall is Shortfall.SWALLOWED else None
    if loss and loss.kind is LostBy.NO_FILES:
        kind = loss.kind.value
    # A linter that does a formatter's work leaves it only the files that are not code.
    is_a_leftover = shortfall is Shortfall.NARROW_SCOPE and part.activity is Activity.FORMAT
    is_a_leftover &= part.gate_leaf is not None and part.gate_leaf.activity is Activity.LINT
    is_a_leftover |= shortfall is Shortfall.NARROW_SCOPE and part.activity is Activity.BUILD  # not all code is built
    return replace(
        gap,
        title=Reason(f"gap.is-{kind}", gate=Reason("gap.git-hook" if is_hook else "gap.ci"), **facts),
        standing=_AT_FAULT[shortfall],
        proposed=Owner(AssetKind.GATE, place.path, place.line),
        fix=Reason("gap.use-twin" if has_twin else f"gap.fix-{kind}", **facts),
        done_if=Reason("gap.fails", what=caught(part), gate=basename(part.gate.path if part.gate else place.path)),
        harm=Harm.SLIGHT if is_a_leftover else Harm.UNRUN_CHECK if shortfall in _LESS_THAN_A_HOLE else Harm.HOLE,
    )


def _protect(gap: Proposal, paths: tuple[str, ...], survey: Survey) -> Proposal:
    """Little is lost while agents obey the Rule, so this ranks below every other gap."""
    gap = replace(gap, title=Reason("gap.unguarded", paths=paths), harm=Harm.SMALL, weight=0)
    if guard := edit_guard_owner(survey):
        fix = Reason("gap.deny-edits", paths=paths, file=guard.path)
        # A team that shares no settings for the host would not start a file of them for a rule that agents obey.
        harm = Harm.SMALL if survey.snapshot.is_file(guard.path) else Harm.SLIGHT
        return replace(gap, proposed=guard, fix=fix, done_if=Reason("gap.edit-refused"), harm=harm)
    owner = gate_owner(survey)
    done_if = Reason("gap.fails", what=Reason("gap.hand-edit"), gate=basename(owner.path))
    # CI cannot tell a hand edit from a regenerated file, so there is no small fix to hand off.
    return replace(gap, proposed=owner, fix=Reason("gap.fail-edits", paths=paths), done_if=done_if, harm=Harm.SLIGHT)


def adding(gap: Proposal, statement: Statement, parts: list[Part], owner: Owner, survey: Survey) -> Proposal:
    gate = basename(owner.path)
    if not parts:
        paths = {"changed": statement.trigger_paths, "needed": statement.target_paths}
        kind = "uncoupled" if statement.target_paths else "unchecked"
        return replace(
            gap,
            title=Reason(f"gap.is-{kind}", **paths),
            proposed=owner,
            fix=Reason(f"gap.fix-{kind}", gate=gate, **paths),
            done_if=Reason("gap.fails", what=Reason("gap.such-a-change"), gate=gate),
            harm=Harm.SMALL,
        )
    is_usable = any(part.check_command for part in parts)
    checks = tuple(dict.fromkeys(part.check_command or part.key for part in without_variants(parts)))
    tools = tuple(dict.fromkeys(part.key for part in parts))
    # The team knows a task by its name, and not by the programs behind it.
    is_one_task = bool(tools[1:]) and len(gap.commands) == len(checks) == 1 and checks[0].startswith(gap.commands[0])
    is_late = all(part.gate and is_only_for_releases(part.gate, survey.snapshot) for part in parts)
    return replace(
        gap,
        title=Reason(
            "gap.only-at-release" if is_late else "gap.never-runs", tools=gap.commands if is_one_task else tools
        ),
        proposed=owner,
        fix=Reason("gap.add" if is_usable else "gap.add-something", checks=checks, gate=as_named(owner, survey)),
        done_if=Reason("gap.fails", what=caught(parts[0]), gate=gate),
        harm=Harm.UNRUN_CHECK if is_usable else Harm.SMALL,
    )


def _extension(verdict: Verdict, kind: AssetKind) -> Owner | None:
    return Owner(kind, verdict.extend_at.path, verdict.extend_at.line) if verdict.extend_at else None
