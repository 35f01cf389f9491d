"""The verdict on a duty that comes down to commands."""

from collections.abc import Iterable, Sequence

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing import reasons, remedy
from loopdiscovery.guidance.enforcing.demands import SNAPSHOTS, Demand, Demands
from loopdiscovery.guidance.enforcing.gate_runs import AGENT_HOOK, GateRuns, Run
from loopdiscovery.guidance.enforcing.outputs import outputs_of
from loopdiscovery.guidance.enforcing.parts import Ruling, rule_on
from loopdiscovery.guidance.enforcing.scope import subjects
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, called_name
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Part, Shortfall, Verdict
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Enforcement
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.make.runner import NO_MAKEFILE
from loopdiscovery.tools.names import activity_of, mode_of, words_of

_SNAPSHOT_SIGNS = (".snap", "snapshots/", "snaps__", "golden", "testdata/", ".ambr", ".stderr", "expected")
_SCRIPTS = (".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb")
_WORST_FIRST = (Enforcement.PARTIAL, Enforcement.UNENFORCED, Enforcement.UNRESOLVED, Enforcement.ENFORCED)


def judge_commands(asked: Sequence[Demand], statement: Statement, gate_runs: GateRuns, demands: Demands) -> Verdict:
    """A list of commands takes the key and the reason of the one that falls short, so that it joins that loop."""
    working = [demand for demand in asked if demand.checks] or asked
    verdicts = [_judge(demand, statement, gate_runs, demands) for demand in working]
    enforcement = combined([verdict.enforcement for verdict in verdicts])
    lead = min(verdicts, key=lambda verdict: _WORST_FIRST.index(verdict.enforcement))
    alike = [verdict for verdict in verdicts if verdict.enforcement is lead.enforcement]
    return replace(
        lead,
        enforcement=enforcement,
        key=_joint_key(alike),
        whole_key=_joint_key(verdicts),
        reason=reasons.together([verdict.reason for verdict in alike]),
        enforced_by=tuple(dict.fromkeys(place for verdict in verdicts for place in verdict.enforced_by)),
        parts=tuple(part for verdict in verdicts for part in verdict.parts),
    )


def _joint_key(verdicts: Sequence[Verdict]) -> str:
    return " + ".join(sorted({tool for verdict in verdicts for tool in verdict.key.split(" + ")}))


def combined(verdicts: Sequence[Enforcement]) -> Enforcement:
    """One sure gap makes a duty `partial`, whatever cannot be told about the rest."""
    kinds = set(verdicts)
    if len(kinds) == 1:
        return verdicts[0]
    return Enforcement.PARTIAL if any(kind.is_gap for kind in kinds) else Enforcement.UNRESOLVED


def enforced_by(runs: Iterable[Run], key: str, reason: Reason) -> Verdict:
    runs = list(runs)
    return Verdict(
        enforcement=Enforcement.ENFORCED, key=key, reason=reason, enforced_by=_places(runs), enforcer=_kind(runs)
    )


def unresolved(key: str, question: Reason) -> Verdict:
    reason = Reason("verdict.cannot-tell", question=question)
    return Verdict(enforcement=Enforcement.UNRESOLVED, key=key, reason=reason, missing_proof=(question,))


def _judge(demand: Demand, statement: Statement, gate_runs: GateRuns, demands: Demands) -> Verdict:
    if demand.is_unknowable and (runs := _running_as_written(demand, gate_runs)):
        return enforced_by(runs, demand.key, Reason("verdict.same-command", where=reasons.where(runs)))
    if not demand.checks or demand.is_unknowable:
        return _without_checks(demand)
    if any(_is_absent(check, gate_runs) for check in demand.checks):
        return unresolved(demand.key, Reason("verdict.what-absent-file-runs", command=reasons.shown(demand)))
    if _has_no_snapshots(demand, gate_runs):
        return unresolved(demand.key, Reason("verdict.which-snapshots", command=reasons.shown(demand)))
    meant = (_with_its_tests(_as_meant(check, statement), gate_runs) for check in demand.checks)
    rulings = _across_packages([rule_on(check, statement, gate_runs) for check in meant])
    holding = [
        run
        for ruling in rulings
        if ruling.enforcement in (Enforcement.ENFORCED, Enforcement.PARTIAL)
        for run in ruling.runs
    ]
    hidden = (ruling for ruling in rulings if ruling.shortfall is Shortfall.UNKNOWN)
    return Verdict(
        enforcement=combined([ruling.enforcement for ruling in rulings]),
        key=demand.key,
        reason=reasons.reason(demand, rulings),
        enforced_by=_places(holding),
        enforcer=_kind(holding),
        parts=tuple(_part(ruling, demand, gate_runs, demands) for ruling in rulings),
        extend_at=remedy.extend_at(rulings, gate_runs),
        missing_proof=tuple(dict.fromkeys(reasons.open_question(ruling) for ruling in hidden)),
        is_checkable=any(_is_checkable(ruling, gate_runs) for ruling in rulings),
    )


