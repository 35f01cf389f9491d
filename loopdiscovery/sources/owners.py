"""The file that should take a loop, among the hosts and CI systems that the repository already uses."""

import re
from collections.abc import Sequence

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.held_checks import checks_the_code
from loopdiscovery.guidance.enforcing.scope import passes, sample
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.names import suites_in

_NEARLY_ALL = 0.8
_OPENING_COMMENTS = r"(?:[ \t]*+(?:#.*+|---)?\r?\n)*+"
_GENERATED = (
    r"(?im)\bdo(?: not|n't) (?:\w+ly )?(?:edit|modify)\b|@generated"
    r"|(?:^\W*|\b(?:file|workflow) (?:is|was|has been) )(?:auto-?|automatically |code )?generated\b"
)


def is_generated_workflow(path: str, snapshot: Snapshot) -> bool:
    """Its opening comments say so, and an edit would be lost."""
    is_workflow = path.startswith(".github/workflows/") or path == ".gitlab-ci.yml"
    opening = re.match(_OPENING_COMMENTS, snapshot.text(path) or "") if is_workflow else None
    return bool(opening and re.search(_GENERATED, opening[0]))


def takes_steps(gate: Gate, survey: Survey) -> bool:
    return not (is_generated_workflow(gate.path, survey.snapshot) or lacks_a_checkout(gate, survey.snapshot))


def lacks_a_checkout(gate: Gate, snapshot: Snapshot) -> bool:
    """Where no workflow shows how the code is checked out, only a job in an image is known to keep it elsewhere."""
    if gate.system != "github-actions":
        return False
    job = next((job for _, job in snapshot.yaml(gate.path)["jobs"].items() if job.line == gate.line), None)
    if job is None or any(re.search(r"^\./|checkout", step["uses"].text) for step in job["steps"]):
        return False
    texts = (snapshot.text(path) or "" for path in snapshot.files_under(".github/workflows"))
    return bool(job["container"]) or any("actions/checkout" in text for text in texts)


def gate_owner(survey: Survey) -> Owner:
    """CI before a Git hook, which a contributor can skip."""
    gates = [gate for gate in survey.gates.gates if gate.wired and gate.on_change and _can_take_a_check(gate)]
    gates = [gate for gate in gates if takes_steps(gate, survey)]
    gates.sort(
        key=lambda gate: (gate.is_git_hook, gate.is_after_merge, gate.is_sharded, bool(gate.filters), -len(gate.leaves))
    )
    if gates:
        return Owner(AssetKind.GATE, gates[0].path, gates[0].line)
    return new_gate_owner(survey)


def home_for(parts: Sequence[Part], nearest: Place | None, survey: Survey) -> Owner:
    """The step that is nearest in kind, unless its job has another purpose or never starts for some check's files."""
    snapshot, leaf = survey.snapshot, parts[0].leaf
    read = {(part.leaf.cwd, tuple(part.leaf.use.entry.suffixes.split())) for part in parts}
    files = [[path for path in snapshot.files_under(folder) if path.endswith(kinds)] for folder, kinds in read]
    files += ([part.key] for part in parts if part.leaf.activity is Activity.PLUMBING and snapshot.is_file(part.key))
    runs = survey.enforcer.gate_runs.failing
    suggested = [run for run in runs if run.place == nearest] if nearest else []
    if not suggested and all(run.can_have_company and not run.gate.filters for run in runs):
        return gate_owner(survey)
    checking = [run for run in runs if run.is_ci and checks_the_code(run)]
    beside = sorted((run for run in checking if run.leaf.cwd == leaf.cwd != ""), key=_by_fitness)
    others = sorted(checking, key=_by_fitness) if parts[0].activity.is_static else checking
    fitting = (run for run in (*beside, *suggested, *others) if run.can_have_company and _is_for_checks(run))
    fitting = (run for run in fitting if takes_steps(run.gate, survey))
    # A job that works in another repository's checkout has none of this one's packages.
    fitting = (run for run in fitting if snapshot.is_dir(run.leaf.cwd) or "$" in run.leaf.cwd)
    has_pull_requests = any(not run.gate.is_after_merge for run in checking)
    fitting = (
        run for run in fitting if not run.gate.is_sharded and not (has_pull_requests and run.gate.is_after_merge)
    )
    if len({folder for folder, _ in read}) > 1:  # the job of one package is no place for the checks of several
        fitting = (run for run in fitting if not _serves_one_package(run))
    home = next((run.place for run in fitting if all(_starts_for(run.gate, some) for some in files)), None)
    return Owner(AssetKind.GATE, home.path, home.line) if home else new_gate_owner(survey)


