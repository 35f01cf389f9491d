"""`stale-path` in a comment of a code fence. Most name samples, so the Rule must have named it while it existed."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import Citation, citations_in
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import path_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.syntax.blocks import Block, BlockKind

_COMMENT = re.compile(r"(?:^|\s)(?:#|//) (.{1,200})")
_FILE = re.compile(r"(?<![^\s(`])[\w-][\w./-]*\.[a-z]{2,5}(?![^\s,;:)`])")
_MOST_JUDGED = 100  # on one page


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules if guides.removals else ():
        judged = {one.path for one in citations_in(passages)}
        for citation in [one for one in _cited(guides, page) if one.path not in judged][:_MOST_JUDGED]:
            if guides.locator.homes(citation.path, page.bases):
                continue
            absence = guides.locator.outlived(page, citation, page.bases)
            if not absence or absence.excuse or guides.locator.comes_and_goes(absence.path):
                continue
            if guides.holds(path_claim(page.path, citation, knows_layout=True)):
                message = Reason("drift.dead-path", path=citation.written, meant="")
                yield Drift(
                    finding=new_finding(FindingRule.STALE_PATH, page.path, citation.line, citation.written, message),
                    exposure=page.exposure,
                    cause=guides.locator.topmost_missing(absence.path),
                    gone=absence.path,
                    base=absence.base,
                    is_in_passing=True,
                )


def _cited(guides: Guides, page: Page) -> Iterator[Citation]:
    for block in guides.snapshot.markdown(page.path).blocks:
        if block.kind is BlockKind.FENCE:
            yield from citations_in(_in_comments(block))


def _in_comments(fence: Block) -> Iterator[Passage]:
    for line, text in enumerate(fence.text.split("\n"), fence.text_line):
        if comment := _COMMENT.search(text):
            for name in _FILE.finditer(comment[1]):
                notes = comment[1][: name.start()].strip(), comment[1][name.end() :].strip()
                yield Passage(name[0], line, Form.CODE, fence, notes=notes)
