"""Ways of loading a file that several hosts share."""

import re

from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading, Status, conditional, dead, off, void_file, wired
from loopdiscovery.assets.inventory.sighting import Judge
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.syntax.jsonc import strict_fault
from loopdiscovery.syntax.node import Node

_LIST_ITEM = re.compile(r"(?:\{[^{}]*+\}|[^,\n])++")
_MAX_GLOB = 500  # a longer one is not tried
_EVERYTHING = frozenset({"**", "**/*"})

BY_NAME = wired(Reason("inventory.by-name"))
BY_DESCRIPTION = wired(Reason("inventory.by-description"))


def always(spot: Spot) -> Loading:
    reason = Reason("inventory.for-folder", folder=spot.base) if spot.base else Reason("inventory.always")
    return wired(reason, always=True)


def by_hand(*lacks: str) -> Loading:
    """`lacks` are the keys of which any would make it load by itself."""
    return conditional(Reason("inventory.by-hand", lacks=lacks))


def command(spot: Spot) -> Loading:
    return wired(Reason("inventory.command"))


def subagent(spot: Spot) -> Loading:
    return wired(Reason("inventory.subagent"))


def skill(spot: Spot) -> Loading:
    """For hosts that search a folder of Skills to any depth."""
    if spot.fields["disable-model-invocation"].is_true:
        return BY_NAME
    return BY_DESCRIPTION


def shallow_skill(spot: Spot) -> Loading:
    if spot.inner.count("/") > 1:
        return conditional(Reason("inventory.skill-maybe-too-deep"))
    return skill(spot)


def requiring(*keys: str, then: Judge) -> Judge:
    def judge(spot: Spot) -> Loading | None:
        if missing := spot.lacks(*keys):
            reason = Reason("inventory.front-matter-lacks", keys=missing)
            return off(reason) if is_aside(spot) else dead(reason)
        return then(spot)

    return judge


def is_aside(spot: Spot) -> bool:
    """A note, draft or unreadable file among a folder's assets, which may never have been meant to load."""
    if spot.snapshot.skip_reason(spot.path) or any(part.startswith("_") for part in spot.inner.split("/")):
        return True
    is_note = "/" in spot.inner or spot.stem.isupper() or "template" in spot.stem.lower()
    return basename(spot.path) != "SKILL.md" and is_note and not spot.front_matter


def second_hand(judge: Judge) -> Judge:
    """What only a second-hand account says is never certain enough for a finding."""

    def softened(spot: Spot) -> Loading | None:
        loading = judge(spot)
        return replace(loading, status=Status.OFF) if loading and loading.status is Status.DEAD else loading

    return softened


def globs_in(node: Node) -> tuple[str, ...]:
    """From a list, or from one string with commas between the globs."""
    items = (item.strip(" \t\"'") for text in node.texts for item in _LIST_ITEM.findall(text))
    return tuple(item.removeprefix("./").lstrip("/") for item in items if item)


def on_globs(spot: Spot, globs: tuple[str, ...]) -> Loading:
    if not _EVERYTHING.isdisjoint(globs):
        return always(spot)
    return wired(Reason("inventory.on-globs", globs=globs), globs=tuple(under(spot.base, glob) for glob in globs))


def by_paths(spot: Spot) -> Loading:
    """A Rule that loads always, unless its `paths` narrow it."""
    globs = globs_in(spot.fields["paths"])
    if not globs:
        return always(spot)
    if all(glob.rfind("[") > glob.rfind("]") for glob in globs):
        return dead(Reason("inventory.glob-unclosed"))
    if not any(_can_match(spot, glob) for glob in globs):
        return off(Reason("inventory.globs-match-nothing", globs=globs))
    return on_globs(spot, globs)


def _can_match(spot: Spot, glob: str) -> bool:
    """It matches a file, or waits for a kind of file that the repository does not have yet."""
    if len(glob) > _MAX_GLOB:
        return True
    snapshot, pattern = spot.snapshot, under(spot.base, glob.rstrip("/"))
    folder = parent(re.split(r"[*?\[{]", pattern)[0]) if is_glob(pattern) else pattern
    if snapshot.in_submodule(folder) or snapshot.resolve(folder) not in (None, folder):
        return True
    if pattern in (folder, f"{folder}/**", f"{folder}/**/*"):
        found = snapshot.exists(folder)
    else:
        found = any(glob_matches(pattern, path) for path in snapshot.files_under(folder))
    if found or snapshot.is_ignored(folder or glob):
        return True
    others = (path for path in snapshot.files if not path.startswith("."))
    return not any(glob_matches(basename(pattern), basename(path)) for path in others)


def json_fault(spot: Spot, *, allows_comments: bool = False) -> Loading | None:
    """What the snapshot's lenient reader forgives and a host does not."""
    fault = strict_fault(spot.text, allows_comments=allows_comments)
    return void_file(*fault) if fault else None
