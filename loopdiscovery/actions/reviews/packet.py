"""Everything that can be reviewed in one run, and the bounded packet of what still waits."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.model.candidates import PatternId
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.leads import Lead
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import OUTCOMES, Decisions, Item, Outcome, Packet, Subject, WorkKind
from loopdiscovery.sources.episodes.clusters import cluster_signals
from loopdiscovery.sources.episodes.leads import Wordings
from loopdiscovery.sources.episodes.proposals import loop_id
from loopdiscovery.sources.episodes.wordings import Wording
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.syntax.plain_text import shorten

_MOST_ITEMS = {Subject.LEAD: 20, Subject.BLOCK: 10, Subject.LOOP: 20}
_MOST_EPISODES = 20
_MOST_EXCERPTS = 3
_LONGEST_TEXT = 160
_STEPS = ("judge", "lead", "name", "block", "loop", "pattern", "episodes", "answer")
_INSTRUCTIONS = tuple(
    Reason(f"review.step-{step}", kinds=tuple(WorkKind), patterns=tuple(PatternId)) for step in _STEPS
)


@dataclass(frozen=True, slots=True)
class Reviewable:
    item: Item
    episodes: tuple[str, ...] = ()  # all of them
    is_waiting: bool = True
    wording: Wording | None = None


def reviewables(analysis: Analysis) -> dict[str, Reviewable]:
    """By id. A loop that a review made stays the lead or the block that it was."""
    found: dict[str, Reviewable] = {}
    for each in (*_leads(analysis), *_blocks(analysis), *_loops(analysis)):
        found.setdefault(each.item.id, each)
    return found


def export_packet(analysis: Analysis) -> Packet:
    waiting = [each for each in reviewables(analysis).values() if each.is_waiting]
    taken: Counter[Subject] = Counter()
    items = []
    for each in waiting:
        taken[each.item.about] += 1
        if taken[each.item.about] <= _MOST_ITEMS[each.item.about]:
            items.append(each.item)
    # A loop's tasks are left out: the reviewing agent's own session would add to them, and make every packet stale.
    facts = sorted(" ".join((item.id, *(() if item.about is Subject.LOOP else item.episodes))) for item in items)
    name = short_id("packet", *facts, length=12)
    return Packet(
        packet=name,
        instructions=_INSTRUCTIONS,
        items=tuple(items),
        omitted=len(waiting) - len(items),
        template=Decisions(packet=name, decisions=()),
        notices=tuple(analysis.inquiry.notices),
        skipped=analysis.survey.snapshot.skipped,
    )


def _leads(analysis: Analysis) -> Iterator[Reviewable]:
    found = analysis.inquiry.tasks.wordings if analysis.inquiry.tasks else Wordings()
    wordings = {wording.id: wording for wording in found.open}
    for lead in analysis.leads:
        yield _lead(lead, wordings.get(lead.id), analysis.scope.excerpts)
    for wording in found.reviewed.values():
        yield replace(_lead(wording.lead(excerpts=False), wording, excerpts=False), is_waiting=False)


def _lead(lead: Lead, wording: Wording | None, excerpts: bool) -> Reviewable:
    item = replace(_item(lead.id, Subject.LEAD, lead.title, lead.episodes), kind=lead.kind, terms=lead.terms)
    if wording is None:  # notes are not tasks, so no review can make them an observed loop
        item = replace(item, count=lead.count, choices=(Outcome.REJECT, Outcome.SKIP))
    elif excerpts:
        texts = list(dict.fromkeys(shorten(asks[0].text, _LONGEST_TEXT) for asks in wording.by_task.values()))
        item = replace(item, excerpts=tuple(texts[-_MOST_EXCERPTS:]))
    return Reviewable(item, lead.episodes, wording=wording)


def _blocks(analysis: Analysis) -> Iterator[Reviewable]:
    judged = {review.id: review.episodes for review in analysis.inquiry.reviews}
    blocks: dict[str, tuple[Reason, list[str]]] = {}
    for cluster in cluster_signals(list(analysis.episodes)):
        if cluster.kind is SignalKind.BLOCK:
            trigger = cluster.signature.trigger
            code = "review.command-stopped" if cluster.signal.subject else "review.call-stopped"
            title = Reason(code, call=trigger, control=cluster.signature.procedure)
            episodes = blocks.setdefault(loop_id(cluster.kind, cluster.signature), (title, []))[1]
            episodes += (match.episode.id for match in cluster.matches)
    for name, (title, episodes) in blocks.items():
        is_waiting = not set(episodes) <= set(judged.get(name, ()))
        yield Reviewable(_item(name, Subject.BLOCK, title, tuple(episodes)), tuple(episodes), is_waiting)


def _loops(analysis: Analysis) -> Iterator[Reviewable]:
    for dossier in analysis.dossiers:
        loop, episodes = dossier.loop, tuple(match.episode.id for match in dossier.matches)
        item = replace(_item(loop.id, Subject.LOOP, loop.title, episodes), kind=loop.recurrence)
        if not episodes:  # a pattern is named on what episodes show
            item = replace(item, choices=(Outcome.SKIP,))
        is_open = not (loop.reviewed_by or dossier.is_settled)
        yield Reviewable(item, episodes, is_open)


def _item(name: str, about: Subject, title: str, episodes: tuple[str, ...]) -> Item:
    return Item(
        id=name,
        about=about,
        title=Reason("review.title", title=title),
        count=len(episodes),
        choices=OUTCOMES[about],
        episodes=episodes[-_MOST_EPISODES:],
    )
