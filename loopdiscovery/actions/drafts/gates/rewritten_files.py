"""Make a Gate notice what a tool rewrites: run it in check mode, add a diff, or widen the diff that there is."""

import posixpath
import re
import shlex

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import Check, check_for
from loopdiscovery.actions.drafts.gates.listing_scripts import fail_on_output
from loopdiscovery.actions.drafts.gates.lookup import gate_at, step_at
from loopdiscovery.actions.drafts.gates.new_check import add_to
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import check_twin
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.names import without_mode
from loopdiscovery.tools.own_code import OwnCode
from loopdiscovery.tools.python.ruff import fix_setting

_MOST_PATHS = 6


def widen(patch: Patch, part: Part, survey: Survey) -> None:
    leaves = (leaf for gate in survey.gates.gates for leaf in gate.leaves if leaf.tool == "git" and leaf.chain)
    diff = next((leaf for leaf in leaves if leaf.chain[-1].place == part.fault_at), None)
    specs = [arg for arg in diff.args[1:] if not arg.startswith("-") and arg != "HEAD"] if diff else []
    line = patch.edit(part.fault_at.path)[part.fault_at.line] if part.fault_at else ""
    written = specs and re.search(rf"""\bgit .*? (["']?){re.escape(specs[-1])}\1(?![\w./*-])""", line)
    if not (diff and written):
        raise NoDraftError(Reason("draft.diff-paths-elsewhere", place=part.fault_at))
    missed = part.missed if len(part.missed) <= _MOST_PATHS else ("",)
    added = [posixpath.relpath(f"/{path}", f"/{diff.cwd}") for path in missed]
    if any("{{" in path or not path.isprintable() for path in added):
        raise NoDraftError(Reason("draft.template-name"))
    replace_at(patch, diff.chain[-1].place, written[0], f"{written[0]} {shlex.join(added)}")
    patch.checks += [part.check_command] if part.check_command else []


def compare(patch: Patch, part: Part, survey: Survey) -> None:
    """A task that contributors also run is left as it is, and the Gate calls its twin or gets a step of its own."""
    gate, leaf = part.gate, part.gate_leaf
    assert gate is not None and leaf is not None
    if gate.pushes_changes:
        raise NoDraftError(Reason("draft.job-commits", job=gate.name))
    if _swap(patch, gate, leaf, survey) or fail_on_output(patch, leaf):
        return
    step = next(step for step in gate.steps if leaf in step.leaves)
    has_twin = part.check_command and not part.check_command.endswith("git diff --exit-code")
    if has_twin and not leaf.use.fails_on_the_rest and (gate.system == "github-actions" or not leaf.use.rewrites):
        # It goes first, since it would always pass on files that have just been rewritten.
        add_to(patch, [replace(check_for(part, survey), needs=frozenset(), leaves=())], gate, step.line - 1, survey)
    else:
        _add_diff(patch, gate, leaf, survey)


def for_finding(patch: Patch, finding: Finding, survey: Survey) -> None:
    assert isinstance(finding.message, Reason)
    place, tools = Place(finding.path, finding.line), finding.message.args["tools"]
    gate = gate_at(place, survey)
    step = step_at(place, gate) if gate else None
    if not gate or not step:
        raise NoDraftError(Reason("draft.loss-unknown", tool=finding.target))
    leaf, *others = [each for each in step.leaves if each.use.key in tools and not each.use.checks]
    is_alone = all(other.chain[0] == leaf.chain[0] for other in others)
    if not (is_alone and (_swap(patch, gate, leaf, survey) or fail_on_output(patch, leaf))):
        if not leaf.use.rewrites:
            raise NoDraftError(Reason("draft.no-check-command", tool=finding.target))
        _add_diff(patch, gate, leaf, survey)
    if leaf.use.rewrites:
        patch.notes.append(Reason("draft.mend-first", command=leaf.chain[0].text))


