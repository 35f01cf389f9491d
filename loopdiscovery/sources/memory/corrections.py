"""Corrections that were noted more than once, and that no guide has taken up."""

from collections import defaultdict

from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Confidence, Recurrence
from loopdiscovery.sources.memory.notebook import Notebook
from loopdiscovery.sources.memory.wording import Wording
from loopdiscovery.sources.memory.written import SAYS_THE_SAME, Written
from loopdiscovery.stores.memory.entry import Entry, EntryType

_REPEATED = 2


def unpromoted(book: Notebook, written: Written) -> list[list[Entry]]:
    """Groups that share a tag or their wording, the largest first. A note is in one group at most."""
    corrections = [one for one in book.entries if one.type is EntryType.CORRECTION and not written.guide(one.content)]
    by_tag = defaultdict(list)
    for at, entry in enumerate(corrections):
        for tag in entry.tags:
            by_tag[tag].append(at)
    wording, groups = Wording([entry.content for entry in corrections]), []
    left = set(range(len(corrections)))

    def take(members: list[int]) -> None:
        if len(free := sorted(left.intersection(members))) >= _REPEATED:
            left.difference_update(free)
            groups.append([corrections[at] for at in free])

    for members in sorted(by_tag.values(), key=len, reverse=True):
        take(members)
    for at, entry in enumerate(corrections):
        if at in left:
            take(wording.holding(entry.content, SAYS_THE_SAME))
    return sorted(groups, key=len, reverse=True)


def repeated_correction(group: list[Entry], book: Notebook) -> Proposal:
    topic = book.topic([tag for tag in group[0].tags if all(tag in entry.tags for entry in group)])
    code = "memory.corrections-about" if topic else "memory.corrections-like"
    return Proposal(
        title=Reason(code, count=len(group), topic=topic, store=book.name, note=str(group[0].id)),
        standing=Standing.UNPROVEN,
        why=Reason("memory.corrections-why"),
        fix=Reason("memory.corrections-fix"),
        done_if=Reason("memory.corrections-done"),
        confidence=Confidence.LOW,
        signature=f"corrections about {topic}" if topic else f"corrections like {book.name} note {group[0].id}",
        recurrence=Recurrence.DECLARED,
        missing_proof=(Reason("memory.corrections-proof"),),
        evidence=book.evidence(group),
    )
