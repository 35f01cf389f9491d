"""Checks whose failure is lost on the way, and those that never get to look at a file."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.enforcing.cannot_fail.suspect import ANOTHER_RUN, Suspect, overlap, sign_of_purpose
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.reasons import short_path
from loopdiscovery.guidance.enforcing.scope import is_test
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, is_within, join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue import names_in
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import Command, LostBy, Swallow
from loopdiscovery.tools.names import activity_of

_REPORT_FORMAT = re.compile(r"(?i)sarif|json|junit|checkstyle|\bxml\b|html|--statistics|--exit-zero|--list|--collect")
_GIVES_A_REASON = re.compile(r"(?i)\b(?:need(?:ed)?|required|necessary|applicable|nothing to|(?:handled|covered) by)\b")
_SETTINGS = ("continue-on-error", "allow_failure", "soft_fail")
_READS_RESULTS = frozenset({"grep", "diff", "cmp", "test", "[", "[[", "jq", "awk"})
_NOBODY_CHOOSES = (LostBy.NOTHING_STAGED, LostBy.NO_FILES)


def lost_failures(live: list[Run], gate_runs: GateRuns) -> Iterator[Suspect]:
    for run in live:
        if not (loss := run.leaf.swallowed):
            continue
        if loss.kind is LostBy.ONLY_ECHOES:
            yield from _placeholder(run, loss, gate_runs)
        elif loss.kind in _NOBODY_CHOOSES:
            yield from _without_files(run, loss, gate_runs)
        elif _is_a_check(run) or _is_silenced_alike(run, loss, gate_runs):
            code = "verdict.hook-cannot-fail" if run.gate.is_git_hook else "verdict.job-cannot-fail"
            veto = _excuse(run, loss, gate_runs) or _other_judge(run, loss) or _other_run(run, loss, gate_runs)
            target = run.check.use.key if run.check.is_catalogued else run.check.label
            yield Suspect(loss.hop.place, target, code, {"name": run.gate.name, "how": loss.how}, veto)


def _is_a_check(run: Run) -> bool:
    """A task of Gradle, nox or the like counts by its name."""
    check = run.check
    is_a_task = check.runner is not None and check.runner.name in names_in("runners-not-followed")
    is_named_so = is_a_task and check.activity.is_check and check.mode is Mode.CHECKS
    return run.leaf.use.checks or is_named_so


def _is_silenced_alike(run: Run, loss: Swallow, gate_runs: GateRuns) -> bool:
    """A linter that is told to pass is taken for advice, unless its job hides a real check in the very same way."""
    if not run.check.activity.is_static or run.check.mode is not Mode.REPORTS or run.check.use.entry.is_scanner:
        return False
    lost = ((one, one.leaf.swallowed) for one in run.sequence if one.check.key != run.check.key and _is_a_check(one))
    return loss.kind is LostBy.FALLBACK and any(
        other and other.how == loss.how and not (_excuse(one, other, gate_runs) or _other_run(one, other, gate_runs))
        for one, other in lost
    )


def _placeholder(run: Run, loss: Swallow, gate_runs: GateRuns) -> Iterator[Suspect]:
    """A package may well have nothing to build, and tests that never run have a rule of their own."""
    activity = activity_of(loss.word)
    if not activity.is_static or not run.is_ci:
        return
    others = (each for each in gate_runs.failing if each.is_ci and each.check.activity is activity)
    veto = Reason("withheld.echoes-a-reason") if _GIVES_A_REASON.search(loss.hop.text) else sign_of_purpose(run, "")
    if not veto and any(_looks_at(each, run.leaf.cwd, gate_runs) for each in others):
        veto = ANOTHER_RUN
    step = Place(short_path(run.step.path), run.step.line)
    yield Suspect(loss.hop.place, loss.word, "cannot-fail.only-echoes", {"step": step, "text": loss.hop.text}, veto)


def _looks_at(run: Run, folder: str, gate_runs: GateRuns) -> bool:
    suffixes = tuple(run.check.use.entry.suffixes.split())
    if not any(is_within(folder, path) or is_within(path, folder) for path in run.check.paths):
        return False
    return bool(suffixes) and any(file.endswith(suffixes) for file in gate_runs.snapshot.files_under(folder))


def _without_files(run: Run, loss: Swallow, gate_runs: GateRuns) -> Iterator[Suspect]:
    if loss.kind is LostBy.NOTHING_STAGED and (not run.is_ci or run.check.is_chore):
        return
    if loss.kind is LostBy.NO_FILES and not run.leaf.use.checks:
        return
    others = (each for each in gate_runs.running(run.check.key) if each.can_fail and (each.is_ci or not run.is_ci))
    has_other = any(overlap(run.leaf, each.leaf) and (each.leaf.is_tested or _is_a_check(each)) for each in others)
    veto = sign_of_purpose(run, "") or (ANOTHER_RUN if has_other else None)
    code = "cannot-fail.no-files" if loss.kind is LostBy.NO_FILES else "cannot-fail.nothing-staged"
    step = Place(short_path(run.step.path), run.step.line)
    yield Suspect(loss.hop.place, run.check.label, code, {"step": step, "word": loss.word}, veto)


def _excuse(run: Run, loss: Swallow, gate_runs: GateRuns) -> Reason | None:
    args = " ".join(arg for arg in run.leaf.args if arg != "--exit-zero" or _is_a_check(run))
    if not run.step.is_advisory and _REPORT_FORMAT.search(args) and loss.kind is not LostBy.PIPE:
        return Reason("withheld.writes-a-report")
    remark = gate_runs.gates.comments.get(loss.hop.place, "")
    # Whoever calls it temporary wants these tests to count again.
    is_to_go = run.check.activity is Activity.TEST and loss.kind is LostBy.SETTING and "temporar" in remark.lower()
    return sign_of_purpose(run, "" if is_to_go else remark)


def _other_judge(run: Run, loss: Swallow) -> Reason | None:
    # As in `found=$(lint || true); test -z "$found"`. A loss further up the chain is still a loss.
    if run.leaf.is_tested and loss.hop.place == run.written_at:
        return Reason("withheld.output-is-tested")
    later = [each.leaf for each in run.later]
    in_step = (each.leaf for each in run.later if each.step is run.step and not each.leaf.swallowed)
    if run.check.activity is Activity.BUILD and any(leaf.is_tested or leaf.opaque for leaf in in_step):
        return Reason("withheld.build-is-used-later")
    return Reason("withheld.result-is-read-later") if _is_judged_later(run.leaf, later) else None


def _is_judged_later(check: Command, later: list[Command]) -> bool:
    """Whether what follows reads the check's output, or compares or commits the files that it may have mended."""
    tees = (leaf for leaf in later[:1] if leaf.tool == "tee")
    outputs = {basename(path) for path in (*check.writes, *(arg for tee in tees for arg in tee.args if arg[:1] != "-"))}
    for leaf in later:
        if leaf.tool == "git" and {"diff", "commit", "status"}.intersection(leaf.args[:1]):
            return True
        is_reader = leaf.opaque or leaf.is_tested or leaf.tool in _READS_RESULTS
        if is_reader and (outputs.intersection(map(basename, leaf.args)) or (outputs and leaf.opaque)):
            return True
    return False