def _is_checkable(ruling: Ruling, gate_runs: GateRuns) -> bool:
    """When all that a generator writes stays out of Git, no change shows whether it was run."""
    if any(run.is_live for run in ruling.runs):
        return True
    wanted = ruling.wanted
    return wanted.is_understood and not (
        wanted.activity is Activity.GENERATE and outputs_of(wanted, gate_runs).are_ignored
    )


def _as_meant(check: ToolRun, statement: Statement) -> ToolRun:
    """A build whose output has to be committed is a generator, as is a script that the duty says regenerates."""
    words = " ".join(words_of(statement.text))
    is_committed = "and commit" in words or "then commit" in words
    regenerates = check.activity is Activity.UNKNOWN and ("regenerate" in words or "to update" in words)
    if (
        regenerates or (is_committed and check.activity in (Activity.BUILD, Activity.UNKNOWN))
    ) and not check.asks_to_check:
        return replace(check, activity=Activity.GENERATE, mode=Mode.REWRITES)
    return check


def _with_its_tests(check: ToolRun, gate_runs: GateRuns) -> ToolRun:
    """A module's guide says `pytest`, and means the project's tests when the module holds none."""
    cwd = check.leaf.cwd
    is_bare = check.activity is Activity.TEST and cwd and check.paths == (cwd,) and len(check.leaf.chain) == 1
    if is_bare and check.use.entry.suffixes and not subjects(check, cwd, gate_runs.snapshot):
        return replace(check, paths=("",))
    return check


def _across_packages(rulings: list[Ruling]) -> list[Ruling]:
    """A tool that is gated in one package and not in another is run too narrowly, rather than not at all."""
    gated = {ruling.wanted.key: ruling for ruling in reversed(rulings) if ruling.shortfall is None}

    def narrowed(ruling: Ruling) -> Ruling:
        other, folder = gated.get(ruling.wanted.key), ruling.wanted.leaf.cwd
        if not other or ruling.shortfall not in NEVER_STARTED or folder in ("", other.wanted.leaf.cwd):
            return ruling
        return replace(
            ruling, runs=other.runs, shortfall=Shortfall.NARROW_SCOPE, fault_at=other.runs[0].place, missed=(folder,)
        )

    return [narrowed(ruling) for ruling in rulings]


def _running_as_written(demand: Demand, gate_runs: GateRuns) -> list[Run]:
    """A check need not be followed to be enforced, when a Gate calls it by the same name."""
    name = called_name(demand.command.text)
    activity = activity_of(name)
    if not activity.is_check or mode_of(name, activity) is not Mode.CHECKS:
        return []
    here = (run for run in gate_runs.failing if run.leaf.cwd == demand.cwd)
    return [run for run in here if any(called_name(hop.text) == name for hop in run.leaf.chain)]


def _is_absent(check: ToolRun, gate_runs: GateRuns) -> bool:
    """That a Gate names the same missing script proves nothing. A program that Git ignores is built first."""
    leaf = check.leaf
    is_script = bool(leaf.opaque) and leaf.tool.endswith(_SCRIPTS) and "$" not in leaf.tool
    is_gone = is_script and not gate_runs.snapshot.exists(leaf.tool) and not gate_runs.snapshot.is_ignored(leaf.tool)
    return len(leaf.chain) == 1 and (is_gone or leaf.opaque == NO_MAKEFILE)


def _has_no_snapshots(demand: Demand, gate_runs: GateRuns) -> bool:
    """A variable means whatever the tests make of it, and they may have stopped reading it."""
    is_by_variable = demand.key == SNAPSHOTS and not demand.rewrites
    return is_by_variable and not any(sign in file for file in gate_runs.snapshot.files for sign in _SNAPSHOT_SIGNS)


def _without_checks(demand: Demand) -> Verdict:
    command = reasons.shown(demand)
    if demand.checks:
        return unresolved(demand.key, Reason("verdict.what-runs", command=command))
    reason = Reason("verdict.no-such-task" if demand.is_stale else "verdict.nothing-to-check", command=command)
    return Verdict(enforcement=Enforcement.UNENFORCED, key=demand.key, reason=reason, is_checkable=False)


def _part(ruling: Ruling, demand: Demand, gate_runs: GateRuns, demands: Demands) -> Part:
    nearest = ruling.runs[0] if ruling.runs else None
    is_gap = ruling.enforcement.is_gap
    part = Part(
        leaf=ruling.wanted.leaf,
        key=ruling.wanted.key,
        enforcement=ruling.enforcement,
        activity=ruling.wanted.activity,
        shortfall=ruling.shortfall,
        gate=nearest.gate if nearest else None,
        gate_leaf=nearest.leaf if nearest else None,
        fault_at=ruling.fault_at,
        check_command=remedy.check_command(ruling.wanted, demand, demands, gate_runs.snapshot) if is_gap else "",
        missed=ruling.missed,
        flags=ruling.flags,
    )
    return replace(part, check_command=part.starts_its_hook or part.check_command)


def _places(runs: Sequence[Run]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(run.place for run in runs))


def _kind(runs: Sequence[Run]) -> AssetKind:
    return AssetKind.HOOK if runs and all(run.gate.system == AGENT_HOOK for run in runs) else AssetKind.GATE