def _swap(patch: Patch, gate: Gate, leaf: Command, survey: Survey) -> bool:
    """Put the checking form in the place of the Gate's own command."""
    hop, written = leaf.chain[0], shlex.join((leaf.tool, *leaf.args))
    if leaf.use.renews:  # the job is there to try the newest releases
        return False
    if len(leaf.chain) > 1:
        twin = _twin_task(gate, leaf, survey)
    elif leaf.use.key == "ruff check" and (fix_setting(survey.snapshot, leaf.cwd)):
        twin = hop.text.replace(" --fix", "").replace("ruff check", "ruff check --no-fix")
    else:
        check = check_twin(leaf.tool, leaf.args)
        is_swappable = hop.text == written or (hop.text.endswith(f" {written}") and check.startswith(leaf.tool))
        twin = hop.text.removesuffix(written) + check if check and is_swappable else ""
    if twin and hop.text in patch.edit(hop.path)[hop.line]:
        replace_at(patch, hop.place, hop.text, twin)
        return True
    return False


def _twin_task(gate: Gate, leaf: Command, survey: Survey) -> str:
    """The step's command with a task such as `format:check`, which runs the same tools and only checks."""
    call, task = leaf.chain[:2]
    launch, _, name = call.text.rpartition(" ")
    wanted = {(each.use.key, each.cwd) for each in gate.leaves if each.chain[:1] == (call,) and not each.use.is_chore}
    for target in survey.expander.targets():
        if target.path == task.path and target.name != name and without_mode(target.name) == without_mode(name):
            leaves = survey.expander.expand(target.command, Context(path="", line=1, cwd=target.cwd))
            working = [each for each in leaves if not each.use.is_chore]
            if {(each.use.key, each.cwd) for each in working} == wanted and all(each.use.checks for each in working):
                return f"{launch} {target.name}"
    return ""


def _add_diff(patch: Patch, gate: Gate, leaf: Command, survey: Survey) -> None:
    """Of the tool's own files where they are known, since an install may have changed others."""
    if leaf.use.renews:
        raise NoDraftError(Reason("draft.no-check-command", tool=leaf.use.key))
    entry = leaf.use.entry
    last = max(each.line for each in gate.steps if any(one.tool == leaf.tool for one in each.leaves))
    files = [path for name in entry.files.split() if survey.snapshot.is_file(path := join(leaf.cwd, name) or "")]
    if entry.activity.is_static and len(entry.suffixes.split()) == 1:
        files = [f"*{entry.suffixes}"]
    if not files and (writer := _earlier_writer(gate, leaf, survey)):
        suffixes = [one for one in entry.suffixes.split() if entry.activity is Activity.LINT and one != ".json"]
        files = [f"*{one}" for one in suffixes if any(path.endswith(one) for path in survey.snapshot.files)]
        if not files:
            raise NoDraftError(Reason("draft.tree-is-changed", command=writer.chain[0].text))
    command = shlex.join(["git", "diff", "--exit-code", *(["--", *files] if files else [])])
    unchanged = Check(title=Reason("patch.step-unchanged"), label="git diff", command=command)
    add_to(patch, [unchanged], gate, last, survey)


def _earlier_writer(gate: Gate, leaf: Command, survey: Survey) -> Command | None:
    """One in an earlier step of the job that may change tracked files, so that a whole diff fails on clean code."""
    snapshot, line = survey.snapshot, next(step.line for step in gate.steps if leaf in step.leaves)
    job = (one for one in survey.gates.gates if (one.path, one.line) == (gate.path, gate.line))
    for one in (one for each in job for step in each.steps if step.line < line for one in step.leaves if one.chain):
        is_own_writer = snapshot.is_file(one.tool) and OwnCode(snapshot, one.tool).writes_files
        edits = one.tool in ("sed", "perl") and any(re.match(r"-p?i", arg) for arg in one.args)
        relocks = (one.tool, *one.args) == ("npm", "install") and snapshot.named("package-lock.json")
        if is_own_writer or edits or relocks or any(map(snapshot.is_file, one.writes)):
            return one
    return None


def replace_at(patch: Patch, place: Place, old: str, new: str) -> None:
    document = patch.edit(place.path)
    if place.path.endswith((".yml", ".yaml")):
        yaml.replace_in_value(document, place.line, old, new)
    elif place.path.endswith((".json", ".toml")) and '"' in new:
        raise NoDraftError(Reason("draft.needs-quotes", place=place))
    else:
        document[place.line] = document[place.line].replace(old, new, 1)
