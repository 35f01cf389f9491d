"""A lead that coincides with an observed procedure supports that loop, and adds nothing to its count."""

from dataclasses import replace

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.leads.wording import Wording
from loopdiscovery.loops.observed.cores import step_key
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.words import Role
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.syntax.plain_text import counted

_SHARE_OF_THE_LEAD = 0.6
_SHARE_OF_THE_LOOP = 0.4  # a check that ends every task follows every request, and says nothing of one


def with_leads(
    dossiers: list[Dossier], wordings: list[Wording], *, excerpts: bool
) -> tuple[list[Dossier], tuple[Lead, ...]]:
    supported, leads = list(dossiers), []
    procedures = [_procedures(dossier) for dossier in dossiers]
    for wording in wordings:
        overlaps = {
            at: tasks
            for at, dossier in enumerate(dossiers)
            if (tasks := _coinciding(wording, procedures[at], len(dossier.matches)))
        }
        best = max(overlaps, key=lambda at: len(overlaps[at]), default=None)
        if best is not None:
            tasks, loop = overlaps[best], supported[best].loop
            note = f"follows a similar {wording.kind} in {counted(len(tasks), 'task')} (lead {wording.id}, uncertain)"
            evidence = (*loop.evidence, Evidence(role=Role.SUPPORTING, episode=tasks[-1], note=note))
            supported[best] = replace(supported[best], loop=replace(loop, evidence=evidence))
        leads.append(wording.lead(excerpts=excerpts, supports=None if best is None else dossiers[best].loop.id))
    return supported, tuple(leads)


def _procedures(dossier: Dossier) -> dict[str, set[str]]:
    """By task, the steps of the loop's procedure."""
    return {
        match.episode.id: set(map(step_key, match.signal.commands))
        for match in dossier.matches
        if match.signal.kind is SignalKind.PROCEDURE and match.signal.commands
    }


def _coinciding(wording: Wording, procedures: dict[str, set[str]], loop_tasks: int) -> list[str]:
    """The tasks in which the ask was answered with the procedure, if there are enough."""
    enough = max(_SHARE_OF_THE_LEAD * len(wording.by_task), _SHARE_OF_THE_LOOP * loop_tasks)
    if min(len(wording.by_task), len(procedures)) < enough:
        return []
    tasks = [
        task
        for task, steps in procedures.items()
        if (answer := wording.answers.get(task)) and steps <= {step_key(use.command) for use in answer.commands}
    ]
    return tasks if len(tasks) >= enough else []
