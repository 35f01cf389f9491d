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
