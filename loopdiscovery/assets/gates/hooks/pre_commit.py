"""pre-commit, prek and the pre-commit.ci service."""

from collections.abc import Iterator
from itertools import pairwise

from loopdiscovery.assets.gates.commands import unreadable_gate
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.assets.gates.hooks.hook import BLOCKING_EVENTS, hook_gate, steps_by_line
from loopdiscovery.assets.gates.hooks.installers import Installer, Installers, Wiring, wiring
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_CONFIGS = {"prek.toml": "prek", ".pre-commit-config.yaml": "pre-commit", ".pre-commit-config.yml": "prek"}
_INSTALL = r"""(?<!install )(?<!add )\b(?:pre[-_]commit|prek|PRE_?COMMIT|PREK)[)}"',]{0,2} ["']?install(?![\w-])"""


def read_pre_commit(snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
    if not (path := next(filter(snapshot.is_file, _CONFIGS), None)):
        return
    system = _CONFIGS[path]
    config = snapshot.toml(path) if path.endswith(".toml") else snapshot.yaml(path)
    if unreadable := unreadable_gate(snapshot, system, path):
        yield unreadable
        return
    installers = Installers(snapshot).find(_INSTALL)
    for stage in _stages(config):
        state = wiring(installers, f"{system} install")
        if state.is_wired and not any(stage in _installed_stages(config, installer) for installer in installers):
            state = Wiring(False, Reason("gate.stage-not-installed", place=installers[0].place, stage=stage))
        steps = _steps(expander, path, f"{system} run --all-files --hook-stage {stage}")
        yield hook_gate(system, path, 1, stage, steps, state)
    if "ci" in config or "results.pre-commit.ci" in (snapshot.text("README.md") or ""):
        steps = _steps(expander, path, "pre-commit run --all-files", skip=",".join(config["ci"]["skip"].texts))
        reason = Reason("gate.pre-commit-ci")
        name = "pre-commit.ci"
        yield Gate(system=name, path=path, line=config["ci"].line, name=name, steps=tuple(steps), reason=reason)


def _stages(config: Node) -> list[str]:
    """The commit stage, and each other that a hook asks for."""
    lists = [config["default_stages"], *(hook["stages"] for repo in config["repos"] for hook in repo["hooks"])]
    named = {"pre-commit", *(name for stages in lists for stage in stages.texts for name in (stage, f"pre-{stage}"))}
    return [stage for stage in BLOCKING_EVENTS if stage in named]


def _installed_stages(config: Node, installer: Installer) -> list[str]:
    words = installer.text.replace("=", " ").split()
    asked = [stage.strip("\"',;") for flag, stage in pairwise(words) if flag in ("-t", "--hook-type")]
    return asked or config["default_install_hook_types"].texts or ["pre-commit"]


def _steps(expander: Expander, path: str, command: str, skip: str = "") -> list[Step]:
    context = Context(path=path, line=1, env=(("SKIP", skip),) if skip else ())
    return steps_by_line(path, expander.expand(command, context))
