"""Let CI collect the tests that it passes over, at the list, filter or setting that leaves them out."""

import posixpath
import re
from collections.abc import Callable, Sequence

from loopdiscovery.actions.drafts.editing.commands import from_root
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import github
from loopdiscovery.actions.drafts.gates.check import new_check
from loopdiscovery.actions.drafts.gates.new_check import add_to
from loopdiscovery.assets.checks.suites.collection import Limit
from loopdiscovery.assets.checks.suites.languages import GO, RUST
from loopdiscovery.assets.checks.suites.report import finding_of
from loopdiscovery.assets.checks.suites.suite import Gap, Run
from loopdiscovery.guidance.enforcing.scope import passes
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.files.suite_homes import (
    can_run_as_it_is,
    comes_before_its_build,
    home_of_step,
    is_for_one_purpose,
    needs_a_server,
    picks_by_name,
)
from loopdiscovery.sources.files.unrun_tests import main_part
from loopdiscovery.tools.folders import nearest_file
from loopdiscovery.tools.node import packages

_NEEDS_NO_QUOTES = re.compile(r"[\w@./*-]+")
_FILTER = re.compile(r"""(?<!\S)((?:--filter|-F|--scope|--workspace)[= ]|-w )(["']?)[\w@./*-]+\2(?!\S)""")
_MOST_ON_A_LINE = 8
_FARTHEST_LINE = 500


def mend(patch: Patch, finding: Finding, survey: Survey) -> None:
    gap = next(gap for gap in survey.test_gaps if finding_of(gap) == finding)
    if gap.by_hand:
        raise NoDraftError(Reason("suite.draft-by-hand", why=gap.by_hand))
    if gap.needs_docker:
        raise NoDraftError(Reason("suite.draft-needs-docker"))
    if gap.left.limit not in _MENDS:
        raise NoDraftError(Reason("suite.draft-needs-a-choice", place=gap.place))
    if picks_by_name(gap):
        raise NoDraftError(Reason("suite.draft-list-has-a-purpose", place=gap.place))
    if gap.left.limit is Limit.OPERANDS:  # a patch that leaves the longest list alone would not do what the Fix says
        lists = (one for one in survey.test_gaps if one.left.limit is Limit.OPERANDS and not one.by_hand)
        alike = (one for one in lists if one.language is gap.language and one.place.path == gap.place.path)
        _add_operands(Patch(survey.snapshot, patch.say), max(alike, key=lambda one: len(one.files)), survey)
    gate = gap.run.gate if gap.run and gap.left.limit is not Limit.NO_STEP else home_of_step(gap, survey).gate
    if gate and (rule := next((one for one in gate.filters if not passes([one], gap.files)), None)):
        raise NoDraftError(Reason("suite.draft-filtered-out", path=gap.paths[0], place=rule.place))
    _MENDS[gap.left.limit](patch, gap, survey)
    if not any(note.code == "suite.draft-may-fail" for note in patch.notes):
        patch.notes.append(Reason("suite.draft-may-fail"))


def left_of_the_main_part(findings: Sequence[Finding], left_open: Sequence[Finding], survey: Survey) -> Finding | None:
    """The largest suite that is left open, unless the patch takes in the first and at least half of the files."""
    gaps = main_part([gap for gap in survey.test_gaps if finding_of(gap) in findings], survey)
    left = [gap for gap in gaps if finding_of(gap) in left_open]
    is_most = 2 * sum(len(gap.files) for gap in left) > sum(len(gap.files) for gap in gaps)
    return finding_of(left[0]) if left and (is_most or left[0] is gaps[0]) else None


def _add_operands(patch: Patch, gap: Gap, survey: Survey) -> None:
    assert gap.run is not None
    if is_for_one_purpose(gap):
        raise NoDraftError(Reason("suite.draft-list-has-a-purpose", place=gap.place))
    if comes_before_its_build(gap, survey):
        raise NoDraftError(Reason("suite.draft-before-the-build", command=gap.command, place=gap.place))
    _refuse_without_a_server(gap, survey)
    suite = next(suite for suite in survey.suites if gap in suite.gaps)
    if gap.left.last.endswith(".py") and len(gap.files) > max(suite.held, 2):
        raise NoDraftError(Reason("suite.draft-list-is-chosen", place=gap.place))
    paths = [_seen_from(gap.run.leaf.cwd, path) for path in gap.paths]
    if gap.language is GO:
        paths = [f"./{parent(path)}" if path.endswith(".go") else f"./{path}/..." for path in paths]
    elif gap.tool == "node --test":  # it takes a folder for a module
        paths = [_seen_from(gap.run.leaf.cwd, path) for path in gap.files]
    elif gap.left.last.startswith("./"):
        paths = [f"./{path}" for path in paths]
    _extend_list(patch, gap.place, gap.left.last, paths, is_shell=True)


