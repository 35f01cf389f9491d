"""Git hooks that nothing installs, and settings that no hook reads."""

from loopdiscovery.assets.gates.hooks.hook import dependency_version
from loopdiscovery.assets.gates.hooks.husky import install_command, lacks_installer
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename


def idle_git_hooks(findings: list[Finding], survey: Survey) -> Proposal | None:
    """None for other faults. What a project has stopped depending on, or has replaced, is only left over."""
    message, snapshot = findings[0].message, survey.snapshot
    if all(map(lacks_installer, findings)):
        is_wanted = bool(dependency_version(snapshot, "husky"))
        script, command = install_command(snapshot)
        has_script = bool(snapshot.json("package.json")["scripts"][script])
        how = "revive-husky" if not is_wanted else "extend-script" if has_script else "add-script"
        title = Reason("defect.hooks-never-run", hooks=tuple(basename(one.path) for one in findings))
        why, fix = Reason("defect.no-installer"), Reason(f"defect.{how}", script=script, command=command)
        done_if = Reason("defect.hooks-installed")
    elif isinstance(message, Reason) and message.code == "gate.config-unused":
        is_wanted = not any(gate.is_git_hook and gate.wired for gate in survey.gates.gates)
        title, why = Reason("defect.never-runs", **message.args), Reason("loop.as-found", message=message)
        fix = Reason("defect.call-it", path=findings[0].path, **message.args)
        done_if = Reason("defect.shown-as-wired", count=len(findings))
    else:
        return None
    harm = Harm.HOLE if is_wanted else Harm.SLIGHT
    return Proposal(
        title=title, standing=Standing.AT_FAULT, why=why, fix=fix, done_if=done_if, harm=harm, weight=len(findings)
    )
