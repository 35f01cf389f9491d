"""Asks that are worded alike.

They are taken oldest first, and weighed only against earlier ones, so later sessions never regroup earlier asks.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import combinations

from loopdiscovery.loops.leads.asks import MIN_SHARED_TERMS, Ask
from loopdiscovery.model.ids import short_id
from loopdiscovery.text.similarity import TfIdf, Vector, cosine

_MIN_COSINE = 0.5
_FOUNDERS = 8  # only the first asks shape a group, so that it cannot drift
_INDEXED_TERMS = 10
_GROUPS_PER_PAIR = 12  # those used last; this bounds the comparisons for one ask
_FIRST_WEIGHING = 64
# Among a few asks, the very words that repeat would look common and weigh least. Empty documents temper that.
_PRIOR = [()] * 200
_CORE_SHARES = (0.66, 0.9, 0.4)
_FINGERPRINT_LENGTH = 4  # about 14 bits: enough to tell a few leads apart, and far too few to give back their words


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


def group_asks(asks: list[Ask]) -> list[list[Ask]]:
    groups: list[Group] = []
    by_pair: defaultdict[tuple[str, ...], dict[Group, None]] = defaultdict(dict)
    weights, next_weighing = TfIdf(_PRIOR), _FIRST_WEIGHING
    for seen, ask in enumerate(asks):
        if seen == next_weighing:
            weights, next_weighing = TfIdf([*_PRIOR, *(earlier.spellings for earlier in asks[:seen])]), seen * 2
        vector = weights.vector(list(ask.spellings))
        pairs = list(combinations(sorted(list(ask.spellings)[:_INDEXED_TERMS]), MIN_SHARED_TERMS))
        near = dict.fromkeys(group for pair in pairs for group in by_pair[pair])
        group = max(near, key=lambda one: cosine(vector, one.centre), default=None)
        if group is None or round(cosine(vector, group.centre), 6) < _MIN_COSINE:
            groups.append(group := Group())
        group.add(ask, vector)
        for pair in pairs:
            if len(group.asks) <= _FOUNDERS or group in by_pair[pair]:
                _use(by_pair[pair], group)
    return [group.asks for group in groups]


def shared_terms(asks: list[Ask], share: float = _CORE_SHARES[0]) -> list[str]:
    """The terms of most of the asks, in the order in which they were first typed."""
    counts = Counter(term for ask in asks for term in ask.spellings)
    return [term for term, count in counts.items() if count >= share * len(asks)]


def fingerprints(asks: list[Ask]) -> list[str]:
    """To know a wording again in other sessions. The first is stored; the rest allow for a term that comes and goes."""
    cores = (sorted(shared_terms(asks, share)) for share in _CORE_SHARES)
    return [short_id(*core, length=_FINGERPRINT_LENGTH) for core in cores if len(core) >= MIN_SHARED_TERMS]


def _use(recent: dict[Group, None], group: Group) -> None:
    recent.pop(group, None)
    recent[group] = None
    if len(recent) > _GROUPS_PER_PAIR:
        del recent[next(iter(recent))]
