"""Failures in any wording. What the agent did next tells a trap from ordinary work.

A trap is got past by changing the command, its folder or its environment. Ordinary work is mended by an edit, and an
outage by trying the same again.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause, SignalKind
from loopdiscovery.sources.sessions.session import CallKind
from loopdiscovery.sources.sessions.signatures import words as known
from loopdiscovery.sources.sessions.signatures.complaints import is_labelled, template_of
from loopdiscovery.sources.sessions.signatures.invocations import Invocation
from loopdiscovery.sources.sessions.signatures.outputs import shows_failed_check
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, command_key, is_routine_step
from loopdiscovery.sources.sessions.signatures.remedies import CALLS_AHEAD, PREPARES, detour, difference
from loopdiscovery.sources.sessions.signatures.sightings import Sighting, failure_signature
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_common
from loopdiscovery.syntax.redaction import is_plain_name, placeholder

IN_A_FILE = "FILE"  # after an interpreter's name, as the remedy for code that was written into the command

_SCRATCH = re.compile(r"[/\\](?:tmp|Temp|var/folders)[/\\]")
INLINE_OPTIONS = ("-c", "-e", "-p", "-", "--eval")
_PRINTERS = ("awk", "bat", "cat", "echo", "grep", "head", "jq", "nl", "printf", "rg", "sed", "tail")
_SCRIPT = re.compile(r"[\w}]\.\w{1,3}$")  # `python -m json.tool` runs no code that the agent wrote
_ABSOLUTE_PATH = re.compile(r"(?<![\w.])/\S+")


class _Outcome(NamedTuple):
    culprit: Invocation
    got_past: bool | None  # None for ordinary work, and False when it was left as it was
    remedy: str = ""


def find_unlisted(steps: list[Step], explained: Container[int], vocabulary: Vocabulary) -> Iterator[Sighting]:
    """`explained` has the numbers of the steps that show a known error."""
    found = []
    for index, step in enumerate(steps):
        if not step.call.complaints or step.number in explained or step.git_hook or not (suspects := _suspects(step)):
            continue
        for line in _own_complaints(step):
            if error := template_of(line, _private_words(step), vocabulary.knows):
                found.append((index, line, error, _outcome(steps, index, line, suspects)))
    ordinary = {error for _, _, error, outcome in found if outcome.got_past is None}
    for index, line, error, (culprit, got_past, remedy) in found:
        step, program = steps[index], _program(culprit)
        yield Sighting(
            kind=SignalKind.FAILURE,
            signature=failure_signature(error, program),
            steps=detour(steps, index),
            cause=Cause.UNLISTED,
            subject=placeholder("line", _ABSOLUTE_PATH.sub("", line)) if _is_shown_to_fail(step) else "",
            command=f"{program} {_inline_option(culprit)}" if _is_inline(culprit) else culprit.command,
            worked_around=None if error in ordinary else got_past,
            remedy=remedy,
        )


def _suspects(step: Step) -> list[Invocation]:
    """The commands that may have raised it, the likeliest first."""
    working = [each for each in reversed(step.invocations) if each.command or _is_inline(each)]
    own = [each for each in working if step.failed or each.program not in known.LOG_READERS]
    failed = [run.invocation for run in step.runs if run.passed is False]
    return sorted(own, key=lambda each: (not _is_inline(each), each not in failed, not is_routine_step(each.command)))


def _own_complaints(step: Step) -> list[str]:
    """Where a call also prints a file or a message, a line may be that file's."""
    is_fed = (False, *(each.is_piped for each in step.invocations))
    printers = {each.program for each, fed in zip(step.invocations, is_fed, strict=False) if not fed and not each.edits}
    if not step.failed and not printers.isdisjoint(set(_PRINTERS) - {"echo", "printf"}):
        return []
    return [line for line in step.call.complaints or () if is_labelled(line) or printers.isdisjoint(_PRINTERS)]


def _private_words(step: Step) -> set[str]:
    """What a program repeats of its arguments, or of the folder that it ran in, is a value and not its wording."""
    values = (word for each in step.invocations for word in each.words[1:] if " " not in word)
    parts = re.split(r"[^a-z-]+", " ".join([*values, step.call.cwd or "", step.root or ""]).lower())
    return {part for part in parts if len(part) > 2 and not is_common(part)}


