"""What one comparison found."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    AGREES = "agree"
    DIFFERS = "differ"
    NOT_RUN = "not run"


class Result(NamedTuple):
    status: Status
    name: str
    detail: str = ""
    rows: frozenset[str] = frozenset()  # the headings of the catalogue's programs that it bears out
