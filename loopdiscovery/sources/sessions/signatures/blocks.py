"""Calls that a Hook, a deny rule or a Git hook stopped, and hooks that crashed before they could judge."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.sessions.episode import AssetRef, Cause, SignalKind, Signature
from loopdiscovery.sources.sessions.session import PROMPT_HOOK, CallKind, Refuser
from loopdiscovery.sources.sessions.signatures.complaints import MASK
from loopdiscovery.sources.sessions.signatures.outputs import banned_programs, errors_in
from loopdiscovery.sources.sessions.signatures.remedies import detour
from loopdiscovery.sources.sessions.signatures.sightings import Sighting, failure_signature
from loopdiscovery.sources.sessions.signatures.skim import only_looks
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.templates import is_public_program
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary

HOOK, DENY_RULE = "a Hook", "a deny rule"
_RETRIES = 3
_NOT_INSTALLED = (Cause.MISSING_PROGRAM, Cause.NOT_SET_UP, Cause.WRONG_VERSION)
_HOSTS_PREAMBLE = re.compile(r"^Failed with non-blocking status code:\s*")
_HANDLER = re.compile(r"\[(.{1,300}?)\]:")
_ACTIONS = {CallKind.SHELL: "a command", CallKind.EDIT: "an edit", CallKind.READ: "a read"}


def handler_ref(command: str) -> str:
    """Names a Hook that has no script of its own, without showing its command."""
    return f"handler:{short_id(command.strip())}"


def find_blocks(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for step in steps:
        if step.git_hook and _crash_of_git_hook(step, vocabulary):
            continue
        if step.git_hook:
            yield _block(step, f"the {step.git_hook} hook", AssetRef(kind=AssetKind.GATE, ref=step.git_hook), "")
        elif step.call.refused_by is Refuser.HOOK:
            handler = _HANDLER.search(step.call.output)
            banned = _banned(step, vocabulary)
            asset = handler and _hook_of(handler[1], vocabulary)
            block = _block(step, HOOK, asset, banned or _target(step, vocabulary))
            block = replace(block, cause=Cause.PERMISSION) if banned else block
            yield replace(block, worked_around=True) if _was_harmless(step, steps, vocabulary) else block
        elif step.call.refused_by is Refuser.DENY_RULE:
            yield _block(step, DENY_RULE, None, _target(step, vocabulary))


def find_crashes(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for index, step in enumerate(steps):
        call = step.call
        if call.kind is CallKind.HOOK and call.subject:
            asset = _hook_of(call.subject, vocabulary)
            if call.subject == PROMPT_HOOK:
                asset = AssetRef(kind=AssetKind.HOOK, ref=prompt_ref(call.tool))
            said = _HOSTS_PREAMBLE.sub("", call.output)
            error = _known_error(said, vocabulary) or ("JSON validation failed" if said.startswith("JSON") else "")
            yield _crash((step,), error or "it ends in an error", f"{HOOK}: {asset.ref}", asset)
        elif step.git_hook and (error := _crash_of_git_hook(step, vocabulary)):
            asset = AssetRef(kind=AssetKind.GATE, ref=step.git_hook)
            yield _crash(detour(steps, index), error, f"the {step.git_hook} hook", asset)


def prompt_ref(event: str) -> str:
    """Names a Hook that asks a model. Its text is reworded too often to know it by."""
    return f"prompt:{event}"


def _hook_of(command: str, vocabulary: Vocabulary) -> AssetRef:
    paths = (re.sub(r"""["']|\$\{?\w+\}?["']?/""", "", word) for word in command.split() if "/" in word)
    script = next((script for path in paths if (script := vocabulary.script(path))), None)
    return AssetRef(kind=AssetKind.HOOK, ref=script or handler_ref(command))


def _crash_of_git_hook(step: Step, vocabulary: Vocabulary) -> str:
    """A tool that is absent checks nothing. Any other error may be what the hook's tests rightly found."""
    lines = [seen.line for seen in errors_in(step.call.output) if seen.error.cause in _NOT_INSTALLED]
    return _known_error("\n".join(lines), vocabulary)


def _known_error(output: str, vocabulary: Vocabulary) -> str:
    for seen in errors_in(output)[:1]:
        name = vocabulary.script(seen.name) if "/" in seen.name else vocabulary.knows(seen.name) and seen.name
        return seen.error.template.format(name or MASK)
    return ""


def _crash(steps: tuple[Step, ...], error: str, hook: str, asset: AssetRef) -> Sighting:
    return Sighting(
        kind=SignalKind.FAILURE,
        signature=failure_signature(error, hook),
        steps=steps,
        cause=Cause.BROKEN_HOOK,
        asset=asset,
        is_inferred=asset.kind is AssetKind.GATE,
    )


def _was_harmless(blocked: Step, steps: list[Step], vocabulary: Vocabulary) -> bool:
    """It only looked at the repository's own files, and the same program then did so with other words."""
    if blocked.call.kind is not CallKind.SHELL or not only_looks(blocked.call.subject) or not blocked.invocations:
        return False
    words = (word for each in blocked.invocations for word in each.words[1:] if " " not in word and word[:1] != "-")
    paths = (word for word in words if word != "." and not set("./~$*").isdisjoint(word))
    if not all(vocabulary.locate(path, blocked.root) for path in paths):
        return False
    program = blocked.invocations[0].words[0]
    retries = steps[blocked.number : blocked.number + _RETRIES]
    return any(step.ran and not step.failed and step.call.subject.startswith(f"{program} ") for step in retries)


def _banned(step: Step, vocabulary: Vocabulary) -> str:
    """The one of a call's commands whose program the refusal names."""
    names = [name for name in banned_programs(step.call.output) if is_public_program(name, vocabulary)]
    return next((each.command or each.program for each in step.invocations if each.program in names), "")


def _target(step: Step, vocabulary: Vocabulary) -> str:
    if step.call.kind in (CallKind.EDIT, CallKind.READ):
        return vocabulary.locate(step.call.subject, step.root) or ""
    return next((invocation.command for invocation in step.invocations if invocation.command), "")


def _block(step: Step, control: str, asset: AssetRef | None, target: str) -> Sighting:
    return Sighting(
        kind=SignalKind.BLOCK,
        signature=Signature(
            intent="stop what is not allowed",
            trigger=target or _ACTIONS.get(step.call.kind, "a call"),
            procedure=f"{control}: {asset.ref}" if asset and asset.kind is AssetKind.HOOK else control,
            output="a refusal",
            validation="the call has no effect",
        ),
        steps=(step,),
        subject=target,
        command=target if step.call.kind is CallKind.SHELL else "",
        asset=asset,
        is_inferred=bool(step.git_hook),
    )