def _outcome(steps: list[Step], index: int, line: str, suspects: list[Invocation]) -> _Outcome:
    failed, prepared = steps[index], ""
    suspects = [each for each in suspects if line.startswith(f"{each.program}:")] or suspects
    first = suspects[0]
    for step in steps[index + 1 : index + 1 + CALLS_AHEAD]:
        retries = [(old, new) for old in suspects for new in step.invocations if _is_same_work(old, new) and step.ran]
        if _is_inline(first) and retries:  # the code is the command, so another piece of code is an edit
            is_inline = any(_is_inline(new) for _, new in retries)
            if not is_inline and any(_SCRIPT.search(word) for _, new in retries for word in new.words[1:2]):
                return _Outcome(first, True, f"{_program(first)} {IN_A_FILE}")
            if is_inline and line not in (step.call.complaints or ()):
                return _Outcome(first, None if step.number == failed.number + 1 else True)
        if _edits_the_project(step) and not _is_inline(first):
            return _Outcome(first, None if _is_gone_later(steps, index, line, first) else False)
        if retries and line not in (step.call.complaints or ()) and not _is_shown_to_fail(step):
            for old, new in retries:
                if (change := _change(failed, old, step, new)) is not None:
                    return _Outcome(old, True, change or prepared)
            if any(old.words == new.words for old, new in retries if old is first) and _is_alike(failed, step):
                return _Outcome(first, True if prepared else None, prepared)
        prepared = next((f"{run.command} first" for run in step.runs if activity_of(run.command) in PREPARES), prepared)
    return _Outcome(first, _is_inline(first))


def _change(failed: Step, old: Invocation, step: Step, new: Invocation) -> str | None:
    """What differs in a second try, as far as it may be shown. None when nothing does that could have helped."""
    scope = next((run.scope for run in failed.runs if run.invocation is old), REPOSITORY)
    run = next((run for run in step.runs if run.invocation is new), None)
    if run and (shown := difference(run, old, scope)):
        return "" if old.proxy or new.proxy else shown  # an unlisted word may be a value
    if shows_failed_check(failed.call.output) or old.words == new.words:
        return None  # with other arguments, a check that got as far as its verdict only checks something else
    dropped = [word for word in old.words if known.OPTION.fullmatch(word) and word not in new.words]
    return f"{old.command} without {dropped[0]}" if len(dropped) == 1 else ""


def _is_gone_later(steps: list[Step], index: int, line: str, culprit: Invocation) -> bool:
    """Whether the last try of the same work, a while after an edit, no longer showed the error."""
    later = reversed(steps[index + 1 : index + 1 + 5 * CALLS_AHEAD])
    tries = (step for step in later if any(each.words == culprit.words for each in step.invocations))
    last = next(tries, None)
    return last is not None and line not in (last.call.complaints or ())


def _is_shown_to_fail(step: Step) -> bool:
    return step.failed or shows_failed_check(step.call.output)


def _is_alike(failed: Step, step: Step) -> bool:
    """Another filter after the same command may only have hidden the error."""
    return failed.call.subject == step.call.subject or not any(each.is_piped for each in step.invocations)


def _edits_the_project(step: Step) -> bool:
    return step.edits and not (step.call.kind is CallKind.EDIT and _SCRATCH.search(step.call.subject))


def _is_same_work(old: Invocation, new: Invocation) -> bool:
    if _is_inline(old):
        return _program(old) == _program(new)
    return bool(new.command) and command_key(old.command) == command_key(new.command)


def _is_inline(invocation: Invocation) -> bool:
    return not invocation.command and _program(invocation) in known.INTERPRETERS and bool(_inline_option(invocation))


def _inline_option(invocation: Invocation) -> str:
    return next((word for word in invocation.words if word in INLINE_OPTIONS), "")


def _program(invocation: Invocation) -> str:
    name = basename(invocation.program).replace("python3", "python")
    return name if is_plain_name(name) and "/" not in invocation.program else "a script"
