"""Docs sites, whose pages link by route: `/guide/install`, `../install/` or `install.html` for `install.md`."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.front_matter import find_front_matter


def _scripts(*stems: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{extension}" for stem in stems for extension in ("js", "ts", "mjs", "mts", "cjs"))


_CONTENT = ("docs", "doc", "content", "src", "pages", "app", "blog", "versioned_docs", "i18n")
_WHOLE = ("",)
# The files that mark a site, and where its pages are when the mark is at the repository's root. A site in a folder of
# its own has all of that folder. As of December 2026.
_GENERATORS = {
    "MkDocs": (("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "zensical.toml"), ("docs",)),
    "Docusaurus": ((*_scripts("docusaurus.config"), "siteConfig.js"), _CONTENT),
    "VitePress": (_scripts(".vitepress/config", ".vitepress/config/index", ".vitepress/theme/index"), _WHOLE),
    "VuePress": (_scripts(".vuepress/config"), _WHOLE),
    "Astro": (_scripts("astro.config"), _CONTENT),
    "Next.js": (_scripts("next.config", "source.config"), _CONTENT),
    "Nuxt": (_scripts("nuxt.config"), ("content",)),
    "Gatsby": (_scripts("gatsby-config"), _CONTENT),
    "Rspress": (_scripts("rspress.config"), _CONTENT),
    "Eleventy": (_scripts("eleventy.config", ".eleventy"), _CONTENT),
    "Mintlify": (("mint.json", "docs.json"), _WHOLE),
    "Fern": (("fern.config.json",), _WHOLE),
    "Jekyll": (("_config.yml", "_config.yaml"), _WHOLE),
    "Hugo": (("hugo.toml", "hugo.yaml", "hugo.json"), ("content",)),
    "mdBook": (("book.toml",), ("src",)),
    "Sphinx": (("conf.py",), _WHOLE),
    "Docsify": (("_sidebar.md",), _WHOLE),
    "GitBook": ((".gitbook.yaml", ".gitbook.yml"), _WHOLE),
    "DocFX": (("docfx.json",), _WHOLE),
    "Quarto": (("_quarto.yml",), _WHOLE),
}
# Navigation files, which show that a folder holds a site's pages when another repository builds them.
_NAVIGATION = (
    *("navigation.yml", "navigation.yaml", "navigation.json", "sidebar.json", "sidebars.json", "nav.yml", ".nav.yml"),
    *(".pages", "toc.yml", "_toc.yml", "_toctree.yml", "_category_.json", "_meta.json", "_index.md"),
)
_TRANSLATION = re.compile(r"(?:^|[/-])(?:i18n|l10n|locales?|translations?|versioned_docs)/")
_PAGE_FOLDER = re.compile(r"""(?:\bdocs_dir|\bpath|\bsrcDir|\bsrc|\bcontentDir) ?[:=] ?["']?([\w./-]++)""")
_MAKES_PAGES = re.compile(r"gen-files|api-autonav|monorepo|multirepo|i18n:|^hooks:|^INHERIT|typedoc", re.MULTILINE)
_PAGE_FIELD = re.compile(
    r"^(?:id|slug|permalink|layout|weight|nav_order|sidebar\w*|linkTitle|ms\.\w+) ?:", re.MULTILINE
)
_READ_ON_GITHUB = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", "SKILL.md")
_ROUTE_ROOTS = (
    "",
    "docs",
    "content",
    "content/docs",
    "src",
    "src/content/docs",
    "src/pages",
    "pages",
    "static",
    "public",
)
_SERVED_AS_IS = ("public", "static")
_PAGE_ENDINGS = (".md", ".mdx", "/index.md", "/index.mdx", "/README.md", "/_index.md")


class Site(Struct, frozen=True):
    folder: str
    makes_pages: bool = False  # its build adds pages, so one that is absent may not be missing


class Sites:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def __bool__(self) -> bool:
        return bool(self._by_page_folder)

    def of(self, doc: str, text: str) -> Site | None:
        """The site that has `doc` as a page."""
        if basename(doc) in _READ_ON_GITHUB or doc.startswith("."):
            return None
        if self and _TRANSLATION.search(doc):  # what a translation lacks is taken from the original
            return Site(doc.partition("/")[0], makes_pages=True)
        for folder in ancestors(doc):
            if (site := self._by_page_folder.get(folder)) and doc.lower() != "readme.md":
                return site
        front_matter = find_front_matter(text)
        if doc.lower().endswith(".mdx") or (front_matter and _PAGE_FIELD.search(front_matter[2])):
            return Site(doc.partition("/")[0] if "/" in doc else "", makes_pages=True)  # built by another repository
        return None

    def is_route_in_guide(self, guide: str, target: str) -> bool:
        """A guide that lies among a site's pages shows how they link: from the site's root, not the repository's."""
        return target.startswith("/") and any(folder in self._by_page_folder for folder in ancestors(guide) if folder)

    def resolve(self, doc: str, route: str, site: Site | None) -> str | None:
        """The file that is served at `route`, as seen from the page `doc`."""
        for base in self._bases(doc, route, site):
            if (path := join(base, route.strip("/"))) is not None:
                stem = path.removesuffix(".html").removesuffix(".md")
                for candidate in (path, *((stem + ending).lstrip("/") for ending in _PAGE_ENDINGS)):
                    if self._snapshot.is_file(candidate):
                        return self._snapshot.resolve(candidate)
        return None

    def served(self, doc: str, address: str) -> str | None:
        """The file that a web app around `doc` serves unchanged at an address from its root."""
        paths = (join(folder, f"{name}{address}") for folder in ancestors(doc) for name in _SERVED_AS_IS)
        return next((self._snapshot.resolve(path) for path in paths if path and self._snapshot.is_file(path)), None)

    def _bases(self, doc: str, route: str, site: Site | None) -> Iterator[str]:
        is_relative = not route.startswith("/")
        if is_relative:
            yield parent(doc)
        if site and is_relative:
            yield doc.rpartition(".")[0]  # `a/b.md` is served as the folder `a/b/`
        if site and not route.startswith("."):
            yield from ancestors(doc)
            yield from (f"{site.folder}/{root}".strip("/") for root in _ROUTE_ROOTS)
        if not (site or is_relative):
            yield ""

    @cached_property
    def _by_page_folder(self) -> dict[str, Site]:
        sites: dict[str, Site] = {}
        for marks, at_root in _GENERATORS.values():
            for config, folder in self._configs(marks):
                text = self._snapshot.text(config) or ""
                site = Site(folder, makes_pages=_MAKES_PAGES.search(text) is not None)
                named = (join(folder, path) for path in _PAGE_FOLDER.findall(text))
                for pages in (*((folder,) if folder else at_root), *filter(None, named)):
                    if self._snapshot.is_dir(pages):
                        sites.setdefault(pages, site)
        for folder in sorted(folder for _, folder in self._configs(_NAVIGATION) if folder and folder[0] != "."):
            if not any(above in sites for above in ancestors(f"{folder}/")):
                sites[folder] = Site(folder)
        return sites

    def _configs(self, marks: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        for mark in marks:
            for path in self._snapshot.named(basename(mark)):
                if f"/{path}".endswith(f"/{mark}") and self._is_really_a_mark(path):
                    yield path, path.removesuffix(mark).rstrip("/")

    def _is_really_a_mark(self, path: str) -> bool:
        """Two of the names are common outside docs sites."""
        telltale = {"conf.py": "extensions", "docs.json": '"navigation"'}.get(basename(path))
        return telltale is None or telltale in (self._snapshot.text(path, keep=False) or "")
