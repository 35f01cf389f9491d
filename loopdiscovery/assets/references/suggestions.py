"""The file that a missing path was probably meant to be. No answer is better than a wrong one."""

import posixpath
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

from loopdiscovery.assets.references.docs import DOC_SUFFIXES, is_specimen, suffix_of
from loopdiscovery.repo.paths import ancestors, basename, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot

_IN_MANY_FOLDERS = ("readme", "index", "skill", "agents", "claude", "license", "changelog", "__init__", "package")
_SUFFIX_FAMILIES = (
    ("", ".txt", ".rst", ".html", *DOC_SUFFIXES),
    (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"),
    (".json", ".jsonc", ".yml", ".yaml", ".toml"),
)
_NAMED_FOR_CONTENT = (*_SUFFIX_FAMILIES[0], *_SUFFIX_FAMILIES[1])
_MAX_SIBLINGS = 1000
_MAX_COMPARED = 50


def case_variant(snapshot: Snapshot, path: str) -> str | None:
    """The path that a file system which ignores letter case and Unicode form would open."""
    found = ""
    for name in path.split("/"):
        if not snapshot.exists(f"{found}{name}"):
            alike = (child for child in snapshot.children(found.rstrip("/")) if _folded(child) == _folded(name))
            if not (name := next(alike, "")):
                return None
        found += f"{name}/"
    return found.rstrip("/")


def likely_meant(snapshot: Snapshot, doc: str, written: str, path: str) -> str | None:
    """For `written` in `doc`, which leads to the missing `path`."""
    found = _from_another_folder(snapshot, doc, written) or _other_suffix(snapshot, path)
    found = found or _moved(snapshot, doc, path) or _misspelt(snapshot, path)
    return None if found == doc else found


def as_written_in(doc: str, path: str, like: str) -> str:
    """`path` as a link in `doc`, in the style of the link `like`."""
    if like.startswith("/"):
        return f"/{path}"
    relative = posixpath.relpath(f"/{path}", f"/{parent(doc)}")
    return f"./{relative}" if like.startswith("./") and not relative.startswith("../") else relative


def without_climb(written: str) -> str:
    """`../../docs/a.md` and `/docs/a.md` become `docs/a.md`."""
    return posixpath.normpath(f"/{written.lstrip('/')}").lstrip("/")


def closest_spelling(word: str, choices: Iterable[str]) -> str | None:
    # A slip leaves one end of a word whole, and comparing is slow.
    plausible = (choice for choice in choices if choice[:3] == word[:3] or choice[-3:] == word[-3:])
    return next(iter(get_close_matches(word, list(islice(plausible, _MAX_COMPARED)), 1, 0.8)), None)


def _from_another_folder(snapshot: Snapshot, doc: str, written: str) -> str | None:
    rest = without_climb(written.replace("\\", "/"))
    paths = (join(folder, rest) for folder in ancestors(doc) if rest)
    return next((path for path in paths if path and path != doc and snapshot.exists(path)), None)


def _other_suffix(snapshot: Snapshot, path: str) -> str | None:
    stem, suffix = _stem(path), suffix_of(path)
    family = next((family for family in _SUFFIX_FAMILIES if suffix in family), ())
    names = [name for name in snapshot.children(parent(path)) if _stem(name) == stem and suffix_of(name) in family]
    return join(parent(path), names[0]) if len(names) == 1 else None


def _moved(snapshot: Snapshot, doc: str, path: str) -> str | None:
    namesakes = snapshot.named(basename(path))
    ending = "/" + "/".join(path.split("/")[-2:])
    same_folder = [file for file in namesakes if f"/{file}".endswith(ending)]
    candidates = same_folder if same_folder or _stem(path) in _IN_MANY_FOLDERS else namesakes
    # Skills repeat each other's file names, so a link within one is not mended with a file of another.
    skill = next((folder for folder in ancestors(doc) if folder and snapshot.is_file(f"{folder}/SKILL.md")), "")
    if skill and is_within(path, skill):
        candidates = [file for file in namesakes if file.startswith(f"{skill}/")]
    candidates = [file for file in candidates if snapshot.is_file(file) and not is_specimen(file)]
    return candidates[0] if len(candidates) == 1 and _is_same_file(path, candidates[0]) else None


def _is_same_file(old: str, new: str) -> bool:
    """Source files often share a name, so one counts as moved only if it kept its folder, or gained or lost a few."""
    if suffix_of(old) in _NAMED_FOR_CONTENT or basename(parent(old)) == basename(parent(new)):
        return True
    fewer, more = sorted((set(parent(path).split("/")) - {""} for path in (old, new)), key=len)
    return fewer <= more and len(more - fewer) <= max(1, len(fewer))


def _misspelt(snapshot: Snapshot, path: str) -> str | None:
    siblings = snapshot.children(parent(path))[:_MAX_SIBLINGS]
    by_stem = {_stem(name): name for name in siblings if suffix_of(name) == suffix_of(path)}
    close = closest_spelling(_stem(path), by_stem)
    return join(parent(path), by_stem[close]) if close else None


def _stem(path: str) -> str:
    return basename(path).lower().removesuffix(suffix_of(path))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
