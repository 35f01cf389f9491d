"""Calls that a Hook, a deny rule or a Git hook stopped. Each is a control that worked, and never friction."""

import re
from collections.abc import Iterator

from loopdiscovery.model.ids import short_id
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.sessions.episode import AssetRef, SignalKind, Signature
from loopdiscovery.sources.sessions.session import CallKind, Refuser
from loopdiscovery.sources.sessions.signatures.sightings import Sighting
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary

HOOK, DENY_RULE = "a Hook", "a deny rule"
_HANDLER = re.compile(r"\[(.{1,300}?)\]:")
_ACTIONS = {CallKind.SHELL: "a command", CallKind.EDIT: "an edit", CallKind.READ: "a read"}


def handler_ref(command: str) -> str:
    """Names a Hook that has no script of its own, without showing its command."""
    return f"handler:{short_id(command.strip())}"


def find_blocks(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for step in steps:
        if step.git_hook:
            yield _block(step, f"the {step.git_hook} hook", AssetRef(kind=AssetKind.GATE, ref=step.git_hook), "")
        elif step.call.refused_by is Refuser.HOOK:
            yield _block(step, HOOK, _hook_named(step.call.output, vocabulary), _target(step, vocabulary))
        elif step.call.refused_by is Refuser.DENY_RULE:
            yield _block(step, DENY_RULE, None, _target(step, vocabulary))


def _hook_named(refusal: str, vocabulary: Vocabulary) -> AssetRef | None:
    handler = _HANDLER.search(refusal)
    if not handler:
        return None
    paths = (re.sub(r"""["']|\$\{?\w+\}?["']?/""", "", word) for word in handler[1].split() if "/" in word)
    script = next((script for path in paths if (script := vocabulary.script(path))), None)
    return AssetRef(kind=AssetKind.HOOK, ref=script or handler_ref(handler[1]))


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
