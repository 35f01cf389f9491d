"""A link to the file that it opens. It is broken only when no reading of it works; in doubt it is left alone."""

import posixpath
import re
from functools import cached_property
from urllib.parse import quote, unquote

from msgspec import Struct

from loopdiscovery.assets.references.docs import is_doc, is_placeholder, is_specimen, readme_of, suffix_of
from loopdiscovery.assets.references.fragments import Fragments
from loopdiscovery.assets.references.sites import Site, Sites
from loopdiscovery.assets.references.suggestions import as_written_in, case_variant, likely_meant, without_climb
from loopdiscovery.model.graph import BrokenLink, EdgeKind, LinkProblem
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.links import Link

_CURSOR_SCHEME = "mdc:"
_CURSOR_WEB_ADDRESS = ("mdc:http:", "mdc:https:")
_LINE_NUMBER = re.compile(r":\d+(?:[:-]\d+)?$")
_EXAMPLE = re.compile(r"(?i:example:|e\.g\.,?) \[")
_BARE_HOST = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|dev|ai|edu|gov))(?:/|$)")
_WELL_KNOWN_NAME = re.compile(
    r"LICEN[CS]E|COPYING|NOTICE|AUTHORS|CODEOWNERS|CHANGELOG|README|CONTRIBUTING|[A-Z][a-z]+file"
)
_GITHUB_PAGES = {
    *("issues", "pull", "pulls", "wiki", "discussions", "releases", "tags", "actions", "projects", "security"),
    *("blob", "tree", "raw", "commit", "commits", "compare", "labels", "milestones", "graphs", "settings", "packages"),
}
_REASONS = {
    LinkProblem.MISSING: "link.missing",
    LinkProblem.CASE: "link.case",
    LinkProblem.IGNORED: "link.ignored",
    LinkProblem.OUTSIDE: "link.outside",
}
_MAX_TARGET_LENGTH = 1024


class Outcome(Struct, frozen=True):
    """Neither is set for a link that is left alone, and both for a missing anchor in a doc that exists."""

    path: str | None = None
    broken: BrokenLink | None = None


