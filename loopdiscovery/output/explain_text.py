"""`explain` for a terminal: the card, and then the evidence."""

from collections.abc import Sequence

from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reports import Explanation
from loopdiscovery.model.words import Enforcement, Role
from loopdiscovery.output import phrases
from loopdiscovery.output.card import explanation_fields
from loopdiscovery.output.terminal import Page
from loopdiscovery.output.text import coloured, heading, loop_title
from loopdiscovery.syntax.plain_text import listed, shorten

_EVIDENCE_SHOWN = 8

_MOST_HELD_SHOWN = 2


def explanation_text(report: Explanation, *, scope_options: str) -> str:
    page, loop = Page(), report.loop
    loop_title(page, loop, report.rank)
    for label, text in explanation_fields(report):
        page.field(label, text, indent=3)
    if report.draft.patch:
        page.field("Draft", ". ".join([f"Changes {listed(report.draft.paths)}", *report.draft.notes]), indent=3)
        page.command(
            "", " ".join(filter(None, ("loopdiscovery explain", loop.id, scope_options, "--format patch"))), indent=3
        )
    elif report.card:
        page.field("Draft", f"none: {report.draft.reason}", indent=3)
    for role, name in ((Role.PRIMARY, "Evidence"), (Role.SUPPORTING, "Supporting")):
        _evidence(page, name, [evidence for evidence in loop.evidence if evidence.role is role])
    held = [chain for chain in report.chains if chain.enforcement is Enforcement.ENFORCED]
    folded = held if report.card and len(held) > _MOST_HELD_SHOWN else []  # they would bury what is to be mended
    for chain in (chain for chain in report.chains if chain not in folded):
        page.blank()
        page.line((chain.tool, "bold"), "  ", coloured(chain.enforcement), f": {chain.note}")
        _hops(page, "Rule", chain.from_duty)
        _hops(page, "CI", chain.from_gate)
    if folded:
        page.blank()
        page.field("Enforced", f"{', '.join(dict.fromkeys(chain.tool for chain in folded))} (--format json shows how)")
    return str(page)


def _evidence(page: Page, name: str, evidence: list[Evidence]) -> None:
    if evidence:
        heading(page, name)
    for item in evidence[:_EVIDENCE_SHOWN]:
        page.line((phrases.evidence_source(item), "cyan"), f"  {item.note}", indent=3)
    if len(evidence) > _EVIDENCE_SHOWN:
        page.line(f"and {len(evidence) - _EVIDENCE_SHOWN} more (--format json)", indent=3)


def _hops(page: Page, label: str, hops: Sequence[Hop]) -> None:
    for depth, hop in enumerate(hops):
        place = (str(hop.place), "cyan")
        page.field("" if depth else label, "→ " if depth else "", place, f"  {shorten(hop.text, 100)}", indent=3)
