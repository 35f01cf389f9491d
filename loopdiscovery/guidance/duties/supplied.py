"""The duties that the settings add, and how the settings name a duty."""

from loopdiscovery.assets.inventory.records import Guide, Inventory
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, DutyType
from loopdiscovery.repo.settings.records import ExtraDuty, Settings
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
    lines = [plain_words(line) for line in (snapshot.text(extra.path) or "").split("\n")]
    start = " ".join(filter(None, lines)).find(plain_words(extra.quote))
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
    wanted = plain_words(words)
    if statement.commands and statement.type is not DutyType.PROTECTED_PATH:
        return any(wanted == plain_words(command.text) for command in statement.commands)
    return wanted in map(plain_words, statement.target_paths) or f" {wanted}" in f" {plain_words(statement.text)}"


def _statement(extra: ExtraDuty, snapshot: Snapshot, inventory: Inventory) -> Statement:
    at = stated_at(extra, snapshot) or extra.place
    guides = (guide for guide in inventory.guides if guide.path == at.path)
    coupled = DutyType.CHANGE_COUPLED if extra.when_changed else DutyType.RUN_COMMAND
    trigger = Reason("rule.after-changing", paths=extra.when_changed) if extra.when_changed else ""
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


def plain_words(text: str) -> str:
    return " ".join(text.replace("`", "").lower().split())
