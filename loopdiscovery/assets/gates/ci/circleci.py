"""CircleCI: the jobs that workflows list, with the file's own commands. Orbs cannot be followed."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.branches import has_everyday_branch
from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_step, folder_from, opaque_step, unseen_step
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context

_MAX_STEPS = 2000
_PARAMETER = re.compile(r"<<\s*+([\w.-]++)\s*+>>")
_CHORES = ("checkout", "setup_remote_docker", "add_ssh_keys", "_cache", "_workspace", "_artifacts", "_test_results")


def _read(file: CiFile) -> Iterator[Gate]:
    workflows = [workflow for _, workflow in file.root["workflows"].items() if workflow["jobs"]]
    for workflow in workflows or [Node({"jobs": Node("build")})]:
        crons = [cron for trigger in workflow["triggers"] for cron in trigger["schedule"]["cron"].texts]
        for name, given in map(_named, workflow["jobs"]):
            if given["type"].text != "approval":
                job = file.root["jobs"][name]
                on_change = not crons and _admits_changes(given["filters"]["branches"])
                steps = _steps(file, name, job, given)
                yield file.gate(name, job or given, steps, on_change=on_change, schedules=crons)
    if file.root["setup"].is_true:
        context = Context(path=file.path, line=file.root["setup"].line)
        yield file.gate("setup", file.root["setup"], [unseen_step("setup", Reason("opaque.dynamic-config"), context)])


def _steps(file: CiFile, name: str, job: Node, given: Node) -> Iterator[Step]:
    if not job:
        yield opaque_step(name, Reason("opaque.orb-job"), Context(path=file.path, line=given.line))
    pending = [(step, _parameters(job, given, {})) for step in reversed(list(job["steps"]))]
    for _ in range(_MAX_STEPS):
        if not pending:
            return
        step, parameters = pending.pop()
        kind, body = _named(step)
        if kind in ("run", "deploy"):
            written = body["command"] or body
            command = Node(_filled(written.text, parameters), step.line, text_line=written.text_line)
            cwd = folder_from("", _filled(body["working_directory"].text, parameters))
            context = Context(path=file.path, line=step.line, cwd=cwd, pipefail=True)
            yield command_step(file.expander, command, context, body["name"].text)
        elif inner := body if kind in ("when", "unless") else file.root["commands"][kind]:
            passed = parameters if inner is body else _parameters(inner, body, parameters)
            pending += [(each, passed) for each in reversed(list(inner["steps"]))]
        elif kind == "steps":
            yield unseen_step(kind, Reason("opaque.steps-parameter"), Context(path=file.path, line=step.line))
        elif not kind.endswith(_CHORES) and "/install" not in kind:
            yield opaque_step(kind, Reason("opaque.orb-command"), Context(path=file.path, line=step.line))
    yield unseen_step(name, Reason("opaque.too-many-steps"), Context(path=file.path, line=job.line))


def _named(entry: Node) -> tuple[str, Node]:
    """A job or step is a name, or a mapping from its name to its settings."""
    return next(iter(entry.items()), (entry.text, Node(None, entry.line)))


def _parameters(owner: Node, given: Node, outer: dict[str, str]) -> dict[str, str]:
    values = ((name, given[name] or spec["default"]) for name, spec in owner["parameters"].items())
    return {f"parameters.{name}": _filled(value.text, outer)[:1000] for name, value in values if value.text}


def _filled(text: str, parameters: dict[str, str]) -> str:
    return _PARAMETER.sub(lambda name: parameters.get(name[1], "${PARAMETER}"), text)


def _admits_changes(branches: Node) -> bool:
    return "/.*/" not in branches["ignore"].texts and has_everyday_branch(branches["only"].texts or ["*"])


CIRCLECI = CiSystem("circleci", (".circleci/config.yml", ".circleci/config.yaml"), _read)
