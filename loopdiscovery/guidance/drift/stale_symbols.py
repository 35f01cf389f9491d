"""`stale-symbol`: a Rule offers a function, type or module by name, and no code has that name.

Guides also name what belongs to libraries and to the agent's own tools. So a symbol counts only beside others that the
code does have, beside one of its files, or when history shows that the code declared it as the line was written.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.guidance.claims.cited_paths import SOURCE_FILE, is_made_up
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.syntax.blocks import Block

# A name of several words, alone or with the brackets of a call.
_SYMBOL = re.compile(
    r"(?=\w{8})(_?[A-Za-z][a-z\d]++(?:[A-Z]++[a-z\d]*+)++|_?[a-z][a-z\d]*+(?:_[a-z\d]++)++)(?:\(.*\))?"
)
_WORD = re.compile(r"[A-Z]*[a-z\d]+|[A-Z]+")
_ONLY_NAMES = re.compile(r"`(?:[\s,/]++(?:and |or )?`[^`]*+`){0,8}?[\s,/]++(?:and |or )?`")
_WORDS_OF_A_REAL_NAME = 3
_MOST_SEARCHED = 500
_MOST_DATED = 6
_MOST_OLD_TREES = 2
_MOST_OLD_FILES = 2000


class _Offer(NamedTuple):
    page: Page
    passage: Passage
    name: str


def detect(guides: Guides) -> Iterator[Drift]:
    groups: dict[tuple[str, Block], list[_Offer]] = defaultdict(list)
    for page, passages in guides.rules:
        for passage in passages:
            if passage.form is Form.CODE and (symbol := _SYMBOL.fullmatch(passage.text)):
                groups[page.path, passage.group].append(_Offer(page, passage, symbol[1]))
    offers = [
        one
        for group in groups.values()
        for one in group
        if guides.history or len(group) > 1 or _is_beside_code(guides, one)
    ]
    if offers and not guides.code.is_whole:
        why = Reason("withheld.too-much-code", limit=guides.code.limit)
        guides.withheld.append(withhold(offers[0].page.path, offers[0].passage.line, offers[0].name, why))
        return
    offers = offers[:_MOST_SEARCHED]
    missing = {name for name in {one.name for one in offers} if not guides.code.has_any(_spellings(name))}
    unproven = []
    for offer in (one for one in offers if one.name in missing):
        page, passage, name = offer
        claim = symbol_claim(page.path, passage)
        if is_made_up(name):
            guides.withheld.append(claim.withheld(Reason("withheld.made-up-name")))
        elif not _is_ours(guides, offer, [one for one in offers if _is_with(one, offer)], missing):
            unproven.append((offer, claim))
        elif guides.holds(claim):
            yield _drift(offer)
    ours = _once_declared(guides, [offer for offer, claim in unproven if claim.stance is Stance.ASSERTS])
    for offer, claim in unproven:
        if offer.name in ours and claim.stance is Stance.ASSERTS:
            yield _drift(offer)
        else:
            guides.withheld.append(claim.withheld(Reason("withheld.no-sign-it-was-here")))


def _drift(offer: _Offer) -> Drift:
    page, passage, name = offer
    finding = new_finding(
        FindingRule.STALE_SYMBOL, page.path, passage.line, name, Reason("drift.dead-symbol", name=name)
    )
    return Drift(finding=finding, exposure=page.exposure, cause=f"symbol {name}")


def _once_declared(guides: Guides, offers: list[_Offer]) -> set[str]:
    """Old code is read whole, so only as it was when the first of these lines were written."""
    if not (history := guides.history) or len(guides.snapshot.files) > _MOST_OLD_FILES:
        return set()
    origins = {
        one.id: one
        for offer in offers[:_MOST_DATED]
        if (one := history.introduced(offer.page.path, offer.passage.line))
    }
    names = sorted({offer.name for offer in offers})
    return {name for commit in list(origins.values())[:_MOST_OLD_TREES] for name in history.defined_at(commit, names)}


def _is_with(one: _Offer, other: _Offer) -> bool:
    return one.page is other.page and one.passage.group is other.passage.group


def _spellings(name: str) -> list[str]:
    """A field that is `retryCount` on the wire may be `retry_count` in the code."""
    words = [word.lower() for word in _WORD.findall(name)]
    return list(dict.fromkeys([name.lower(), *(joiner.join(words) for joiner in ("_", "", "-"))]))


def _is_ours(guides: Guides, offer: _Offer, group: list[_Offer], missing: set[str]) -> bool:
    """The code has others of its family, which share a word with it: listed right beside it, or as most of its list."""
    found = [one for one in group if one.name not in missing]
    words = {word.lower() for word in _WORD.findall(offer.name) if len(word) > 3}
    kin = [one for one in found if any(word.lower() in words for word in _WORD.findall(one.name))]
    heads_an_entry = offer.passage.start <= len("**`") and offer.passage.group is not offer.passage.block
    if kin and heads_an_entry and 3 * len(found) >= 2 * len(group):
        return True
    listed = [one for one in group if _are_listed_together(offer.passage, one.passage)]
    if len(listed) > 1 and any(one in kin for one in listed):
        return True
    return len(words) >= _WORDS_OF_A_REAL_NAME and _is_beside_code(guides, offer)


def _are_listed_together(one: Passage, other: Passage) -> bool:
    first, last = sorted((one, other), key=lambda passage: passage.start)
    between = one.block.text[first.start + len(first.text) : last.start]
    return one.block is other.block and _ONLY_NAMES.fullmatch(between) is not None


def _is_beside_code(guides: Guides, offer: _Offer) -> bool:
    paths = (code.text for code in offer.passage.block.codes if SOURCE_FILE.fullmatch(code.text))
    return any(guides.locator.homes(path, offer.page.bases) for path in paths)
