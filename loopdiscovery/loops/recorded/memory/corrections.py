"""Corrections that were noted more than once, and that no guide has taken up."""

from collections import defaultdict

from loopdiscovery.loops.recorded.memory.notebook import Notebook
from loopdiscovery.loops.recorded.memory.wording import Wording
from loopdiscovery.loops.recorded.memory.written import SAYS_THE_SAME, Written
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Loop
from loopdiscovery.model.words import Confidence, Decision, EvidenceState, Recurrence
from loopdiscovery.stores.memory.entry import Entry, EntryType

_REPEATED = 2
_MOST_WORTH = 29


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


def correction_loop(group: list[Entry], book: Notebook) -> Loop:
    shared = [tag for tag in group[0].tags if all(tag in entry.tags for entry in group)]
    about = f"about {topic}" if (topic := book.topic(shared)) else f"like {book.name} note {group[0].id}"
    return Loop(
        id=short_id("corrections", book.ref(group[0]), group[0].created_at),
        title=f"{len(group)} corrections {about} are in no Rule",
        signature=f"corrections {about}",
        recurrence=Recurrence.DECLARED,
        decision=Decision.NEEDS_EVIDENCE,
        coverage=Coverage(EvidenceState.MISSING),
        current_owner=None,
        proposed_owner=None,
        confidence=Confidence.LOW,
        priority_score=min(15 + len(group), _MOST_WORTH),
        gap="no guide has their wording",
        action="If they make one point, add it to memory as a confirmed pattern, or to a Rule",
        acceptance="the same correction is not needed again",
        missing_proof=("that they are one correction, made in independent tasks: a note is not a Task Episode",),
        evidence=book.evidence(group),
    )
