"""Keep the columns of a table, or the comments beside a tree, in line when a name changes length."""

import re
from itertools import count, takewhile

from loopdiscovery.syntax.editing.document import Document

_BAR = re.compile(r"(?<!\\)\|")
_REMARK = re.compile(r"(?<=\S) {2,}(?=#|←|<-|//)")


def realign(document: Document, number: int, was: str) -> None:
    """`was` is the line before its edit. A formatter in CI may insist on a table that is in line."""
    if was.lstrip().startswith("|") and was.endswith("|"):
        _realign_table(document, number, was)
    elif (old := _REMARK.search(was)) and (new := _REMARK.search(line := document[number])):
        document[number] = f"{line[: new.start()]}  ".ljust(old.end()) + line[new.end() :]


def _realign_table(document: Document, number: int, was: str) -> None:
    def is_row(at: int) -> bool:
        return 0 < at <= len(document.lines) and document.lines[at - 1].lstrip().startswith("|")

    numbers = [*takewhile(is_row, count(number - 1, -1)), *takewhile(is_row, count(number))]
    rows = {at: _BAR.split(document[at]) for at in numbers if document[at]}
    widths = [len(cell) for cell in _BAR.split(was)]
    others = [[len(cell) for cell in cells] for at, cells in rows.items() if at != number]
    if not others or any(own != widths for own in others) or len(rows[number]) != len(widths):
        return
    for column, cell in enumerate(rows[number]):
        if len(cell) == widths[column]:
            continue
        rules = [cells for cells in rows.values() if re.fullmatch(r"[ :|-]+", "|".join(cells))]
        texts = [cells for cells in rows.values() if cells not in rules]
        width = max(len(cells[column].rstrip()) + 1 for cells in texts)
        for cells in texts:
            cells[column] = cells[column].rstrip().ljust(width)
        for cells in rules:
            dashes = "-" * max(1, width - len(cells[column].replace("-", "")))
            cells[column] = re.sub("-+", dashes, cells[column], count=1)
    for at, cells in rows.items():
        document[at] = "|".join(cells)
