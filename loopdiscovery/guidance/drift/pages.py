"""The docs that agents reach and that speak of this repository as it is today."""

import re

from msgspec import Struct

from loopdiscovery.assets.docgraph.reach import Reach, ReachedDoc
from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.assets.references.docs import is_doc, is_specimen
from loopdiscovery.guidance.drift.drift import Exposure
from loopdiscovery.model.findings import Withheld, withhold
from loopdiscovery.model.graph import EdgeKind
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent
from loopdiscovery.repo.snapshot import Snapshot

_OTHER_TIMES = re.compile(
    # A folder of decisions, plans or records.
    r"(?:^|/)[._]?(?:adrs?|decisions?|decision-records|rfcs?|proposals?|prds?|prps?|(?:exec-|design-)?plans?|planning"
    r"|specs?|archived?|archives|history|changelogs?|changesets?|release[-_]notes|releases|blog|post-?mortems?"
    r"|retros?|retrospectives|research|reports|audits?|brainstorms|deprecated|legacy|old|completed|backlog)/"
    # A file named as one: `CHANGELOG.md`, `v2-migration-guide.md`.
    r"|(?:^|[/_-])(?:change_?log|changes|history|news|release[-_]notes|roadmap|todo|plan|proposal|prd|migration"
    r"|migrating|upgrading|post-?mortem|audit|report|summary)(?:[-_.][^/]{0,80})?\.\w+$"
    # A date, or a number such as `adr-7`.
    r"|20\d\d-?[01]\d-?[0-3]\d|(?:^|/)(?:adr|rfc)[-_]?\d"
)
_OLD_STATUS = re.compile(
    r"(?m)^\W{0,8}status\W{1,8}(?:draft|proposed|accepted|superseded|deprecated|archived|historical|rejected|planned)"
)
_NOT_CURRENT = re.compile(
    r"(?=[tk])\b(?:this (?:document|doc|file|page|guide) is|kept for) (?:\w+ )?"
    r"(?:historical|archived|outdated|obsolete)"
)
_HOLDS_ASSETS = re.compile(r"(?:^|/)\.[^/]++(?:/[^/]++)?$")
_FOR_ANOTHER_PROJECT = re.compile(r"/SKILL\.md$|(?:^|/)tests?/test[-_][^/]*+/")
_RETIRED = r"^[._]?(?:legacy|archived?|deprecated|attic)(?:/|$)"
_FRAMEWORK_MARK = re.compile(r"<!-- ?Powered by ")  # left by an installer that copies its commands in
_OPENING = 800
_LICENCES = ("LICENSE", "LICENSE.txt", "LICENSE.md")


class Page(Struct, frozen=True, kw_only=True):
    doc: ReachedDoc
    guide: Guide | None  # None for a doc that no host loads by itself
    exposure: Exposure

    @property
    def path(self) -> str:
        return self.doc.path

    @property
    def scope(self) -> str:
        """The folder that it speaks of, and in which its commands start."""
        return self.guide.scope if self.guide and self.guide.path == self.path else parent(self.path)

    @property
    def is_rule(self) -> bool:
        """Whether it can be trusted to be about this project. A Skill that a host loads as a Rule cannot."""
        is_loaded_as_rule = self.guide is not None and self.guide.kind is AssetKind.RULE
        return is_loaded_as_rule and not _FOR_ANOTHER_PROJECT.search(self.path)

    @property
    def bases(self) -> list[str]:
        """The folders that its paths can start from. One that only holds Skills or Rules is not among them."""
        return [
            folder for folder in ancestors(self.path) if not _HOLDS_ASSETS.search(folder) or folder == parent(self.path)
        ]

    @property
    def names_our_code(self) -> bool:
        """General advice, which is written for any project, points only at docs and at its own files."""
        return any(
            "/" in edge.target and not is_doc(edge.target) and not is_within(edge.target, parent(self.path) or ".")
            for edge in self.doc.edges
        )


def current_pages(snapshot: Snapshot, reach: Reach, withheld: list[Withheld]) -> list[Page]:
    installed = _installed_skills(snapshot)
    pages: dict[str, Page] = {}
    for path, doc in reach.docs.items():
        guide = doc.start if doc.start.path == path else _imported(doc)
        if not _is_prose(path, guide):
            continue
        is_led_to = not doc.route or doc.route[-1].source in pages
        if veto := _veto(snapshot, doc, guide, installed) if is_led_to else Reason("withheld.page-behind-skipped-page"):
            withheld += (withhold(path, link.line, link.target, veto) for link in doc.broken)
        else:
            pages[path] = Page(doc=doc, guide=guide, exposure=_exposure(doc, guide))
    return list(pages.values())


def _veto(snapshot: Snapshot, doc: ReachedDoc, guide: Guide | None, installed: set[str]) -> Reason | None:
    if _is_third_party(snapshot, doc.path, installed):
        return Reason("withheld.page-third-party")
    if guide:
        return Reason("withheld.page-retired") if re.search(_RETIRED, guide.scope) else None
    if is_specimen(doc.path):
        return Reason("withheld.page-template")
    return Reason("withheld.page-of-another-time") if _is_of_another_time(snapshot, doc) else None


def _is_prose(path: str, guide: Guide | None) -> bool:
    return is_doc(path) or (guide is not None and guide.path == path and guide.kind is AssetKind.RULE)


def _imported(doc: ReachedDoc) -> Guide | None:
    """An imported file is read whenever its importer is."""
    return doc.start if doc.by is EdgeKind.IMPORT else None


def _exposure(doc: ReachedDoc, guide: Guide | None) -> Exposure:
    if guide is None:
        return Exposure.LINKED if sum(edge.kind is not EdgeKind.IMPORT for edge in doc.route) == 1 else Exposure.FAR
    if guide.kind is not AssetKind.RULE:
        return Exposure.ON_DEMAND
    return Exposure.ALWAYS if guide.always_for else Exposure.SCOPED


def _is_of_another_time(snapshot: Snapshot, doc: ReachedDoc) -> bool:
    name = doc.path.removeprefix(parent(doc.start.path)).lower()  # a Skill may be called `release-notes`
    if _OTHER_TIMES.search(name):
        return True
    opening = (snapshot.text(doc.path) or "")[:_OPENING].lower()
    return bool(("status" in opening and _OLD_STATUS.search(opening)) or _NOT_CURRENT.search(opening))


def _is_third_party(snapshot: Snapshot, path: str, installed: set[str]) -> bool:
    if path.startswith(".") and _FRAMEWORK_MARK.search((snapshot.text(path) or "")[:_OPENING]):
        return True
    skill = next((folder for folder in ancestors(path) if folder and snapshot.is_file(f"{folder}/SKILL.md")), None)
    if skill is None:
        return False
    return basename(skill) in installed or any(snapshot.is_file(f"{skill}/{name}") for name in _LICENCES)


def _installed_skills(snapshot: Snapshot) -> set[str]:
    """Those that a Skill installer's lock file says came from somewhere else."""
    locks = [snapshot.json(path) for name in ("skills-lock.json", ".skill-lock.json") for path in snapshot.named(name)]
    locks += map(snapshot.toml, snapshot.named("agents.lock"))
    skills = (entry for lock in locks for entry in lock["skills"].items())
    return {name for name, skill in skills if not skill["source"].text.startswith(("path:", "."))}