def _starts_for(gate: Gate, files: Sequence[str]) -> bool:
    """A filter that only leaves some files out was meant to. One that lists folders has to take in nearly all."""
    lists, some = [rule for rule in gate.filters if rule.globs[:1] != ("**",)], sample(files)
    return passes(gate.filters, files) and sum(passes(lists, [file]) for file in some) >= _NEARLY_ALL * len(some)


def _is_for_checks(run: Run) -> bool:
    """A job that only builds an image has no toolchain, and one that only scans is red for reasons of its own."""
    checks = (one for one in run.sequence if one.check.activity.is_check and not one.check.use.entry.is_scanner)
    return not run.is_ci or any(map(checks_the_code, checks))


def _serves_one_package(run: Run) -> bool:
    return bool(run.leaf.cwd) and all(one.leaf.cwd == run.leaf.cwd for one in run.sequence if checks_the_code(one))


def _by_fitness(run: Run) -> tuple[bool, bool]:
    """A job with a browser suite is the slowest, and builds the package only to serve it."""
    return bool(suites_in(f"{run.gate.path} {run.gate.name}")), not run.check.activity.is_static


def new_gate_owner(survey: Survey) -> Owner:
    return _new_job(survey, AssetKind.GATE, "checks")


def _can_take_a_check(gate: Gate) -> bool:
    """A job that only labels, or builds and ships an image, has no toolchain for one."""
    uses = (classify(leaf.tool, leaf.args) for leaf in gate.leaves)
    has_tools = any(use.activity.is_check and use.key != "docker build" for use in uses)
    return gate.is_git_hook or (has_tools and not gate.pushes_changes)


def as_named(owner: Owner, survey: Survey) -> str:
    name = basename(owner.path)
    return name if survey.snapshot.is_file(owner.path) else Reason("gap.new-workflow", name=name)


def automation_owner(survey: Survey) -> Owner:
    return _new_job(survey, AssetKind.AUTOMATION, "scheduled")


def edit_guard_owner(survey: Survey) -> Owner | None:
    """Where an edit can be refused before it happens; None when no host in use can do that."""
    formats = (HOSTS[host].hook_format for host in survey.inventory.hosts if host in HOSTS)
    return next(
        (
            Owner(AssetKind.HOOK, one.settings)
            for one in formats
            if one and not survey.snapshot.is_ignored(one.settings)
        ),
        None,
    )


def skill_owner(name: str, host: str) -> Owner:
    folder = HOSTS[host].skill_folder if host in HOSTS else ".agents/skills"
    return Owner(AssetKind.SKILL, f"{folder}/{name}/SKILL.md")


def command_owner(name: str, host: str) -> Owner:
    """A Skill, where the host has no commands in a repository."""
    if host in HOSTS and HOSTS[host].command_file:
        return Owner(AssetKind.COMMAND, HOSTS[host].command_file.format(name))
    return skill_owner(name, host)


def _new_job(survey: Survey, kind: AssetKind, name: str) -> Owner:
    if survey.snapshot.is_file(".gitlab-ci.yml"):
        return Owner(kind, ".gitlab-ci.yml")
    return Owner(kind, f".github/workflows/{name}.yml")
