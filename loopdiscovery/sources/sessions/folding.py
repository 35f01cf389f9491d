"""Related sessions as one task, with every call and prompt that they share kept once."""

from collections.abc import Hashable, Iterable, Sequence

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.hosts.reader import is_unique_id
from loopdiscovery.sources.sessions.session import Call, Prompt, Session
from loopdiscovery.sources.sessions.task import Task

Marks = dict[int, list[Hashable]]  # `call_marks`, by the `id` of the session's object


def call_marks(session: Session) -> list[Hashable]:
    """For each call, something that only its copies share."""
    opening = session.prompts[0].text if session.prompts else session.id
    return [
        call.id if is_unique_id(call.id) else (call.id, call.subject, call.at or session.id, index, opening)
        for index, call in enumerate(session.calls)
    ]


def fold(task_id: str, family: Sequence[Session], all_marks: Marks) -> Task:
    """`family` is in order of precedence, and has a top-level session."""
    tops = [session for session in family if not session.parent]
    subagents = [session for session in family if session.parent]
    calls: dict[Hashable, Call] = {}
    prompts: dict[Hashable, tuple[Prompt, Call | None]] = {}  # each with the call that comes before it
    threads: list[list[Call]] = []
    last = None  # of the sessions so far
    for session in (*tops, *subagents):
        marks = all_marks[id(session)]
        last = threads[-1][-1] if threads and threads[-1] else last
        threads.append([call for mark, call in zip(marks, session.calls, strict=True) if _is_first(calls, mark, call)])
        for prompt in () if session.parent else session.prompts:
            before = marks[prompt.next_call - 1] if prompt.next_call else None
            prompts.setdefault((prompt.text, before), (prompt, calls[before] if before else last))
    ordered = _interleaved(_flat(threads[: len(tops)]), _flat(threads[len(tops) :]))
    after = {id(call): index + 1 for index, call in enumerate(ordered)}
    placed = [replace(prompt, next_call=after.get(id(call), 0)) for prompt, call in prompts.values()]
    other_tokens = {response: count for session in family for response, count in session.other_tokens.items()}
    return Task(
        id=task_id,
        host=tops[0].host,
        started=min((session.started for session in family if session.started), default=None),
        ended=max((session.ended for session in family if session.ended), default=None),
        branch=tops[0].branch,
        cwd=tops[0].cwd,
        guide=tops[-1].guide,
        sessions=len({session.id for session in tops}),
        calls=tuple(ordered),
        prompts=tuple(sorted(placed, key=lambda prompt: prompt.next_call)),
        tokens=sum(call.tokens or 0 for call in ordered) + sum(other_tokens.values()) or None,
        records_every_call=all(session.records_every_call for session in family),
    )


def _is_first(seen: dict[Hashable, Call], mark: Hashable, call: Call) -> bool:
    if mark in seen:
        return False
    seen[mark] = call
    return True


def _flat(threads: Iterable[list[Call]]) -> list[Call]:
    return [call for thread in threads for call in thread]


def _interleaved(main: list[Call], delegated: list[Call]) -> list[Call]:
    """Subagents' calls go in by their time. The main thread keeps its order, whatever its clock says."""
    waiting = sorted(delegated, key=lambda call: call.at or 0)[::-1]
    calls = []
    for call in main:
        while waiting and (waiting[-1].at or 0) < (call.at or 0):
            calls.append(waiting.pop())
        calls.append(call)
    return calls + waiting[::-1]
