"""CI steps that mend the files or list the faulty ones, where nothing then fails: the result goes with the checkout."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.comments import comments_at
from loopdiscovery.guidance.enforcing.cannot_fail.suspect import ANOTHER_RUN, Suspect, overlap, sign_of_purpose
from loopdiscovery.guidance.enforcing.diffs import diffs_after
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.tool_runs import called_name
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import flags_among
from loopdiscovery.tools.names import activity_of
from loopdiscovery.tools.python.ruff import fix_setting

_PRODUCING = (Activity.GENERATE, Activity.BUILD, Activity.SHIP, Activity.INSTALL)
_TAKES_UP_CHANGES = frozenset({"add", "commit", "diff", "push", "stash", "status", "diff-index", "diff-files"})


def uncompared_runs(live: list[Run], gate_runs: GateRuns) -> Iterator[Suspect]:
    for run in live:
        use = run.leaf.use
        if not use.activity.is_static or use.checks or not run.is_ci or not run.leaf.chain or run.leaf.is_tested:
            continue
        if use.rewrites and gate_runs.once(diffs_after, run):
            continue
        formats = any(leaf.activity is Activity.FORMAT and leaf.use.rewrites for leaf in run.step.leaves)
        kind = "only-prints" if not use.rewrites else "mends" if use.fails_on_the_rest and not formats else "rewrites"
        first = run.leaf.chain[0]
        place = first.place if first.path == run.step.path else run.place
        through = run.written_at if run.written_at.path != place.path else None
        if use.key == "ruff check" and "--fix" not in run.leaf.chain[-1].text:
            through = fix_setting(gate_runs.snapshot, run.leaf.cwd) or through
        facts: dict[str, object] = {"name": run.gate.name, "through": through}
        veto = sign_of_purpose(run, comments_at(gate_runs.snapshot, place, run.gate, run.step))
        veto = veto or _other_purpose(run, gate_runs) or _other_run(run, gate_runs)
        yield Suspect(place, use.key, f"cannot-fail.{kind}", facts, veto)


def _other_purpose(run: Run, gate_runs: GateRuns) -> Reason | None:
    leaf, entry = run.leaf, run.leaf.use.entry
    is_told_to_pass = entry.mode is Mode.CHECKS and flags_among(leaf.args, entry.report)
    if leaf.swallowed or is_told_to_pass or entry.is_scanner:
        return Reason("withheld.step-is-advisory")
    if not leaf.use.rewrites:
        is_read = leaf.writes or "|" in leaf.chain[-1].text or any(each.leaf.is_tested for each in run.later)
        return Reason("withheld.result-is-read-later") if is_read or _is_piped(run, gate_runs) else None
    callers = [run.step.name, *(called_name(hop.text) for hop in leaf.chain[:-1])]
    earlier = (each.check for each in run.sequence[: run.position] if each.step is run.step)
    is_after_a_writer = any(
        check.activity is Activity.GENERATE or (check.hides_work and not check.activity.is_static) for check in earlier
    )
    if run.ships or is_after_a_writer or any(activity_of(name) in _PRODUCING for name in callers):
        return Reason("withheld.formats-generated-files")
    # Steps that have an `if:` of their own are in another Gate of the same job.
    job = (gate for gate in gate_runs.gates.gates if (gate.path, gate.line) == (run.gate.path, run.gate.line))
    later = (each for gate in job for step in gate.steps if step.line >= run.step.line for each in step.leaves)
    is_taken_up = any(each.tool == "git" and _TAKES_UP_CHANGES.intersection(each.args) for each in later)
    if is_taken_up or any(_may_take_up_changes(each, gate_runs) for each in run.later):
        return Reason("withheld.changes-are-used-later")
    return None


def _is_piped(run: Run, gate_runs: GateRuns) -> bool:
    place = run.written_at
    line = "".join((gate_runs.snapshot.text(place.path) or "").split("\n")[place.line - 1 : place.line])
    return "|" in line.replace("||", "") or "$(" in line or "`" in line


def _may_take_up_changes(run: Run, gate_runs: GateRuns) -> bool:
    """An action that we do not know may commit or suggest them, and so may a script that calls Git."""
    if run.leaf.opaque and run.leaf.opaque.code == "opaque.remote-action":
        return True
    source = gate_runs.source(run.check)
    return bool(source and source.asks_git_what_changed)


def _other_run(run: Run, gate_runs: GateRuns) -> Reason | None:
    """One that comes later in the same job sees only mended files."""
    others = (each for each in gate_runs.running(run.check.key) if each.can_fail and each.is_ci)
    before = (each for each in others if each.sequence is not run.sequence or each.position < run.position)
    failing = (
        each for each in before if each.check.mode is Mode.CHECKS or each.leaf.is_tested or diffs_after(each, gate_runs)
    )
    return ANOTHER_RUN if any(overlap(run.leaf, each.leaf) for each in failing) else None
