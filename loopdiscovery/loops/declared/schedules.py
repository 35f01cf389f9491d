"""Declared loops that already run on a schedule."""

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import AssetKind, Confidence, Decision, EvidenceState, Recurrence, Role
from loopdiscovery.syntax.plain_text import listed


def schedule_loops(survey: Survey) -> list[Dossier]:
    scheduled = [gate for gate in survey.gates.gates if gate.wired and gate.schedules]
    first_in_file = {(*gate.callers, gate.path)[0]: gate for gate in reversed(scheduled)}
    return [Dossier(loop=_loop(path, gate), is_settled=True) for path, gate in sorted(first_in_file.items())]


def _loop(path: str, gate: Gate) -> Loop:
    line = gate.line if path == gate.path else 1
    return Loop(
        id=short_id("schedule", path),
        title=f"{path} runs on a schedule ({listed(gate.schedules)})",
        signature=f"schedule {path}",
        recurrence=Recurrence.DECLARED,
        decision=Decision.TRY_EXISTING,
        coverage=Coverage(EvidenceState.WIRED),
        current_owner=Owner(AssetKind.AUTOMATION, path, line),
        proposed_owner=None,
        confidence=Confidence.HIGH,
        action="Keep the schedule",
        acceptance="its runs keep passing",
        missing_proof=("its recent runs, which only the server records",),
        evidence=(Evidence(role=Role.PRIMARY, path=path, line=line, note=listed(gate.schedules)),),
    )
