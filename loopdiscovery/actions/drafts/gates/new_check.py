"""Give a Gate a check that nothing runs yet."""

from collections.abc import Callable, Sequence

from loopdiscovery.actions.drafts.editing.commands import from_root
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import git_hooks, github, gitlab
from loopdiscovery.actions.drafts.gates.check import Check, check_for, new_check
from loopdiscovery.actions.drafts.gates.lookup import gate_at, step_at
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.enforcing.scope import subjects
from loopdiscovery.guidance.enforcing.tool_runs import checks_of
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.files.duty_gaps import without_variants
from loopdiscovery.sources.files.suite_homes import needs_a_server
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Context

_SYSTEMS: dict[str, Callable[[Patch, Sequence[Check], Gate, int, Survey], None]] = {
    "github-actions": github.add_steps,
    "gitlab-ci": gitlab.add_commands,
    "pre-commit": git_hooks.add_entries,
    "pre-commit.ci": git_hooks.add_entries,
    "prek": git_hooks.add_entries,
    "lefthook": git_hooks.add_jobs,
    "husky": git_hooks.add_lines,
    "git": git_hooks.add_lines,
}


def add(
    patch: Patch, parts: Sequence[Part], dossier: Dossier, survey: Survey, tests: Sequence[tuple[str, str]] = ()
) -> None:
    """`tests` are further commands, each with its folder."""
    for part in (part for part in parts if part.activity is Activity.TEST):
        runs = (run for run in checks_of(part.leaf, survey.snapshot) if run.use.entry.suffixes)
        files = [file for run in runs for path in run.paths for file in subjects(run, path, survey.snapshot)]
        if needs_a_server(files, survey):
            raise NoDraftError(Reason("draft.needs-a-server", command=part.check_command))
    every = [
        *(check_for(part, survey) for part in without_variants(parts)),
        *(new_check(from_root(*one), survey) for one in tests),
    ]
    checks = list({check.from_root: check for check in every}.values())
    checks = [check for check in checks if not any(check.runs < other.runs for other in checks)]
    patch.notes.append(Reason("draft.run-it-first", commands=tuple(check.from_root for check in checks)))
    if any(check.is_opaque for check in checks):
        patch.notes.append(Reason("draft.opaque-script"))
    owner = dossier.loop.proposed_owner
    assert owner is not None
    place = Place(owner.path, owner.line or 0)
    if gate := gate_at(place, survey) or next((part.gate for part in parts if part.gate and owner.line), None):
        step = step_at(place, gate)
        add_to(patch, checks, gate, step.line if step else 0, survey)
    else:
        github.add_workflow(patch, owner.path, checks, survey)


def schedule(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    """For a cadence whose commands only check. What a job rewrites would be lost with its checkout."""
    owner, statement = dossier.loop.proposed_owner, dossier.statements[0]
    assert owner is not None
    context = Context(path=statement.path, line=statement.line, cwd=statement.cwd)
    leaves = [leaf for command in statement.commands for leaf in survey.expander.expand(command.text, context)]
    uses = [use for leaf in leaves if not (use := leaf.use).is_chore]
    if not uses or not all(use.checks for use in uses):
        raise NoDraftError(Reason("draft.more-than-a-check"))
    checks = [new_check(from_root(command.text, statement.cwd), survey) for command in statement.commands]
    github.add_workflow(patch, owner.path, checks, survey, cadence=f"{statement.trigger} {statement.text}")


def add_to(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """`after` is the line of the step that they should follow, or 0 for the usual place."""
    if gate.system not in _SYSTEMS:
        raise NoDraftError(Reason("draft.other-ci", system=gate.system, path=gate.path, command=checks[0].from_root))
    _SYSTEMS[gate.system](patch, checks, gate, after, survey)
    patch.checks += (check.from_root for check in checks)
