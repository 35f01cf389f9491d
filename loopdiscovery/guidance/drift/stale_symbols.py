"""`stale-symbol`: a Rule offers a function, type or module by name, and no code has that name.

Guides also name what belongs to libraries and to the agent's own tools. So a symbol counts only beside others that the
code does have, beside one of its files, as part of something that the code declares, or when history shows that the
code declared it as the line was written.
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
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule
from loopdiscovery.syntax.blocks import Block

# A name of several words, perhaps after its class, and perhaps with the brackets of a call.
_SYMBOL = re.compile(
    r"(?:(?P<owner>[A-Z]\w*+)(?:\.|::|#))?(?=\w{8})"
    r"(?P<name>_?(?:[A-Z]++|[a-z])[a-z\d]++(?:[A-Z]++[a-z\d]*+)++|_?[a-z][a-z\d]*+(?:_[a-z\d]++)++)(?:\(.*\))?"
)
_FROM_MODULE = re.compile(r"`(?:[ ,]++(?:and )?`\w++`)*+ (?:from|in) `([a-z_]\w*+(?:\.[a-z_]\w*+)++)`")
_SCHEMAS = ("schema.rb", "structure.sql", "schema.prisma")  # each has every table, a library's too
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
    owner: str | None


def detect(guides: Guides) -> Iterator[Drift]:
    groups: dict[tuple[str, Block], list[_Offer]] = defaultdict(list)
    for page, passages in guides.rules:
        for passage in passages:
            if passage.form is Form.CODE and (symbol := _SYMBOL.fullmatch(passage.text)):
                groups[page.path, passage.group].append(_Offer(page, passage, symbol["name"], symbol["owner"]))
    offers = [
        one
        for group in groups.values()
        for one in group
        if guides.history or len(group) > 1 or one.owner or _is_beside_code(guides, one) or _has_a_home(guides, one)
    ]
    if offers and not guides.code.is_whole:
        why = Reason("withheld.too-much-code", limit=guides.code.limit)
        guides.withheld.append(withhold(offers[0].page.path, offers[0].passage.line, offers[0].name, why))
        return
    offers = offers[:_MOST_SEARCHED]
    missing = {name for name in {one.name for one in offers} if not guides.code.has_any(_spellings(name))}
    lost = [one for one in offers if one.name in missing]
    placed = [one for one in lost if _has_a_home(guides, one) or _is_part_of_our_code(guides, one)]
    unproven = []
    for offer in lost:
        page, passage, name, _ = offer
        is_placed = any(one.name == name or (_is_with(one, offer) and _ends_alike(one, offer)) for one in placed)
        claim = symbol_claim(page.path, passage)
        if is_made_up(name):
            guides.withheld.append(claim.withheld(Reason("withheld.made-up-name")))
            continue
        meant = _reordered(guides, offer)
        is_ours = meant or is_placed or _is_ours(offer, [one for one in offers if _is_with(one, offer)], missing)
        if not is_ours and not (_is_particular(offer) and _is_beside_code(guides, offer)):
            unproven.append((offer, claim))
        elif guides.holds(claim):
            yield replace(_drift(offer, meant), is_doubtful=not is_ours)
    ours = _once_declared(guides, [offer for offer, claim in unproven if claim.stance is Stance.ASSERTS])
    for offer, claim in unproven:
        if offer.name in ours and claim.stance is Stance.ASSERTS:
            yield _drift(offer)
        else:
            guides.withheld.append(claim.withheld(Reason("withheld.no-sign-it-was-here")))


def _drift(offer: _Offer, meant: str = "") -> Drift:
    page, passage, name, _ = offer
    message = Reason("drift.dead-symbol", name=name)
    finding = new_finding(FindingRule.STALE_SYMBOL, page.path, passage.line, name, message, meant)
    return Drift(finding=finding, exposure=page.exposure, cause=f"symbol {name}", is_certain=bool(meant))


def _reordered(guides: Guides, offer: _Offer) -> str:
    """A name that the page and the code both have, of the same words. With `to`, another order is the reverse."""
    words = _WORD.findall(offer.name)
    if len(words) < _WORDS_OF_A_REAL_NAME or {"to", "from", "by", "for"} & set(map(str.lower, words)):
        return ""
    names = re.findall(rf"\b\w{{{len(offer.name)}}}\b", guides.snapshot.text(offer.page.path) or "")
    return next((one for one in names if sorted(_WORD.findall(one)) == sorted(words) and guides.code.has(one)), "")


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


def _ends_alike(one: _Offer, other: _Offer) -> bool:
    return one.owner == other.owner and _WORD.findall(one.name)[-1] == _WORD.findall(other.name)[-1]


def _has_a_home(guides: Guides, offer: _Offer) -> bool:
    """The text places it in a module of the project, or among the tables of its schema."""
    passage = offer.passage
    rest = passage.block.text[passage.start + len(passage.text) :]
    if module := _FROM_MODULE.match(rest):
        return bool(guides.locator.homes(module[1].replace(".", "/") + ".py", offer.page.bases))
    return re.match(r"` table\b", rest) is not None and any(map(guides.snapshot.named, _SCHEMAS))


def _is_part_of_our_code(guides: Guides, offer: _Offer) -> bool:
    """A member of a class that the code declares and that inherits nothing, or a function's name with a word added."""
    if offer.owner:
        return guides.code.has_match(offer.owner, r"\bclass ", r":\s*\n| ?\{|\n")
    *kept, last = _WORD.findall(offer.name)
    shorter = offer.name.removesuffix(last).rstrip("_")
    is_a_call = offer.passage.text.endswith(")")
    return is_a_call and len(kept) > 1 and guides.code.has_match(shorter, r"\b(?:def|fn|fun|func|function) ", r"\(")


def _spellings(name: str) -> list[str]:
    """A field that is `retryCount` on the wire may be `retry_count` in the code."""
    words = [word.lower() for word in _WORD.findall(name)]
    return list(dict.fromkeys([name.lower(), *(joiner.join(words) for joiner in ("_", "", "-"))]))


def _is_ours(offer: _Offer, group: list[_Offer], missing: set[str]) -> bool:
    """The code has others of its family, which share a word with it: listed right beside it, or as most of its list."""
    if offer.owner:
        return False  # a library's class may stand anywhere
    found = [one for one in group if one.name not in missing]
    words = {word.lower() for word in _WORD.findall(offer.name) if len(word) > 3}
    kin = [one for one in found if any(word.lower() in words for word in _WORD.findall(one.name))]
    heads_an_entry = offer.passage.start <= len("**`") and offer.passage.group is not offer.passage.block
    if kin and heads_an_entry and 3 * len(found) >= 2 * len(group):
        return True
    listed = [one for one in group if _are_listed_together(offer.passage, one.passage)]
    return len(listed) > 1 and any(one in kin for one in listed)


def _is_particular(offer: _Offer) -> bool:
    words = {word.lower() for word in _WORD.findall(offer.name) if len(word) > 3}
    return not offer.owner and len(words) >= _WORDS_OF_A_REAL_NAME


def _are_listed_together(one: Passage, other: Passage) -> bool:
    first, last = sorted((one, other), key=lambda passage: passage.start)
    between = one.block.text[first.start + len(first.text) : last.start]
    return one.block is other.block and _ONLY_NAMES.fullmatch(between) is not None


def _is_beside_code(guides: Guides, offer: _Offer) -> bool:
    paths = (code.text for code in offer.passage.block.codes if SOURCE_FILE.fullmatch(code.text))
    return any(guides.locator.homes(path, offer.page.bases) for path in paths)
