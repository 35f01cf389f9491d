"""Review packets and stored reviews, for people."""

from collections.abc import Sequence

from loopdiscovery.model.reviews import Item, Packet, Review
from loopdiscovery.output.json import render_json
from loopdiscovery.output.markup import code, document, prose
from loopdiscovery.output.terminal import Page
from loopdiscovery.output.wording import say
from loopdiscovery.sources.reviews import verdict_of
from loopdiscovery.syntax.plain_text import counted

_NOTHING_WAITS = "Nothing waits for a review. Leads and blocks come from sessions (--include sessions)."


def packet_text(packet: Packet) -> str:
    page = Page()
    page.line((f"Packet {packet.packet}", "bold"), f" · {_size(packet)}")
    for item in packet.items:
        page.blank()
        page.field(item.id, (_facts(item), "cyan"), f" · {item.title}")
        for label, text in _details(item):
            page.field("", (f"{label}  ", "dim"), text)
    page.blank()
    hint = "Decide with `loopdiscovery review DECISION ID` and the same scope options, or in bulk with `review apply`."
    page.line(hint if packet.items else _NOTHING_WAITS)
    return str(page)


def packet_markdown(packet: Packet) -> str:
    blocks = [f"# Review packet {packet.packet}", _size(packet), "## Instructions"]
    blocks.append("\n".join(f"- {line}" for line in packet.instructions))
    for item in packet.items:
        details = [*_details(item), *([("episodes", ", ".join(item.episodes))] if item.episodes else [])]
        blocks += [f"## {item.id}: {_facts(item)}", prose(item.title)]
        blocks.append("\n".join(f"- {label}: {code(text)}" for label, text in details))
    return document([*blocks, "## Template", f"```json\n{render_json(packet.template)}```"])


def reviews_text(reviews: Sequence[Review], *, closing: Sequence[str] = ()) -> str:
    page = Page()
    for review in reviews:
        named = [f"{review.kind or 'named'} `{review.name}`" if review.name else "", review.owner]
        page.field(review.id, " · ".join(filter(None, (f"{review.about} {say(verdict_of(review))}", *named))))
        if review.title:
            page.field("", (review.title, "dim"))
    for line in closing:
        page.line(line)
    return str(page)


def _size(packet: Packet) -> str:
    return counted(len(packet.items), "item") + (
        f", and {packet.omitted} more once these are decided" if packet.omitted else ""
    )


def _facts(item: Item) -> str:
    count = counted(item.count, "task" if item.episodes else "note") if item.count else ""
    return " · ".join(filter(None, (item.about, item.kind, count)))


def _details(item: Item) -> list[tuple[str, str]]:
    terms = [("words", ", ".join(item.terms))] if item.terms else []
    return [*terms, *(("typed", text) for text in item.excerpts or ()), ("decide", ", ".join(item.choices))]
