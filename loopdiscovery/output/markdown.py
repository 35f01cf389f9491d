"""`discover` and `inventory` as Markdown, for an issue, a pull request or an agent."""

from collections.abc import Iterable, Iterator

from loopdiscovery.model.loops import Loop
from loopdiscovery.model.reports import AssetList, Discovery
from loopdiscovery.model.words import EvidenceState
from loopdiscovery.output import phrases
from loopdiscovery.output.markup import code, document, prose, table


def discovery_markdown(report: Discovery, *, show_all: bool) -> str:
    blocks = [
        f"# Handoffs for {prose(phrases.repository_name(report.repository))}",
        prose(" · ".join(phrases.what_was_read(report))),
    ]
    for rank, loop in enumerate(report.handoffs, 1):
        blocks += [f"## {rank}. {prose(loop.title)}", field_list(_loop_fields(loop))]
    if not report.handoffs:
        blocks.append(f"**Nothing to hand off:** {prose(report.summary.nothing_to_hand_off)}.")
    if summary := phrases.summary_fields(report.summary):
        blocks += ["## The rest", field_list(summary)]
    return document([*blocks, *(_everything(report) if show_all else ())])


def assets_markdown(report: AssetList) -> str:
    rows = [
        (
            asset.kind.label,
            code(f"{asset.path}:{asset.line}"),
            f"{asset.configured}, {asset.observed}",
            ", ".join(host for host, state in asset.hosts.items() if state is EvidenceState.WIRED),
            prose(asset.reason),
        )
        for asset in report.assets
    ]
    listing = table(("Kind", "Asset", "Coverage", "Wired for", "Why"), rows) if rows else "No asset was found."
    return document([f"# Assets of {prose(phrases.repository_name(report.repository))}", listing])


def _loop_fields(loop: Loop) -> list[tuple[str, str]]:
    return [
        *([("Seen in", loop.extent)] if loop.extent else []),
        *phrases.loop_fields(loop),
        *phrases.detail_fields(loop),
    ]


def field_list(fields: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"- **{label}:** {prose(text)}" for label, text in fields)


def _everything(report: Discovery) -> Iterator[str]:
    loops = [(loop.id, loop.decision, phrases.loop_class(loop), prose(loop.title)) for loop in report.loops]
    duties = [(code(f"{one.path}:{one.line}"), one.enforcement, one.loop, prose(one.text)) for one in report.duties]
    findings = [(code(f"{one.path}:{one.line}"), one.rule, prose(one.message)) for one in report.findings]
    candidates = [(one.pattern_id, one.confidence, one.loop, prose(one.observed_behavior)) for one in report.candidates]
    withheld = [(code(f"{one.path}:{one.line}"), code(one.target), prose(one.message)) for one in report.withheld]
    for title, header, rows in (
        ("Loops", ("Id", "Decision", "Class", "Loop"), loops),
        ("Uncertain leads", ("Id", "Lead"), [(lead.id, prose(phrases.lead_line(lead))) for lead in report.leads]),
        ("Duties", ("Where", "Enforcement", "Loop", "Statement"), duties),
        ("Findings", ("Where", "Rule", "Finding"), findings),
        ("Seen and not reported", ("Where", "What", "Why not"), withheld),
        ("Candidates", ("Pattern", "Confidence", "Loop", "Observed"), candidates),
    ):
        if rows:
            yield from (f"## {title}", table(header, rows))
