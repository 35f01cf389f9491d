"""Checks that nothing runs, and that a maintainer would most likely leave so. Each stays a finding."""

import re

from loopdiscovery.assets.checks.main_tools import main_tools
from loopdiscovery.guidance.enforcing.bundled_types import bundled_folders
from loopdiscovery.guidance.enforcing.defined_checks import DefinedCheck
from loopdiscovery.guidance.enforcing.scope import subjects
from loopdiscovery.guidance.enforcing.unrun_checks import Unrun, is_never_run
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import is_within, join
from loopdiscovery.sources.files.guide_lines import lines_that_give
from loopdiscovery.sources.files.tolerated_gaps import against_regenerating
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.command import Context, LostBy
from loopdiscovery.tools.names import activity_of, mentions

_BESIDE_THE_PRODUCT = (
    r"(?i)(?:^|[/_.-])(?:docs?|documentation|(?:web)?site|www|landing|marketing|blog|scripts|tooling|bench\w*|e2e"
    r"|evals?|experiments?)(?:$|[/_.-])|^tools/"
)
_LEFT_TO_CHOICE = (
    r"(?i)(?:\bnot|n\Wt) (?:\w+ly )?enforced?\b|\b(?:is|are) (?:\w+ )?(?:advisory|optional|non-blocking)\b"
)
_STILL_WANTED = r"(?i)\b(?:must|always|yet|before|so)\b"
_FOR_CONTRIBUTORS = (
    "CONTRIBUTING.md",
    ".github/CONTRIBUTING.md",
    "docs/CONTRIBUTING.md",
    "DEVELOPMENT.md",
    "README.md",
)
_EXCLUDING_KEYS = ("exclude", "extend-exclude", "extend_exclude")
_MOST_OVERSIGHTS = 2
_ENOUGH_TO_SHIP = 8
_A_SPECK = 200  # one file in this many, of every kind
_ENOUGH_FILES = 25  # or else, all that the repository has of the kind


def why_minor(unrun: Unrun, survey: Survey) -> Reason | None:
    first = unrun.checks[0]
    run = first.run
    if run.key not in main_tools() and not _is_a_wanted_script(unrun, survey):
        return Reason("unrun.minor-tool")
    if all(re.search(_BESIDE_THE_PRODUCT, check.folder) for check in unrun.checks):
        return Reason("unrun.beside-the-product")
    if all(_is_excluded_at_the_root(check, survey) for check in unrun.checks):
        return Reason("unrun.excluded-at-the-root")
    is_bundled = is_only_bundled(unrun, survey)
    is_small = 0 < unrun.file_count < (_ENOUGH_TO_SHIP if is_bundled else _ENOUGH_FILES)
    if is_small and _is_a_corner(unrun, survey) and not _is_given_for_its_folder(unrun, survey):
        return Reason("unrun.few-files")
    if not is_never_run(first):
        return None
    if run.activity is Activity.GENERATE and against_regenerating(run.leaf, survey):
        return Reason("unrun.minor-tool")
    if _is_said_to_be_optional(first, survey):
        return Reason("unrun.said-to-be-optional")
    tasks = [one for check in unrun.checks for one in check.definitions if one.task]
    if not tasks and _tasks_only_echo(first, survey):
        return Reason("unrun.leftover")
    if run.activity is Activity.FORMAT and not (tasks and run.mode is Mode.CHECKS) and not _is_kept_up(unrun, survey):
        return Reason("unrun.only-formats")
    if not tasks and run.activity is Activity.TYPECHECK and not (is_bundled or named_at(unrun, survey)):
        return Reason("unrun.only-settings")
    if first.ruling.runs and first.ruling.runs[0].gate.events == {"workflow_dispatch"}:
        return Reason("unrun.started-by-hand")
    return Reason("unrun.commented-out") if _is_commented_out(first, survey) else None


def is_only_bundled(unrun: Unrun, survey: Survey) -> bool:
    """CI builds it, so the team may well believe that its types are checked."""
    built = survey.enforcer.gate_runs.once(bundled_folders)
    return all(one.run.key == "tsc" and is_never_run(one) and one.run.leaf.cwd in built for one in unrun.checks)


