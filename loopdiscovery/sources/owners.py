"""The file that should take a loop, among the hosts and CI systems that the repository already uses."""

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind
from loopdiscovery.tools.classifier import classify


def gate_owner(survey: Survey) -> Owner:
    """CI before a Git hook, which a contributor can skip."""
    gates = [gate for gate in survey.gates.gates if gate.wired and gate.on_change and _can_take_a_check(gate)]
    if best := min(gates, key=lambda gate: (gate.is_git_hook, bool(gate.filters), -len(gate.leaves)), default=None):
        return Owner(AssetKind.GATE, best.path, best.line)
    return new_gate_owner(survey)


def new_gate_owner(survey: Survey) -> Owner:
    return _new_job(survey, AssetKind.GATE, "checks")


def _can_take_a_check(gate: Gate) -> bool:
    """A job that only labels, or builds and ships an image, has no toolchain for one."""
    uses = (classify(leaf.tool, leaf.args) for leaf in gate.leaves)
    return gate.is_git_hook or any(use.activity.is_check and use.key != "docker build" for use in uses)


def automation_owner(survey: Survey) -> Owner:
    return _new_job(survey, AssetKind.AUTOMATION, "scheduled")


def edit_guard_owner(survey: Survey) -> Owner | None:
    """Where an edit can be refused before it happens; None when no host in use can do that."""
    formats = (HOSTS[host].hook_format for host in survey.inventory.hosts if host in HOSTS)
    return next((Owner(AssetKind.HOOK, one.settings) for one in formats if one), None)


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
