"""One root cause is one loop: the same loop under another host, or another symptom of it, only supports."""

from dataclasses import replace

from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.cores import step_key
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.words import Decision, Role
from loopdiscovery.sources.sessions.episode import Cause, SignalKind
from loopdiscovery.sources.sessions.signatures.purposes import command_key
from loopdiscovery.sources.sessions.signatures.words import SCRIPT_RUNNERS, TASK_RUNNERS
from loopdiscovery.syntax.plain_text import counted

_SANDBOX_VARIABLES = ("CACHE", "TMPDIR", "_HOME", "TARGET_DIR", "GOPATH")


def by_root_cause(observed: list[Dossier]) -> list[Dossier]:
    kept: list[Dossier] = []
    for dossier in sorted(observed, key=_root_first):
        at = next((at for at, root in enumerate(kept) if _explains(root, dossier)), None)
        if at is None:
            kept.append(dossier)
        else:
            kept[at] = _supported(kept[at], dossier)
    return kept


def with_declared(declared: list[Dossier], observed: list[Dossier]) -> list[Dossier]:
    """A failure at a line that the files already show to be wrong is that defect's loop, and keeps its id."""
    merged, rest = list(declared), []
    for dossier in observed:
        at = next((at for at, one in enumerate(merged) if _is_defect_behind(one, dossier)), None)
        if at is None:
            rest.append(dossier)
            continue
        defect, loop = merged[at], dossier.loop
        places = {(each.path, each.line) for each in loop.evidence}
        further = [each for each in defect.loop.evidence if (each.path, each.line) not in places]
        loop = replace(loop, id=defect.loop.id, evidence=(*loop.evidence, *further))
        merged[at] = replace(defect, loop=loop, matches=dossier.matches, is_settled=False)
    return merged + rest


def _root_first(dossier: Dossier) -> tuple[bool, int, int, str, str]:
    loop = dossier.loop
    is_symptom = dossier.matches[0].signal.kind is SignalKind.WORKAROUND
    return is_symptom, -loop.priority_score, -len(dossier.matches), loop.id, loop.host or ""


def _explains(root: Dossier, other: Dossier) -> bool:
    if root.loop.id == other.loop.id or (_repaired(root) and _repaired(root) == _repaired(other)):
        return True
    signal = other.matches[0].signal
    if signal.kind is root.matches[0].signal.kind and _is_same_work(root, other):
        return True
    if signal.kind is not SignalKind.WORKAROUND or root.loop.host != other.loop.host or not signal.subject:
        return False
    if root.matches[0].signal.cause is Cause.SANDBOX and any(
        word in signal.subject.upper() for word in _SANDBOX_VARIABLES
    ):
        return True
    return any(signal.subject in match.signal.remedy for match in root.matches)


def _is_same_work(root: Dossier, other: Dossier) -> bool:
    """Two wishes for one edit: procedures that share a step, or checks that one tool mends."""
    ours, theirs = root.matches[0].signal, other.matches[0].signal
    if root.loop.proposed_owner is None or root.loop.proposed_owner != other.loop.proposed_owner:
        return False
    if ours.kind is SignalKind.FAILURE_AND_FIX:
        tools = {command_key(signal.signature.procedure).partition(" ")[0] for signal in (ours, theirs)}
        return len(tools) == 1 and tools.isdisjoint(SCRIPT_RUNNERS | TASK_RUNNERS)
    steps = set(map(step_key, ours.commands)) & set(map(step_key, theirs.commands))
    return ours.kind is SignalKind.PROCEDURE and bool(steps)


def _supported(root: Dossier, other: Dossier) -> Dossier:
    loop = other.loop
    note = f"also in {counted(len(other.matches), f'{loop.host} task')}: {loop.title}"
    evidence = Evidence(role=Role.SUPPORTING, episode=other.matches[-1].episode.id, note=note)
    prefix = (
        [loop.signature] if other.matches[0].signal.kind is SignalKind.WORKAROUND and loop.id != root.loop.id else []
    )
    commands = tuple(dict.fromkeys((*root.loop.commands, *prefix)))
    return replace(root, loop=replace(root.loop, commands=commands, evidence=(*root.loop.evidence, evidence)))


def _repaired(dossier: Dossier) -> Owner | None:
    return dossier.loop.proposed_owner if dossier.loop.decision is Decision.REPAIR else None


def _is_defect_behind(defect: Dossier, failure: Dossier) -> bool:
    owner = _repaired(failure)
    if owner is None or defect.matches or defect.loop.decision is not Decision.REPAIR:
        return False
    return any((finding.path, finding.line) == (owner.path, owner.line) for finding in defect.findings)
