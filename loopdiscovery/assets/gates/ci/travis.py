"""Travis CI: the phases that can fail a build."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_steps, unseen_step
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.command import Context

_PHASES = ("before_install", "install", "before_script", "script")


def _read(file: CiFile) -> Iterator[Gate]:
    root = file.root
    included = list((root["jobs"] or root["matrix"])["include"])
    for job in [root, *included] if root["script"] or not included else included:
        if job is root or any(job[phase] for phase in _PHASES) or not root["script"]:
            context = Context(path=file.path, line=job.line)
            commands = (command for phase in _PHASES for command in job[phase] or root[phase])
            steps = command_steps(file.expander, commands, context)
            if not (job["script"] or root["script"]):
                steps.append(unseen_step("script", Reason("opaque.default-script"), context))
            yield file.gate(job["name"].text or job["stage"].text or "build", job, steps)


TRAVIS = CiSystem("travis-ci", (".travis.yml",), _read)
