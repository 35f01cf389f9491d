"""Drops what no signature needs from a call, so that thousands of sessions fit in memory."""

import re
import sys

from loopdiscovery.sources.sessions.session import Call, CallKind, Refuser
from loopdiscovery.sources.sessions.signatures.complaints import (
    NO_SUCH_FILE,
    absent_paths,
    complaints_in,
    says_no_such_file,
)
from loopdiscovery.sources.sessions.signatures.outputs import (
    banned_programs,
    ends_of,
    shows_failed_check,
    telling_lines,
)
from loopdiscovery.sources.sessions.signatures.skim import may_hide_status, only_looks, without_heredocs

_KEPT_OF_A_REFUSAL = 400


def condense(call: Call) -> None:
    """In place. Condensing twice changes nothing."""
    if call.complaints is not None:
        return
    if call.kind is CallKind.SHELL:
        call.subject = without_heredocs(call.subject)
    call.subject = sys.intern(call.subject)
    if not call.output:
        return
    if call.kind is CallKind.SHELL and not call.refused_by and _is_a_guards_answer(call):
        call.refused_by = Refuser.HOOK
    if call.kind is CallKind.SHELL and call.refused_by in (None, Refuser.SANDBOX):
        _keep_telling_part(call)
    elif call.refused_by or call.kind in (CallKind.SKILL, CallKind.SUBAGENT, CallKind.HOOK):
        call.output = call.output[:_KEPT_OF_A_REFUSAL]
    else:
        is_absent = call.kind is CallKind.READ and says_no_such_file(call.output)
        call.complaints = (NO_SUCH_FILE,) if is_absent else ()
        call.output = ""


def _is_a_guards_answer(call: Call) -> bool:
    """A Hook may swap the command for one that prints its refusal. The host then records a success."""
    if len(call.output) > _KEPT_OF_A_REFUSAL or "\n" in call.output.strip():
        return False
    starts = (rf"(?:^|[\n;&|(]) *{re.escape(name)} " for name in banned_programs(call.output))
    return any(re.search(start, call.subject) for start in starts) and call.output.strip() not in call.subject


def _keep_telling_part(call: Call) -> None:
    """Searching outputs is most of the cost of reading, so one that succeeded is searched less."""
    has_failed = bool(call.failed or call.exit_code)
    is_known_to_pass = not has_failed and call.failed is not None and not may_hide_status(call.subject)
    output = call.output if has_failed else ends_of(call.output)
    looks = only_looks(call.subject)
    call.output = telling_lines(output, only_shell_errors=is_known_to_pass or looks)
    if looks:
        call.complaints = absent_paths(output)
    elif is_known_to_pass:
        call.complaints = ()
    else:
        has_verdict = bool(call.output) and shows_failed_check(call.output)
        call.complaints = complaints_in(output, has_failed=has_failed, has_verdict=has_verdict)
