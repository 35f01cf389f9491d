"""What the later stages need to know about a repository's assets."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec import Struct

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import AssetKind
from loopdiscovery.tools.command import Command


class Guide(Struct, frozen=True, kw_only=True):
    """A file of prose that this project's agents load: a Rule, Skill, command or subagent, or what one imports."""

    path: str  # the real file
    kind: AssetKind
    hosts: tuple[str, ...]  # those that can load it
    always_for: tuple[str, ...] = ()  # those that load it for every task
    scope: str = ""  # the folder that it governs
    globs: tuple[str, ...] = ()  # the files that make a host load it
    imported_by: Place | None = None
    generated_from: str | None = None  # the file to edit instead; empty when it is generated from an unknown source


class Hook(Struct, frozen=True, kw_only=True):
    """One handler of an agent host."""

    asset: Asset
    host: str
    event: str
    matcher: str = ""
    command: str = ""
    script: str | None = None  # the repository's file that it runs
    leaves: tuple[Command, ...] = ()
    guards_edits: bool = False  # it runs before the agent writes a file


class Denial(Struct, frozen=True, kw_only=True):
    """A deny rule in a host's settings."""

    host: str
    place: Place
    action: str  # `edit`, `read` or `run`
    pattern: str  # a glob from the root, or the start of a command


@dataclass(frozen=True, slots=True, kw_only=True)
class Inventory:
    assets: tuple[Asset, ...] = ()
    guides: tuple[Guide, ...] = ()
    hooks: tuple[Hook, ...] = ()
    denials: tuple[Denial, ...] = ()
    findings: tuple[Finding, ...] = ()  # `unwired-asset`
    hosts: tuple[str, ...] = ()  # those that the repository has files of their own for, most used first
    is_excluded: Callable[[str], bool] = field(compare=False)  # by the settings
