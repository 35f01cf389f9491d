"""Uses of the repository's Skills and commands, and calls to ones that do not exist."""

import re
from collections.abc import Iterator

from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.sessions.episode import ANY_TASK, AssetRef, SignalKind, Signature
from loopdiscovery.sources.sessions.session import Call, CallKind
from loopdiscovery.sources.sessions.signatures.remedies import CALLS_AHEAD
from loopdiscovery.sources.sessions.signatures.sightings import Sighting, failure_signature
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.syntax.redaction import is_plain_name, placeholder

_UNKNOWN = re.compile(r"unknown (?:skill|slash command|command)|skill .{0,80}(?:not found|does not exist)", re.I)
_MARKDOWN_PATH = re.compile(r"(?<![\w./~-])[\w./~-]+\.mdc?\b")
_PRINTS_A_FILE = re.compile(r"(?:^|[;&|] ?)(?:cat|sed -n|nl|head|bat|Get-Content) [^;&|>]*", re.M)
_ASSET_FILES = {
    CallKind.SKILL: (
        AssetKind.COMMAND,
        ("commands", "command", "prompts", "workflows"),
        (".md", ".toml", ".prompt.md"),
    ),
    CallKind.SUBAGENT: (AssetKind.AGENT, ("agents", "agent"), (".md", ".agent.md", ".toml")),
}


def find_skills(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    edited = {step.call.subject for step in steps if step.call.subject.endswith("SKILL.md") and step.edits}
    for step in steps:
        call = step.call
        if call.kind not in (CallKind.SKILL, CallKind.SUBAGENT):
            for path in guides_opened(step, vocabulary):
                if basename(path) == "SKILL.md" and not any(
                    each.endswith(path) for each in edited
                ):  # else it is read to be changed
                    yield _use(step, basename(parent(path)), AssetRef(kind=AssetKind.SKILL, ref=path), is_inferred=True)
        elif call.kind is CallKind.SKILL and _UNKNOWN.search(call.output) and call.failed is not False:
            yield _miss(step, call.subject.lstrip("/$"), steps[step.number : step.number + CALLS_AHEAD], vocabulary)
        elif step.ran and not step.failed and (asset := _asset_called(call, vocabulary)):
            yield _use(step, asset[0], asset[1], is_inferred=False)


def guides_opened(step: Step, vocabulary: Vocabulary) -> list[str]:
    """The repository's Markdown files that a call read, with the host's own tool or through the shell."""
    call = step.call
    if ".md" not in call.subject or call.kind not in (CallKind.READ, CallKind.SHELL) or step.failed or not step.ran:
        return []
    if call.kind is CallKind.READ:
        written = [call.subject] if call.subject.endswith((".md", ".mdc")) else []
    else:
        written = _MARKDOWN_PATH.findall(" ".join(_PRINTS_A_FILE.findall(call.subject)))
    return [path for each in written if (path := vocabulary.locate(each, step.root))]


def _asset_called(call: Call, vocabulary: Vocabulary) -> tuple[str, AssetRef] | None:
    """The name and file of the repository's own asset. A user's or a plugin's is private, and not the project's."""
    called, snapshot = call.subject.lstrip("/$"), vocabulary.snapshot
    name = called.rpartition(":")[2]
    skills = [path for path in snapshot.named("SKILL.md") if basename(parent(path)) == called]
    if skills and call.kind is CallKind.SKILL:
        return name, AssetRef(kind=AssetKind.SKILL, ref=min(skills, key=lambda path: not path.startswith(".")))
    kind, folders, suffixes = _ASSET_FILES[call.kind]
    for path in (path for suffix in suffixes for path in snapshot.named(name + suffix)):
        if path.startswith(".") and not set(folders).isdisjoint(path.split("/")) and called.replace(":", "/") in path:
            return called, AssetRef(kind=kind, ref=path)
    return None


def _use(step: Step, name: str, asset: AssetRef, *, is_inferred: bool) -> Sighting:
    return Sighting(
        kind=SignalKind.SKILL_USE,
        signature=Signature(
            intent=f"use {name}",
            trigger=ANY_TASK,
            procedure=f"{asset.kind} {name}",
            output="what it asks for",
            validation="it loads",
        ),
        steps=(step,),
        subject=name,
        asset=asset,
        is_inferred=is_inferred,
    )


def _miss(step: Step, called: str, following: list[Step], vocabulary: Vocabulary) -> Sighting:
    loaded = (each.call.subject for each in following if each.call.kind is CallKind.SKILL and not each.failed)
    in_full = next((full for full in loaded if full.endswith(f":{called}") and is_plain_name(full)), "")
    name = called if is_plain_name(called) or vocabulary.knows(called) else placeholder("name", called)
    return Sighting(
        kind=SignalKind.MISSING_SKILL,
        signature=failure_signature(f"unknown skill: {name}", "the host"),
        remedy=in_full,
        steps=(step,),
        subject=name,
        asset=AssetRef(kind=AssetKind.SKILL, ref=name),
        is_inferred=False,
    )
