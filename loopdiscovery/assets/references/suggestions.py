"""The file that a missing path was meant to be, going by names alone. No answer is better than a wrong one."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from loopdiscovery.assets.references.docs import DOC_SUFFIXES, is_specimen, suffix_of
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.spelling import is_same_word, near_spellings
from loopdiscovery.tools.steps import per_snapshot

_IN_MANY_FOLDERS = ("readme", "index", "skill", "agents", "claude", "license", "changelog", "__init__", "package")
_SUFFIX_FAMILIES = (
    ("", ".txt", ".rst", ".html", *DOC_SUFFIXES),
    (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"),
    (".json", ".jsonc", ".yml", ".yaml", ".toml"),
)
_NAMED_FOR_CONTENT = (*_SUFFIX_FAMILIES[0], *_SUFFIX_FAMILIES[1])
_SEVERAL_WORDS = re.compile(r"[a-z][A-Z]|[A-Za-z][-_][A-Za-z]")


class _Listing(NamedTuple):
    """The names in one folder."""

    by_folded_name: dict[str, str]
    by_stem: dict[str, list[str]]
    stems: tuple[str, ...]


def case_variant(snapshot: Snapshot, path: str) -> str | None:
    """The path that a file system which ignores letter case and Unicode form would open."""
    found = ""
    for name in path.split("/"):
        if not snapshot.exists(under(found, name)):
            name = _listing(snapshot, found).by_folded_name.get(_folded(name), "")
        if not name:
            return None
        found = under(found, name)
    return found


def likely_meant(snapshot: Snapshot, doc: str, written: str, path: str) -> str | None:
    """For `written` in `doc`, which leads to the missing `path`. It may be a guess, to show and not to apply."""
    found = surely_meant(snapshot, doc, written, path) or _misspelt(snapshot, path)
    if not found and suffix_of(path) in _NAMED_FOR_CONTENT:
        found = _only_namesake(snapshot, doc, path)
    return None if found == doc else found


def surely_meant(snapshot: Snapshot, doc: str, written: str, path: str) -> str | None:
    """Only a move that is unmistakable."""
    found = reshaped(snapshot, path) or _from_another_folder(snapshot, doc, written) or _moved(snapshot, doc, path)
    if not found and (near := _misspelt(snapshot, path)) and is_same_word(_stem(near), _stem(path)):
        found = near
    return None if found == doc else found


def reshaped(snapshot: Snapshot, path: str) -> str | None:
    """What has its name in the same place: the folder that a file grew into, or the file with another suffix."""
    suffix, names = suffix_of(path), same_stem(snapshot, path)
    if suffix and snapshot.is_dir(folder := path[: -len(suffix)]) and not snapshot.exists(f"{folder}.md"):
        return folder
    family = next((family for family in _SUFFIX_FAMILIES if suffix in family), ())
    names = [name for name in names if suffix_of(name) in family]
    return under(parent(path), names[0]) if len(names) == 1 else None


def same_stem(snapshot: Snapshot, path: str) -> list[str]:
    """The names beside it that differ only in their suffix."""
    return _listing(snapshot, parent(path)).by_stem.get(_stem(path), [])


def as_written_in(doc: str, path: str, like: str) -> str:
    """`path` as a link in `doc`, in the style of the link `like`."""
    if like.startswith("/"):
        return f"/{path}"
    relative = posixpath.relpath(f"/{path}", f"/{parent(doc)}")
    return f"./{relative}" if like.startswith("./") and not relative.startswith("../") else relative


def without_climb(written: str) -> str:
    """`../../docs/a.md` and `/docs/a.md` become `docs/a.md`."""
    return posixpath.normpath(f"/{written.lstrip('/')}").lstrip("/")


@per_snapshot
def _listing(snapshot: Snapshot, folder: str) -> _Listing:
    names, by_stem = snapshot.children(folder), defaultdict(list)
    for name in names:
        by_stem[_stem(name)].append(name)
    return _Listing({_folded(name): name for name in reversed(names)}, by_stem, tuple(by_stem))


def _from_another_folder(snapshot: Snapshot, doc: str, written: str) -> str | None:
    rest = without_climb(written.replace("\\", "/"))
    paths = (join(folder, rest) for folder in ancestors(doc) if rest)
    return next((path for path in paths if path and path != doc and snapshot.exists(path)), None)


def _moved(snapshot: Snapshot, doc: str, path: str) -> str | None:
    found = _only_namesake(snapshot, doc, path)
    return found if found and _is_same_file(snapshot, path, found) else None


def _only_namesake(snapshot: Snapshot, doc: str, path: str) -> str | None:
    namesakes = [file for file in snapshot.named(basename(path)) if basename(file) == basename(path)]
    ending = "/" + "/".join(path.split("/")[-2:])
    same_folder = [file for file in namesakes if f"/{file}".endswith(ending)]
    candidates = same_folder if same_folder or _stem(path) in _IN_MANY_FOLDERS else namesakes
    # Skills repeat each other's file names, so a link within one is not mended with a file of another.
    skill = next((folder for folder in ancestors(doc) if folder and snapshot.is_file(f"{folder}/SKILL.md")), "")
    if skill and is_within(path, skill):
        candidates = [file for file in namesakes if file.startswith(f"{skill}/")]
    candidates = [file for file in candidates if snapshot.is_file(file) and not is_specimen(file)]
    return candidates[0] if len(candidates) == 1 else None


def _is_same_file(snapshot: Snapshot, old: str, new: str) -> bool:
    """Files often share a name of one word. Such a one has moved only along its own branch, or with its folder."""
    is_particular = _SEVERAL_WORDS.search(basename(old)) is not None
    if is_particular and suffix_of(old) in _NAMED_FOR_CONTENT:
        return True
    is_folder_gone = not snapshot.is_dir(parent(old))
    if basename(parent(old)) == basename(parent(new)) and (is_particular or is_folder_gone):
        return True
    fewer, more = sorted((set(parent(path).split("/")) - {""} for path in (old, new)), key=len)
    is_on_its_branch = is_within(new, parent(old)) or is_within(old, parent(new))
    is_near = fewer <= more and len(more - fewer) <= max(1, len(fewer))
    return is_near and (is_particular or is_folder_gone or is_on_its_branch)


def _misspelt(snapshot: Snapshot, path: str) -> str | None:
    listing = _listing(snapshot, parent(path))
    names = (name for stem in near_spellings(_stem(path), listing.stems) for name in listing.by_stem[stem])
    return next((under(parent(path), name) for name in names if suffix_of(name) == suffix_of(path)), None)


def _stem(path: str) -> str:
    return basename(path).lower().removesuffix(suffix_of(path))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