class DocLinks:
    """Resolves the links of one doc."""

    def __init__(self, snapshot: Snapshot, sites: Sites, fragments: Fragments, doc: str, text: str) -> None:
        self._snapshot, self._sites, self._fragments = snapshot, sites, fragments
        self._doc, self._text = doc, text

    def resolve(self, link: Link) -> Outcome:
        if len(link.target) > _MAX_TARGET_LENGTH or link.target.startswith(_CURSOR_WEB_ADDRESS):
            return Outcome()
        address, _, fragment = link.target.removeprefix(_CURSOR_SCHEME).partition("#")
        written = unquote(address.partition("?")[0])
        real = self._find(link, written, address) if written else self._doc
        if real is None:
            return Outcome(broken=self._diagnose(link, written) if self._is_meant_to_resolve(link, written) else None)
        if self._snapshot.is_dir(real):
            real = readme_of(self._snapshot, real) or real
        return Outcome(real, self._check_fragment(link, real, unquote(fragment)) if fragment else None)

    @cached_property
    def _is_specimen(self) -> bool:
        return is_specimen(self._doc)

    @cached_property
    def _uses_cursor_scheme(self) -> bool:
        return _CURSOR_SCHEME in self._text

    @cached_property
    def _site(self) -> Site | None:
        return self._sites.of(self._doc, self._text)

    @cached_property
    def _folders(self) -> list[str]:
        """Where a relative link starts: beside the doc, or beside a symlink through which it is read."""
        return [parent(path) for path in (self._doc, *self._snapshot.aliases(self._doc))]

    @cached_property
    def _lines(self) -> list[str]:
        return self._text.split("\n")

    def _find(self, link: Link, written: str, address: str) -> str | None:
        folders = [""] if written.startswith("/") else self._folders
        if link.target.startswith(_CURSOR_SCHEME) or self._doc.endswith(".mdc"):  # from the folder that has `.cursor`
            folders = ancestors(self._doc)
        for spelling in dict.fromkeys([written, address, _LINE_NUMBER.sub("", written)]):
            for folder in folders:
                path = join(folder, spelling.lstrip("/"))
                real = None if path is None else self._snapshot.resolve(path)
                if real is not None and (self._site is None or self._snapshot.is_file(real)):
                    return real
                if real is not None:
                    return self._sites.resolve(self._doc, written, self._site) or real
        if written.startswith("/") and (served := self._sites.served(self._doc, written)):
            return served
        is_route = written.endswith(("/", ".html")) or (written.startswith("/") and not suffix_of(written))
        return self._sites.resolve(self._doc, written, self._site) if self._site or is_route else None

    def _is_meant_to_resolve(self, link: Link, written: str) -> bool:
        if self._is_specimen or is_placeholder(written) or "://" in written:
            return False
        if self._uses_cursor_scheme and _EXAMPLE.search(self._lines[link.line - 1]):
            return False  # Rules on writing Rules show the syntax with invented files
        suffix = suffix_of(written.rstrip("/"))
        if self._site:
            return bool(suffix) and suffix != ".html" and not written.startswith("/")
        if written.startswith("/") and suffix in ("", ".html"):  # as likely a page of a site, or of github.com
            return not self._sites and self._snapshot.is_dir(written.split("/")[1])
        if not suffix and self._is_route_to_a_page(written):
            return False
        if not suffix and "#" in link.target:  # a heading of a page, on a site that is built elsewhere
            return self._has_twin(written)
        if suffix == ".html" or not (suffix or "/" in written):
            # `handlers[name](event)` renders as a link too, so a bare word needs a sign that it is a file.
            is_named = len(written) > 2 and written.lower() in link.label.lower()
            return is_named or bool(_WELL_KNOWN_NAME.match(written)) or self._has_twin(written)
        return True

    def _is_route_to_a_page(self, written: str) -> bool:
        """A fragment that a site's build includes has no front matter, but links as the site's pages do."""
        page = join(parent(self._doc), f"{written}.md") or ""
        is_among_pages = "/" in self._doc and page.startswith(self._doc.partition("/")[0] + "/")
        return (
            is_among_pages
            and self._snapshot.is_file(page)
            and bool(self._sites.of(page, self._snapshot.text(page) or ""))
        )

    def _has_twin(self, written: str) -> bool:
        """It would resolve in another letter case, or with `.md`."""
        path = join(parent(self._doc), written)
        return bool(path and (case_variant(self._snapshot, path) or case_variant(self._snapshot, f"{path}.md")))

    def _diagnose(self, link: Link, written: str) -> BrokenLink | None:
        from_root = written.startswith("/") or link.target.startswith(_CURSOR_SCHEME)
        path = join("" if from_root else parent(self._doc), written.lstrip("/"))
        if path is None:
            return self._diagnose_climb(link, written)
        if self._is_out_of_sight(path):
            return None
        if variant := case_variant(self._snapshot, path):
            return self._broken(link, LinkProblem.CASE, variant)
        if self._site and self._may_come_from_the_build(self._site, path):
            return None
        if _BARE_HOST.match(written):
            return self._record(link, LinkProblem.MISSING, Reason("link.bare-host"), f"https://{link.target}")
        # A doc that was committed despite a pattern shows that the pattern keeps nothing out.
        if self._snapshot.is_ignored(path) and not self._snapshot.is_ignored(self._doc):
            is_read_on_disk = link.target.startswith(_CURSOR_SCHEME)
            return None if is_read_on_disk else self._broken(link, LinkProblem.IGNORED, None)
        return self._broken(link, LinkProblem.MISSING, likely_meant(self._snapshot, self._doc, written, path))

    def _diagnose_climb(self, link: Link, written: str) -> BrokenLink | None:
        """Above the root lie GitHub's own pages and neighbouring checkouts, so only one `..` too many is certain."""
        rest = without_climb(written)
        if self._site or not rest or rest.partition("/")[0] in _GITHUB_PAGES or not self._snapshot.exists(rest):
            return None
        return self._broken(link, LinkProblem.OUTSIDE, rest)

    def _is_out_of_sight(self, path: str) -> bool:
        """In a submodule, or behind a symlink to something that is not in the repository."""
        for step in (path, *ancestors(path)):
            if (target := self._snapshot.symlinks.get(step)) is not None:
                real = join(parent(step), posixpath.join(target, posixpath.relpath(path, step)))
                return real is None or self._snapshot.in_submodule(real) or self._snapshot.is_ignored(real)
        return self._snapshot.in_submodule(path)

    def _may_come_from_the_build(self, site: Site, path: str) -> bool:
        if site.makes_pages or not self._snapshot.is_dir(parent(path)) or self._snapshot.is_ignored(path):
            return True
        return not is_doc(path) and bool(self._snapshot.named(basename(path)))  # builds copy images about

    def _check_fragment(self, link: Link, doc: str, fragment: str) -> BrokenLink | None:
        if not is_doc(doc) or self._is_specimen or re.search(r"[{}<>$]|\.\.\.", fragment):
            return None
        on_site = self._site is not None or doc.lower().endswith(".mdx")
        if not self._fragments.lacks(doc, fragment, on_site=on_site):
            return None
        closest = self._fragments.closest(doc, fragment)
        suggestion = f"{link.target.partition('#')[0]}#{closest}" if closest else ""
        reason = Reason("link.anchor-here") if doc == self._doc else Reason("link.anchor", doc=doc)
        return self._record(link, LinkProblem.ANCHOR, reason, suggestion)

    def _broken(self, link: Link, problem: LinkProblem, meant: str | None) -> BrokenLink:
        reason = Reason(_REASONS[problem])
        if meant is None:
            return self._record(link, problem, reason, "")
        is_cursors = link.target.startswith(_CURSOR_SCHEME)
        path = _CURSOR_SCHEME + meant if is_cursors else as_written_in(self._doc, meant, link.target)
        encoded = re.sub(r"[ %#?()]", lambda found: quote(found[0]), path)
        return self._record(link, problem, reason, encoded + re.sub(r"^[^?#]*", "", link.target))

    def _record(self, link: Link, problem: LinkProblem, reason: Reason, suggestion: str) -> BrokenLink:
        return BrokenLink(
            source=self._doc,
            line=link.line,
            target=link.target,
            kind=kind_of(link),
            problem=problem,
            reason=reason,
            suggestion=suggestion,
        )


def kind_of(link: Link) -> EdgeKind:
    return EdgeKind.IMPORT if link.target.startswith(_CURSOR_SCHEME) else EdgeKind.LINK
