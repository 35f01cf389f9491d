"""What the JavaScript runners share: settings that are code, their globs and their regexes."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from loopdiscovery.repo.paths import is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.javascript import CODE, is_literal, parse_javascript, tables_in
from loopdiscovery.syntax.node import Node, ParseError
from loopdiscovery.tools.folders import absolute, first_file, located
from loopdiscovery.tools.steps import per_snapshot

ENDINGS = ("ts", "mts", "cts", "js", "mjs", "cjs")
PATH_LIKE = re.compile(r"[/$*]|\.[cm]?[jt]sx?$|^(?:tests?|src|e2e|unit|integration)$")

_IMPORT = re.compile(r"""(?:from|require\()\s*["'](\.{1,2}/[\w./-]{1,200})["']""")
_EXTGLOB = re.compile(r"([?*+@!]?)\(([^()]*)\)")
_BACKTRACKS = re.compile(r"\)[*+{]|\\\d")
_MAX_REPEATS = 4


class UnreadSettingError(Exception):
    """A setting that chooses files is computed."""


def config_names(stem: str) -> list[str]:
    return [f"{stem}.{ending}" for ending in ENDINGS]


@per_snapshot
def read_module(snapshot: Snapshot, path: str) -> Node:
    if path.endswith(".json"):
        module = snapshot.json(path)
    else:
        try:
            module = parse_javascript(snapshot.text(path) or "", absolute(parent(path)))
        except ParseError as error:
            snapshot.skip(path, str(error))
    if snapshot.skip_reason(path) or not snapshot.is_file(path):
        raise UnreadSettingError
    return module


def inherited_tables(snapshot: Snapshot, path: str) -> list[Node]:
    """The object literals of the files that a settings file imports by a relative path."""
    stems = (re.sub(r"\.[cm]?[jt]s$", "", name) for name in _IMPORT.findall(snapshot.text(path) or ""))
    bases = (first_file(snapshot, parent(path), config_names(stem)) for stem in stems)
    return [table for base in bases if base for table in tables_in(read_module(snapshot, base))]


def texts_of(setting: Node) -> list[str]:
    if not is_literal(setting):
        raise UnreadSettingError
    return setting.texts


def sure_texts(setting: Node) -> list[str]:
    """The entries of a list that hold whatever its computed ones are."""
    return [] if setting.tag == CODE else setting.texts


def folder_of(setting: Node, base: str) -> str:
    """From the root. A setting that is absent means `base`."""
    folder = None if setting.tag == CODE else located(base, setting.text.replace("<rootDir>", ".") or ".")
    if folder is None:
        raise UnreadSettingError
    return folder


def globbed(files: Sequence[str], root: str, globs: Iterable[str], *, or_inside: bool = False) -> list[str]:
    """The files that globs from `root` match; `!` takes files out again. `or_inside` lets a glob name a folder."""
    found: dict[str, None] = {}
    for glob in globs:
        is_negated = glob.startswith("!") and not glob.startswith("!(")
        whole = located(root, _with_braces(glob[is_negated:].removeprefix("<rootDir>/"))) or ""
        start = under(root, "") if is_within(whole, root) else ""  # a short pattern is compiled once for all packages
        pattern = whole[len(start) :]
        patterns = (pattern, f"{pattern.rstrip('/')}/**") if or_inside else (pattern,)
        fixed = start + re.split(r"[*?\[{]", pattern)[0].rstrip("/")
        for path in files:
            if path.startswith(fixed) and any(glob_matches(each, path[len(start) :]) for each in patterns):
                if is_negated:
                    found.pop(path, None)
                else:
                    found[path] = None
    return list(found)


@lru_cache(maxsize=1024)
def _with_braces(glob: str) -> str:
    def choice(group: re.Match[str]) -> str:
        options = group[2].split("|") + [""] * (group[1] in ("?", "*"))
        return "*" if group[1] == "!" else "{" + ",".join(options) + "}" if options[1:] else options[0]

    return _EXTGLOB.sub(choice, _EXTGLOB.sub(choice, glob))


def searched(files: Sequence[str], expressions: Iterable[str], flags: int = 0) -> list[str]:
    """The files in whose absolute path one of the regexes is found. One that could take for ever is not tried."""
    found: set[str] = set()
    for expression in expressions:
        if _BACKTRACKS.search(expression) or len(re.findall(r"[*+{]", expression)) > _MAX_REPEATS:
            raise UnreadSettingError
        try:
            search = re.compile(expression.replace("[[", r"[\["), flags).search
        except re.error as error:
            raise UnreadSettingError from error
        found.update(path for path in files if search(f"/{path}"))
    return [path for path in files if path in found]
