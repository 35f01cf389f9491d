"""`fleet` in each format."""

from collections.abc import Callable

from loopdiscovery.model.fleet import Fleet, FleetRow
from loopdiscovery.output.json import render_json
from loopdiscovery.output.markup import code, document, prose, table
from loopdiscovery.syntax.plain_text import counted, listed

_WIDEST_NAME = 28
_NAMES_SHOWN = 6


def headline(report: Fleet) -> str:
    rows = report.repositories
    unread, needy = sum(bool(row.error) for row in rows), sum(bool(row.handoffs) for row in rows)
    parts = [counted(len(rows), "repository", "repositories"), f"{needy:,} with something to fix"]
    return " · ".join([*parts, *([f"{unread:,} not read"] if unread else [])])


def checks(row: FleetRow) -> str:
    return f"{row.checks_held} of {row.checks_defined}" if row.checks_defined else "-"


def top(row: FleetRow) -> str:
    return f"Not read: {row.error}" if row.error else row.handoffs[0].title if row.handoffs else "Nothing to hand off"


def worst_first(report: Fleet) -> list[FleetRow]:
    return sorted(
        report.repositories, key=lambda row: -row.handoffs[0].priority_score if row.handoffs else bool(row.error)
    )


def verdict(report: Fleet) -> str:
    count = len(report.failing)
    return (
        f"{counted(count, 'repository does', 'repositories do')} not keep the policy"
        if count
        else "All keep the policy"
    )


def breaches(row: FleetRow) -> str:
    return "; ".join(row.breaches) or "it could not be read"


def _text(report: Fleet) -> str:
    from loopdiscovery.output.terminal import Page

    page = Page()
    page.line((headline(report), "bold"))
    for rank, fault in enumerate(report.shared, 1):
        page.blank()
        page.field(str(rank), (f"{fault.title}, in {len(fault.repositories):,} repositories", "bold"), label_width=3)
        page.line(listed(fault.repositories, _NAMES_SHOWN), indent=3)
    width = min(max((len(row.name) for row in report.repositories), default=0), _WIDEST_NAME)
    width = max(width, len("Repository"))
    page.blank()
    page.line((f"{'Repository':<{width}}  {'Checks held':<11}  First handoff", "dim"))
    for row in worst_first(report):
        if len(row.name) > width:
            page.line(row.name)
        label = f"{row.name if len(row.name) <= width else '':<{width}}  {checks(row)}"
        page.field(label, (top(row), "red" if row.error else ""), label_width=width + 15)
    page.blank()
    if report.has_policy:
        page.line((verdict(report), "bold red" if report.failing else "bold green"))
        for row in report.failing:
            page.line((row.name, "cyan"), f": {breaches(row)}", indent=3)
    else:
        page.line("`loopdiscovery PATH` has one repository's handoffs, and --output fleet.html has them all.")
    return str(page)


def _markdown(report: Fleet) -> str:
    blocks = ["# Fleet", headline(report)]
    if report.shared:
        shared = (
            f"{rank}. **{prose(fault.title)}** in {listed(map(code, fault.repositories), len(fault.repositories))}"
            for rank, fault in enumerate(report.shared, 1)
        )
        blocks += ["## Shared faults", "\n".join(shared)]
    if report.has_policy:
        blocks += [
            f"## {verdict(report)}",
            "\n".join(f"- {code(row.name)}: {prose(breaches(row))}" for row in report.failing),
        ]
    rows = [(code(row.name), checks(row), prose(top(row))) for row in worst_first(report)]
    return document([*blocks, "## Repositories", table(("Repository", "Checks held", "First handoff"), rows)])


def _html(report: Fleet) -> str:
    from loopdiscovery.output.html.page import render_page

    words = {"headline": headline, "checks": checks, "top": top, "verdict": verdict, "breaches": breaches}
    styles, scripts = ("static/base.css", "static/fleet.css"), ("static/controls.js", "static/fleet.js")
    rows = worst_first(report)
    numbers = {row.name: number for number, row in enumerate(rows, 1)}
    return render_page("fleet.html", styles, scripts, report=report, rows=rows, numbers=numbers, **words)


FORMATS: dict[str, Callable[[Fleet], str]] = {"text": _text, "json": render_json, "markdown": _markdown, "html": _html}