def _other_run(run: Run, loss: Swallow, gate_runs: GateRuns) -> Reason | None:
    # Where one job of a tool is set to fail and another is not, someone chose between them.
    is_setting = loss.kind is LostBy.SETTING and loss.word in _SETTINGS
    kept = [each for each in gate_runs.running(run.check.key) if each.can_fail and _is_a_check(each)]
    if run.check.activity is Activity.TEST and loss.kind in (LostBy.NO_ERREXIT, LostBy.PIPE):
        named = [_tests_named(each.leaf, gate_runs.snapshot) for each in (run, *kept)]
        if len(set().union(*named[1:])) * 2 < len(named[0]):  # a few tests that can fail do not excuse a whole suite
            return None
    return ANOTHER_RUN if any(is_setting or overlap(run.leaf, each.leaf) for each in kept) else None


def _tests_named(leaf: Command, snapshot: Snapshot) -> set[str]:
    """The test files in the paths that it is given, or else in its folder."""
    paths = (join(leaf.cwd, arg.partition("::")[0].partition("*")[0]) for arg in leaf.args if arg[:1] not in "-*")
    given = [path for path in paths if path and snapshot.exists(path)] or [leaf.cwd]
    return {file for path in given for file in snapshot.files_under(path) or [path] if is_test(file)}
