"""The verdict on a duty to change one thing along with another."""

import re

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.commands import enforced_by, unresolved
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.protected import regenerating
from loopdiscovery.guidance.enforcing.reasons import step_name, where
from loopdiscovery.guidance.enforcing.remedy import nearest_step
from loopdiscovery.guidance.enforcing.scope import files_at, is_test
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Enforcement
from loopdiscovery.repo.paths import basename
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.names import mentions, wording_key, words_of

_NOTES = {  # what a duty calls a release note, and what a check for one would say
    "changeset": r"(?i)changeset",
    "changelog entry": r"(?i)change-?log|towncrier|news.?fragment|release.?note|changie",
}
_READS_THE_CHANGE = r"(?i)git\W{1,6}diff|changed.?files|listFiles|--name-only|--since|pulls/"
_CODE = (".ts", ".tsx", ".go", ".rs", ".py", ".java", ".kt", ".cs", ".swift")


def judge_coupling(statement: Statement, gate_runs: GateRuns) -> Verdict:
    note = next((note for note, sign in _NOTES.items() if re.search(sign, statement.text)), None)
    targets = statement.target_paths
    key = (
        f"add a {note}" if note else f"update {', '.join(sorted(targets))}" if targets else wording_key(statement.text)
    )
    what = Reason("verdict.a-note", note=note) if note else Reason("verdict.a-change", paths=targets)
    signs = [_NOTES[note]] if note else [_sign_of(path) for path in targets]
    if signs and (runs := [run for run in gate_runs.failing if all(_asks_for(run, sign, gate_runs) for sign in signs)]):
        return enforced_by(runs, key, Reason("verdict.asked-for", where=where(runs), what=what))
    # Prose may hold a generated table and still need a writer.
    if (
        targets
        and not any(path.endswith(".md") for path in targets)
        and all(rebuilt := [regenerating(path, gate_runs) for path in targets])
    ):
        return enforced_by(rebuilt[0], key, Reason("verdict.regenerated", where=where(rebuilt[0]), paths=targets))
    if run := _may_notice(statement, gate_runs) or (_review_bot(gate_runs) if note else None):
        return unresolved(key, Reason("verdict.whether-fails-without", step=step_name(run), what=what))
    is_checkable = bool(note or (targets and statement.trigger_paths)) and not statement.needs_judgement
    return Verdict(
        enforcement=Enforcement.UNENFORCED,
        key=key,
        reason=Reason("verdict.never-asked-for", what=what) if signs else Reason("verdict.cannot-be-noticed"),
        extend_at=nearest_step(Activity.LINT, gate_runs) if is_checkable else None,
        is_checkable=is_checkable,
    )


def _sign_of(path: str) -> str:
    """A folder needs its slash, or `docs` would be found in any sentence."""
    fixed = path.partition("*")[0].rstrip("/") or path
    return re.escape(fixed) + (r"(?![\w-])" if "." in basename(fixed) else "/")


def _asks_for(run: Run, sign: str, gate_runs: GateRuns) -> bool:
    """Whether a step looks at which files a change touches, and names the one that has to be among them."""
    check = run.check
    if run.ships and not re.search(sign, basename(run.gate.path)):
        return False  # it uses the notes, after the change has been merged
    if check.activity is Activity.LINT and (check.is_catalogued or not check.source) and re.search(sign, check.key):
        return True
    if run.leaf.tool in ("grep", "git", "test", "[", "[[") and re.search(sign, " ".join(run.leaf.args)):
        text = gate_runs.snapshot.text(run.written_at.path) or ""
        return (run.leaf.is_tested or run.leaf.tool == "grep") and bool(re.search(_READS_THE_CHANGE, text))
    if check.is_catalogued or check.activity not in (Activity.LINT, Activity.UNKNOWN):
        return False
    if not (source := gate_runs.source(check)):
        return bool(re.search(sign, run.leaf.tool) and re.search("enforce|check|require|verify", run.leaf.tool))
    return bool(re.search(sign, source.text) and re.search(_READS_THE_CHANGE, source.text))


def _review_bot(gate_runs: GateRuns) -> Run | None:
    """Danger's rules are code, often kept elsewhere, and asking for a release note is the commonest."""
    return next((run for run in gate_runs.failing if "danger" in words_of(run.leaf.tool)), None)


def _may_notice(statement: Statement, gate_runs: GateRuns) -> Run | None:
    """A script that names the file may check it, and a compiler or a test may miss code that is not there."""
    snapshot, targets = gate_runs.snapshot, statement.target_paths
    checks = [
        run for run in gate_runs.failing if run.check.activity in (Activity.LINT, Activity.TEST, Activity.TYPECHECK)
    ]
    names = [path for path in targets if "." in basename(path) and not path.endswith(".json")]
    for run in checks:
        source = gate_runs.source(run.check)
        if source and run.check.activity is Activity.LINT and any(mentions(source.text, name) for name in names):
            return run
    if any("fixture" in path and snapshot.exists(path) for path in targets):  # a test may count what is there
        return next((run for run in checks if run.check.activity is Activity.TEST), None)
    files = [files_at(path, snapshot) for path in targets]
    if files and all(len(found) == 1 and found[0].endswith(_CODE) and not is_test(found[0]) for found in files):
        suffix = "." + files[0][0].rpartition(".")[2]
        readers = (run for run in checks if suffix in run.check.use.entry.suffixes.split())
        return next((run for run in readers if run.check.activity is not Activity.LINT), None)
    return None
