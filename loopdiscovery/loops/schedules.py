"""Declared loops that already run on a schedule."""

from loopdiscovery.gates.gate import Gate
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import AssetKind, Confidence, Decision, EvidenceState, Recurrence, Role
from loopdiscovery.survey import Survey
from loopdiscovery.text.wording import listed


def schedule_loops(survey: Survey) -> list[Dossier]:
    first_in_file = {gate.path: gate for gate in reversed(survey.gates.gates) if gate.wired and gate.schedules}
    return [Dossier(loop=_loop(gate), is_settled=True) for _, gate in sorted(first_in_file.items())]


def _loop(gate: Gate) -> Loop:
    return Loop(
        id=short_id("schedule", gate.path),
        title=f"{gate.path} runs on a schedule ({listed(gate.schedules)})",
        signature=f"schedule {gate.path}",
        recurrence=Recurrence.DECLARED,
        decision=Decision.TRY_EXISTING,
        coverage=Coverage(EvidenceState.WIRED),
        current_owner=Owner(AssetKind.AUTOMATION, gate.path, gate.line),
        proposed_owner=None,
        confidence=Confidence.HIGH,
        action="Keep the schedule",
        acceptance="its runs keep passing",
        missing_proof=("its recent runs, which only the server records",),
        evidence=(Evidence(role=Role.PRIMARY, path=gate.path, line=gate.line, note=listed(gate.schedules)),),
    )
