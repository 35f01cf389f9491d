"""Drops what no signature needs from a call, so that thousands of sessions fit in memory."""

import sys

from loopdiscovery.sources.sessions.session import Call, CallKind, Refuser
from loopdiscovery.sources.sessions.signatures.outputs import ends_of, telling_lines
from loopdiscovery.sources.sessions.signatures.skim import may_hide_status, only_looks, without_heredocs

_KEPT_OF_A_REFUSAL = 400


def condense(call: Call) -> None:
    """In place. Condensing twice changes nothing."""
    if call.kind is CallKind.SHELL:
        call.subject = without_heredocs(call.subject)
    call.subject = sys.intern(call.subject)
    if not call.output:
        return
    if call.kind is CallKind.SHELL and call.refused_by in (None, Refuser.SANDBOX):
        call.output = _telling_part(call)
    elif call.refused_by or call.kind in (CallKind.SKILL, CallKind.SUBAGENT):
        call.output = call.output[:_KEPT_OF_A_REFUSAL]
    else:
        call.output = ""


def _telling_part(call: Call) -> str:
    """Searching outputs is most of the cost of reading, so one that succeeded is searched less."""
    has_failed = call.failed or call.exit_code
    is_known_to_pass = not has_failed and call.failed is not None and not may_hide_status(call.subject)
    output = call.output if has_failed else ends_of(call.output)
    return telling_lines(output, only_shell_errors=is_known_to_pass or only_looks(call.subject))
