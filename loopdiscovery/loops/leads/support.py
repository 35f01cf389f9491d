"""A lead that coincides with an observed procedure supports that loop, and adds nothing to its count."""

from dataclasses import replace

from loopdiscovery.episodes.episode import SignalKind
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.leads.wording import Wording
from loopdiscovery.loops.recurring.cores import step_key
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.words import Role
from loopdiscovery.text.wording import counted

_SHARE_OF_THE_LEAD = 0.6
_SHARE_OF_THE_LOOP = 0.4  # a check that ends every task follows every request, and says nothing of one


def with_leads(
    dossiers: list[Dossier], wordings: list[Wording], *, excerpts: bool
) -> tuple[list[Dossier], tuple[Lead, ...]]:
    supported, leads = list(dossiers), []
    for wording in wordings:
        overlaps = {at: tasks for at, dossier in enumerate(dossiers) if (tasks := _coinciding(wording, dossier))}
        best = max(overlaps, key=lambda at: len(overlaps[at]), default=None)
        if best is not None:
            tasks, loop = overlaps[best], supported[best].loop
            note = f"follows a similar {wording.kind} in {counted(len(tasks), 'task')} (lead {wording.id}, uncertain)"
            evidence = (*loop.evidence, Evidence(role=Role.SUPPORTING, episode=tasks[-1], note=note))
            supported[best] = replace(supported[best], loop=replace(loop, evidence=evidence))
        leads.append(wording.lead(excerpts=excerpts, supports=None if best is None else dossiers[best].loop.id))
    return supported, tuple(leads)


def _coinciding(wording: Wording, dossier: Dossier) -> list[str]:
    """The tasks in which the ask was answered with the procedure, if there are enough."""
    tasks = [
        match.episode.id
        for match in dossier.matches
        if match.signal.kind is SignalKind.PROCEDURE and match.signal.commands
        if (answer := wording.answers.get(match.episode.id))
        if set(map(step_key, match.signal.commands)) <= {step_key(use.command) for use in answer.commands}
    ]
    is_enough = len(tasks) >= max(_SHARE_OF_THE_LEAD * len(wording.by_task), _SHARE_OF_THE_LOOP * len(dossier.matches))
    return tasks if is_enough else []
