"""`gates` for a terminal, and as Markdown."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from loopdiscovery.model.checks import Check
from loopdiscovery.model.reports import CheckList
from loopdiscovery.model.words import Enforcement
from loopdiscovery.output import phrases
from loopdiscovery.output.markup import code, document, prose, table
from loopdiscovery.output.terminal import Page
from loopdiscovery.output.text import heading
from loopdiscovery.syntax.plain_text import counted, listed

WORST_FIRST = (Enforcement.UNENFORCED, Enforcement.PARTIAL, Enforcement.UNRESOLVED, Enforcement.ENFORCED)
ACTIVITIES = {"test": "Tests", "lint": "Lint", "format": "Format", "typecheck": "Types", "generate": "Generated files"}
_NONE_FOUND = "No test suite, linter, format check, type check or drift check was found."
_INDENT = 15


def checks_text(report: CheckList, *, show_all: bool) -> str:
    page = Page()
    page.line((phrases.repository_name(report.repository), "bold"), f" · {_tally(report.checks)}")
    for activity, title in ACTIVITIES.items():
        if checks := worst_first(check for check in report.checks if check.activity == activity):
            heading(page, title)
            for alike in [[check] for check in checks] if show_all else _across_packages(checks):
                _entry(page, alike, show_all=show_all)
    if not report.checks:
        page.line(_NONE_FOUND)
    return str(page)


def checks_markdown(report: CheckList) -> str:
    rows = [
        (
            code(check.tool),
            check.activity,
            code(check.folder or "."),
            code(str(check.defined_at)),
            f"{check.file_count:,}" if check.file_count else "",
            check.enforcement,
            prose(check.reason),
            listed([code(path) for path in check.escaping], 3),
        )
        for check in worst_first(report.checks)
    ]
    header = ("Check", "Kind", "Folder", "Defined at", "Files", "Verdict", "Why", "Escaping")
    title = f"# Checks of {prose(phrases.repository_name(report.repository))}"
    return document([title, _tally(report.checks), table(header, rows)] if rows else [title, _NONE_FOUND])


def worst_first(checks: Iterable[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: WORST_FIRST.index(check.enforcement))


def _tally(checks: Sequence[Check]) -> str:
    counts = Counter(check.enforcement for check in checks)
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in reversed(WORST_FIRST) if counts[verdict])
    return counted(len(checks), "check") + (verdicts and f": {verdicts}")


def _across_packages(checks: Sequence[Check]) -> list[list[Check]]:
    """A workspace runs one tool in many packages, and most of them fare alike."""
    groups = defaultdict(list)
    for check in checks:
        groups[check.tool, check.enforcement, check.held_by[:1]].append(check)
    return list(groups.values())


def _entry(page: Page, alike: Sequence[Check], *, show_all: bool) -> None:
    first, files = alike[0], sum(check.file_count for check in alike)
    folders = [check.folder or "." for check in alike]
    where = f" in {listed(folders, 2)}" if folders != ["."] else ""
    facts = (counted(files, "file") if files else "", str(first.defined_at))
    about = "".join(f" · {fact}" for fact in facts if fact)
    page.field(first.enforcement, (first.tool, "bold"), where, about, indent=3, label_width=_INDENT - 3)
    page.line(first.reason, indent=_INDENT)
    escaping = [path for check in alike for path in check.escaping]
    if show_all:
        for path in escaping:
            page.line((path, "cyan"), indent=_INDENT)
    elif escaping and first.enforcement is Enforcement.PARTIAL:
        page.line(f"escaping: {listed(escaping, 3)}", indent=_INDENT)
