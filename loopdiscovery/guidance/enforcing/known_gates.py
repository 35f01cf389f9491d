"""The Gates that the settings vouch for, behind a chain that cannot be followed."""

from collections.abc import Callable, Iterator

from loopdiscovery.assets.gates.gate import Gates, Step
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.supplied import is_named, one_by_one, plain_words
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement
from loopdiscovery.repo.settings.records import KnownGate, Settings


def live_steps(known: KnownGate, gates: Gates) -> Iterator[Step]:
    """The steps that a setting means, of those that run on a change and can fail."""
    wanted = plain_words(known.step)
    for gate in (gate for gate in gates.gates if gate.wired and gate.on_change):
        for step in (step for step in gate.steps if known.path in (step.path, gate.path, *gate.callers)):
            named = [leaf for leaf in step.leaves if any(wanted in plain_words(hop.text) for hop in leaf.chain)]
            if not named and wanted == plain_words(step.name):
                named = [leaf for leaf in step.leaves if leaf.opaque] or list(step.leaves)
            if any(not leaf.swallowed for leaf in named):
                yield step


class KnownGates:
    """Settles `unresolved` verdicts, and no others: a setting cannot overrule what the files show."""

    def __init__(self, gates: Gates, settings: Settings) -> None:
        self._steps = [(known, step) for known in settings.gates for step in live_steps(known, gates)]

    def judge(self, statement: Statement, by_files: Callable[[Statement], Verdict]) -> Verdict:
        verdict = by_files(statement)
        if verdict.enforcement is not Enforcement.UNRESOLVED or not self._steps:
            return verdict
        open_ones = (one for one in one_by_one(statement) if by_files(one).enforcement is Enforcement.UNRESOLVED)
        answers = [[pair for pair in self._steps if is_named(one, pair[0].duty)] for one in open_ones]
        if not answers or not all(answers):
            return verdict
        places = [Place(step.path, step.line) for answer in answers for _, step in answer]
        return replace(
            verdict,
            enforcement=Enforcement.ENFORCED,
            reason=Reason("verdict.vouched-for", setting=answers[0][0][0].place, where=places[0]),
            enforced_by=tuple(dict.fromkeys((*places, *verdict.enforced_by))),
            parts=tuple(replace(part, enforcement=Enforcement.ENFORCED, shortfall=None) for part in verdict.parts),
            missing_proof=(),
        )
