"""Guides that a tool writes, so that an edit belongs in their source."""

import re

from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot

_EDGE = 1200  # characters at each end of a file in which a notice may stand
_NOTICE = re.compile(
    r"^(?:<!--[ \t]*+|[ \t#>*_]*+)(?:[^\w\n]{0,6}(?:warning|note|important)\W{1,5})?"
    r"(?:(?:this (?:file|document) (?:is|was|has been) )?(?:@|auto-?|automatically |code )?generated "
    r"(?:file|by|from|with|automatically)|this (?:file|document) (?:is|was) (?:auto-?|automatically )?generated"
    r"|auto-?generated\W{1,4}do not"
    r"|do not edit(?: this file| directly| manually| by hand|\W{1,4}(?:this file is )?generated))"
    r"[^\n]*+(?:\n[^\n]++){0,2}",
    re.IGNORECASE | re.MULTILINE,
)
_PATH = re.compile(r"[\w.@/-]++")
_NOT_A_SOURCE = (".sh", ".py", ".js", ".mjs", ".ts", ".go")  # the generator, rather than its input


def generated_from(snapshot: Snapshot, path: str) -> str | None:
    """The file or folder to edit instead; empty when the source is unknown, and None when `path` is its own."""
    if path.startswith((".apm/", ".rulesync/", ".ruler/")):
        return None
    if source := _twin(snapshot, path):
        return source
    text = snapshot.text(path) or ""
    opening = "\n".join(snapshot.markdown(path).body.lstrip()[:_EDGE].split("\n")[:6])
    closing = text[-_EDGE:].rstrip().rpartition("\n")[2]
    notice = _NOTICE.search(opening) or (_NOTICE.search(closing) if closing.startswith("<!--") else None)
    if not notice:
        return None
    words = (word.rstrip("./") for word in _PATH.findall(notice[0]) if "/" in word or "." in word.rstrip("."))
    paths = (join(folder, word) for word in words for folder in (parent(path), ""))
    found = [each for each in paths if each and snapshot.resolve(each) not in (None, path)]
    return min(found, key=lambda each: each.endswith(_NOT_A_SOURCE), default="")


def _twin(snapshot: Snapshot, path: str) -> str | None:
    """Tools that copy one source to every host keep its name, and leave no notice."""
    if not path.startswith("."):
        return None
    if basename(path) == "SKILL.md":
        sources = [f"{home}/skills/{basename(parent(path))}/SKILL.md" for home in (".apm", ".rulesync")]
    else:
        name = basename(path).partition(".")[0]
        sources = [f".apm/instructions/{name}.instructions.md", f".rulesync/rules/{name}.md"]
    return next(filter(snapshot.is_file, sources), None)
