"""The verdict on a duty to leave files alone. CODEOWNERS is not counted: whether it blocks is a server's setting."""

import re

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.commands import enforced_by, unresolved
from loopdiscovery.guidance.enforcing.diffs import diffs_after
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.hidden_runs import is_general
from loopdiscovery.guidance.enforcing.outcome import outcome_of
from loopdiscovery.guidance.enforcing.outputs import is_generated, outputs_of
from loopdiscovery.guidance.enforcing.reasons import step_name, where
from loopdiscovery.guidance.enforcing.scope import files_at, sample
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun, stem
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Enforcement
from loopdiscovery.repo.paths import basename, is_within, parent
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.names import mentions, wording_key, words_of
from loopdiscovery.tools.programs import IN_A_CONTAINER

_CHECKED_BY = {"api": "gradle api"}  # by suffix: the task that compares such files with the code
_HEADER = 1000
_PROTOBUF = r"[._]pb2?[._]"
_DRIVERS = ("go generate", "build_runner")  # they run whichever generators the source files ask for


def judge_protection(statement: Statement, gate_runs: GateRuns) -> Verdict:
    paths = statement.target_paths
    if not paths:
        return _judge_unnamed(statement, gate_runs)
    key = f"protect {', '.join(sorted({path.removesuffix('/**').rstrip('/') for path in paths}))}"
    guarded = {path: verdict for path in paths if (verdict := _guard(path, key, gate_runs))}
    open_paths = tuple(path for path in paths if path not in guarded)
    if not open_paths:
        return guarded[paths[0]]
    run = (
        _may_regenerate(open_paths, gate_runs)
        or _may_rebuild(statement, gate_runs)
        or _named_for(open_paths, gate_runs)
    )
    if run and not guarded:
        return unresolved(key, Reason("verdict.whether-rewrites", step=step_name(run), paths=open_paths))
    denials = [denial.place for denial in gate_runs.inventory.denials]
    return Verdict(
        enforcement=Enforcement.PARTIAL if guarded else Enforcement.UNENFORCED,
        key=key,
        reason=Reason("verdict.unguarded", paths=open_paths),
        enforced_by=tuple(dict.fromkeys(place for verdict in guarded.values() for place in verdict.enforced_by)),
        extend_at=next(iter(denials), None),
        is_checkable=not statement.needs_judgement and any(files_at(path, gate_runs.snapshot) for path in open_paths),
    )


def _judge_unnamed(statement: Statement, gate_runs: GateRuns) -> Verdict:
    are_generated = "generated" in words_of(statement.text)
    key = "protect generated files" if are_generated else wording_key(statement.text)
    if are_generated and (runs := _comparing(gate_runs)):
        return unresolved(key, Reason("verdict.whether-covers-all", step=step_name(runs[0])))
    return Verdict(
        enforcement=Enforcement.UNENFORCED, key=key, reason=Reason("verdict.no-path-to-guard"), is_checkable=False
    )


def _guard(path: str, key: str, gate_runs: GateRuns) -> Verdict | None:
    if basename(path) != "go.mod" and (runs := regenerating(path, gate_runs)):  # tidying keeps a hand edit
        return enforced_by(runs, key, Reason("verdict.regenerated", where=where(runs), paths=path))
    files = sample(files_at(path, gate_runs.snapshot)) or [path.rstrip("/"), f"{path.rstrip('/')}/file"]
    for denial in gate_runs.inventory.denials:
        if (
            denial.action == "edit"
            and denial.place.path not in gate_runs.snapshot.local
            and any(_denies(denial.pattern, file) for file in files)
        ):
            return _guarded(key, Reason("verdict.denied", host=denial.host, path=path), denial.place, AssetKind.GATE)
    for hook in gate_runs.blocking_hooks:
        text = f"{hook.command}\n{gate_runs.snapshot.text(hook.script) if hook.script else ''}".replace("\\", "")
        if hook.guards_edits and _names(text, path):
            place = Place(hook.asset.path, hook.asset.line)
            return _guarded(
                key,
                Reason("verdict.guarded-by-hook", event=hook.event, host=hook.host, path=path),
                place,
                AssetKind.HOOK,
            )
    return None


def _guarded(key: str, reason: Reason, place: Place, enforcer: AssetKind) -> Verdict:
    return Verdict(enforcement=Enforcement.ENFORCED, key=key, reason=reason, enforced_by=(place,), enforcer=enforcer)


def _denies(pattern: str, file: str) -> bool:
    return glob_matches(pattern, file) or is_within(file, pattern.rstrip("/"))


