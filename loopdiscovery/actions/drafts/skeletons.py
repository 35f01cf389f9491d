"""The outline of a new Skill or command. It holds what the episodes show, and marks the rest as still to write."""

from loopdiscovery.actions.drafts.editing import toml, yaml
from loopdiscovery.actions.drafts.editing.markdown import code, words
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.refusal import NoDraftError
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.words import AssetKind, Decision
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.sessions.episode import UNAVAILABLE, Signal, SignalKind
from loopdiscovery.syntax.plain_text import shorten

_TO_WRITE = "TODO"


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner, signal = dossier.loop.proposed_owner, dossier.matches[-1].signal
    assert owner is not None
    if dossier.loop.decision is not Decision.CREATE:
        raise NoDraftError(f"the episodes do not show what {owner} should say instead")
    name = basename(parent(owner.path))
    description, body = _outline(signal, name)
    if owner.path.endswith(".toml"):
        patch.create(owner.path, f"description = {toml.value(description)}\nprompt = {toml.value(body)}")
    else:
        fields = {**({"name": name} if owner.kind is AssetKind.SKILL else {}), "description": description}
        patch.create(owner.path, "\n".join(["---", *yaml.mapping(fields), "---", "", body]))
    if _TO_WRITE in body:
        patch.notes.append(f"It is an outline: fill in each {_TO_WRITE} before you merge it")


def _outline(signal: Signal, name: str) -> tuple[str, str]:
    """The description, and the text."""
    fields = signal.signature
    if signal.kind is SignalKind.MISSING_SKILL:
        description, steps, done = f"Use when asked for {name}.", [], UNAVAILABLE
    else:
        when = "" if fields.trigger in (UNAVAILABLE, "a task under way") else f" Use for: {fields.trigger.rstrip('.')}."
        description = shorten(f"{fields.intent[:1].upper()}{fields.intent[1:].rstrip('.')}.{when}", 300)
        steps = [f"{code(command)} ({_TO_WRITE}: its arguments)" for command in signal.commands]
        steps = steps or [words(fields.procedure)] * (fields.procedure != UNAVAILABLE)
        done = fields.validation
    lines = [f"{number}. {step}" for number, step in enumerate(steps or [f"{_TO_WRITE}: the steps"], 1)]
    ending = f"{_TO_WRITE}: how to tell that it worked" if done == UNAVAILABLE else words(done)
    return description, "\n".join(["## Steps", "", *lines, "", "## Check", "", ending])
