"""A test suite, and how it stands with CI."""

from typing import NamedTuple

from msgspec import Struct

from loopdiscovery.assets.checks.suites.collection import Left
from loopdiscovery.assets.checks.suites.languages import Language
from loopdiscovery.assets.checks.suites.starters import Starter
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.command import Command


class Run(NamedTuple):
    gate: Gate
    step: Step
    leaf: Command

    @property
    def place(self) -> Place:
        return Place(self.step.path, self.step.line)

    @property
    def can_stop_a_change(self) -> bool:
        return self.gate.on_change and not self.leaf.swallowed


class Gap(Struct, frozen=True, kw_only=True):
    """Files of one suite that no job runs, for one cause."""

    language: Language
    tool: str
    folder: str
    files: tuple[str, ...]
    paths: tuple[str, ...]  # the same, with a folder in place of its files where it holds no other test
    left: Left
    run: Run | None  # the one that comes nearest
    place: Place  # what is at fault
    starter: Starter  # what would run them; empty if that is not known
    by_hand: Reason | None  # why they seem to be kept out of CI on purpose
    needs_set_up: Reason | None = None  # they are worth running, but need more than a checkout
    needs_docker: bool = False  # they start the servers that they need
    is_forgotten: bool = False  # they look opt-in, and nothing explains it or opts in
    cases: int = 0  # how many tests the first ten of them hold
    has_neighbours: bool = False  # CI runs other files of their folders

    @property
    def command(self) -> str:
        return self.starter.command


class Suite(Struct, frozen=True, kw_only=True):
    """The test files of one runner in one project."""

    tool: str
    folder: str
    defined_at: Place
    command: str
    file_count: int
    held: int  # how many of them a step runs that can fail a change
    runs: tuple[Run, ...]
    doubt: Reason | None  # why some may run, or may not
    gaps: tuple[Gap, ...]
