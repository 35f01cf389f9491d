"""The shape of a row in the catalogue."""

from enum import StrEnum
from typing import NamedTuple


class Activity(StrEnum):
    TEST = "test"
    LINT = "lint"
    FORMAT = "format"
    TYPECHECK = "typecheck"
    BUILD = "build"
    GENERATE = "generate"
    LOCK = "lock"  # brings a lock file into line with its manifest
    INSTALL = "install"
    SHIP = "ship"  # publishes, deploys or uploads
    PLUMBING = "plumbing"
    UNKNOWN = "unknown"

    @property
    def is_check(self) -> bool:
        return self in (self.TEST, self.LINT, self.FORMAT, self.TYPECHECK, self.BUILD)

    @property
    def is_static(self) -> bool:
        return self in (self.LINT, self.FORMAT, self.TYPECHECK)

    @property
    def is_chore(self) -> bool:
        """It says nothing about the project's code."""
        return self in (self.PLUMBING, self.INSTALL, self.SHIP)


class Mode(StrEnum):
    CHECKS = "checks"  # fails when something is wrong
    REWRITES = "rewrites"  # puts it right instead
    REPORTS = "reports"  # prints it, and succeeds


class Entry(NamedTuple):
    """Every text is a list. `names` and `covers` are split at commas, the rest at spaces."""

    names: str  # each a program with its subcommands; the first is the key of all
    activity: Activity
    mode: Mode = Mode.CHECKS  # with none of the flags below
    check: str = ""  # flags that make it check; the first is used for its twin
    write: str = ""  # flags that make it rewrite
    report: str = ""  # flags that make it print and succeed
    twin: str = ""  # the checking command, where a flag does not give it; `{}` stands for the operands
    covers: str = ""  # keys of other tools whose failures it shares
    suffixes: str = ""  # of the files that it reads
    outputs: str = ""  # flags whose value is a path that it writes
    files: str = ""  # names of the files that it writes in its folder
