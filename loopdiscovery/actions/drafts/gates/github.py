"""Steps for GitHub Actions, and a whole workflow where there is no CI."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import preparation, python_packages, runtimes, toolchains
from loopdiscovery.actions.drafts.gates.check import Check
from loopdiscovery.assets.checks.main_tools import main_tools
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.files.suite_homes import namesake_of
from loopdiscovery.sources.owners import lacks_a_checkout
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import nearest_file

_CRONS = {
    "daily|nightly|(?:every|each) (?:day|night)": "17 4 * * *",
    "(?<!-)weekly|(?:every|each|a) week": "17 4 * * 1",
    "monthly|(?:every|each|a) month": "17 4 1 * *",
}
_PLATFORM = re.compile(r"(?i)version|^(?:os|arch|platform|py|node|go|ruby|php|java|jdk|rust|toolchain)")
_RUST_COMPONENTS = {"cargo clippy": "clippy", "cargo fmt": "rustfmt"}
_PACKAGES = {toolchains.PACKAGES: Reason("draft.node-packages"), python_packages.PROJECT: Reason("draft.own-packages")}


@dataclass(frozen=True, slots=True)
class _Slot:
    """A place for new steps."""

    gate: Gate
    job: Node
    after: Node
    have: set[str]
    stock: frozenset[str]  # what its runner comes with
    earlier: Sequence[Command]


def job_of(gate: Gate, snapshot: Snapshot) -> Node:
    return next((job for _, job in snapshot.yaml(gate.path)["jobs"].items() if job.line == gate.line), Node())


def add_steps(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """In the given job, unless another of its workflow has what the checks need and this one does not."""
    snapshot, folder = survey.snapshot, checks[0].folder
    needs = {need for check in checks for need in check.needs}
    added = {leaf.use.key for check in checks for leaf in check.leaves}
    if added and (tool := namesake_of(gate)) and tool not in (*main_tools(), *added):
        raise NoDraftError(Reason("draft.job-has-a-purpose", path=gate.path, tool=tool))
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
    ready = [slot for slot in slots if not any(preparation.lacking(check, slot.earlier, survey) for check in checks)]
    slot = next((slot for slot in ready if needs <= slot.have | slot.stock), (ready or slots)[0])
    preparation.require(checks, slot.earlier, survey)
    if slot.gate.callers and "inputs." in str(slot.job.plain()) and any(check.leaves for check in checks):
        raise NoDraftError(Reason("draft.job-is-shared", job=slot.gate.name))
    if slot.gate is not gate:
        patch.notes.append(Reason("draft.other-job", job=slot.gate.name, path=slot.gate.path))
    setup = [*_setup(patch, checks, slot.have, slot.stock, snapshot), *_rust_components(checks, slot.job, snapshot)]
    steps = [*setup, *(_step(check, patch.say(check.title) if "name" in slot.after else "") for check in checks)]
    # What they rely on may be set up under the condition of the step before.
    if condition := " ".join(slot.after["if"].text.split()) or _first_run_only(slot, checks):
        steps = [{**dict(list(step.items())[:1]), "if": condition, **step} for step in steps]
    elif patch.checks and not setup:  # or a suite that fails would hide those added after it
        steps = [{**step, "if": "${{ !cancelled() }}"} for step in steps]
    defaults = [each["defaults"]["run"] for each in (slot.job, snapshot.yaml(slot.gate.path))]
    usual = next((each["working-directory"].text for each in defaults if each["working-directory"]), "")
    shell = next((each["shell"].text for each in defaults if each["shell"]), "")
    runs_on = str([slot.job[key].plain() for key in ("runs-on", "strategy")]).lower()
    needs_bash = "sh" not in re.findall(r"\b(?:ba)?(sh)\b", shell) if shell else "windows" in runs_on
    yaml.add_items(patch.edit(slot.gate.path), slot.after, [_fitted(step, usual, needs_bash) for step in steps])


def _first_run_only(slot: _Slot, checks: Sequence[Check]) -> str:
    """A job that runs once for each folder or task would repeat the checks, and sets up only what that one needs."""
    places = (slot.job["defaults"]["run"], *slot.job["steps"])
    if not any("matrix." in place["working-directory"].text for place in places):
        steps = list(slot.job["steps"])
        keys = (key for step in steps for key in re.findall(r"\bmatrix\.([\w.-]+)", step["run"].text))
        if all(map(_PLATFORM.search, keys)) or not any(check.leaves for check in checks):
            return ""
        if any("matrix." in step["if"].text for step in steps if step.line <= slot.after.line):
            raise NoDraftError(Reason("draft.job-is-per-task", job=slot.gate.name))
        return "strategy.job-index == 0"
    if any(not check.needs.isdisjoint((*_PACKAGES, *python_packages.TOOLS, "ruby")) for check in checks):
        raise NoDraftError(Reason("draft.job-is-per-folder", job=slot.gate.name))
    return "strategy.job-index == 0"


def add_workflow(patch: Patch, path: str, checks: Sequence[Check], survey: Survey, cadence: str = "") -> None:
    snapshot = survey.snapshot
    jobs = (gate for gate in survey.gates.gates if gate.on_change and gate.steps and not gate.is_git_hook)
    other = next((gate for gate in jobs if not gate.path.startswith(".github/")), None)
    if not path.startswith(".github/") or (other and not snapshot.is_dir(".github/workflows")):
        raise NoDraftError(Reason("draft.job-needs-choices", path=other.path if other else path))
    events: yaml.Fields = {"push": {"branches": [_default_branch(snapshot)]}, "pull_request": {}}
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
        {"jobs": {name: _job(patch, checks, survey)}},
    ]
    patch.create(path, "\n\n".join("\n".join(yaml.mapping(section)) for section in sections))
    patch.checks += (check.from_root for check in checks)
    if not snapshot.is_dir(".github"):
        patch.notes.append(Reason("draft.assumes-github"))


def _default_branch(snapshot: Snapshot) -> str:
    """Many projects commit straight to it. The branch that is checked out is the last resort, as it may be a topic."""
    remote = snapshot.ask_git("for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
    usual = snapshot.ask_git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/main", "refs/heads/master")
    head = snapshot.ask_git("symbolic-ref", "--short", "HEAD")
    return f"{remote} {head if snapshot.is_bare else ''} {usual} {head} main".split()[0]


def add_job(patch: Patch, path: str, checks: Sequence[Check], survey: Survey) -> None:
    """To a workflow that this patch has made."""
    name = re.sub(r"\W+", "-", f"{checks[0].folder} {checks[0].label}", flags=re.ASCII).strip("-")
    lines = yaml.mapping({"jobs": {f"test-{name}": _job(patch, checks, survey)}})
    patch.edit(path).append(list(lines)[1:])
    patch.checks += (check.from_root for check in checks)


def _job(patch: Patch, checks: Sequence[Check], survey: Survey) -> yaml.Fields:
    snapshot, checkout = survey.snapshot, "actions/checkout@v4"
    preparation.require(checks, (), survey)
    inputs: dict[str, object] = {"persist-credentials": False}
    if any(leaf.activity is not Activity.FORMAT for check in checks for leaf in check.leaves):
        for step, _ in runtimes.own_steps(checkout, snapshot):
            own = ((key, step["with"][key].text) for key in ("submodules", "lfs"))
            inputs |= {key: text == "true" or text for key, text in own if text in ("true", "recursive")}
    steps: list[yaml.Fields] = [
        {"uses": runtimes.action(checkout, snapshot), "with": inputs},
        *_setup(patch, checks, set(), toolchains.ON_GITHUB, snapshot),
        *_rust_components(checks, Node(), snapshot),
        *(_step(check) for check in checks),
    ]
    return {"runs-on": "ubuntu-latest", "steps": [_fitted(step, "", False) for step in steps]}


def _slot(gate: Gate, after: int, folder: str, snapshot: Snapshot) -> Iterator[_Slot]:
    """After the given step, or else after the job's last check."""
    if lacks_a_checkout(gate, snapshot):
        return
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
    yield _Slot(gate, job, nodes[-1], have, frozenset() if image else toolchains.ON_GITHUB, leaves)