def _refuse_without_a_server(gap: Gap, survey: Survey) -> None:
    """The job has one if it starts a service, or if the tests beside these need one too."""
    if not gap.run or not needs_a_server(gap.files, survey):
        return
    gate, snapshot = gap.run.gate, survey.snapshot
    is_started = any("compose" in str(leaf) or leaf.tool == "docker" for leaf in gate.leaves)
    if not (is_started or "services:" in (snapshot.text(gate.path) or "") or gap.has_neighbours):
        raise NoDraftError(Reason("suite.draft-needs-set-up", folder=gap.paths[0]))


def _add_to_setting(patch: Patch, gap: Gap, survey: Survey) -> None:
    _refuse_without_a_server(gap, survey)
    if not gap.left.last or gap.command.startswith("uv "):  # that project has an environment of its own
        raise NoDraftError(Reason("suite.draft-needs-a-choice", place=gap.place))
    paths = [_seen_from(gap.left.folder, path) for path in gap.paths]
    if gap.left.name == "include":
        endings = sorted({".".join(path.split(".")[-2:]) for path in gap.files})
        folders = [path for path, whole in zip(paths, gap.paths, strict=True) if whole not in gap.files]
        paths = [path for path in paths if path not in folders]
        paths += [f"{folder}/**/*.{ending}" for folder in folders for ending in endings]
    _extend_list(patch, gap.place, gap.left.last, paths, is_shell=False)


