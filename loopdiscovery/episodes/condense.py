"""Drops what no signature needs from a session, so that thousands of them fit in memory."""

from loopdiscovery.episodes.session import Call, Session

_KEPT_AT_EACH_END = 1000


def condense(session: Session) -> Session:
    """Shrink a session in place, and return it. Condensing twice changes nothing."""
    for call in session.calls:
        condense_call(call)
    return session


def condense_call(call: Call) -> None:
    if len(call.output) > 2 * _KEPT_AT_EACH_END + 1:
        call.output = f"{call.output[:_KEPT_AT_EACH_END]}\n{call.output[-_KEPT_AT_EACH_END:]}"