def _actions(step: Node, snapshot: Snapshot) -> list[str]:
    """With those inside a local action."""
    uses = step["uses"].text
    files = [join("", f"{uses}/action.{suffix}") or "" for suffix in ("yml", "yaml") if uses.startswith("./")]
    inner = [node["uses"].text for path in files for node in snapshot.yaml(path)["runs"]["steps"]]
    return [name.partition("@")[0] for name in inner or [uses] if re.search("setup|install|toolchain|mise", name)]


def _only_checks(gate: Gate) -> bool:
    uses = [leaf.use for leaf in gate.leaves if not leaf.swallowed]
    has_other_work = gate.pushes_changes or any(use.activity is Activity.SHIP for use in uses)
    return any(use.checks for use in uses) and not (has_other_work or gate.is_sharded)


def _setup(
    patch: Patch, checks: Sequence[Check], have: set[str], stock: frozenset[str], snapshot: Snapshot
) -> list[yaml.Fields]:
    """Folder by folder, since each may have packages of its own. A job has room for one version of each runtime."""
    steps: dict[object, yaml.Fields] = {}
    for folder in dict.fromkeys(check.folder for check in checks):
        needs = {need for check in checks if check.folder == folder for need in check.needs}
        for step in toolchains.setup_steps(needs, have, folder, snapshot, stock):
            steps.setdefault(step.get("uses") or str(step), step)
    if missing := sorted({need for check in checks for need in check.needs} - have - stock):
        patch.notes.append(Reason("draft.installs", programs=tuple(_PACKAGES.get(one, one) for one in missing)))
    return list(steps.values())


def _rust_components(checks: Sequence[Check], job: Node, snapshot: Snapshot) -> list[yaml.Fields]:
    """A toolchain that an action or a file chooses comes without Clippy and rustfmt, unless it asks for them."""
    path = nearest_file(snapshot, checks[0].folder, ("rust-toolchain.toml", "rust-toolchain"))
    text = f"{job.plain()} {path and (path, snapshot.text(path))}"
    runs = " ".join(command for check in checks for command, _ in check.runs)
    lacking = [part for command, part in _RUST_COMPONENTS.items() if command in runs and part not in text]
    step = {"run": f"rustup component add {' '.join(lacking)}", "working-directory": parent(path or "")}
    return [step] if lacking and "toolchain" in text else []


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
