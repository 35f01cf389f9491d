"""Duties whose Makefile, manifest or script a change took away. One snapshot cannot tell that from a generated one."""

from collections.abc import Iterator

from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.actions.check.lookup import name_of, verdict_on
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import join
from loopdiscovery.tools.command import Context


def lost_commands(base: Survey, head: Survey, moves: Moves) -> Iterator[Finding]:
    before = {(moves.path(duty.path), name_of(duty)): duty for duty in base.single_duties if duty.commands}
    reported = {(one.path, one.line) for one in head.findings if one.rule is FindingRule.STALE_COMMAND}
    for duty in head.single_duties:
        old = before.get((duty.path, name_of(duty)))
        if not old or not duty.commands or (duty.path, duty.commands[0].line) in reported:
            continue
        if loss := _lost_file(old, base, duty, head) or _lost_execute_bit(duty, base, head):
            command = duty.commands[0]
            message = Reason("change.command-fails", command=command.text, cause=loss)
            yield new_finding(FindingRule.STALE_COMMAND, duty.path, command.line, command.text, message)


def _lost_file(old: Statement, base: Survey, duty: Statement, head: Survey) -> Reason | None:
    if _dead_ends(duty, head) <= _dead_ends(old, base):
        return None
    return next(filter(None, (_loss(path, head) for path in _files_behind(old, base))), None)


def _lost_execute_bit(duty: Statement, base: Survey, head: Survey) -> Reason | None:
    program = duty.commands[0].text.partition(" ")[0]
    path = join(duty.cwd, program) if "/" in program else None
    if path and base.snapshot.is_executable(path) and head.snapshot.is_file(path):
        return None if head.snapshot.is_executable(path) else Reason("change.not-executable", path=path)
    return None


def _dead_ends(duty: Statement, survey: Survey) -> set[tuple[str, str, bool]]:
    """Where the duty cannot be followed, why not, and whether a program of the repository stands there."""
    leaves = tuple(part.leaf for part in verdict_on(duty, survey).parts)
    if not leaves:  # a verdict on a command whose file is absent has no parts
        command = duty.commands[0]
        leaves = survey.expander.expand(command.text, Context(path=duty.path, line=command.line, cwd=duty.cwd))
    return {(leaf.tool, leaf.opaque, survey.snapshot.is_file(leaf.tool)) for leaf in leaves if leaf.opaque}


def _files_behind(duty: Statement, survey: Survey) -> Iterator[str]:
    for part in verdict_on(duty, survey).parts:
        yield from (hop.path for hop in part.leaf.chain[1:])
        if "/" in part.leaf.tool and survey.snapshot.is_file(part.leaf.tool):
            yield part.leaf.tool


def _loss(path: str, head: Survey) -> Reason | None:
    """A file that Git now ignores is taken to be generated."""
    if not head.snapshot.exists(path):
        return None if head.snapshot.is_ignored(path) else Reason("change.file-deleted", path=path)
    reason = head.snapshot.skip_reason(path)
    return Reason("change.file-unreadable", path=path, cause=reason) if reason else None
