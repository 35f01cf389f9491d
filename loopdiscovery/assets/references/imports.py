"""The `@path` imports of a Markdown file, which some hosts replace with the text of the file that they name."""

import re
from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.markdown import Markdown

_CANDIDATE = re.compile(r"@(?<![^\s*_>\[]@)[\w.~/]|#\[\[file:")
_IMPORT = re.compile(r"(?:(?<!\S)|(?<=\*\*))@((?=[\w.~/])(?:\\ |[^\s\\`*])++)|#\[\[file:([^\]\n]{1,500})\]\]")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}$")
_MAX_TARGET = 1024
_PUNCTUATION = ".,;:!?)]}\"'"


class Import(Struct, frozen=True):
    line: int
    target: str  # as written, without its `@` or the punctuation of the sentence around it
    is_kiro_form: bool = False  # `#[[file:path]]`, which starts from the root

    @property
    def path(self) -> str:
        return self.target.partition("#")[0].replace("\\ ", " ")

    @property
    def is_outside(self) -> bool:
        """It names a file in the home folder or by an absolute path, which a checkout cannot show."""
        return self.path.startswith(("~", "/"))

    @property
    def looks_like_file(self) -> bool:
        """False for what is as likely a person, a package or a decorator: `@ada`, `@scope/name`, `@app.route`."""
        if self.path.startswith(("./", "../")) or self.path.lower().endswith((".md", ".mdc", ".mdx", ".txt")):
            return True
        return "/" in self.path and "@" not in self.path and _EXTENSION.search(basename(self.path)) is not None


class ImportStyle(Struct, frozen=True, kw_only=True):
    """How one host follows imports."""

    hops: int = 5  # ample, for a host that states no depth
    from_importer: bool = True
    from_root: bool = False
    is_kiro_form: bool = False
    in_all_prose: bool = False  # in its own Skills, commands and subagents too, and not only in Rules


def find_imports(markdown: Markdown) -> list[Import]:
    """Every import outside code, comments and front matter, in reading order."""
    if not _CANDIDATE.search(markdown.text):
        return []
    prose = (block for block in markdown.blocks if block.kind not in (BlockKind.FENCE, BlockKind.HTML))
    return sorted((found for block in prose for found in _imports_in(block)), key=lambda found: found.line)


def resolve_import(snapshot: Snapshot, importer: str, found: Import, style: ImportStyle) -> str | None:
    """The real file that a host loads for an import in `importer`, or None when it loads none of the repository's."""
    if found.is_outside or found.is_kiro_form != style.is_kiro_form:
        return None
    folders = [parent(importer)] * style.from_importer + [""] * style.from_root
    paths = (join(folder, found.path) for folder in folders)
    return next((snapshot.resolve(path) for path in paths if path and snapshot.is_file(path)), None)


def _imports_in(block: Block) -> Iterator[Import]:
    if "@" not in block.text and "#[[" not in block.text:
        return
    for line, text in enumerate(_without_code(block).split("\n"), block.text_line):
        for match in _IMPORT.finditer(text):
            target = (match[1] or match[2]).rstrip(_PUNCTUATION)
            if 0 < len(target) <= _MAX_TARGET:
                yield Import(line, target, is_kiro_form=match[2] is not None)


def _without_code(block: Block) -> str:
    parts, position = [], 0
    for code in block.codes:
        start = block.text.find(f"`{code.text}`", position)
        if start >= 0:
            parts.append(block.text[position:start])
            position = start + len(code.text) + 2
    return "`".join([*parts, block.text[position:]])
