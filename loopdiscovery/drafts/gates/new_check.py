"""Give a Gate a check that nothing runs yet."""

from collections.abc import Callable, Sequence

from loopdiscovery.drafts.editing.patch import Patch
from loopdiscovery.drafts.gates import git_hooks, github, gitlab
from loopdiscovery.drafts.gates.check import Check, check_for
from loopdiscovery.drafts.gates.jobs import gate_at, step_at
from loopdiscovery.drafts.refusal import NoDraftError
from loopdiscovery.duties.verdict import Part
from loopdiscovery.gates.gate import Gate, Step
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import AssetKind
from loopdiscovery.survey import Survey

_SYSTEMS: dict[str, Callable[[Patch, Sequence[Check], Gate, Step | None, Survey], None]] = {
    "github-actions": github.add_steps,
    "gitlab-ci": gitlab.add_commands,
    "pre-commit": git_hooks.add_entries,
    "pre-commit.ci": git_hooks.add_entries,
    "prek": git_hooks.add_entries,
    "lefthook": git_hooks.add_jobs,
    "husky": git_hooks.add_lines,
    "git": git_hooks.add_lines,
}


def add(patch: Patch, parts: Sequence[Part], dossier: Dossier, survey: Survey) -> None:
    checks = list({check.from_root: check for check in (check_for(part, survey) for part in parts)}.values())
    owner = dossier.loop.proposed_owner
    assert owner is not None
    place = Place(owner.path, owner.line or 0)
    if owner.kind is AssetKind.AUTOMATION:
        github.add_workflow(patch, owner.path, checks, survey, cadence=dossier.statements[0].text)
    elif gate := gate_at(place, survey) or next((part.gate for part in parts if part.gate and owner.line), None):
        add_to(patch, checks, gate, step_at(place, gate), survey)
        return
    else:
        github.add_workflow(patch, owner.path, checks, survey)
    patch.checks += (check.from_root for check in checks)


def add_to(patch: Patch, checks: Sequence[Check], gate: Gate, after: Step | None, survey: Survey) -> None:
    if gate.system not in _SYSTEMS:
        raise NoDraftError(f"steps are not drafted for {gate.system}; have {gate.path} run `{checks[0].from_root}`")
    _SYSTEMS[gate.system](patch, checks, gate, after, survey)
    patch.checks += (check.from_root for check in checks)
