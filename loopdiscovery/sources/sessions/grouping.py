"""Asks that are worded alike.

They are taken oldest first, and weighed only against earlier ones, so later sessions never regroup earlier asks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, filterfalse

from loopdiscovery.model.ids import short_id
from loopdiscovery.sources.sessions.asks import MIN_SHARED_TERMS, Ask
from loopdiscovery.syntax.similarity import TfIdf, Vector, cosine

_MIN_COSINE = 0.5
_FOUNDERS = 8  # only the first asks shape a group, so that it cannot drift
_INDEXED_TERMS = 10
_GROUPS_PER_PAIR = 12  # those used last
_MOST_COMPARED = 10
_FIRST_WEIGHING = 64
# Among a few asks, the very words that repeat would look common and weigh least. Empty documents temper that.
_PRIOR = [()] * 200
_CORE_SHARES = (0.66, 0.9, 0.4)
_FINGERPRINT_LENGTH = 4  # about 14 bits: enough to tell a few leads apart, and far too few to give back their words

Pair = tuple[str, str]


@dataclass(eq=False, slots=True)
class Group:
    asks: list[Ask] = field(default_factory=list)
    centre: Vector = field(default_factory=dict)
    _sum: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, ask: Ask, vector: Vector) -> None:
        self.asks.append(ask)
        if len(self.asks) <= _FOUNDERS:
            for term, weight in vector.items():
                self._sum[term] += weight
            length = math.hypot(*self._sum.values())
            self.centre = {term: weight / length for term, weight in self._sum.items()}


class _Index:
    """For each pair of terms, the groups that last used it."""

    def __init__(self) -> None:
        self._groups: defaultdict[str, dict[str, tuple[Group, ...]]] = defaultdict(dict)

    def near(self, pairs: Iterable[Pair]) -> list[Group]:
        """Those that have the most of these pairs."""
        hits = Counter(chain.from_iterable([self._groups[one].get(other, ()) for one, other in pairs]))
        return sorted(hits, key=hits.__getitem__, reverse=True)[:_MOST_COMPARED]

    def use(self, pairs: list[Pair], group: Group) -> None:
        alone, is_founding = (group,), len(group.asks) <= _FOUNDERS
        for one, other in pairs:
            recent = self._groups[one].get(other, ())
            if group in recent:
                at = recent.index(group)
                self._groups[one][other] = recent[:at] + recent[at + 1 :] + alone
            elif is_founding:
                self._groups[one][other] = recent[1 - _GROUPS_PER_PAIR :] + alone


def group_asks(asks: list[Ask]) -> list[list[Ask]]:
    groups: list[Group] = []
    index = _Index()
    weights, next_weighing = TfIdf(_PRIOR), _FIRST_WEIGHING
    for seen, ask in enumerate(asks):
        if seen == next_weighing:
            weights, next_weighing = TfIdf([*_PRIOR, *(earlier.spellings for earlier in asks[:seen])]), seen * 2
        terms = list(ask.spellings)
        vector = weights.vector(terms)
        pairs = list(combinations(sorted(terms[:_INDEXED_TERMS]), 2))
        light = _too_light_to_match(vector)
        group = _closest(vector, index.near(filterfalse(light.issuperset, pairs)))
        if group is None:
            groups.append(group := Group())
        group.add(ask, vector)
        index.use(pairs, group)
    return [group.asks for group in groups]


def _too_light_to_match(vector: Vector) -> set[str]:
    """The commonest terms, which even together cannot make a match. They are also those that lead to most groups."""
    lightest_first = sorted(vector, key=vector.__getitem__)
    reaches = accumulate(vector[term] ** 2 for term in lightest_first)  # the square of the cosine that they can give
    return {term for term, reach in zip(lightest_first, reaches, strict=True) if round(reach, 5) < _MIN_COSINE**2}


def _closest(vector: Vector, groups: list[Group]) -> Group | None:
    scores = {group: cosine(vector, group.centre) for group in groups}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and round(scores[best], 6) >= _MIN_COSINE else None


def one_request_each(groups: Iterable[list[Ask]]) -> list[list[list[Ask]]]:
    """Groups that are one request in several wordings: one has all the other's terms, and few more.

    The group of the most tasks comes first in each list, and only it takes others in, so that joins do not chain.
    """
    requests: list[list[list[Ask]]] = []
    indexed: set[str] = set()
    by_pair: defaultdict[Pair, list[tuple[set[str], list[list[Ask]]]]] = defaultdict(list)
    for tasks, asks in sorted(((len({ask.task.id for ask in one}), one) for one in groups), key=lambda one: -one[0]):
        terms = set((shared_terms(asks) if asks[1:] else list(asks[0].spellings))[:_INDEXED_TERMS])
        near = (one for pair in combinations(sorted(terms & indexed), 2) for one in by_pair.get(pair, ()))
        parts = next((parts for theirs, parts in near if _is_rewording(terms, theirs)), None)
        if parts is None:
            requests.append(parts := [])
            if tasks > 1:
                indexed |= terms
                for pair in combinations(sorted(terms), 2):
                    by_pair[pair] = [*by_pair[pair], (terms, parts)][:_GROUPS_PER_PAIR]
        parts.append(asks)
    return requests


def _is_rewording(one: set[str], other: set[str]) -> bool:
    return (one <= other or other <= one) and 2 * len(one & other) >= len(one | other)


def shared_terms(asks: list[Ask], share: float = _CORE_SHARES[0]) -> list[str]:
    """The terms of most of the asks, in the order in which they were first typed."""
    counts = Counter(term for ask in asks for term in ask.spellings)
    return [term for term, count in counts.items() if count >= share * len(asks)]


def fingerprints(asks: list[Ask]) -> list[str]:
    """To know a wording again in other sessions. The first is stored; the rest allow for a term that comes and goes."""
    cores = (sorted(shared_terms(asks, share)) for share in _CORE_SHARES)
    return [short_id(*core, length=_FINGERPRINT_LENGTH) for core in cores if len(core) >= MIN_SHARED_TERMS]
