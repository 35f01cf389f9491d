"""Ways of loading a file that several hosts share."""

import re
from dataclasses import replace

from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading, Status, conditional, dead, off, wired
from loopdiscovery.assets.inventory.sighting import Judge
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.plain_text import listed

_LIST_ITEM = re.compile(r"(?:\{[^{}]*+\}|[^,\n])++")
_MAX_GLOB = 500  # a longer one is not tried
_EVERYTHING = frozenset({"**", "**/*"})

BY_HAND = conditional("loads it only when someone names it in a prompt")
BY_DESCRIPTION = wired("loads it when the model finds that its description fits")


def always(spot: Spot) -> Loading:
    return wired(f"loads it for work in {spot.base}" if spot.base else "loads it for every task", always=True)


def command(spot: Spot) -> Loading:
    return wired("offers it as a command")


def subagent(spot: Spot) -> Loading:
    return wired("offers it as a subagent")


def skill(spot: Spot) -> Loading:
    """For hosts that search a folder of Skills to any depth."""
    if spot.fields["disable-model-invocation"].is_true:
        return wired("loads it only when someone calls it by name")
    return BY_DESCRIPTION


def shallow_skill(spot: Spot) -> Loading:
    if spot.inner.count("/") > 1:
        return conditional("documents Skills one folder deep; whether it finds this deeper one is not confirmed")
    return skill(spot)


def requiring(*keys: str, then: Judge) -> Judge:
    def judge(spot: Spot) -> Loading | None:
        if missing := spot.lacks(*keys):
            reason = f"skips it: its front matter has no {listed(missing, conjunction='or')}"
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
    shown = listed(f"`{glob}`" for glob in globs)
    return wired(f"loads it for files that match {shown}", globs=tuple(under(spot.base, glob) for glob in globs))


def by_paths(spot: Spot) -> Loading:
    """A Rule that loads always, unless its `paths` narrow it."""
    globs = globs_in(spot.fields["paths"])
    if not globs:
        return always(spot)
    if all(glob.rfind("[") > glob.rfind("]") for glob in globs):
        return dead("never loads it: a `paths` pattern with an unclosed `[` matches nothing")
    if not any(_can_match(spot, glob) for glob in globs):
        return off(f"never loads it: no file matches {listed(f'`{glob}`' for glob in globs)} from the root")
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
