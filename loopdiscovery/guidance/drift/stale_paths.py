"""`stale-path`: guidance names a file or folder that is not there. A script that it says to run is a `stale-command`.

Most missing paths are fine, so each needs a sign that it was meant to exist here, and no wording that excuses it.
"""

from collections import Counter
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.guidance.claims.cited_paths import Citation, citations_in
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.claims.stances import is_disowned, is_example, is_to_be_made
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.locator import Absence, Proof, written_from
from loopdiscovery.guidance.drift.neighbouring_paths import Neighbours, rerooted
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent

_MAX_UNSTATED_BASES = 3
_DEAD_ENTRIES_OF_A_BAD_MAP = 3
_MAX_JUDGED = 300  # missing paths on one page; a page with more is a listing of something else
_OUR_DOT_FOLDERS = (".github/", ".agents/skills/", ".claude/skills/", ".husky/", ".circleci/")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.near_pages:
        yield from _Reading(guides, page, list(citations_in(passages))).drifts()


class _Reading:
    """One page's paths. Those that exist show where the others start from, and what project it is about."""

    def __init__(self, guides: Guides, page: Page, citations: list[Citation]) -> None:
        self._locator, self._page = guides.locator, page
        self._text = guides.snapshot.text(page.path) or ""
        stated = ancestors(page.path)
        citations = list(rerooted(citations, guides.locator, stated))
        homes = {path: guides.locator.homes(path, stated) for path in {citation.path for citation in citations}}
        nested = [citation for citation in citations if "/" in citation.path and citation.is_plainly_a_path]
        found = {citation.path for citation in nested if homes[citation.path]}
        votes = Counter(homes[path][0] for path in sorted(found) if len(homes[path]) == 1)
        unstated = [base for base, count in votes.most_common(_MAX_UNSTATED_BASES) if count > 1]
        self._bases = list(dict.fromkeys([*unstated, *page.bases]))
        self._missing = [citation for citation in citations if not homes[citation.path]][:_MAX_JUDGED]
        self._found = len(found)
        self._lost = len({citation.path for citation in nested if not citation.is_made_up} - found)
        self._neighbours = Neighbours(citations, homes)

    def drifts(self) -> Iterator[Drift]:
        links = {(link.line, basename(link.target.partition("#")[0].rstrip("/"))) for link in self._page.doc.broken}
        absent = [
            (citation, absence)
            for citation in self._missing
            if (citation.passage.line, basename(citation.path)) not in links
            and not self._is_label(citation)
            and (absence := self._absence(citation))
        ]
        # What one sentence says is to be created or is gone, the rest of the page may then speak of freely.
        excused = {each.path for each, _ in absent if self._is_excused(each)}
        drawn: list[str] = []
        stale = []
        for citation, absence in absent:
            if citation.path not in excused and self._is_convincing(citation, absence):
                if citation.passage.form is Form.TREE:
                    if any(is_within(absence.path, folder) for folder in drawn):
                        continue
                    drawn.append(absence.path)
                stale.append((citation, absence))
        return (self._drift(*each, is_bad_map=len(drawn) >= _DEAD_ENTRIES_OF_A_BAD_MAP) for each in stale)

    def _is_label(self, citation: Citation) -> bool:
        """A link is judged by its target."""
        mark = "`" * (citation.passage.form is Form.CODE)
        return f"{citation.written}{mark}](" in self._text

    def _is_excused(self, citation: Citation) -> bool:
        is_rule = self._page.is_rule
        is_made = is_to_be_made(citation.passage, knows_layout=is_rule) or (citation.is_naming_scheme and not is_rule)
        shows_a_style = citation.path.startswith("../") and citation.passage.after.lstrip(", ").startswith("not _")
        return is_made or shows_a_style or is_disowned(citation.passage)

    def _absence(self, citation: Citation) -> Absence | None:
        bases = [""] if citation.written.startswith("/") else self._bases
        beside = self._neighbours.folder_of(citation, fewest=2 if citation.is_common_name else 1)
        bases = bases if beside is None or "/" not in citation.path else [beside, *bases]
        if absence := self._locator.absence(self._page.path, citation.path, bases):
            return absence
        if beside is not None and self._page.is_rule and citation.is_bare_name:
            return self._locator.absence_from(beside, citation.path)
        if self._page.is_rule and citation.is_folder and (absence := self._locator.moved_folder(citation.path)):
            return absence
        is_dead_link = any(link.target.removeprefix("./") == citation.path for link in self._page.doc.broken)
        folder = parent(self._page.path)
        return Absence(Proof.PARENT, folder, f"{folder}/{citation.path}".lstrip("/")) if is_dead_link else None

    def _is_convincing(self, citation: Citation, absence: Absence) -> bool:
        passage, is_nested = citation.passage, "/" in citation.path
        if passage.form is Form.TREE and not (self._page.guide and self._neighbours.is_sound(citation)):
            return False
        if absence.proof is Proof.CASE:
            return (
                citation.is_plainly_a_path and is_nested and not is_example(passage) and passage.form is not Form.PROSE
            )
        is_among_real = self._neighbours.folder_of(citation, fewest=2) is not None
        if not (is_among_real or self._is_about_this_project(absence)):
            return False
        if self._locator.was_deleted(absence.path):
            is_distinct = is_nested or (citation.is_plainly_a_path and self._page.is_rule and not is_example(passage))
            if is_distinct and not citation.path.startswith(".") and (is_nested or passage.form is not Form.PROSE):
                return True
        # Docs about tools name the settings files of every tool, whether this project has them or not.
        ours = ("../", *(_OUR_DOT_FOLDERS if self._page.guide else ()))
        is_settings = citation.path.startswith(".") and not citation.path.startswith(ours)
        is_invented = citation.is_made_up or (is_example(passage) and not is_among_real)
        if absence.proof is Proof.DELETED or is_settings or is_invented:
            return False
        is_absolute = citation.written.startswith("/") and not self._page.is_rule  # on some machine, as likely as here
        if (citation.is_naming_scheme or is_absolute) and not absence.meant:
            return False
        if absence.proof is Proof.HINT and not (self._page.is_rule and (absence.meant or self._found >= self._lost)):
            return False
        if citation.is_argument:
            is_particular = self._page.is_rule and citation.is_particular_test and absence.proof is Proof.PARENT
            is_input = passage.text.count(basename(citation.path)) == 1
            return is_input and (is_particular or absence.proof is Proof.MOVED)
        is_deep = citation.path.count("/") > 1 and passage.form is Form.CODE and not citation.may_be_a_symbol
        return citation.is_plainly_a_path or is_deep

    def _is_about_this_project(self, absence: Absence) -> bool:
        """A Rule is taken to be. Other pages must show it, by naming more paths that exist than that do not."""
        page = self._page
        if page.is_rule:
            return self._lost <= 3 * (self._found + 1) or self._locator.was_deleted(absence.path)
        is_own_file = basename(page.path) == "SKILL.md" and absence.base == parent(page.path) and is_doc(absence.path)
        return is_own_file or self._lost <= (self._found + 1 if page.guide else self._found / 2)

    def _drift(self, citation: Citation, absence: Absence, *, is_bad_map: bool) -> Drift:
        written, passage = citation.written, citation.passage
        is_tree = passage.form is Form.TREE
        is_command = citation.is_run and absence.proof is not Proof.DELETED and self._page.guide is not None
        meant = written_from(absence.base, absence.meant) if absence.meant else ""
        is_misspelt = absence.proof is Proof.CASE
        message = Reason("drift.misspelt-path" if is_misspelt else "drift.dead-path", path=written, meant=meant)
        rule = FindingRule.STALE_COMMAND if is_command else FindingRule.STALE_PATH
        suggestion = written.replace(citation.path, meant) if meant and not is_tree else ""
        return Drift(
            finding=new_finding(rule, self._page.path, passage.line, written, message, suggestion),
            exposure=self._page.exposure,
            cause=self._locator.topmost_missing(absence.path),
            gone=absence.path,
            base=absence.base,
            fails_when_obeyed=citation.is_run,
            is_trivial=not is_bad_map if is_tree else is_example(passage),
        )
