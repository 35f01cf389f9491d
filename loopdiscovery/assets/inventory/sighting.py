"""What a host reports: one sighting for each asset that it comes across."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct

from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, Status, conditional, dead, off
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.tools.command import Command

NOT_OURS = {
    Origin.FIXTURE: Reason("inventory.fixture"),
    Origin.DISTRIBUTED: Reason("inventory.distributed"),
}


class Firing(Struct, frozen=True, kw_only=True):
    """When a Hook fires and what it runs."""

    event: str
    matcher: str = ""
    command: str = ""
    scripts: tuple[str, ...] = ()
    leaves: tuple[Command, ...] = ()
    guards_edits: bool = False


class Sighting(Struct, frozen=True):
    kind: AssetKind
    spot: Spot
    name: str
    loading: Loading
    line: int = 1
    entry: str = ""  # tells apart the assets that one file declares
    host: str = ""  # empty when no host looks there; the reason is then a whole sentence
    can_block: bool | None = None
    firing: Firing | None = None
    is_passing: bool = False  # a Hook that lasts only while a Skill or subagent is in use
    denies: tuple[tuple[str, str], ...] = ()  # the action and pattern of each `Denial`


Judge = Callable[[Spot], Loading | None]  # None when the file is not an asset
Source = Callable[[Layout], Iterable[Sighting]]


def sight(kind: AssetKind, spot: Spot, name: str, judge: Judge, *, nests: bool = False) -> list[Sighting]:
    """Judge one file. What is not this project's is never opened."""
    if not spot.is_ours:
        return [Sighting(kind, spot, name, off(NOT_OURS[spot.origin]))]
    loading = judge(spot) if spot.snapshot.exists(spot.path) else dangling(spot)
    return [Sighting(kind, spot, name, placed(spot, loading, nests=nests))] if loading else []


def placed(spot: Spot, loading: Loading, *, nests: bool = False) -> Loading:
    """Allow for the folder that the host's files are in. `nests` says that the host searches subfolders too."""
    if not spot.base:
        return loading
    if loading.is_wired and not nests:
        return conditional(Reason("inventory.only-from-folder", folder=spot.base))
    if nests and loading.move_to:  # whichever project it is for, it loads only once it is renamed
        return loading
    # A subfolder may be a template under a name of its own, so nothing there is surely meant for this project.
    return replace(loading, status=Status.OFF) if loading.status is Status.DEAD else loading


def dangling(spot: Spot) -> Loading:
    written = spot.snapshot.symlinks.get(spot.path, "")
    target = join(parent(spot.path), written)
    if not written or target is None or spot.snapshot.in_submodule(target) or spot.snapshot.is_ignored(target):
        return off(Reason("inventory.symlink-unseen"))
    return dead(Reason("inventory.symlink-dangling", target=written))
