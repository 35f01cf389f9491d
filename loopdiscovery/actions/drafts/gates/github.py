"""Steps for GitHub Actions, and a whole workflow where there is no CI."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import toolchains
from loopdiscovery.actions.drafts.gates.check import Check
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.catalogue.entry import Activity

_CRONS = {
    "daily|nightly|(?:every|each) (?:day|night)": "17 4 * * *",
    "(?<!-)weekly|(?:every|each|a) week": "17 4 * * 1",
    "monthly|(?:every|each|a) month": "17 4 1 * *",
}
_RUST_COMPONENTS = {"cargo clippy": "clippy", "cargo fmt": "rustfmt"}


@dataclass(frozen=True, slots=True)
class _Slot:
    """A place for new steps."""

    gate: Gate
    job: Node
    after: Node
    have: set[str]


def job_of(gate: Gate, snapshot: Snapshot) -> Node:
    return next((job for _, job in snapshot.yaml(gate.path)["jobs"].items() if job.line == gate.line), Node())


def add_steps(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """In the given job, unless another of its workflow has what the checks need and this one does not."""
    snapshot, folder = survey.snapshot, checks[0].folder
    needs = {need for check in checks for need in check.needs}
    others = [
        other
        for other in survey.gates.gates
        if other.path == gate.path and other.wired and other.on_change and not other.filters and _only_checks(other)
    ]
    places = [(gate, after), (gate, 0), *((other, 0) for other in others)]
    slots = [slot for each, step in places for slot in _slot(each, step, folder, snapshot)]
    if not slots:
        has_secrets = "pull_request_target" in gate.events
        raise NoDraftError(Reason("draft.job-has-secrets" if has_secrets else "draft.job-unfit", job=gate.name))
    slot = next((slot for slot in slots if needs <= slot.have), slots[0])
    if slot.gate is not gate:
        patch.notes.append(Reason("draft.other-job", job=slot.gate.name, path=slot.gate.path))
    setup = [*_setup(patch, checks, slot.have, snapshot), *_rust_components(checks, slot.job)]
    steps = [*setup, *(_step(check, patch.say(check.title) if "name" in slot.after else "") for check in checks)]
    if condition := " ".join(slot.after["if"].text.split()):  # what they rely on may be set up under it
        steps = [{**dict(list(step.items())[:1]), "if": condition, **step} for step in steps]
    defaults = [each["defaults"]["run"] for each in (slot.job, snapshot.yaml(slot.gate.path))]
    usual = next((each["working-directory"].text for each in defaults if each["working-directory"]), "")
    shell = next((each["shell"].text for each in defaults if each["shell"]), "")
    runs_on = str([slot.job[key].plain() for key in ("runs-on", "strategy")]).lower()
    needs_bash = "sh" not in re.findall(r"\b(?:ba)?(sh)\b", shell) if shell else "windows" in runs_on
    yaml.add_items(patch.edit(slot.gate.path), slot.after, [_fitted(step, usual, needs_bash) for step in steps])


def add_workflow(patch: Patch, path: str, checks: Sequence[Check], survey: Survey, cadence: str = "") -> None:
    snapshot = survey.snapshot
    jobs = (gate for gate in survey.gates.gates if gate.on_change and gate.steps and not gate.is_git_hook)
    other = next((gate for gate in jobs if not gate.path.startswith(".github/")), None)
    if not path.startswith(".github/") or (other and not snapshot.is_dir(".github/workflows")):
        raise NoDraftError(Reason("draft.job-needs-choices", path=other.path if other else path))
    events: yaml.Fields = {"pull_request": {}}
    if cadence:
        cron = next((cron for words, cron in _CRONS.items() if re.search(rf"(?i)\b(?:{words})\b", cadence)), None)
        if cron is None:
            raise NoDraftError(Reason("draft.odd-cadence"))
        events = {"schedule": [{"cron": cron}], "workflow_dispatch": {}}
    name = basename(path).partition(".")[0]
    sections: list[yaml.Fields] = [
        {"name": name},
        {"on": events},
        {"permissions": {"contents": "read"}},
        {"jobs": {name: _job(patch, checks, snapshot)}},
    ]
    patch.create(path, "\n\n".join("\n".join(yaml.mapping(section)) for section in sections))
    patch.checks += (check.from_root for check in checks)
    if not snapshot.is_dir(".github"):
        patch.notes.append(Reason("draft.assumes-github"))


def add_job(patch: Patch, path: str, checks: Sequence[Check], survey: Survey) -> None:
    """To a workflow that this patch has made."""
    name = re.sub(r"\W+", "-", f"{checks[0].folder} {checks[0].label}", flags=re.ASCII).strip("-")
    lines = yaml.mapping({"jobs": {f"test-{name}": _job(patch, checks, survey.snapshot)}})
    patch.edit(path).append(list(lines)[1:])
    patch.checks += (check.from_root for check in checks)


def _job(patch: Patch, checks: Sequence[Check], snapshot: Snapshot) -> yaml.Fields:
    steps: list[yaml.Fields] = [
        {"uses": toolchains.action("actions/checkout@v4", snapshot), "with": {"persist-credentials": False}},
        *_setup(patch, checks, set(toolchains.ON_GITHUB), snapshot),
        *(_step(check) for check in checks),
    ]
    return {"runs-on": "ubuntu-latest", "steps": [_fitted(step, "", False) for step in steps]}


def _slot(gate: Gate, after: int, folder: str, snapshot: Snapshot) -> Iterator[_Slot]:
    """After the given step, or else after the job's last check."""
    job = job_of(gate, snapshot)
    checking = [step for step in gate.steps if any(leaf.use.checks for leaf in step.leaves)]
    after = after or max((step.line for step in checking or gate.steps), default=0)
    nodes = [node for node in job["steps"] if node.line <= after]
    checkouts = [node["with"] for node in nodes if node["uses"].text.startswith("actions/checkout")]
    is_whole = any(not any(key in inputs for key in ("path", "repository", "sparse-checkout")) for inputs in checkouts)
    # `pull_request_target` has secrets, and may not run a contributor's code.
    if not nodes or (checkouts and not is_whole) or "pull_request_target" in gate.events:
        return
    sure = [node for node in nodes if node["if"].text in ("", nodes[-1]["if"].text)]
    leaves = [leaf for step in gate.steps if step.line in {node.line for node in sure} for leaf in step.leaves]
    names = [name for node in sure for name in _actions(node, snapshot)]
    image = job["container"].text or job["container"]["image"].text
    have = toolchains.provided_by(leaves, [*names, image], folder, snapshot)
    yield _Slot(gate, job, nodes[-1], have if image else have | toolchains.ON_GITHUB)


