"""`stale-version` where the version is part of a name: `nightly-2025-07-11`, or a Go module's `/v2`."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.tools.folders import nearest_file

_NIGHTLY = re.compile(r"nightly-\d{4}-\d\d-\d\d")
_SPEAKS_OF_THE_PIN = re.compile(r"(?i)toolchain|\bpin|\brust\b")
_TELLS_OF_A_CHANGE = re.compile(r"(?i)\b(?:since|before|after|until|as of|from|than) \W?$")
_REQUIRED = re.compile(r"(?:require)?\s+(\S+?)(?:/v(\d+))? v\d")
_MODULE = re.compile(r"([a-z\d.-]+\.[a-z]+/[\w./-]+?)(?:/v(\d+))?")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        for passage, now, place in (*_nightlies(guides, page), *_go_modules(guides, page, passages)):
            if guides.holds(symbol_claim(page.path, passage)):
                message = Reason("drift.old-version", stated=passage.text, place=place, version=now)
                finding = new_finding(FindingRule.STALE_VERSION, page.path, passage.line, passage.text, message, now)
                yield Drift(
                    finding=finding, exposure=page.exposure, cause="versions", fails_when_obeyed=True, is_certain=True
                )


def _nightlies(guides: Guides, page: Page) -> Iterator[tuple[Passage, str, Place]]:
    """A second nightly, as for Miri or rustfmt, is named in a script too."""
    snapshot = guides.snapshot
    path = nearest_file(snapshot, page.scope, ["rust-toolchain.toml"])
    channel = snapshot.toml(path)["toolchain"]["channel"] if path else None
    if not (path and channel and _NIGHTLY.fullmatch(channel.text)):
        return
    for block in snapshot.markdown(page.path).blocks:
        if block.kind is BlockKind.FENCE or channel.text in block.text or not _SPEAKS_OF_THE_PIN.search(block.text):
            continue
        for found in _NIGHTLY.finditer(block.text):
            is_old = found[0] < channel.text and not _TELLS_OF_A_CHANGE.search(block.text, 0, found.start())
            if is_old and (path in block.text or not guides.code.has(found[0])):
                yield Passage.in_prose(block, *found.span()), channel.text, Place(path, channel.line)


def _go_modules(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[tuple[Passage, str, Place]]:
    """With no `/vN` it may only name the project, so the module must have been required so as the line was written."""
    path, history = nearest_file(guides.snapshot, page.scope, ["go.mod"]), guides.history
    if not path:
        return
    required = _majors(guides.snapshot.text(path) or "")
    for passage in passages:
        module = _MODULE.fullmatch(passage.text) if passage.form is Form.CODE else None
        if not module or module[1] not in required:
            continue
        major, line = required[module[1]]
        if int(module[2] or 1) >= major or f"{module[1]}/v{major}" in (guides.snapshot.text(page.path) or ""):
            continue
        if not module[2]:
            origin = history and history.introduced(page.path, passage.line)
            if not (history and origin and _majors(history.text_at(path, origin.at)).get(module[1], (0,))[0] == 1):
                continue
        yield passage, f"{module[1]}/v{major}", Place(path, line)


def _majors(manifest: str) -> dict[str, tuple[int, int]]:
    """The oldest major version of each module, and its line."""
    lines = ((_REQUIRED.match(text), number) for number, text in enumerate(manifest.split("\n"), 1))
    modules = sorted(((found[1], int(found[2] or 1), number) for found, number in lines if found), reverse=True)
    return {name: (major, number) for name, major, number in modules}
