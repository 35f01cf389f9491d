"""What a formatter or generator writes."""

import re

from msgspec import Struct

from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.decoding import text_if_any
from loopdiscovery.tools.names import word_set, words_of
from loopdiscovery.tools.own_code import OwnCode
from loopdiscovery.tools.steps import per_snapshot

_OUTPUT_FLAGS = ("-o", "--out", "--output", "--out-dir", "--outdir", "--outfile", "--output-dir", "--output-file")
_MARK = (
    r"(?i)generated (?:by|from|with|file|code)|auto-?generated|@generated|do not (?:edit|modify)"
    r"|<!--[^>\n]{0,40}(?:start|begin)"
)
# A template bears the mark for the sake of what is made from it.
_TEMPLATES = (".hbs", ".handlebars", ".mustache", ".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".ejs", ".template")
_LOCK_FILE = r"[.-]lock(?:b|\.json|\.yaml)?$|(?:^|/)go\.sum$"
_READS = r"read_?(?:[tT]ext|[bB]ytes|File|to_string)|ReadFile|\.read\(|\bload\(|\brequire\(|^import "
_GENERATED_WORDS = word_set("gen generated pb mock mocks")


class Outputs(Struct, frozen=True):
    tracked: tuple[str, ...] = ()  # those that are known; there may be more
    are_ignored: bool = False  # all that it is seen to write stays out of Git


def outputs_of(check: ToolRun, gate_runs: GateRuns) -> Outputs:
    snapshot, leaf = gate_runs.snapshot, check.leaf
    named = check.values(*_OUTPUT_FLAGS, *check.use.entry.outputs.split())
    named += [*check.use.entry.files.split(), *_configured(check, snapshot)]
    paths = [*leaf.writes, *filter(None, (join(leaf.cwd, name) for name in named))]
    ignored = any(snapshot.is_ignored(path) for path in paths)
    tracked = [path for path in paths if snapshot.exists(path)]
    if source := gate_runs.source(check):
        mentioned = [path for path in source.named_paths(leaf.cwd) if not _is_an_input(path, source)]
        # Another generator that it starts holds the mark that it puts on its own output.
        made = (path for path in mentioned if is_generated(path, snapshot) and not _is_a_generator(path, snapshot))
        tracked += [*filter(source.writes, mentioned), *made]
        ignored = ignored or _names_ignored_output(source, leaf.cwd) or _fills_ignored_files(source, check)
    return Outputs(tuple(dict.fromkeys(tracked)), ignored and not tracked)


def is_generated(path: str, snapshot: Snapshot) -> bool:
    """Whether a file's name or text says that a program writes it, or a part of it."""
    is_named = _has_generated_name(basename(path)) or basename(parent(path)) in ("gen", "generated")
    return not path.endswith(_TEMPLATES) and (is_named or _has_the_mark(snapshot, path))


def _is_an_input(path: str, source: OwnCode) -> bool:
    """It may bear the mark of another program. A lock file is its package manager's."""
    lines = source.lines_naming(basename(path))
    is_only_read = bool(lines) and all(re.search(_READS, line) for line in lines) and not source.writes(path)
    return is_only_read or bool(re.search(_LOCK_FILE, path))


def _is_a_generator(path: str, snapshot: Snapshot) -> bool:
    return "generate" in words_of(basename(path)) or (snapshot.text(path) or "").startswith("#!")


@per_snapshot
def _has_the_mark(snapshot: Snapshot, path: str) -> bool:
    text = text_if_any(snapshot.read_bytes(path))  # it may be an image
    # Further down, prose may only speak of generated files. A generated part of it is marked by a comment.
    comments = re.findall(r"(?m)^ *(?:<!--|\{/\*).*", text) if path.endswith((".md", ".mdx")) else []
    return any(re.search(_MARK, part) for part in (text[:1000], *comments))


def _has_generated_name(path: str) -> bool:
    return not _GENERATED_WORDS.isdisjoint(words_of(path))


def _configured(check: ToolRun, snapshot: Snapshot) -> list[str]:
    if check.key == "buf generate":
        return [plugin["out"].text for plugin in snapshot.yaml(join(check.leaf.cwd, "buf.gen.yaml") or "")["plugins"]]
    if check.key == "sqlc generate":
        packages = snapshot.yaml(join(check.leaf.cwd, "sqlc.yaml") or "")["sql"]
        return [target["out"].text for package in packages for _, target in package["gen"].items()]
    return []


def _fills_ignored_files(source: OwnCode, check: ToolRun) -> bool:
    """It is given a folder, and names a file that Git ignores there."""
    snapshot, given = source.snapshot, (join(check.leaf.cwd, arg) for arg in check.leaf.args)
    folders = [folder for folder in given if folder and snapshot.is_dir(folder)]
    names = [name for name in source.literals if re.fullmatch(r"[\w-]+\.\w{1,4}", name)] if folders else []
    return any(
        snapshot.is_ignored(f"{folder}/{name}") and not snapshot.is_ignored(name)
        for folder in folders
        for name in names
    )


def _names_ignored_output(source: OwnCode, cwd: str) -> bool:
    names = (name for name in source.literals if name.startswith("dist/") or _has_generated_name(name))
    paths = (join(folder, name) for name in names for folder in (cwd, parent(source.path)))
    return any(path and source.snapshot.is_ignored(path) for path in paths)
