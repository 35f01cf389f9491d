"""husky: scripts in `.husky/`, and the `package.json` key of version 4."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import command_steps
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.hooks.hook import EVENTS, dependency_version, hook_gate, major_version, script_steps
from loopdiscovery.assets.gates.hooks.installers import Installer, Installers, Wiring, wiring
from loopdiscovery.assets.gates.set_aside_folders import is_set_aside
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_INSTALL = r"""(?<![\w./-])husky(?![\w/.-]|["']:)|\.bin/husky|husky/(?:lib/)?bin|hooksPath.{1,40}\.husky"""
_OPT_IN = r"(?i)\b(?:if you|optional(?:ly)?|opt[- ]in)\b[^.]{0,60}husky|husky\b[^.]{0,60}\b(?:optional|opt-in)\b"
_RUNS_ON_INSTALL = re.compile(r"(?i)(?:after|post)-?install|prepare|lifecycle")  # a plugin of Yarn
_LAST_TO_NEED_EXECUTE_BIT = 8
_LAST_TO_READ_PACKAGE_JSON = 4


def read_husky(snapshot: Snapshot, expander: Expander) -> Iterator[Gate | Finding]:
    named = (path for event in EVENTS for path in snapshot.named(event))
    paths = [path for path in named if basename(parent(path)) == ".husky" and not is_set_aside(parent(path))]
    installers = _installers(snapshot) if paths else []
    for path in paths:
        is_at_root = parent(path) == ".husky"
        found = [installer for installer in installers if is_at_root or parent(path) in installer.text]
        fault = _fault(snapshot, path, found) if is_at_root else None
        steps = script_steps(snapshot, expander, path, errexit=True)
        state = Wiring(False, fault) if fault else wiring(found, "husky")
        gate = hook_gate("husky", path, 1, basename(path), steps, state)
        yield gate
        if fault and gate.on_change and steps:
            yield new_finding(FindingRule.UNWIRED_ASSET, path, 1, path, Reason("gate.hook-never-runs", cause=fault))
    yield from _version_4(snapshot, expander)


def _installers(snapshot: Snapshot) -> list[Installer]:
    """A guide may leave it to each person without giving the command."""
    places = Installers(snapshot)
    return places.find(_INSTALL, near=".husky") or [one for one in places.find(_OPT_IN) if one.is_advice]


def lacks_installer(finding: Finding) -> bool:
    cause = finding.message.args.get("cause") if isinstance(finding.message, Reason) else None
    return isinstance(cause, Reason) and cause.code == "gate.husky-not-installed"


def install_command(snapshot: Snapshot) -> tuple[str, str]:
    """The script of package.json that should install the hooks, and its command."""
    major = major_version(dependency_version(snapshot, "husky").text)
    is_old = major is not None and major <= _LAST_TO_NEED_EXECUTE_BIT
    return "postinstall" if _has_modern_yarn(snapshot) else "prepare", "husky install" if is_old else "husky"


def _fault(snapshot: Snapshot, path: str, installers: list[Installer]) -> Reason | None:
    """Why the hook surely does not run."""
    major = major_version(dependency_version(snapshot, "husky").text)
    if not installers:
        is_sure = bool(snapshot.json("package.json")) and not Installers(snapshot).unread()
        return Reason("gate.husky-not-installed") if is_sure else None
    if {installer.script for installer in installers if not installer.is_advice} == {"prepare"}:
        scripts = snapshot.json("package.json")["scripts"]
        may_be_called = "prepare" in scripts["postinstall"].text
        if _has_modern_yarn(snapshot) and not (
            may_be_called or _RUNS_ON_INSTALL.search(snapshot.text(".yarnrc.yml") or "")
        ):
            return Reason("gate.yarn-skips-prepare", place=installers[0].place)
    needs_bit = major is not None and major <= _LAST_TO_NEED_EXECUTE_BIT
    if needs_bit and not snapshot.is_executable(path) and not any("chmod" in each.text for each in installers):
        return Reason("gate.husky-needs-executable", major=major)
    return None


def _has_modern_yarn(snapshot: Snapshot) -> bool:
    manager = snapshot.json("package.json")["packageManager"].text
    return manager.startswith("yarn@") and (major_version(manager) or 0) >= 2


def _version_4(snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
    configs = [("package.json", snapshot.json("package.json")["husky"])]
    configs += [(path, snapshot.yaml(path)) for path in (".huskyrc", ".huskyrc.json", ".huskyrc.yml")]
    for path, config in configs:
        for event, command in config["hooks"].items():
            version = dependency_version(snapshot, "husky")
            is_read = bool(version) and (major_version(version.text) or 0) <= _LAST_TO_READ_PACKAGE_JSON
            state = Wiring(is_read, Reason("gate.husky-4" if is_read else "gate.only-husky-4"))
            steps = command_steps(expander, command, Context(path=path, line=command.line, errexit=False))
            yield hook_gate("husky", path, command.line, event, steps, state)
