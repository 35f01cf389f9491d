"""The verdict on one tool of a duty."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from loopdiscovery.assets.checks.suites.collector import left_out
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing import scope
from loopdiscovery.guidance.enforcing.freshness_tests import tests_that_ask_for_it, tests_that_regenerate
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.hidden_runs import hidden_runs_of, is_general, named_for, stand_ins
from loopdiscovery.guidance.enforcing.hook_filters import hook_filters
from loopdiscovery.guidance.enforcing.outcome import Outcome, outcome_of
from loopdiscovery.guidance.enforcing.outputs import outputs_of
from loopdiscovery.guidance.enforcing.runs_on_the_way import runs_on_the_way, unaccounted_for
from loopdiscovery.guidance.enforcing.strictness import flags_of, lacking_flags, muting_flags
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Shortfall
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement
from loopdiscovery.tools.catalogue.entry import Activity, Mode

_MOST_RUNS = 40  # that are named as holding one check
_NEAREST_FIRST = (Shortfall.SWALLOWED, Shortfall.NOT_COMPARED, Shortfall.UNWIRED, Shortfall.NOT_ON_CHANGE)


class Ruling(Struct, frozen=True):
    wanted: ToolRun
    enforcement: Enforcement
    runs: tuple[Run, ...] = ()  # those that enforce it, or come nearest
    shortfall: Shortfall | None = None
    fault_at: Place | None = None
    missed: tuple[str, ...] = ()  # the paths that escape
    flags: tuple[str, ...] = ()  # those that would make the run as strict as the check


class _Named(NamedTuple):
    """The paths of a duty."""

    trigger_paths: tuple[str, ...] = ()
    target_paths: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Question:
    wanted: ToolRun = field(compare=False)
    likeness: Hashable


def rule_on(wanted: ToolRun, statement: Statement | None, gate_runs: GateRuns) -> Ruling:
    """Without a statement, the check is wanted for a change to any file that it reads."""
    named = _Named(statement.trigger_paths, statement.target_paths) if statement else _Named()
    ruling = replace(gate_runs.once(_in_plain_sight, _Question(wanted, _likeness(wanted)), named), wanted=wanted)
    is_held = ruling.shortfall in (None, Shortfall.FILTERED) and ruling.runs and not wanted.activity.is_static
    if is_held and (files := left_out(wanted.leaf, (run.leaf for run in ruling.runs), gate_runs.snapshot)):
        at = ruling.runs[0].written_at  # a part of a test suite does not enforce the whole
        ruling = Ruling(wanted, Enforcement.PARTIAL, ruling.runs, Shortfall.NARROW_SCOPE, at, tuple(files))
    if ruling.shortfall in (None, Shortfall.NARROW_DIFF, Shortfall.FILTERED):
        return ruling
    if tests := tests_that_regenerate(wanted, gate_runs):
        return Ruling(wanted, Enforcement.ENFORCED, tests)
    is_generator = wanted.activity is Activity.GENERATE
    if is_generator and ruling.shortfall is Shortfall.NOT_COMPARED and outputs_of(wanted, gate_runs).are_ignored:
        return Ruling(wanted, Enforcement.ENFORCED, ruling.runs)  # CI makes its own copy, so none can be stale
    if is_generator and (tests := tests_that_ask_for_it(wanted, gate_runs)):
        return Ruling(wanted, Enforcement.UNRESOLVED, tests, Shortfall.UNKNOWN)
    if ruling.shortfall is Shortfall.NOT_COMPARED and not _surely_ignores_changes(ruling.runs[0], named, gate_runs):
        return Ruling(wanted, Enforcement.UNRESOLVED, ruling.runs, Shortfall.UNKNOWN)
    hidden = hidden_runs_of(wanted, gate_runs) or ([] if ruling.runs else stand_ins(wanted, gate_runs))
    hidden = hidden or ([] if ruling.runs else named_for(wanted, gate_runs))
    if ruling.shortfall is Shortfall.NARROW_SCOPE and wanted.activity.is_static:
        # The Gate runs the tool in plain sight. A script with a job of its own only uses it for that job.
        hidden = [run for run in hidden if not run.check.source or is_general(run.check.name, wanted)]
    if not hidden and ruling.shortfall in (*NEVER_STARTED, Shortfall.UNWIRED, Shortfall.NARROW_SCOPE):
        seen = {run.leaf.cwd for run in ruling.runs if run.can_fail}  # those that run it say nothing of the rest
        hidden = [run for run in runs_on_the_way(wanted, gate_runs) if run.leaf.cwd not in seen]
    if not hidden and (ruling.shortfall in (*NEVER_STARTED, Shortfall.UNWIRED) or is_generator):
        hidden = unaccounted_for(wanted, gate_runs)
    if hidden:
        return Ruling(wanted, Enforcement.UNRESOLVED, tuple(hidden), Shortfall.UNKNOWN)
    return ruling


def _likeness(wanted: ToolRun) -> Hashable:
    """All that a ruling depends on, so that many duties with one tool cost no more than one."""
    if not wanted.is_catalogued or not wanted.activity.is_check:
        return wanted
    suites = scope.suites_of(wanted), scope.suites_near(wanted)
    return wanted.key, wanted.mode, wanted.paths, wanted.leaf.cwd, suites, flags_of(wanted)


def _in_plain_sight(question: _Question, named: _Named, gate_runs: GateRuns) -> Ruling:
    wanted = question.wanted
    outcomes = [outcome_of(run, wanted, gate_runs) for run in _candidates(wanted, gate_runs)]
    if not (holding := [outcome for outcome in outcomes if not outcome.shortfall]):
        return _nearest_miss(wanted, outcomes)
    if all(muting_flags(wanted, outcome.run) for outcome in holding):
        run = holding[0].run
        muting = muting_flags(wanted, run)
        return Ruling(wanted, Enforcement.PARTIAL, (run,), Shortfall.MUTED, run.written_at, flags=muting)
    if all(lacking_flags(wanted, outcome.run, gate_runs.snapshot) for outcome in holding):
        run = holding[0].run
        lacking = lacking_flags(wanted, run, gate_runs.snapshot)
        return Ruling(wanted, Enforcement.PARTIAL, (run,), Shortfall.LAXER, run.written_at, flags=lacking)
    ruling = _extent(wanted, holding, named, gate_runs)
    if ruling.shortfall is Shortfall.NARROW_SCOPE and wanted.activity.is_static:
        # A step that does take in the rest, and loses its failure, is the one to mend.
        lost = (outcome for outcome in outcomes if outcome.shortfall is Shortfall.SWALLOWED)
        if whole := [one for one in lost if not scope.left_out(wanted, [one.run.check], gate_runs.snapshot)]:
            return replace(_nearest_miss(wanted, whole), enforcement=Enforcement.PARTIAL, missed=ruling.missed)
    return replace(ruling, runs=ruling.runs[:_MOST_RUNS])


def _surely_ignores_changes(run: Run, named: _Named, gate_runs: GateRuns) -> bool:
    """A name does not show that a program writes tracked files, and a release only prepares what it ships."""
    source = gate_runs.source(run.check)
    may_compare = source and source.complains_of_staleness and "--check" not in source.code
    if may_compare or (run.ships and "pull_request" not in run.gate.events):
        return False
    return (
        run.check.is_catalogued
        or bool(outputs_of(run.check, gate_runs).tracked)
        or (bool(source) and any(map(gate_runs.snapshot.exists, named.target_paths)))
    )


def _candidates(wanted: ToolRun, gate_runs: GateRuns) -> list[Run]:
    """The runs of the same check, with the one that a maintainer would name first."""
    if wanted.activity is Activity.PLUMBING:  # a check written in shell is known by its place
        return [run for run in gate_runs.runs if run.leaf.chain[-1:] == wanted.leaf.chain[-1:]]
    same = (run for key in (wanted.key, *_umbrellas(wanted)) for run in gate_runs.running_near(key, wanted.paths))
    runs = (run for run in same if scope.overlaps(wanted, run.check, gate_runs.snapshot))
    return sorted(
        runs,
        key=lambda run: (
            not run.is_ci,
            run.ships,
            run.check.mode is not Mode.CHECKS,
            run.check.key != wanted.key,
            bool(run.gate.filters),
        ),
    )


def _umbrellas(wanted: ToolRun) -> list[str]:
    """`codegen all` does what `codegen schema` does, and `generate-all` what `generate-docs` does."""
    if not wanted.source or not wanted.subcommand:
        return []
    program = wanted.key.partition(" ")[0]
    return [f"{program} all", f"{program} {wanted.subcommand.partition('-')[0]}-all"]


def _extent(wanted: ToolRun, holding: Sequence[Outcome], named: _Named, gate_runs: GateRuns) -> Ruling:
    """Some Gate can fail on it. The Gates may still see less than the duty asks for."""
    runs = tuple(outcome.run for outcome in holding)
    if all(outcome.diffs for outcome in holding):
        diffs = [diff for outcome in holding for diff in outcome.diffs]
        written = _written(wanted, named, gate_runs) if all(diff.paths for diff in diffs) else []
        if unseen := tuple(path for path in written if not any(diff.sees(path) for diff in diffs)):
            enforcement = Enforcement.PARTIAL if len(unseen) < len(written) else Enforcement.UNENFORCED
            return Ruling(wanted, enforcement, runs, Shortfall.NARROW_DIFF, diffs[0].run.written_at, unseen)
    if unseen := tuple(scope.left_out(wanted, [run.check for run in runs], gate_runs.snapshot)):
        return Ruling(wanted, Enforcement.PARTIAL, runs, Shortfall.NARROW_SCOPE, runs[0].written_at, unseen)
    # A hook's filter picks the files that a linter sees. For other work it is a choice, unless the duty names files.
    is_by_file = wanted.activity.is_static or bool(named.trigger_paths)
    filters = [(*run.gate.filters, *(hook_filters(run, gate_runs.snapshot) if is_by_file else ())) for run in runs]
    if all(filters):
        triggers = _triggers(wanted, named, gate_runs)
        if wanted.activity is Activity.TYPECHECK and not named.trigger_paths and all(run.is_ci for run in runs):
            triggers |= scope.imported_packages(wanted, gate_runs.snapshot)
        skipped = tuple(path for path, files in triggers.items() if not any(scope.passes(f, files) for f in filters))
        if skipped and all(run.ships and run.gate.is_after_merge for run in runs):
            return Ruling(wanted, Enforcement.UNRESOLVED, runs, Shortfall.UNKNOWN)  # the filter picks what to release
        if skipped:
            rules = (rule for rule in filters[0] if not rule.admits(triggers[skipped[0]][0]))
            return Ruling(wanted, Enforcement.PARTIAL, runs, Shortfall.FILTERED, next(rules).place, skipped)
    return Ruling(wanted, Enforcement.ENFORCED, runs)


def _triggers(wanted: ToolRun, named: _Named, gate_runs: GateRuns) -> dict[str, list[str]]:
    """The files behind each path that the duty names or, if it names none, that its tool reads."""
    snapshot = gate_runs.snapshot
    if named.trigger_paths:
        return {path: scope.files_at(path, snapshot) for path in named.trigger_paths}
    everything = Reason("verdict.files-read", tool=wanted.label)
    read = {path: scope.subjects(wanted, path, snapshot) for path in wanted.paths}
    return {path or _shared_folder(files) or everything: files for path, files in read.items()}


def _shared_folder(files: Sequence[str]) -> str:
    tops = {file.partition("/")[0] if "/" in file else "" for file in files}
    return tops.pop() if len(tops) == 1 else ""


def _written(wanted: ToolRun, named: _Named, gate_runs: GateRuns) -> list[str]:
    if wanted.activity is Activity.FORMAT:
        paths = wanted.paths
        return [file for path in paths for file in scope.subjects(wanted, path, gate_runs.snapshot)]
    known = outputs_of(wanted, gate_runs).tracked
    targets = [path for path in named.target_paths if gate_runs.snapshot.exists(path)]
    return [path for path in known or targets if path not in named.trigger_paths]


def _nearest_miss(wanted: ToolRun, outcomes: Sequence[Outcome]) -> Ruling:
    # A job that rewrites files on a schedule or by hand was never meant as a Gate, nor was a release that is off.
    outcomes = [one for one in outcomes if one.shortfall is not Shortfall.UNWIRED or not one.run.ships]
    misses = (outcome for shortfall in _NEAREST_FIRST for outcome in outcomes if outcome.shortfall is shortfall)
    if not (nearest := next(misses, None)):
        return Ruling(wanted, Enforcement.UNENFORCED, shortfall=Shortfall.NOT_RUN)
    run = nearest.run
    fault_at = run.written_at if run.is_live else Place(run.gate.path, run.gate.line)
    if nearest.shortfall is Shortfall.SWALLOWED and run.leaf.swallowed:
        fault_at = run.leaf.swallowed.hop.place
    # An install that works from the lock file still fails on a dependency that is missing from it.
    is_half = (
        wanted.key == "uv sync" or run.check.use.fails_on_the_rest
    ) and nearest.shortfall is Shortfall.NOT_COMPARED
    return Ruling(
        wanted, Enforcement.PARTIAL if is_half else Enforcement.UNENFORCED, (run,), nearest.shortfall, fault_at
    )
