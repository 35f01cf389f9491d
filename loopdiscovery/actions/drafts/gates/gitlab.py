"""Commands for a job of GitLab CI."""

from collections.abc import Sequence

from loopdiscovery.actions.drafts.editing.commands import from_root
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import preparation, toolchains
from loopdiscovery.actions.drafts.gates.check import Check
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing import yaml


def add_commands(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """At the end of the job's own `script`. A template's would change every job that extends it."""
    snapshot, folder = survey.snapshot, checks[0].folder
    needs = {need for check in checks for need in check.needs}
    others = (each for each in survey.gates.gates if each.system == gate.system and each.on_change and not each.filters)
    gate = next((each for each in (gate, *others) if needs <= _have(each, folder, snapshot)), gate)
    script, have = snapshot.yaml(gate.path)[gate.name]["script"], _have(gate, folder, snapshot)
    setup = list(toolchains.setup_steps(needs, have, folder, snapshot))
    if not script or script.text_line < gate.line:
        raise NoDraftError(Reason("draft.shared-script", job=gate.name))
    if any("uses" in step for step in setup):
        raise NoDraftError(Reason("draft.no-image", path=gate.path, program=min(needs - have)))
    preparation.require(checks, gate.leaves, survey)
    commands = [
        *(['cd "$CI_PROJECT_DIR"'] if any(leaf.cwd for leaf in gate.leaves if len(leaf.chain) == 1) else []),
        *(from_root(str(step["run"]), str(step.get("working-directory", ""))) for step in setup),
        *(check.from_root for check in checks),
    ]
    document = patch.edit(gate.path)
    if script.is_list:
        yaml.add_texts(document, script, commands)
    else:
        yaml.make_list(document, script, commands)


def _have(gate: Gate, folder: str, snapshot: Snapshot) -> set[str]:
    root = snapshot.yaml(gate.path)
    job = root[gate.name]
    holders = (job, *(root[name] for name in job["extends"].texts), root["default"], root)
    image = next((each["image"].text or each["image"]["name"].text for each in holders if each["image"]), "")
    return toolchains.provided_by(gate.leaves, [basename(image)], folder, snapshot)
