"""Drops what no signature needs from a session, so that thousands of them fit in memory."""

import sys

from loopdiscovery.episodes.session import Call, CallKind, Refuser, Session
from loopdiscovery.episodes.signatures.outputs import telling_lines
from loopdiscovery.episodes.signatures.skim import only_looks, without_heredocs

_KEPT_OF_A_REFUSAL = 400


def condense(session: Session) -> Session:
    """Shrink a session in place, and return it. Condensing twice changes nothing."""
    for call in session.calls:
        condense_call(call)
    return session


def condense_call(call: Call) -> None:
    if call.kind is CallKind.SHELL:
        call.subject = without_heredocs(call.subject)
    call.subject = sys.intern(call.subject)
    if not call.output:
        return
    if call.kind is CallKind.SHELL and call.refused_by in (None, Refuser.SANDBOX):
        call.output = telling_lines(call.output, only_shell_errors=only_looks(call.subject))
    elif call.refused_by or call.kind in (CallKind.SKILL, CallKind.SUBAGENT):
        call.output = call.output[:_KEPT_OF_A_REFUSAL]
    else:
        call.output = ""