def _actions(step: Node, snapshot: Snapshot) -> list[str]:
    """With those inside a local action."""
    uses = step["uses"].text
    files = [join("", f"{uses}/action.{suffix}") or "" for suffix in ("yml", "yaml") if uses.startswith("./")]
    inner = [node["uses"].text for path in files for node in snapshot.yaml(path)["runs"]["steps"]]
    return [name.partition("@")[0] for name in inner or [uses] if re.search("setup|install|toolchain|mise", name)]


def _only_checks(gate: Gate) -> bool:
    uses = [leaf.use for leaf in gate.leaves if not leaf.swallowed]
    has_other_work = gate.pushes_changes or any(use.activity is Activity.SHIP for use in uses)
    return any(use.checks for use in uses) and not has_other_work


def _setup(patch: Patch, checks: Sequence[Check], have: set[str], snapshot: Snapshot) -> list[yaml.Fields]:
    """Folder by folder, since each may have packages of its own."""
    steps: list[yaml.Fields] = []
    for check in checks:
        supplied = toolchains.setup_steps(set(check.needs - have), have, check.folder, snapshot)
        steps += [step for step in supplied if step not in steps]
    if missing := sorted({need for check in checks for need in check.needs} - have):
        programs = tuple(Reason("draft.node-packages") if one == toolchains.PACKAGES else one for one in missing)
        patch.notes.append(Reason("draft.installs", programs=programs))
    return steps


def _rust_components(checks: Sequence[Check], job: Node) -> list[yaml.Fields]:
    """An action that installs a toolchain leaves out Clippy and rustfmt unless it is asked for them."""
    text, runs = str(job.plain()), " ".join(command for check in checks for command, _ in check.runs)
    lacking = [part for command, part in _RUST_COMPONENTS.items() if command in runs and part not in text]
    return [{"run": f"rustup component add {' '.join(lacking)}"}] if lacking and "toolchain" in text else []


def _step(check: Check, name: str = "") -> yaml.Fields:
    return {**({"name": name} if name else {}), "run": check.command, "working-directory": check.folder}


def _fitted(step: yaml.Fields, usual_folder: str, needs_bash: bool) -> yaml.Fields:
    """Says where and in what shell a step runs only where the job's defaults differ."""
    if "run" not in step:
        return step
    fields = dict(step)
    folder = fields.pop("working-directory", "")
    if folder != join("", usual_folder):
        fields["working-directory"] = folder or "."
    return {**fields, "shell": "bash"} if needs_bash else fields
