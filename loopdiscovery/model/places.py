"""Where things are. Paths are relative to the repository's root and use `/`; lines start at 1."""

from dataclasses import dataclass

LEDGER_PATH = ".loopdiscovery/ledger.yaml"
REVIEWS_PATH = ".loopdiscovery/reviews.yaml"


@dataclass(frozen=True, slots=True, order=True)
class Place:
    path: str
    line: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


@dataclass(frozen=True, slots=True, order=True)
class Hop:
    """One step from a written command to the tool that it finally runs."""

    path: str
    line: int
    text: str

    @property
    def place(self) -> Place:
        return Place(self.path, self.line)


@dataclass(frozen=True, slots=True, order=True)
class Skipped:
    """A file that could not be used, and why."""

    path: str
    reason: str
