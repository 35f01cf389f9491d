"""The labelled lines that open `explain`, the same in every format."""

from loopdiscovery.model.reports import Explanation
from loopdiscovery.output import phrases

_ON_THE_CARD = ("Do", "Done if")


def explanation_fields(report: Explanation) -> list[tuple[str, str]]:
    card, summary, details = report.card, phrases.loop_fields(report.loop), phrases.detail_fields(report.loop)
    if card is None:
        return [*summary, *details]
    return [
        *((label, text) for label, text in summary if label not in _ON_THE_CARD),
        ("Trigger", card.trigger),
        ("Inspect", ", ".join(card.inspect)),
        ("Do", card.action),
        ("Check", f"`{card.check}`" if card.check else "no command is known for it"),
        ("Done if", card.done_if),
        ("Stop if", card.stop_if),
        ("Leaves", card.leaves),
        ("Approval", card.approval),
        *details,
    ]
