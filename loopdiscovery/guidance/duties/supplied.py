"""What the settings add to duties: those that the prose reader missed, and the Gate behind an `unresolved` chain."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from loopdiscovery.assets.gates.gate import Gates, Step
from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.verdict import Verdict
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.model.words import AssetKind, DutyType, Enforcement
from loopdiscovery.repo.settings.records import ExtraDuty, KnownGate, Settings
from loopdiscovery.repo.snapshot import Snapshot


def with_supplied(
    read: list[Statement], snapshot: Snapshot, inventory: Inventory, settings: Settings
) -> list[Statement]:
    """A supplied duty replaces the reader's own account of the same command on the same line."""
    supplied = [_statement(extra, snapshot, inventory) for extra in settings.duties]
    taken = {(one.path, command.line, command.text) for one in supplied for command in one.commands}
    kept = (
        one
        for one in read
        if not one.commands or any((one.path, command.line, command.text) not in taken for command in one.commands)
    )
    return sorted((*kept, *supplied), key=lambda statement: (statement.path, statement.line))


def stated_at(extra: ExtraDuty, snapshot: Snapshot) -> Place | None:
    """Where the quote starts, however its lines are wrapped."""
    if not extra.path or not extra.quote:
        return None
    lines = [_plain(line) for line in (snapshot.text(extra.path) or "").split("\n")]
    start = " ".join(filter(None, lines)).find(_plain(extra.quote))
    for number, line in enumerate(lines if start >= 0 else (), 1):
        start -= len(line) + bool(line)
        if start < 0:
            return Place(snapshot.resolve(extra.path) or extra.path, number)
    return None


def one_by_one(statement: Statement) -> list[Statement]:
    """A checklist as one statement for each command, so that each can be named and judged alone."""
    if len(statement.commands) < 2 or statement.type is DutyType.PROTECTED_PATH:
        return [statement]
    return [replace(statement, commands=(hop,), line=hop.line, end_line=hop.line) for hop in statement.commands]


def is_named(statement: Statement, words: str) -> bool:
    """A duty with a command goes by that command, and any other by a path that it names or by words of its sentence."""
    wanted = _plain(words)
    if statement.commands and statement.type is not DutyType.PROTECTED_PATH:
        return any(wanted == _plain(command.text) for command in statement.commands)
    return wanted in map(_plain, statement.target_paths) or f" {wanted}" in f" {_plain(statement.text)}"


def live_steps(known: KnownGate, gates: Gates) -> Iterator[Step]:
    """The steps that a setting means, of those that run on a change and can fail."""
    wanted = _plain(known.step)
    for gate in (gate for gate in gates.gates if gate.wired and gate.on_change):
        for step in (step for step in gate.steps if known.path in (step.path, gate.path, *gate.callers)):
            named = [leaf for leaf in step.leaves if any(wanted in _plain(hop.text) for hop in leaf.chain)]
            if not named and wanted == _plain(step.name):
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
            reason=f"{answers[0][0][0].place} says that {places[0]} enforces it",
            enforced_by=tuple(dict.fromkeys((*places, *verdict.enforced_by))),
            parts=tuple(replace(part, enforcement=Enforcement.ENFORCED, shortfall=None) for part in verdict.parts),
            missing_proof=(),
        )


def _statement(extra: ExtraDuty, snapshot: Snapshot, inventory: Inventory) -> Statement:
    at = stated_at(extra, snapshot) or extra.place
    guides = (guide for guide in inventory.guides if guide.path == at.path)
    coupled = DutyType.CHANGE_COUPLED if extra.when_changed else DutyType.RUN_COMMAND
    trigger = f"after changing {', '.join(extra.when_changed)}" if extra.when_changed else ""
    return Statement(
        guide=next(guides, Guide(path=at.path, kind=AssetKind.RULE, hosts=())),
        line=at.line,
        end_line=at.line,
        type=DutyType.PROTECTED_PATH if extra.protects else coupled,
        text=" ".join((extra.quote or extra.subject).split()),
        trigger=trigger,
        commands=(Hop(at.path, at.line, extra.command),) if extra.command else (),
        cwd=extra.cwd or "",
        trigger_paths=extra.when_changed,
        target_paths=extra.protects,
        is_emphatic=True,
    )


def _plain(text: str) -> str:
    return " ".join(text.replace("`", "").lower().split())
