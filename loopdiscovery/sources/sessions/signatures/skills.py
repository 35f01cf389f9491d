"""Uses of the repository's Skills and commands, and calls to ones that do not exist."""

import re
from collections.abc import Iterator

from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.sources.sessions.episode import ANY_TASK, AssetRef, SignalKind, Signature
from loopdiscovery.sources.sessions.session import Call, CallKind
from loopdiscovery.sources.sessions.signatures.sightings import Sighting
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
    for step in steps:
        call = step.call
        if call.kind not in (CallKind.SKILL, CallKind.SUBAGENT):
            for path in guides_opened(step, vocabulary):
                if basename(path) == "SKILL.md" and not _is_edited(path, steps):
                    yield _use(step, basename(parent(path)), AssetRef(kind=AssetKind.SKILL, ref=path), is_inferred=True)
        elif call.kind is CallKind.SKILL and _UNKNOWN.search(call.output) and call.failed is not False:
            yield _miss(step, call.subject.lstrip("/$"), vocabulary)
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


def _is_edited(path: str, steps: list[Step]) -> bool:
    """Reading a Skill in order to change it is no use of it."""
    return any(step.call.kind is CallKind.EDIT and step.call.subject.endswith(path) for step in steps)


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


def _miss(step: Step, called: str, vocabulary: Vocabulary) -> Sighting:
    name = called if is_plain_name(called) or vocabulary.knows(called) else placeholder("name", called)
    return Sighting(
        kind=SignalKind.MISSING_SKILL,
        signature=Signature(
            intent="get past the error",
            trigger=f"unknown skill: {name}",
            procedure="the host",
            output="none",
            validation="the error stops",
        ),
        steps=(step,),
        subject=name,
        asset=AssetRef(kind=AssetKind.SKILL, ref=name),
        is_inferred=False,
    )
