"""`contradiction`: a Rule names a library that the project had when the line was written, and has since dropped."""

import re
from collections.abc import Iterator
from functools import cache

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.history import History
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.syntax.node import ParseError

_MANIFESTS = ("package.json", "Cargo.toml", "pyproject.toml")
_TABLES = ("dependencies", "devDependencies", "dev-dependencies")
_OWN = ("workspace:", "file:", "link:")
_MOST_MANIFESTS = 6  # the nearest to the root
_MOST_MOMENTS = 6  # at which a guide was edited; each costs a read from Git for each manifest
_MOST_MENTIONS = 5
_SHORTEST_NAME = 4
_INSTALLS_A_PROGRAM = r"(?:(?:cargo|pipx|brew|apt|apt-get|uv tool) b?install| -g| --global|global add)(?: -[\w-]++)*+ "
_IS_USED = (r"""["'=:]|\b(?:import|from|use|npx|dlx|bunx|uvx|run|exec|install|-m) """, r"""["'/@:.\s]""")


def detect(guides: Guides) -> Iterator[Drift]:
    if not (history := guides.history):
        return
    snapshot = guides.snapshot
    manifests = [path for name in _MANIFESTS for path in snapshot.named(name) if not is_specimen(path)]
    nearest = sorted(manifests, key=lambda path: (path.count("/"), path))[:_MOST_MANIFESTS]
    declared = cache(_dependencies)
    today = {name for path in manifests for name in declared(basename(path), snapshot.text(path) or "")}
    for page, _ in guides.rules:
        # Advice for any project, which has a file for each topic, names every library of a kind.
        if not (page.names_our_code or basename(page.path).partition(".")[0].isupper()):
            continue
        edits = [commit.at for commit in history.authored if page.path in commit.changed]
        dropped = {
            name: path
            for moment in edits[::-1][:: len(edits) // _MOST_MOMENTS + 1]
            for path in nearest
            for name in sorted(declared(basename(path), history.text_at(path, moment)) - today)
            if len(name) >= _SHORTEST_NAME
        }
        for name, path in dropped.items():
            yield from _drifts(guides, history, page, name, path)


def _drifts(guides: Guides, history: History, page: Page, name: str, manifest: str) -> Iterator[Drift]:
    mentions = list(_mentions(guides, page, name))[:_MOST_MENTIONS]
    if not mentions or not guides.code.is_whole or guides.code.has_match(name, *_IS_USED):
        return
    if re.search(rf"{_INSTALLS_A_PROGRAM}{re.escape(name)}(?![\w-])", guides.snapshot.text(page.path) or ""):
        return  # it needs no manifest
    for one in mentions:
        written = history.introduced(page.path, one.line)
        was_true = written and name in _dependencies(basename(manifest), history.text_at(manifest, written.at))
        if was_true and guides.holds(symbol_claim(page.path, one)):
            message = Reason("drift.dropped-library", name=one.text, path=manifest)
            yield Drift(
                finding=new_finding(FindingRule.CONTRADICTION, page.path, one.line, one.text, message),
                exposure=page.exposure,
                cause=f"dropped libraries of {manifest}",
                is_library=True,
                fails_when_obeyed=True,
                harm=Reason("drift.not-installed"),
            )


def _mentions(guides: Guides, page: Page, name: str) -> Iterator[Passage]:
    """As a proper name or as code, and once in a block."""
    whole = re.compile(rf"(?i)(?<![\w./@-]){re.escape(name)}(?![\w/-]|\.\w)")
    for block in guides.snapshot.markdown(page.path).blocks:
        if block.kind in (BlockKind.FENCE, BlockKind.HTML) or block.level:
            continue
        for found in whole.finditer(block.text):
            if not found[0].islower() or block.text[: found.start()].endswith("`"):
                yield Passage.in_prose(block, *found.span())
                break


def _dependencies(manifest: str, text: str) -> frozenset[str]:
    """Without the workspace's own packages."""
    from loopdiscovery.syntax.jsonc import parse_jsonc
    from loopdiscovery.syntax.toml import parse_toml

    try:
        root = parse_jsonc(text) if manifest == "package.json" else parse_toml(text)
    except ParseError:
        return frozenset()
    tables = (one[key] for one in (root, root["workspace"]) for key in _TABLES)
    entries = [entry for table in tables for entry in table.items()]
    names = [name for name, one in entries if not (one["path"] or one["workspace"] or one.text.startswith(_OWN))]
    names += (re.split(r"[^\w.-]", requirement)[0] for requirement in root["project"]["dependencies"].texts)
    return frozenset(map(str.lower, names))