def _names(text: str, path: str) -> bool:
    fixed = max(re.split(r"\*+", path), key=len).strip("/")
    return bool(fixed) and (fixed in text or ("." in basename(fixed) and mentions(text, basename(fixed))))


def regenerating(path: str, gate_runs: GateRuns) -> list[Run]:
    """The runs that would fail if a generated file were edited by hand."""
    if not (files := files_at(path, gate_runs.snapshot)):
        return []
    if key := _CHECKED_BY.get(files[0].rpartition(".")[2]):
        return [run for run in gate_runs.running(key) if not outcome_of(run, run.check, gate_runs).shortfall]
    runs = (run for run in gate_runs.failing if run.check.activity in (Activity.GENERATE, Activity.LOCK))
    writers = (run for run in runs if any(_writes(run.check, file, gate_runs) for file in files[:3]))
    outcomes = (outcome_of(run, run.check, gate_runs) for run in writers)
    holding = (found for found in outcomes if not found.shortfall)
    return [found.run for found in holding if not found.diffs or any(diff.sees(files[0]) for diff in found.diffs)]


def _comparing(gate_runs: GateRuns) -> list[Run]:
    """The generators whose committed output a Gate compares."""
    runs = (run for run in gate_runs.failing if run.check.activity is Activity.GENERATE)
    committed = (run for run in runs if not outputs_of(run.check, gate_runs).are_ignored)
    return [run for run in committed if not outcome_of(run, run.check, gate_runs).shortfall]


def _writes(check: ToolRun, file: str, gate_runs: GateRuns) -> bool:
    if any(is_within(file, output) for output in outputs_of(check, gate_runs).tracked):
        return True
    if check.activity is not Activity.GENERATE or not is_within(file, check.leaf.cwd):
        return False
    if (source := gate_runs.source(check)) and (file in source.named_paths(check.leaf.cwd)):
        return True
    if check.use.entry.suffixes == ".proto":
        return bool(re.search(_PROTOBUF, basename(file)))
    if not is_generated(file, gate_runs.snapshot):
        return False
    text = gate_runs.snapshot.text(file) or ""
    is_driven = check.key in _DRIVERS and file.endswith(check.use.entry.suffixes) and not re.search(_PROTOBUF, file)
    return is_driven or mentions(text[:_HEADER] + text[-_HEADER:], check.name)


def _named_for(paths: tuple[str, ...], gate_runs: GateRuns) -> Run | None:
    """A task such as `verify-samples` most likely compares `samples/` with what its generator writes."""
    names = [f"{verb}-{basename(path)}" for path in paths for verb in ("verify", "check")]
    calls = ((run, hop.text) for run in gate_runs.failing for hop in run.leaf.chain)
    return next((run for run, text in calls if any(mentions(text, name) for name in names)), None)


def _may_rebuild(statement: Statement, gate_runs: GateRuns) -> Run | None:
    """A build or a container can write generated files too, and a diff after it then guards them."""
    files = [file for path in statement.target_paths for file in files_at(path, gate_runs.snapshot)[:3]]
    if not (generated := [file for file in files if is_generated(file, gate_runs.snapshot)]):
        return None
    snapshot, folder = gate_runs.snapshot, parent(generated[0])
    projects = (f"{folder}/{name}" for name in snapshot.children(folder) if name.endswith(".csproj"))
    if any("<Exec " in (snapshot.text(path) or "") for path in projects):  # its own build runs commands
        return next((run for run in gate_runs.running("dotnet build") if run.can_fail), None)
    writers = (run for run in gate_runs.failing if run.is_ci and _may_write_anything(run))
    return next((run for run in writers if any(diff.sees(generated[0]) for diff in diffs_after(run, gate_runs))), None)


def _may_write_anything(run: Run) -> bool:
    return run.check.activity is Activity.BUILD or run.leaf.opaque == IN_A_CONTAINER


def _may_regenerate(paths: tuple[str, ...], gate_runs: GateRuns) -> Run | None:
    """A generator whose output is compared, and whose name does not say that it writes something else."""
    snapshot = gate_runs.snapshot
    files = [file for path in paths for file in files_at(path, snapshot)[:3] if is_generated(file, snapshot)]
    for run in _comparing(gate_runs):
        check = run.check
        name = check.task or f"{check.name} {check.subcommand}"
        for file in (file for file in files if is_within(file, run.leaf.cwd)):
            shares_a_word = not set(words_of(stem(file))).isdisjoint(words_of(name))
            if not outputs_of(check, gate_runs).tracked and (
                check.is_catalogued or shares_a_word or is_general(name, check)
            ):
                return run
    return None
