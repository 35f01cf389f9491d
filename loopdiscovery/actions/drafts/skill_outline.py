"""The outline of a new Skill or command. It holds what the episodes show, and marks the rest as still to write."""

from loopdiscovery.actions.drafts.editing import toml
from loopdiscovery.actions.drafts.editing.markdown import code, words
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.reasons import Reason, Say
from loopdiscovery.model.words import AssetKind, Decision
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.sessions.episode import ANY_TASK, UNAVAILABLE, Signal, SignalKind
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.plain_text import shorten

_TO_WRITE = "TODO"


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner, signal = dossier.loop.proposed_owner, dossier.matches[-1].signal
    assert owner is not None
    if dossier.loop.decision is not Decision.CREATE:
        raise NoDraftError(Reason("draft.no-better-text", place=str(owner)))
    name = basename(parent(owner.path))
    description, body = _outline(signal, name, patch.say)
    if owner.path.endswith(".toml"):
        patch.create(owner.path, toml.pairs({"description": description, "prompt": body}))
    else:
        fields = {**({"name": name} if owner.kind is AssetKind.SKILL else {}), "description": description}
        patch.create(owner.path, "\n".join(["---", *yaml.mapping(fields), "---", "", body]))
    if _TO_WRITE in body:
        patch.notes.append(Reason("draft.outline"))


def _outline(signal: Signal, name: str, say: Say) -> tuple[str, str]:
    """The description, and the text."""
    fields = signal.signature
    if signal.kind is SignalKind.MISSING_SKILL:
        description, steps, done = say(Reason("patch.skill-by-name", name=name)), [], UNAVAILABLE
    else:
        when = "" if fields.trigger in (UNAVAILABLE, ANY_TASK) else fields.trigger.rstrip(".")
        description = shorten(say(Reason("patch.skill-description", intent=fields.intent.rstrip("."), when=when)), 300)
        steps = [say(Reason("patch.skill-step", command=code(command))) for command in signal.commands]
        steps = steps or [words(fields.procedure)] * (fields.procedure != UNAVAILABLE)
        done = fields.validation
    lines = (f"{number}. {step}" for number, step in enumerate(steps or [say(Reason("patch.skill-no-steps"))], 1))
    check = Reason("patch.skill-no-check") if done == UNAVAILABLE else words(done)
    return description, say(Reason("patch.skill-body", steps="\n".join(lines), check=check))
