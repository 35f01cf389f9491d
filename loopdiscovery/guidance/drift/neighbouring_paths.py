"""What the paths around a missing one say of it. A list of files that exist is a list of this project's files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.guidance.claims.cited_paths import Citation
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.drift.locator import Locator
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import parent
from loopdiscovery.syntax.blocks import Block

Homes = Mapping[str, Sequence[str]]  # for each path, the folders from which it leads somewhere

_FEWEST_PATTERNS = 3


class Neighbours:
    def __init__(self, citations: list[Citation], homes: Homes, is_excused: Callable[[Citation], bool]) -> None:
        self._homes = homes
        self._balance: Counter[Block] = Counter()
        self._kinds: dict[tuple[Block, str, str], set[str]] = defaultdict(set)
        self._listed: dict[Block, set[str]] = defaultdict(set)
        for citation in citations:
            if citation.is_plainly_a_path:
                self._listed[citation.passage.group].add(citation.path)
            if homes[citation.path]:
                self._balance[citation.passage.group] += 1
            # What lies in a missing folder is one fault with it, and a tree may draw what the build writes.
            elif citation.passage.form is Form.TREE and homes.get(parent(citation.path), True):
                self._balance[citation.passage.group] -= 0 if is_excused(citation) else 2
            if citation.is_plainly_a_path and not citation.is_argument and not citation.path.startswith("."):
                self._kinds[citation.passage.group, *_kind(citation)].add(citation.path)

    def is_sound(self, citation: Citation) -> bool:
        """Two in three paths of its tree exist. Others show a layout to create, or another's."""
        return self._balance[citation.passage.group] >= 0

    def is_among_patterns(self, citation: Citation) -> bool:
        """No path of its list exists, and each lies in a folder of its own: they show how to name what is added."""
        listed = self._listed[citation.passage.group]
        are_apart = len(set(map(parent, listed))) == len(listed) >= _FEWEST_PATTERNS
        return are_apart and not any(self._homes[path] for path in listed)

    def is_listed_with_real(self, citation: Citation) -> bool:
        return sum(bool(self._homes[path]) for path in self._listed[citation.passage.group]) > 1

    def folder_of(self, citation: Citation, fewest: int) -> str | None:
        """Where it would start: from the folder that leads to the others of its kind that are named with it."""
        alike = self._kinds[citation.passage.group, *_kind(citation)]
        found = [set(self._homes[path]) for path in alike if self._homes[path]]
        shared = set.intersection(*found) if len(found) >= max(fewest, len(alike) / 2) else set()
        return shared.pop() if len(shared) == 1 else None  # names that many folders have describe a convention

    def folder_without(self, citation: Citation) -> str | None:
        """The one folder of all the others of its kind, when it has only namesakes elsewhere."""
        alike = self._kinds[citation.passage.group, *_kind(citation)] - {citation.path}
        shared = set.intersection(*(set(self._homes[path]) for path in alike)) if len(alike) > 1 else set()
        own = self._homes[citation.path]
        return shared.pop() if own and len(shared) == 1 and shared.isdisjoint(own) else None


def rerooted(citations: list[Citation], locator: Locator, bases: Sequence[str]) -> Iterator[Citation]:
    """A tree is often drawn under the project's name, which is no folder of it."""
    trees: dict[Block, list[str]] = defaultdict(list)
    for citation in citations:
        if citation.passage.form is Form.TREE:
            trees[citation.passage.block].append(citation.path)

    def found(paths: list[str]) -> int:
        return sum(bool(locator.homes(path, bases)) for path in paths if path)

    named = {
        block
        for block, paths in trees.items()
        if len({path.partition("/")[0] for path in paths}) == 1
        and found([_below_top(path) for path in paths]) > 2 * found(paths)
    }
    for each in citations:
        if each.passage.block not in named:
            yield each
        elif "/" in each.path:
            yield replace(each, written=_below_top(each.written), path=_below_top(each.path))


def _below_top(path: str) -> str:
    return path.partition("/")[2]


def _kind(citation: Citation) -> tuple[str, str]:
    return parent(citation.path), "/" if citation.is_folder else suffix_of(citation.path)
