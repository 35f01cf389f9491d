"""Work that already runs on a schedule."""

from collections.abc import Iterator

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Confidence, EvidenceState, Recurrence, Role
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    scheduled = [gate for gate in inquiry.survey.gates.gates if gate.wired and gate.schedules]
    first_in_file = {(*gate.callers, gate.path)[0]: gate for gate in reversed(scheduled)}
    for path, gate in sorted(first_in_file.items()):
        line = gate.line if path == gate.path else 1
        title = Reason("schedule.runs", path=path, times=gate.schedules)
        proposal = Proposal(
            title=title,
            standing=Standing.OWNED,
            fix=Reason("schedule.keep"),
            done_if=Reason("schedule.keeps-passing"),
            current=Owner(AssetKind.AUTOMATION, path, line),
            confidence=Confidence.HIGH,
            signature=f"schedule {path}",
            recurrence=Recurrence.DECLARED,
            configured=EvidenceState.WIRED,
            missing_proof=(Reason("schedule.proof"),),
            evidence=(Evidence(role=Role.PRIMARY, path=path, line=line, note=title),),
        )
        yield Observation(short_id("schedule", path), proposal)
