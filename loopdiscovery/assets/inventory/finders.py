"""The three ways in which hosts find files: by name, in a folder, and as a Skill's folder."""

from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead, off
from loopdiscovery.assets.inventory.loading_rules import is_aside
from loopdiscovery.assets.inventory.sighting import Judge, Sighting, sight
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename, parent

_ABOUT_THE_FOLDER = frozenset({"readme", "index", "license", "changelog", "contributing", "agents", "claude", "gemini"})
_HOST_FOLDERS = (".claude", ".codex", ".cursor", ".gemini", ".agents")
_PROSE = (".md", ".mdc", ".txt", ".markdown")


def is_about_folder(spot: Spot) -> bool:
    """A README and its like, which nobody expects a host to load."""
    return basename(spot.path).partition(".")[0].lower() in _ABOUT_THE_FOLDER


def skill_name(spot: Spot) -> str:
    return basename(parent(spot.path))


class Named(Struct, frozen=True):
    """An instruction file with a fixed name."""

    place: str
    judge: Judge
    nests: bool = False

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for spot in layout.find(self.place):
            if not layout.snapshot.is_dir(spot.path):
                yield from sight(AssetKind.RULE, spot, basename(spot.path), self._judged, nests=self.nests)

    def _judged(self, spot: Spot) -> Loading | None:
        is_empty = not spot.text.strip() and not spot.snapshot.skip_reason(spot.path)
        if basename(spot.base) in _HOST_FOLDERS:
            return conditional(Reason("inventory.inside-host-folder", folder=spot.base))
        return off(Reason("inventory.empty")) if is_empty else self.judge(spot)


class Folder(Struct, frozen=True):
    """A folder in which each file is one asset."""

    kind: AssetKind
    place: str
    judge: Judge
    suffixes: tuple[str, ...] = (".md",)
    mistaken: tuple[str, ...] = ()  # suffixes that people use there, and that the host surely ignores
    nests: bool = False
    leaves_out: tuple[str, ...] = ()  # subfolders that hold other kinds

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for spot in (spot for folder in layout.find(self.place) for spot in folder.walk()):
            if spot.inner.startswith(self.leaves_out) or basename(spot.path).startswith("."):
                continue
            is_read = spot.path.endswith(self.suffixes)
            if is_about_folder(spot) and not (is_read and self.kind is AssetKind.RULE) and spot.stem != "index":
                continue
            if is_read or spot.path.lower().endswith(self.mistaken):
                judge = self.judge if is_read else self._wrong_suffix
                yield from sight(self.kind, spot, spot.inner.partition(".md")[0], judge, nests=self.nests)

    def _wrong_suffix(self, spot: Spot) -> Loading:
        wanted = self.suffixes[0]
        reason = Reason("inventory.wrong-suffix", wanted=wanted, place=self.place)
        renamed = f"{parent(spot.path)}/{spot.stem}{wanted}"
        if spot.snapshot.exists(renamed) or spot.path.lower().endswith(self.suffixes) or is_about_folder(spot):
            return off(reason)
        if "/" in spot.inner and not (spot.path.endswith(_PROSE) and spot.front_matter):
            return off(reason)  # probably a supporting page
        same_format = wanted.endswith(_PROSE) and spot.path.endswith(_PROSE)
        return dead(reason, move_to=renamed if same_format else "")


class Skills(Struct, frozen=True):
    """A folder of Skills. The judge sees every SKILL.md, however deep."""

    place: str
    judge: Judge
    nests: bool = False
    is_confirmed: bool = True  # the vendor documents that nothing but a SKILL.md loads there
    needs_fields: bool = True  # a SKILL.md without front matter would not load either

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for folder in layout.find(self.place):
            spots = folder.walk()
            skills = {parent(spot.inner) for spot in spots if basename(spot.inner) == "SKILL.md"}
            for spot in spots:
                if spot.inner.endswith("/SKILL.md"):
                    yield from sight(AssetKind.SKILL, spot, skill_name(spot), self.judge, nests=self.nests)
                elif spot.is_ours and spot.inner.count("/") < 2 and parent(spot.inner) not in skills - {""}:
                    yield from sight(AssetKind.SKILL, spot, spot.stem, self._misnamed, nests=self.nests)

    def _misnamed(self, spot: Spot) -> Loading | None:
        if not spot.path.lower().endswith(".md") or is_about_folder(spot):
            return None
        is_flat, is_skill_file = "/" not in spot.inner, spot.stem.lower() in ("skill", "skills")
        if not (is_flat or is_skill_file or spot.fields["description"] or spot.stem == skill_name(spot)):
            return None
        if not is_flat and basename(spot.path).lower() == "skill.md":
            loading = conditional(Reason("inventory.skill-file-case"))
            return replace(loading, move_to=f"{parent(spot.path)}/SKILL.md", warns=self.is_confirmed)
        reason = Reason("inventory.skill-misnamed", place=self.place)
        name = (spot.stem if is_flat else skill_name(spot)) if not (is_flat and is_skill_file) else ""
        wanted = f"{spot.folder}/{name}/SKILL.md"
        is_meant = spot.fields["description"] or (is_skill_file and not is_flat)
        if not (self.is_confirmed and name) or spot.snapshot.exists(wanted):
            return off(reason)
        if is_meant:
            return dead(reason, move_to=wanted)
        is_bare_skill = is_flat and not self.needs_fields and not is_aside(spot) and bool(spot.text.strip())
        return replace(off(reason), move_to=wanted, warns=True) if is_bare_skill else off(reason)
