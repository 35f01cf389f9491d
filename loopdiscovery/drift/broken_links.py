"""`broken-link`: a link or import, in a doc that agents reach, that leads nowhere."""

from collections.abc import Iterator
from urllib.parse import unquote

from loopdiscovery.drift.record import Drift
from loopdiscovery.drift.scene import Scene
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.graph import EdgeKind, LinkProblem
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import join, parent


def detect(scene: Scene) -> Iterator[Drift]:
    for page in scene.pages:
        for link in page.doc.broken:
            if link.target.startswith("mdc:http"):  # how Cursor saves a web address
                continue
            written = unquote(link.target.partition("#")[0])
            base = "" if written.startswith(("/", "mdc:")) else parent(page.path)
            path = join(base, written.removeprefix("mdc:").lstrip("/")) or ""
            is_anchor = link.problem is LinkProblem.ANCHOR
            gone = "" if is_anchor else path
            # An agent, unlike GitHub, also tries a link from the root. A host does not do so for an import.
            is_from_root = link.kind is EdgeKind.LINK and scene.snapshot.exists(written)
            message = f"the {link.kind} `{link.target}` is broken: {link.reason}"
            yield Drift(
                finding=new_finding(
                    FindingRule.BROKEN_LINK, page.path, link.line, link.target, message, link.suggestion
                ),
                exposure=page.exposure,
                cause=scene.locator.topmost_missing(gone) or f"{path if written else page.path} {link.target}",
                gone=gone,
                base=base,
                is_trivial=is_anchor or is_from_root,
            )
