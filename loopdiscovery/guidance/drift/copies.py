"""`duplicate-asset` and `contradiction`: hand-kept copies of a Skill or an instruction file, still equal or drifted.

Symlinks, imports and generated files are not copies, since one edit reaches them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, FindingRule
from loopdiscovery.repo.paths import basename, parent

INSTALLED_MARK = "<!-- Installed by `loopdiscovery skill --install`:"  # one command renews every such copy

# A copy rightly differs in the name of its host, of its own file, and in the mark that calls a Skill.
_HOST_WORDS = re.compile(
    r"mdc:|\.\w+/(?:rules|steering|instructions|skills)/|(?:\.instructions)?\.mdc?\b|claude(?: code|\.ai/code)?|codex"
    r"|gemini(?: cli)?|(?:github )?copilot|cursor|opencode|kiro|windsurf|cline|qwen|agents?"
)
_FEWEST_LINES = 3
_SHARED_BY_COPIES = 0.6  # of the longer file's lines
_MAX_COMPARED = 12
_LONGEST_QUOTE = 80

_Lines = dict[str, int]  # each line's words, and its number


def detect(guides: Guides) -> Iterator[Drift]:
    families: dict[tuple[str, str], list[Page]] = defaultdict(list)
    for page in guides.pages:
        guide = page.guide
        if guide and guide.path == page.path and guide.generated_from is None and (family := _family(guide)):
            families[guide.scope, family].append(page)
    for pages in families.values():
        if len(pages) > 1 and not all(INSTALLED_MARK in (guides.snapshot.text(page.path) or "") for page in pages):
            pages.sort(key=_original_first)
            yield from _compared(guides, pages[:_MAX_COMPARED])
            for page in pages[_MAX_COMPARED:]:
                why = Reason("withheld.too-many-copies", limit=_MAX_COMPARED)
                guides.withheld.append(withhold(page.path, 1, pages[0].path, why))


def _family(guide: Guide) -> str | None:
    """Equal for files that could be copies of each other."""
    if guide.kind is AssetKind.SKILL:
        return f"skill {basename(parent(guide.path))}"
    if guide.kind is not AssetKind.RULE:
        return None
    is_one_of_many = parent(guide.path).endswith(("rules", "instructions", "steering"))
    return f"rule {basename(guide.path).partition('.')[0]}" if is_one_of_many else "instructions"


def _original_first(page: Page) -> tuple[bool, bool, str]:
    is_neutral = basename(page.path) == "AGENTS.md" or ".agents/" in page.path
    return not is_neutral, "claude" not in page.path.lower(), page.path


def _compared(guides: Guides, pages: list[Page]) -> Iterator[Drift]:
    lines = {page.path: _lines(guides.snapshot.markdown(page.path).body) for page in pages}
    copies: set[str] = set()
    for original, copy in combinations(pages, 2):
        ours, theirs = lines[copy.path], lines[original.path]
        shared = len(ours.keys() & theirs.keys())
        is_copy = shared >= max(_FEWEST_LINES, _SHARED_BY_COPIES * max(len(ours), len(theirs)))
        is_equal = bool(ours) and ours.keys() == theirs.keys()
        if copy.path in copies:
            continue
        if is_copy or (is_equal and not copy.is_rule):
            copies.add(copy.path)
            yield _drift(guides, copy, original.path, ours, theirs)
        elif is_equal:
            why = Reason("withheld.copy-too-short", original=original.path)
            guides.withheld.append(withhold(copy.path, 1, original.path, why))


def _lines(body: str) -> _Lines:
    found: _Lines = {}
    for number, line in enumerate(body.lower().split("\n"), 1):
        words = " ".join(re.findall(r"\w+", _HOST_WORDS.sub("", line)))
        if words and not line.startswith(("# ", "<!--", "this file provides guidance")) and "```" not in line:
            found.setdefault(words, number)
    return found


def _drift(guides: Guides, copy: Page, original: str, ours: _Lines, theirs: _Lines) -> Drift:
    added = [number for words, number in ours.items() if words not in theirs]
    lacking = [number for words, number in theirs.items() if words not in ours]
    if added or lacking:
        path, numbers = (original, lacking) if lacking else (copy.path, added)
        number, quoted = _quotation(guides.snapshot.text(path) or "", numbers)
        counts = {"drift.lacks-lines": len(lacking), "drift.has-own-lines": len(added)}
        differences = tuple(Reason(code, count=count) for code, count in counts.items() if count)
        code = "drift.drifted-copy" if quoted else "drift.drifted-copy-at"
        message = Reason(code, original=original, differences=differences, place=Place(path, number), quote=quoted)
        finding = new_finding(FindingRule.CONTRADICTION, copy.path, added[0] if added else 1, original, message)
    else:
        message = Reason("drift.copy", original=original)
        finding = new_finding(FindingRule.DUPLICATE_ASSET, copy.path, 1, original, message)
    # Two folders of Skills are kept apart by one decision, however many Skills they hold.
    cause = original if copy.is_rule else parent(parent(original))
    # A block that a tool writes into each host's file is equal in all, whatever was appended to one of them.
    is_behind = bool(lacking) and lacking[0] < max(number for words, number in theirs.items() if words in ours)
    return Drift(finding=finding, exposure=copy.exposure, cause=cause, copy_of=original, is_trivial=not is_behind)


def _quotation(text: str, numbers: list[int]) -> tuple[int, str]:
    """The first of these lines that can be quoted whole."""
    lines = text.split("\n")
    said = ((number, lines[number - 1].strip().removeprefix("- ")) for number in numbers)
    whole = (one for one in said if len(one[1]) <= _LONGEST_QUOTE and re.match(r"[\w`*].* .*[^:]$", one[1]))
    return next(whole, (numbers[0], ""))
