"""Gaps that are real, and that a maintainer would most likely leave open. Each waits for a proof, which is named."""

import re
from collections.abc import Iterator
from itertools import takewhile

from loopdiscovery.assets.checks.main_tools import main_tools
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.outputs import is_generated
from loopdiscovery.guidance.enforcing.scope import files_at
from loopdiscovery.guidance.enforcing.unseen_runs import may_be_hosted
from loopdiscovery.guidance.enforcing.verdict import NEVER_STARTED, Part, Shortfall, Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import DutyType
from loopdiscovery.repo.folder_names import VENDORED
from loopdiscovery.tools.catalogue import TASK_RUNNERS
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.names import suites_in
from loopdiscovery.tools.own_code import OwnCode

_KEPT_BY_RELEASES = r"(?i)(?:^|/)(?:change_?log|changes|history|_?version)(?:\.\w+)?$"
_TO_BE_COPIED = r"(?:^|/)(?:templates?|examples?)/"
_ON_A_CONDITION = r"(?i)\b(?:as part of|unless|except|without|only (?:if|when))\b"
_COMES_OR_GOES = r"(?i)\b(?:new|add|creat|introduc|remov|delet|renam)"
_IS_EDITED = r"(?i)\b(?:chang|modif|edit|updat|touch)"
_A_PART_IN = r"(?i)\b(?!(?:any|every|some)thing\b|code\b|chang|modif|edit|updat)\w+[`)]* (?:in|inside|within) "
_EVERY_CHANGE = r"(?i)\b(?:every|each|all|any) (?:prs?|pull requests?|changes?|commits?)\b"
_SAID_TO_BE_GATED = r"(?i)\bCI (?:enforces|checks|verifies|(?:will )?fails?)\b|\b(?:enforced|checked) (?:by|in) CI\b"
_NEEDS_A_SECRET = r"[A-Z]_(?:API_KEY|TOKEN|SECRET)\b|\bAPI keys?\b"
_NEVER_BY_HAND = rf"(?:^|/)(?:{VENDORED}|migrations?|gen|generated|dist)/|[.-]lock(?:\.\w+)?$|(?:^|/)\.env$"
# Archives hold the time, and pictures depend on the machine's fonts and encoders, so no diff of them can be trusted.
_WRITES_AN_ASSET = (
    r"(?i)(?:write|save|toFile|\bout(?:put|file|_?path)?\b|screenshot)[^\n]{0,120}"
    r"""\.(?:zip|t?gz|tar|png|jpe?g|webp|avif|gif|ico|icns|pdf|woff2?|[ot]tf|mp[34]|wav)["'`]"""
)
_CALLS_OUT = (
    r"(?m)^\s*(?:import|from) (?:boto3|openai|anthropic|litellm|google\.genai|requests|httpx|aiohttp|urllib\.request)\b"
    r"""|["'](?:openai|@anthropic-ai/sdk|@aws-sdk/client-[\w-]+|@octokit/\w+|axios|node-fetch)["']"""
    r"|\bawait fetch\(|\bhttps?\.[gG]et\(|\b(?:curl|wget) .*https?://"
)
_WRITE_GO_MOCKS = ("mockgen", "mockery", "moq", "counterfeiter", "minimock")
_OBLIGES = r"(?i)\b(?:must|always|required?|mandatory|before)\b"
_HEADS_OCCASIONS = r"(?i)\b(?:when|if|after|trigger|chang|edit|touch|modif)"
_ABOUT_THE_LOCK_FILE = r"(?i)lock|commit"
_CODE = (".rs", ".go", ".py", ".java", ".kt", ".cs", ".swift", ".dart", ".rb", ".php")
_FILES_READ = 6
_MOST_COMPANIONS = 2
_COMPARES_WITH_A_DATABASE = ("alembic revision", "alembic check")
_DRIVES_A_BROWSER = ("playwright", "cypress")
_SUITES_WITH_SERVICES = frozenset({"e2e", "integration", "acceptance", "smoke"})


