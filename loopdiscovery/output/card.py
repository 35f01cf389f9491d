"""The labelled lines that open `explain`, the same in every format."""

from loopdiscovery.model.reports import Explanation
from loopdiscovery.output import phrases


def explanation_fields(report: Explanation) -> list[tuple[str, str]]:
    card, summary, details = report.card, phrases.loop_fields(report.loop), phrases.detail_fields(report.loop)
    if card is None:
        return [*summary, *details]
    return [
        *summary,
        ("Trigger", card.trigger),
        ("Inspect", ", ".join(card.inspect)),
        ("Check", f"`{card.check}`" if card.check else "no command is known for it"),
        ("Leaves", card.leaves),
        ("Stop if", card.stop_if),
        ("Approval", card.approval),
        *details,
    ]
