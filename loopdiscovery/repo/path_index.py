"""Things that each cover some paths, found without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from loopdiscovery.repo.paths import ancestors

_Item = TypeVar("_Item")


class PathIndex(Generic[_Item]):
    def __init__(self, entries: Iterable[tuple[_Item, Iterable[str]]]) -> None:
        self._items: list[_Item] = []
        self._at: dict[str, list[int]] = defaultdict(list)
        self._below: dict[str, list[int]] = defaultdict(list)
        for position, (item, paths) in enumerate(entries):
            self._items.append(item)
            for path in paths:
                self._at[path].append(position)
                for folder in ancestors(path):
                    self._below[folder].append(position)

    def near(self, paths: Iterable[str]) -> list[_Item]:
        """Those at, above or below any of the paths, in the order that they were given."""
        found: set[int] = set()
        for path in paths:
            found.update(self._below.get(path, ()), *(self._at.get(one, ()) for one in (path, *ancestors(path))))
        return [self._items[position] for position in sorted(found)]
