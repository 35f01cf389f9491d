"""What a change did to the lines that lead from a Gate to a check."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property

from loopdiscovery.actions.check.change.moves import Moves, lines_of
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.model.reasons import Reason


class Edits:
    def __init__(self, base: Survey, head: Survey, moves: Moves) -> None:
        self._base, self._head, self._moves = base, head, moves
        self._old_lines = cache(lambda path: lines_of(base.snapshot, path))
        self._dropped = cache(
            lambda path: Counter(self._old_lines(path)) - Counter(lines_of(head.snapshot, moves.path(path)))
        )

    def taken_away(self, hops: Sequence[Hop], steps: Sequence[Place]) -> Place | None:
        """The first line on the way that is no longer as it was."""
        on_the_way = filter(self.is_dropped, (*(hop.place for hop in hops), *steps))
        return next(on_the_way, None) or next((at for at in steps if not self._moves.is_unchanged(at.path)), None)

    def is_dropped(self, place: Place) -> bool:
        """The file has fewer such lines than it had."""
        return any(self._dropped(place.path)[line] for line in self._old_lines(place.path)[place.line - 1 : place.line])

    def removal(self, taken: Place, hops: Sequence[Hop]) -> Reason | None:
        """What the change deleted, unless it only edited that line or its surroundings."""
        path = self._moves.path(taken.path)
        if not self._head.snapshot.exists(path):
            return Reason("change.file-deleted", path=path)
        old, new = self._base.snapshot.text(taken.path) or "", self._head.snapshot.text(path)
        command = next((hop.text for hop in hops if hop.place == taken), "")
        if command and new is not None and new.count(command) < old.count(command):
            return Reason("change.removes", command=command, place=taken)
        return None

    def may_have_moved(self, taken: Place) -> bool:
        """Whether the change added to the code that cannot be followed. A file that it left unreadable is not that."""
        return not self._head.snapshot.skip_reason(self._moves.path(taken.path)) and self._adds_unknowns

    @cached_property
    def _adds_unknowns(self) -> bool:
        unknowns = _unknowns(self._head)
        scripts = (tool for tool, _ in unknowns if self._head.snapshot.is_file(tool))
        return not unknowns <= _unknowns(self._base) or not all(map(self._moves.is_unchanged, scripts))


def _unknowns(survey: Survey) -> set[tuple[str, tuple[str, ...]]]:
    """What Gates run that cannot be followed."""
    gates = (gate for gate in survey.gates.gates if gate.wired and gate.on_change)
    return {(leaf.tool, leaf.args) for gate in gates for leaf in gate.leaves if leaf.opaque and not leaf.swallowed}
