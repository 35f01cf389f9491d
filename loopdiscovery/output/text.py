"""`discover` and `inventory` for a terminal."""

from collections.abc import Container
from itertools import groupby

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Loop
from loopdiscovery.model.reports import AssetList, Discovery
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin
from loopdiscovery.output import phrases
from loopdiscovery.output.terminal import Page, Piece
from loopdiscovery.syntax.plain_text import counted, shorten

_SUMMARY_LABEL = 11
_COLOURS = {
    **dict.fromkeys(("enforced", "wired", "covered", "try-existing"), "green"),
    **dict.fromkeys(("partial", "present", "warning", "extend", "create"), "yellow"),
    **dict.fromkeys(("unenforced", "error", "repair"), "red"),
}


def discovery_text(report: Discovery, *, show_all: bool, scope_options: str, drafted: Container[str] = ()) -> str:
    """`drafted` has the ids of the handoffs for which `explain` has a patch."""
    page = Page()
    page.line((phrases.repository_name(report.repository), "bold"), " · " + " · ".join(phrases.what_was_read(report)))
    for rank, loop in enumerate(report.handoffs, 1):
        page.blank()
        loop_title(page, loop, rank)
        for label, text in phrases.loop_fields(loop):
            is_ready = label == phrases.FIX and loop.id in drafted
            page.field(label, text, indent=3, aside=("patch ready", "green") if is_ready else "")
    if not report.handoffs:
        page.blank()
        page.line(("Nothing to hand off", "bold"), f": {report.summary.nothing_to_hand_off}.")
    if show_all:
        _everything(page, report)
    page.blank()
    for label, text in phrases.summary_fields(report.summary):
        page.field(label, text, label_width=_SUMMARY_LABEL)
    if report.handoffs:
        command = f"loopdiscovery explain 1 {scope_options}"
        page.command("Next", command.rstrip(), label_width=_SUMMARY_LABEL)
    if lead := report.summary.first_lead:
        words = ("loopdiscovery explain", lead, scope_options, "" if "--excerpts" in scope_options else "--excerpts")
        page.command("Lead", " ".join(filter(None, words)), label_width=_SUMMARY_LABEL)
    return str(page)


def assets_text(report: AssetList, *, show_all: bool) -> str:
    page = Page()
    page.line((phrases.repository_name(report.repository), "bold"), f" · {counted(len(report.assets), 'asset')}")
    shown = [asset for asset in report.assets if show_all or asset.origin in (Origin.PROJECT, Origin.LOCAL)]
    shown.sort(key=lambda asset: list(AssetKind).index(asset.kind))
    for kind, group in groupby(shown, lambda asset: asset.kind):
        assets = list(group)
        heading(page, phrases.asset_count(kind, len(assets)))
        for asset in assets:
            _asset(page, asset)
    if hidden := len(report.assets) - len(shown):
        page.blank()
        page.line(f"{counted(hidden, 'asset')} in fixtures or shipped to others, not wired here (--all)")
    if not report.assets:
        page.line("No Rule, Skill, Hook, Gate, command, subagent, MCP server, script or automation was found.")
    return str(page)


def loop_title(page: Page, loop: Loop, rank: int | None) -> None:
    page.field(str(rank or ""), (loop.title, "bold"), label_width=3 if rank else 0, aside=(loop.extent, "cyan"))


def _everything(page: Page, report: Discovery) -> None:
    if report.loops:
        heading(page, counted(len(report.loops), "loop"))
    for loop in report.loops:
        page.field(loop.id, coloured(loop.decision), f" · {phrases.loop_class(loop)} · {loop.title}", indent=3)
    if report.leads:
        heading(page, counted(len(report.leads), "uncertain lead"))
    for lead in report.leads:
        page.field(lead.id, phrases.lead_line(lead), indent=3)
    _facts(page, report)


def _facts(page: Page, report: Discovery) -> None:
    if report.duties:
        heading(page, counted(len(report.duties), "statement of a duty", "statements of duties"))
    for duty in report.duties:
        page.field(duty.loop, coloured(duty.enforcement), f" {duty.path}:{duty.line}  {shorten(duty.text)}", indent=3)
    if report.findings:
        heading(page, counted(len(report.findings), "finding"))
    for finding in report.findings:
        page.field(finding.rule, f"{finding.path}:{finding.line}  {finding.message}", indent=3, label_width=18)
    if report.withheld:
        heading(page, f"{len(report.withheld):,} seen and not reported")
    for held in report.withheld:
        page.line((f"{held.path}:{held.line}", "cyan"), f"  {shorten(held.target, 60)}: {held.message}", indent=3)
    if report.candidates:
        heading(page, counted(len(report.candidates), "candidate"))
    for one in report.candidates:
        page.field(one.loop, (one.pattern_id, "cyan"), f" · {one.confidence} · {one.observed_behavior}", indent=3)


def _asset(page: Page, asset: Asset) -> None:
    place = asset.path if asset.line == 1 else f"{asset.path}:{asset.line}"
    facts = [
        "" if asset.name in asset.path else asset.name,
        ", ".join(host for host, state in asset.hosts.items() if state is EvidenceState.WIRED),
        {True: "can block", False: "cannot block", None: ""}[asset.can_block],
        "" if asset.observed is EvidenceState.UNOBSERVED else asset.observed,
    ]
    page.field(asset.configured, (place, "cyan"), *(f" · {fact}" for fact in facts if fact), indent=3)
    page.field("", asset.reason + "".join(f"; also at {alias}" for alias in asset.aliases), indent=3)


def heading(page: Page, text: str) -> None:
    page.blank()
    page.line((text, "bold"))


def coloured(word: str) -> Piece:
    return word, _COLOURS.get(word, "")
