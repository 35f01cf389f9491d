"""`stale-version`: a Rule gives a .NET project a target framework that its project file does not have."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.stances import claim_of
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.tools.steps import per_snapshot

_FRAMEWORK = re.compile(r"(?<![\w./-])net(?:(?:standard|coreapp)?\d{1,2}\.\d|4\d\d?)(?![\w/]|\.\d)")
_PROPERTY = re.compile(r"<TargetFrameworks?(?: [^>]*)?>([^<]*)")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, _ in guides.rules:
        for block in guides.snapshot.markdown(page.path).blocks:
            if "net" in block.text and block.kind is not BlockKind.FENCE and _FRAMEWORK.search(block.text):
                yield from _in_block(guides, page, block)


def _in_block(guides: Guides, page: Page, block: Block) -> Iterator[Drift]:
    """Which framework goes with which of several projects is left open, so one that any of them has is right."""
    projects = _projects(guides.snapshot)
    names = (basename(code.text.rstrip("/")).removesuffix(".csproj") for code in block.codes)
    named = [_targets(guides.snapshot, projects[name]) for name in names if name in projects]
    if not named or not all(frameworks for _, frameworks in named):
        return
    stated = list(_FRAMEWORK.finditer(block.text))
    real = {framework for _, frameworks in named for framework in frameworks}
    wrong, unstated = [one for one in stated if one[0] not in real], sorted(real - {one[0] for one in stated})
    # With none left to take its place, the text speaks of something else, such as who can use the project.
    for found in wrong if unstated else ():
        passage = Passage.in_prose(block, *found.span())
        if guides.holds(claim_of(page.path, passage)):
            place, frameworks = next(one for one in named if unstated[0] in one[1])
            message = Reason("drift.old-version", stated=found[0], place=place, version=";".join(frameworks))
            yield Drift(
                finding=new_finding(FindingRule.STALE_VERSION, page.path, passage.line, found[0], message, unstated[0]),
                exposure=page.exposure,
                cause="versions",
                fails_when_obeyed=True,
                is_certain=len(wrong) == len(unstated) == 1 and all(unstated[0] in each for _, each in named),
            )


@per_snapshot
def _projects(snapshot: Snapshot) -> dict[str, str]:
    paths = (path for path in snapshot.files if path.endswith(".csproj") and not is_specimen(path))
    return {basename(path).removesuffix(".csproj"): path for path in paths}


def _targets(snapshot: Snapshot, path: str) -> tuple[Place, list[str]]:
    """None are known where the file inherits or computes them."""
    text = snapshot.text(path) or ""
    found = list(_PROPERTY.finditer(text))
    written = ";".join(one[1] for one in found)
    line = text.count("\n", 0, found[0].start()) + 1 if found else 1
    return Place(path, line), [] if "$" in written else _FRAMEWORK.findall(written)
