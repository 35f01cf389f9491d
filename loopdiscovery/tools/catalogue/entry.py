"""The keys that a row of the catalogue may have. Flags, suffixes and file names are lists, parted by spaces."""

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
    """A row of `programs/*.toml`."""

    names: str  # its heading, parted by commas: programs with subcommands or one flag; the first is the key of all
    activity: Activity
    mode: Mode = Mode.CHECKS  # with none of the flags below
    check: str = ""  # flags that make it check; the first is used for its twin
    write: str = ""  # flags that make it rewrite
    report: str = ""  # flags that make it print and succeed; `--flag=value` also stands for `--flag value`
    strict: str = ""  # flags that make it fail even though it rewrites
    renews: str = ""  # flags with which it takes newer releases than the lock file has, so that no check may keep them
    idle: str = ""  # flags with which it only lists, or shows its settings
    twin: str = ""  # the checking command, where no flag gives it; `{}` is the operands, and `{.}` those or `.`
    covers: str = ""  # keys of other tools whose failures it shares, parted by commas
    suffixes: str = ""  # of the files that it reads; `javascript` stands for all of that family
    outputs: str = ""  # flags whose value is a path that it writes
    files: str = ""  # names of the files that it writes in its folder
    task: str = ""  # the task that it adds to a runner, if that is not its name
    is_scanner: bool = False  # its results change with a database of advisories, so projects often let it only report


class TaskRunner(NamedTuple):
    """A row of `task_runners.toml`."""

    name: str  # the first in its heading
    files: str = ""  # where its tasks are defined
    selectors: str = ""  # flags that come before task names; without any, every operand is a task
    valued: str = ""  # other flags that take a value
    lifecycle: str = ""  # tasks that each run all those before them
    idle: str = ""  # flags with which it runs no task
    forgiving: str = ""  # flags with which it succeeds although its tests fail
    excluding: str = ""  # flags whose value is a task to leave out
    without_tests: str = ""  # flags that leave out the tests


class Wrapper(NamedTuple):
    """A row of `wrappers.toml` or `leading_options.toml`."""

    valued: str = ""  # its options that take a value
    folder: str = ""  # those of them that change the working directory
    skips: int = 0  # its operands before the command
    takes_package: bool = False  # the command may be written as a package with a version


class Action(NamedTuple):
    """A row of `github_actions.toml`. All but `script_input` hold GitHub's expressions, with `ref` for the version."""

    command: str
    folder: str = "${{ inputs.working-directory || inputs.working_directory || inputs.workdir }}"
    runs_if: str = ""
    fails_if: str = ""  # otherwise it only reports
    script_input: str = ""  # the input that holds the command as the user wrote it
