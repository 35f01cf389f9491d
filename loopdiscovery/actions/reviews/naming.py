"""A name and an owner for a lead that was confirmed without them. Both come from the repository, not from prompts."""

from collections.abc import Container, Iterable
from pathlib import PurePosixPath

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.reviews import WorkKind
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.sources.episodes.supplied import file_name_for
from loopdiscovery.sources.episodes.wordings import Wording
from loopdiscovery.sources.sessions.grouping import shared_terms
from loopdiscovery.sources.sessions.signatures.purposes import command_key
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.syntax.similarity import terms


def default_name(wording: Wording, kind: WorkKind, taken: Container[str]) -> str:
    """After what agents then did, where the asks speak of it too. Only a reviewer may give two leads one name."""
    asked = set(shared_terms(wording.asks))
    deeds = [("update", PurePosixPath(path).stem) for path in wording.paths]
    deeds += [("", command_key(command)) for command in wording.commands if not has_placeholder(command)]
    names = (file_name_for(f"{verb} {thing}") for verb, thing in deeds if not asked.isdisjoint(terms(thing)))
    return next((name for name in names if name not in taken), f"{kind}-{wording.id}")


def existing_owner(wording: Wording, kind: WorkKind, assets: Iterable[Asset]) -> str:
    """A Command or Skill whose name is most of what people type."""
    asked = set(shared_terms(wording.asks))
    fitting = [
        (len(named), asset.path)
        for asset in assets
        if asset.kind in (AssetKind.COMMAND, AssetKind.SKILL) and asset.origin is Origin.PROJECT
        if (named := set(terms(asset.name))) and named <= asked and 2 * len(named) >= len(asked)
    ]
    return max(fitting)[1] if fitting and kind in (WorkKind.REQUEST, WorkKind.PROCEDURE) else ""
