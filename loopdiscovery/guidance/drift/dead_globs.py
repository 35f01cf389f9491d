"""`stale-path`: a Rule names files by a pattern, such as `src/*Scheduler.js`, and its folder holds none like it."""

from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import Citation, is_made_up
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.claims.stances import path_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename, parent, under
from loopdiscovery.syntax.globs import glob_matches

_MOST_JUDGED = 50


def dead_globs(guides: Guides, page: Page, citations: list[Citation]) -> Iterator[Drift]:
    """The fixed folder of each citation exists."""
    for citation in citations[:_MOST_JUDGED]:
        if citation.passage.form not in (Form.CODE, Form.TREE) or citation.is_argument or is_made_up(citation.glob):
            continue
        homes = guides.locator.homes(citation.path, ancestors(page.path))
        everywhere = dict.fromkeys([*homes, *guides.locator.homes(citation.path, ())])
        if any(_matching(guides, under(home, citation.path), under(home, citation.glob)) for home in everywhere):
            continue
        folder, pattern = under(homes[0], citation.path), under(homes[0], citation.glob)
        claim = path_claim(page.path, citation, knows_layout=False)
        deeper = _matching(guides, folder, f"{folder}/**/{basename(pattern)}") if basename(pattern).strip("*") else []
        is_particular = not basename(pattern).startswith("*.")  # a folder of `*.md` may be empty between two tasks
        if excuse := guides.locator.excuse(citation, [pattern.replace("*", "any")]):
            guides.withheld.append(claim.withheld(excuse))
        elif not deeper and not (is_particular and guides.removals and guides.removals.had(folder, pattern)):
            guides.withheld.append(claim.withheld(Reason("withheld.no-sign-it-was-here")))
        elif guides.holds(claim):
            yield _drift(page, citation, folder, deeper)


def _matching(guides: Guides, folder: str, pattern: str) -> list[str]:
    """The files that it matches, or that lie in a folder that it matches."""
    last = pattern.rpartition("*")[2]
    files = (path for path in guides.snapshot.files_under(folder) if last in path)
    is_flat = parent(pattern) == folder and pattern.count("*") == 1  # most are, and need no glob library
    if is_flat:
        first = pattern.partition("*")[0]
        names = (under(folder, name) for name in guides.snapshot.children(folder))
        return [path for path in names if path.startswith(first) and path.endswith(last)]
    return [path for path in files if glob_matches(pattern, path) or glob_matches(f"{pattern}/**", path)]


def _drift(page: Page, citation: Citation, folder: str, deeper: list[str]) -> Drift:
    written, suggestion = citation.written, ""
    if deeper and parent(citation.glob) == citation.path:
        homes = {parent(path).removeprefix(folder) for path in deeper}
        suggestion = written.replace(citation.path, citation.path + ("/**" if len(homes) > 1 else homes.pop()), 1)
    message = Reason("drift.empty-glob", glob=written)
    return Drift(
        finding=new_finding(FindingRule.STALE_PATH, page.path, citation.line, written, message, suggestion),
        exposure=page.exposure,
        cause=under(folder, basename(citation.glob)),
        is_certain=bool(suggestion),
    )