def _seen_from(folder: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def _extend_list(patch: Patch, place: Place, last: str, added: Sequence[str], *, is_shell: bool) -> None:
    """In the layout of its last entry: on that line, or on lines of their own."""
    document, added = patch.edit(place.path), list(dict.fromkeys(added))
    entry = re.compile(rf"""(?:(?<=\s)|(?<=[\[,=]))(["']?){re.escape(last)}\1(?=[\s,\]"']|$)""")
    lines = ((number, entry.search(document[number])) for number in range(place.line, place.line + _FARTHEST_LINE))
    number, found = next(((number, found) for number, found in lines if found), (0, None))
    is_own_line = found is not None and document[number].strip(" \t,\\") == found[0]
    is_continued = all(document[above].endswith("\\") for above in range(place.line, number))
    is_in_place = not is_shell or is_continued or place.path.endswith((".yml", ".yaml"))
    is_short = is_own_line or len(added) <= _MOST_ON_A_LINE
    if not (found and is_in_place and is_short and all(map(_NEEDS_NO_QUOTES.fullmatch, added))):
        raise NoDraftError(Reason("suite.draft-list-unfit", place=place))
    line, quote = document[number], found[1]
    comma = "," if quote and not is_shell else ""
    words = [f"{quote}{path}{quote}" for path in added]
    if is_own_line:
        joint = " \\" if is_shell and document[number - 1].endswith("\\") else comma
        document[number] = (
            f"{joint}\n{document.indent_of(number)}".join([line[: found.end()], *words]) + line[found.end() :]
        )
    else:
        document[number] = f"{comma} ".join([line[: found.end()], *words]) + line[found.end() :]


def _rewrite(patch: Patch, gap: Gap, survey: Survey, pattern: str, replacement: str, done: str) -> None:
    """Several suites may share the line, so one that already has `done` is left."""
    _refuse_if_it_starts_others(gap, survey)
    document = patch.edit(gap.place.path)
    if done not in (line := document[gap.place.line]):
        document[gap.place.line], count = re.subn(pattern, replacement, line, count=1)
        if not count:
            raise NoDraftError(Reason("suite.draft-list-unfit", place=gap.place))


def _all_packages(patch: Patch, gap: Gap, survey: Survey) -> None:
    _rewrite(
        patch, gap, survey, r"""(\bgo test\b(?: +-[\w=.,/-]+| +\d\w*)*)(?= *(?:$|["'&|;)]))""", r"\1 ./...", "./..."
    )


def _all_crates(patch: Patch, gap: Gap, survey: Survey) -> None:
    manifest = nearest_file(survey.snapshot, gap.run.leaf.cwd if gap.run else "", ["Cargo.toml"]) or ""
    if survey.snapshot.toml(manifest)["workspace"]["default-members"]:
        raise NoDraftError(Reason("suite.draft-default-members", path=manifest))
    verb = r"""((?:cargo (?:\+\S+ )?|= *")(?:llvm-cov )?(?:nextest run|nextest|test|llvm-cov))(?![\w-])"""
    _rewrite(patch, gap, survey, verb, r"\1 --workspace", "--workspace")


def _add_task(patch: Patch, gap: Gap, survey: Survey) -> None:
    last, name = re.escape(gap.left.last), gap.left.entry
    line, symbol = patch.edit(gap.place.path)[gap.place.line], f'"{name}"' if ":" in name else f":{name}"
    if re.search(r"%[iw]\[", line):
        _rewrite(patch, gap, survey, rf"\b({last})(?= *\])", rf"\1 {name}", f" {name}]")
    else:
        listed = rf"\1, {symbol}" if "[" in line else rf"[\1, {symbol}]"
        _rewrite(patch, gap, survey, rf"""(:{last}|["']{last}["'])(?= *\]? *$)""", listed, symbol)


def _refuse_if_it_starts_others(gap: Gap, survey: Survey) -> None:
    """The wider command would also start tests that need what CI may not have."""
    for other in survey.test_gaps:
        is_alike = other.left.limit is gap.left.limit and other.place == gap.place
        if gap.left.limit is Limit.NO_STEP:
            is_alike = other.starter == gap.starter and other.left.limit is Limit.NO_STEP
        if (why := other.by_hand or other.needs_set_up) and is_alike and why.code != "suite.in-a-hook":
            raise NoDraftError(Reason("suite.draft-starts-others", path=other.paths[0], why=why))


def _add_project(patch: Patch, gap: Gap, survey: Survey) -> None:
    _refuse_if_it_starts_others(gap, survey)
    home = home_of_step(gap, survey)
    if gap.run and gap.run.gate is home.gate:
        _refuse_without_a_server(gap, survey)
    if gap.run and gap.run.gate is home.gate and _widen_filter(patch, gap, gap.run, survey.snapshot):
        return
    # A crate may need system libraries, which a job that compiles it has.
    builds = (leaf for leaf in (home.gate.leaves if home.gate else ()) if leaf.tool == "cargo")
    is_built = gap.language is not RUST or any(
        leaf.cwd == gap.starter.folder and "fmt" not in leaf.args for leaf in builds
    )
    if not (is_built and can_run_as_it_is(gap, survey)):
        raise NoDraftError(Reason("suite.draft-needs-set-up", folder=gap.folder or gap.paths[0]))
    check = new_check(from_root(gap.command, gap.starter.folder), survey)
    check = replace(check, title=Reason("suite.step-name", folder=gap.starter.folder))
    if check.from_root in patch.checks:
        return
    if home.gate:
        add_to(patch, [check], home.gate, home.after, survey)
    elif any(after.path == home.path for _, after in patch.changes()):
        github.add_job(patch, home.path, [check], survey)
    else:
        github.add_workflow(patch, home.path, [check], survey)


def _widen_filter(patch: Patch, gap: Gap, run: Run, snapshot: Snapshot) -> bool:
    """Where a workspace's command picks packages by name, and this one has the script that it runs."""
    package = next((each for each in packages.members(snapshot, run.leaf.cwd) if each.folder == gap.folder), None)
    if package is None or not _NEEDS_NO_QUOTES.fullmatch(package.name):
        return False
    for hop in run.leaf.chain:
        filters = list(_FILTER.finditer(line := patch.edit(hop.path)[hop.line]))
        words = hop.text.split()
        if filters and gap.command.rpartition(" ")[2] in words and "--" not in words:
            last = filters[-1]
            patch.edit(hop.path)[hop.line] = f"{line[: last.end()]} {last[1]}{package.name}{line[last.end() :]}"
            return True
    return False


_MENDS: dict[Limit, Callable[[Patch, Gap, Survey], None]] = {
    Limit.OPERANDS: _add_operands,
    Limit.SETTING: _add_to_setting,
    Limit.ONE_PACKAGE: _all_packages,
    Limit.ROOT_CRATE: _all_crates,
    Limit.TASK: _add_task,
    Limit.NO_STEP: _add_project,
}