def proof_wanted(statement: Statement, verdict: Verdict, survey: Survey) -> Reason | None:
    """What would have to be known before the gap is worth a handoff; None when nothing speaks against it."""
    if statement.type is DutyType.CADENCE:
        return None
    if statement.type is DutyType.PROTECTED_PATH:
        return _to_guarding(statement, survey)
    triggers = statement.trigger_paths
    if not verdict.parts and triggers and not any(files_at(path, survey.snapshot) for path in triggers):
        return Reason("tolerated.other-repository")
    if not verdict.parts and not set(triggers).isdisjoint(statement.target_paths):
        return Reason("tolerated.own-companion")
    if not verdict.parts and len(statement.target_paths) > _MOST_COMPANIONS:
        return Reason("tolerated.many-companions")
    if not verdict.parts:
        is_narrower = _is_not_about_edits(statement.trigger) or _is_about_a_part(statement, survey)
        return Reason("tolerated.no-edit-trigger") if is_narrower else None
    gaps = [part for part in verdict.parts if part.enforcement.is_gap]
    proofs = [next(_to_gating(part, statement, survey), None) for part in gaps]
    return proofs[0] if proofs and all(proofs) else None


def worth_closing(statement: Statement, verdict: Verdict, survey: Survey) -> Verdict:
    """Without the commands of a list that CI should not be given."""
    unrun = (part for part in verdict.parts if part.shortfall in NEVER_STARTED)
    left = [part for part in unrun if next(_to_gating(part, statement, survey), None)]
    return replace(verdict, parts=tuple(part for part in verdict.parts if part not in left))


def _is_not_about_edits(text: str) -> bool:
    words = re.sub("`[^`]*`", "", text)
    return bool(re.search(_COMES_OR_GOES, words)) and not re.search(_IS_EDITED, words)


def _is_about_a_part(statement: Statement, survey: Survey) -> bool:
    """As in "the flags in `build.ts`". A Gate sees only that the file has changed."""
    paths = statement.trigger_paths
    parts = (re.search(rf"{_A_PART_IN}`?{re.escape(path)}", statement.text) for path in paths)
    return bool(paths) and all(map(survey.snapshot.is_file, paths)) and all(parts)


