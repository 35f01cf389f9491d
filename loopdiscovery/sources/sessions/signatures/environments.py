"""Python that was run without the project's dependencies, and then again with them."""

import re

from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.session import CallKind
from loopdiscovery.sources.sessions.signatures.invocations import Invocation
from loopdiscovery.sources.sessions.signatures.outputs import SeenError, errors_in
from loopdiscovery.sources.sessions.signatures.remedies import CALLS_AHEAD
from loopdiscovery.sources.sessions.signatures.steps import Step

_LAUNCHER = re.compile(r"(?:^| )((?:uv|poetry|pipenv|pdm|hatch) run)(?: |$)")
_VENV = re.compile(r"(?:^|[ /])(\.?venv)/bin/")
_PYTHON = re.compile(r"python[\d.]*")


def environment_in(command: str) -> str:
    """What a command is started with so that it has its packages: `uv run`, or a virtual environment's Python."""
    if launcher := _LAUNCHER.search(command):
        return f"{launcher[1]} --with …" if " --with " in command else launcher[1]
    venv = _VENV.search(command)
    return f"{venv[1]}/bin/python" if venv else ""


def is_python(program: str) -> bool:
    return bool(_PYTHON.fullmatch(basename(program)))


def lacks_python_module(seen: SeenError) -> bool:
    return seen.error.cause is Cause.MISSING_MODULE and "no module named" in seen.line.lower()


def rerun_in_environment(failed: Invocation, following: list[Step]) -> str:
    """The same work, started with other packages, that no longer lacks one. Empty if there is none."""
    has_edited = False
    for step in following[:CALLS_AHEAD]:
        has_edited = has_edited or (step.call.kind is CallKind.EDIT and step.edits)
        if not step.ran or errors_in(step.call.output):
            continue
        for retry in step.invocations:
            environment, added = _packages(retry)
            if has_edited and added <= _packages(failed)[1]:
                continue  # the edit may have written the module
            if environment and _packages(retry) != _packages(failed) and _is_same_work(failed, retry):
                return environment if is_python(environment) else f"{environment} {_work_of(retry)}".strip()
    return ""


def _packages(invocation: Invocation) -> tuple[str, int]:
    words = [word for word in invocation.words if " " not in word]
    return environment_in(" ".join([*words, *invocation.prefixes])), words.count("--with")


def _is_same_work(failed: Invocation, retry: Invocation) -> bool:
    if failed.program == retry.program or (is_python(failed.program) and is_python(retry.program)):
        return True
    return any(word.endswith(".py") and word in retry.words for word in failed.words)


def _work_of(retry: Invocation) -> str:
    return _LAUNCHER.sub("", retry.command) or ("python" if is_python(retry.program) else "")
