"""`broken-link`: a link or import, in a doc that agents reach, that leads nowhere."""

from collections.abc import Iterator
from urllib.parse import unquote

from loopdiscovery.assets.references.suggestions import surely_meant
from loopdiscovery.guidance.claims.cited_paths import SOURCE_FILE
from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.graph import BrokenLink, EdgeKind, LinkProblem
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, is_within, join, parent
from loopdiscovery.syntax.spelling import is_same_word


def detect(guides: Guides) -> Iterator[Drift]:
    for page in guides.pages:
        yield from (_drift(guides, page, link) for link in page.doc.broken)


def _drift(guides: Guides, page: Page, link: BrokenLink) -> Drift:
    written = unquote(link.target.partition("#")[0])
    base = "" if written.startswith(("/", "mdc:")) else parent(page.path)
    path = join(base, written.removeprefix("mdc:").lstrip("/")) or ""
    message = Reason("drift.broken-link", kind=link.kind, target=link.target, why=link.reason)
    finding = new_finding(FindingRule.BROKEN_LINK, page.path, link.line, link.target, message, link.suggestion)
    if link.problem is LinkProblem.ANCHOR:
        anchor = f"{path if written else page.path}#{link.target.partition('#')[2]}"
        is_certain = is_same_word(link.target, link.suggestion)
        return Drift(finding=finding, exposure=page.exposure, cause=anchor, is_trivial=True, is_certain=is_certain)
    # An agent, unlike GitHub, also tries a link from the root. A host does not do so for an import.
    if link.kind is EdgeKind.LINK and guides.snapshot.exists(written):
        return Drift(finding=finding, exposure=page.exposure, cause=written, is_trivial=True, is_certain=True)
    # "See @src/a.py" only points at code. Made into an import, it would load the whole file for every task.
    if guides.snapshot.exists(written) and SOURCE_FILE.fullmatch(written):
        return Drift(finding=finding, exposure=page.exposure, cause=written, is_trivial=True)
    cause = guides.locator.topmost_missing(path) or written
    if base and not written.startswith(("./", "../")) and cause == f"{base}/{written.partition('/')[0]}":
        from_root = guides.locator.topmost_missing(written)
        cause = from_root if "/" in from_root else cause
    is_sure = link.problem is not LinkProblem.MISSING or surely_meant(guides.snapshot, page.path, written, path)
    is_certain = bool(link.suggestion and (is_sure or "://" in link.suggestion))
    meant = join(base, link.suggestion) if is_certain and link.kind is EdgeKind.IMPORT else None
    if meant and any(edge.target == meant and edge.kind is EdgeKind.LINK for edge in page.doc.edges):
        return Drift(finding=finding, exposure=page.exposure, cause=cause, is_trivial=True, is_certain=True)
    is_lost = page.exposure <= Exposure.SCOPED and guides.snapshot.is_file(meant or "")
    return Drift(
        finding=finding,
        exposure=Exposure.ON_DEMAND if _is_lost_in_its_skill(guides, page, written, path) else page.exposure,
        cause=cause,
        gone=path,
        base=base,
        is_certain=is_certain,
        unloaded=meant if meant and is_lost else "",
    )


def _is_lost_in_its_skill(guides: Guides, page: Page, written: str, target: str) -> bool:
    """The pages that a Skill keeps beside it are its own text. An agent also tries a link from the Skill's folder."""
    start = page.doc.start.path
    if guides.snapshot.exists(join(parent(start), written) or target):
        return False
    is_its_page = page.exposure is Exposure.LINKED and basename(start) == "SKILL.md" and bool(parent(start))
    return is_its_page and is_within(page.path, parent(start)) and is_within(target, parent(start))