def _to_guarding(statement: Statement, survey: Survey) -> Reason | None:
    if re.search(_ON_A_CONDITION, statement.text) or _is_not_about_edits(statement.text):
        return Reason("tolerated.some-edits-allowed")
    if all(re.search(_KEPT_BY_RELEASES, path) for path in statement.target_paths):
        return Reason("tolerated.kept-by-releases")
    # What Git ignores is in no change, and what is left of a list of such paths is not worth a guard of its own.
    if 2 * sum(map(survey.snapshot.is_ignored, statement.target_paths)) > len(statement.target_paths):
        return Reason("tolerated.nothing-to-guard")
    files = [file for path in statement.target_paths for file in files_at(path, survey.snapshot)]
    if files and all(re.search(_TO_BE_COPIED, file) for file in files):
        return Reason("tolerated.template")
    if not files:
        return Reason("tolerated.nothing-to-guard")
    some = files[:: 1 + len(files) // _FILES_READ]
    made = sum(bool(re.search(_NEVER_BY_HAND, file)) or is_generated(file, survey.snapshot) for file in some)
    # A generator marks the code that it writes. Data has no place for a mark, so there the guide is believed.
    may_be_unmarked = "generat" in statement.text.lower() and not all(file.endswith(_CODE) for file in some)
    if not may_be_unmarked and 2 * made < len(some):
        return Reason("tolerated.written-by-hand")
    return None


def _to_gating(part: Part, statement: Statement, survey: Survey) -> Iterator[Reason]:
    if part.shortfall is Shortfall.UNWIRED and part.gate and may_be_hosted(part.gate, survey.enforcer.gate_runs):
        yield Reason("tolerated.hosted-pre-commit")
    if part.shortfall is Shortfall.NOT_COMPARED and part.gate and part.gate.pushes_changes:
        yield Reason("tolerated.pushes-rewrites", gate=part.gate.path)
    if (
        part.activity is Activity.LOCK
        and part.key.endswith(("install", "sync"))
        and not re.search(_ABOUT_THE_LOCK_FILE, statement.text)
    ):
        yield Reason("tolerated.local-install")
    if part.activity is Activity.LOCK and part.key.endswith("update") and part.leaf.args == ("update",):
        yield Reason("tolerated.upgrades", tool=part.key)
    if part.leaf.tool in ("docker", "docker-compose", "podman") and "exec" in part.leaf.args[:2]:
        yield Reason("tolerated.needs-a-container")
    if part.shortfall in NEVER_STARTED:
        if "$" in part.leaf.cwd:
            yield Reason("tolerated.computed-folder", tool=part.key)
        if part.activity is Activity.GENERATE and re.search(_WRITES_AN_ASSET, _script_of(part, survey)):
            yield Reason("tolerated.writes-assets")
        if part.activity is Activity.GENERATE and (why := against_regenerating(part.leaf, survey)):
            yield why
        if part.key not in main_tools() and _is_in_a_table_of_commands(statement, survey):
            yield Reason("tolerated.table-of-commands")
        yield from _to_adding(part, statement, survey)


def against_regenerating(leaf: Command, survey: Survey) -> Reason | None:
    """Why CI would gain little, or fail at random, by running a generator and comparing what it writes."""
    if leaf.use.key in _WRITE_GO_MOCKS:
        return Reason("tolerated.compiled-mocks")
    is_ours = leaf.opaque and survey.snapshot.is_file(leaf.tool)
    calls_out = is_ours and re.search(_CALLS_OUT, OwnCode(survey.snapshot, leaf.tool).code)
    return Reason("tolerated.calls-out") if calls_out else None


def _is_in_a_table_of_commands(statement: Statement, survey: Survey) -> bool:
    """It says how to do a thing. A table of what to run on which occasion gives orders."""
    above = reversed((survey.snapshot.text(statement.path) or "").split("\n")[: statement.line])
    rows = list(takewhile(lambda line: line.lstrip().startswith("|"), above))
    return bool(rows) and not re.search(_HEADS_OCCASIONS, rows[-1]) and not re.search(_OBLIGES, rows[0] + rows[-1])


def _script_of(part: Part, survey: Survey) -> str:
    return (survey.snapshot.text(part.leaf.tool) or "") if part.leaf.opaque else ""


def _to_adding(part: Part, statement: Statement, survey: Survey) -> Iterator[Reason]:
    script = _script_of(part, survey)
    kinds, folder = tuple(part.leaf.use.entry.suffixes.split()), part.leaf.cwd
    is_bare = folder and kinds and len(part.leaf.chain) == 1
    if is_bare and not any(file.endswith(kinds) for file in survey.snapshot.files_under(folder)):
        yield Reason("tolerated.template")
    if part.key.startswith("changeset") and not re.search(_EVERY_CHANGE, statement.text):
        yield Reason("tolerated.changeset-bot")
    if part.activity is Activity.GENERATE and part.gate and part.gate.wired and part.gate.schedules:
        yield Reason("tolerated.regenerated-on-schedule", gate=part.gate.path)
    if part.activity is Activity.BUILD and statement.type is DutyType.CHANGE_COUPLED and _is_local(part, statement):
        yield Reason("tolerated.local-build")
    needs_services = suites_in(str(part.leaf)) & _SUITES_WITH_SERVICES or re.search(_NEEDS_A_SECRET, script)
    if part.activity is Activity.TEST and (needs_services or part.leaf.tool in _DRIVES_A_BROWSER):
        yield Reason("tolerated.needs-services")
    if part.activity is Activity.TEST and script and _runs_other_tests(survey):
        yield Reason("tolerated.own-test-driver")
    is_ours = survey.snapshot.exists(part.leaf.tool) or part.leaf.tool in (*TASK_RUNNERS, "cargo")
    if part.activity is Activity.UNKNOWN or (part.leaf.activity is Activity.UNKNOWN and not is_ours):
        yield Reason("tolerated.unknown-program", program=part.leaf.tool)
    if part.key in _COMPARES_WITH_A_DATABASE:
        yield Reason("tolerated.needs-a-database", tool=part.key)
    if part.activity is Activity.PLUMBING:
        yield Reason("tolerated.inline-shell")
    if part.leaf.tool == "git" and "--check" in part.leaf.args:
        yield Reason("tolerated.whitespace")
    if script and re.search(_SAID_TO_BE_GATED, statement.text):
        yield Reason("tolerated.said-to-be-gated")


def _runs_other_tests(survey: Survey) -> bool:
    return any(run.check.activity is Activity.TEST for run in survey.enforcer.gate_runs.failing)


def _is_local(part: Part, statement: Statement) -> bool:
    writes_to_dist = any("dist/" in arg for arg in part.leaf.args)
    return writes_to_dist or "rebuild" in statement.text.lower()