def _is_excluded_at_the_root(check: DefinedCheck, survey: Survey) -> bool:
    """The same tool's settings there name its folder, or one above it."""
    snapshot, tool = survey.snapshot, check.run.leaf.tool
    tables = [snapshot.toml("pyproject.toml")["tool"][tool], *(snapshot.toml(f"{dot}{tool}.toml") for dot in (".", ""))]
    listed = [text for table in tables for key in _EXCLUDING_KEYS for text in table[key].texts]
    listed += (snapshot.text(f".{tool}ignore") or "").split("\n")
    folders = (join("", text.strip().rstrip("*").strip("/")) for text in listed)
    return any(folder and is_within(check.folder, folder) for folder in folders)


def _is_a_wanted_script(unrun: Unrun, survey: Survey) -> bool:
    """A guide gives it, or it compares generated files. Where many such are left out of CI, someone chose that."""
    run = unrun.checks[0].run
    if run.source and named_at(unrun, survey):
        return True
    left_out = sum(bool(other.run.source) and other.enforcement.is_gap for other in survey.defined_checks)
    return run.activity is Activity.GENERATE and (not run.source or left_out <= _MOST_OVERSIGHTS)


def _is_a_corner(unrun: Unrun, survey: Survey) -> bool:
    whole = subjects(unrun.checks[0].run, "", survey.snapshot)
    is_a_speck = len(survey.snapshot.files) > _A_SPECK * unrun.file_count
    return is_a_speck or all(check.folder for check in unrun.checks) or len(whole) > _ENOUGH_FILES * unrun.file_count


def _is_given_for_its_folder(unrun: Unrun, survey: Survey) -> bool:
    """A guide that spells out this package's check shows that it matters, however small the package."""
    first = unrun.checks[0]
    given = lines_that_give([first.run.key], survey) if first.folder else []
    lines = ((survey.snapshot.text(one.path or "") or "").split("\n")[(one.line or 1) - 1] for one in given)
    return any(f"cd {first.folder} &&" in line for line in lines)


def named_at(unrun: Unrun, survey: Survey) -> list[Evidence]:
    first = unrun.checks[0]
    return lines_that_give({first.run.key, *(one.command for one in first.definitions)}, survey)


def _is_kept_up(unrun: Unrun, survey: Survey) -> bool:
    """A guide has agents format with it, and CI lints with the same program, so the files are likely in order."""
    run = unrun.checks[0].run
    lints = (one for one in survey.enforcer.gate_runs.only_ci.failing if one.check.activity is Activity.LINT)
    return any(one.leaf.tool == run.leaf.tool for one in lints) and bool(named_at(unrun, survey))


def _is_said_to_be_optional(check: DefinedCheck, survey: Survey) -> bool:
    names = {check.run.leaf.tool, *(one.command for one in check.definitions if one.task)}
    paths = {*_FOR_CONTRIBUTORS, *(guide.path for guide in survey.inventory.guides if guide.always_for)}
    texts = (survey.snapshot.text(path) or "" for path in paths)
    sentences = (one for text in texts if re.search(_LEFT_TO_CHOICE, text) for one in re.split(r"\n|[.;] ", text))
    said = (one for one in sentences if re.search(_LEFT_TO_CHOICE, one) and not re.search(_STILL_WANTED, one))
    return any(mentions(sentence, name) for sentence in said for name in names)


def _tasks_only_echo(check: DefinedCheck, survey: Survey) -> bool:
    """Most of the tasks that would run it are placeholders, so its settings are a leftover."""
    tasks = (one for one in survey.expander.targets() if is_within(one.cwd, check.folder))
    own = (one for one in tasks if activity_of(one.name) is check.run.activity)
    runs = [survey.expander.expand(one.command, Context(path="", line=1, cwd=one.cwd)) for one in own]
    echoes = sum(any(leaf.swallowed and leaf.swallowed.kind is LostBy.ONLY_ECHOES for leaf in run) for run in runs)
    return 2 * echoes > len(runs)


def _is_commented_out(check: DefinedCheck, survey: Survey) -> bool:
    tasks = (rf"{one.command.split()[0]} (?:run )?{re.escape(one.task)}" for one in check.definitions if one.task)
    step = rf"(?m)^\s*#\s*(?:- )?(?:run|uses|script): .*\b(?:{'|'.join([re.escape(check.run.key), *tasks])})\b"
    paths = {gate.path for gate in survey.gates.gates if not gate.is_git_hook}
    return any(re.search(step, survey.snapshot.text(path) or "") for path in paths)
