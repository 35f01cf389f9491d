"""The end of a chain of commands."""

from enum import StrEnum

from msgspec import Struct

from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.tools.catalogue.entry import Activity, Mode
from loopdiscovery.tools.classifier import ToolUse, classify


class LostBy(StrEnum):
    """The ways in which a failure is lost."""

    FALLBACK = "fallback"  # `|| true`
    PIPE = "pipe"  # without `pipefail`
    LATER_EXIT = "later-exit"
    NO_ERREXIT = "no-errexit"
    ERREXIT_SUSPENDED = "errexit-suspended"
    NOT_LAST = "not-last"  # `!` or `&&`, before the last line
    BACKGROUND = "background"
    HARMLESS_IF = "harmless-if"
    SUBSTITUTION = "substitution"
    LOOP = "loop"
    SUBSHELL_ELSE = "subshell-else"  # of the `exit 1` in `(found && exit 1) || echo ok`
    SUBSHELL = "subshell"  # of the `exit 1` in `check || (exit 1); echo done`
    DASH_PREFIX = "dash-prefix"  # `-` before a line of a recipe
    MAKE_OPTION = "make-option"
    MAKE_IGNORE = "make-ignore"
    NOT_PHONY = "not-phony"
    SETTING = "setting"  # such as `continue-on-error`
    REPORTING_ACTION = "reporting-action"
    NOTHING_STAGED = "nothing-staged"  # `pre-commit run` in CI
    NO_FILES = "no-files"  # `tsc` on a project that only refers to others
    ONLY_ECHOES = "only-echoes"  # a task that runs nothing else


class Swallow(Struct, frozen=True):
    """Where a failure is lost."""

    hop: Hop
    kind: LostBy
    word: str = ""  # the fallback, the program piped into, the operator, the runner, the target or the setting

    @property
    def how(self) -> Reason:
        return Reason(f"loss.{self.kind}", word=self.word)


class Command(Struct, frozen=True, kw_only=True):
    """A tool that is finally run, or a point past which the chain cannot be followed."""

    tool: str  # a program's plain name, or the path from the root of a script that cannot be followed
    args: tuple[str, ...] = ()  # unquoted; what cannot be known keeps its `$NAME`
    cwd: str = ""
    env: tuple[tuple[str, str], ...] = ()
    chain: tuple[Hop, ...] = ()  # from the command as first written down to this one
    swallowed: Swallow | None = None
    unless_staged: Swallow | None = None  # where it is skipped, when Git has no staged files
    opaque: Reason | None = None  # why it may run further tools that are not seen here
    is_tested: bool = False  # its status or output decides whether the script fails, as in `test -z "$(tool)"`
    is_conditional: bool = False  # it runs only on some branch
    writes: tuple[str, ...] = ()  # the paths, from the root, that its output is redirected to

    def __str__(self) -> str:
        return " ".join((self.tool, *self.args))

    @property
    def use(self) -> ToolUse:
        """What the catalogue says of this tool with these arguments. The classifier keeps its answers."""
        return classify(self.tool, self.args)

    @property
    def activity(self) -> Activity:
        return self.use.activity

    @property
    def mode(self) -> Mode:
        return self.use.mode


class Context(Struct, frozen=True, kw_only=True):
    """How a piece of shell is run."""

    path: str  # the file that it is written in
    line: int
    cwd: str = ""
    errexit: bool = True
    pipefail: bool = False
    env: tuple[tuple[str, str], ...] = ()
    chain: tuple[Hop, ...] = ()  # the hops that led here
    swallowed: Swallow | None = None


class Target(Struct, frozen=True, order=True):
    """A named task of some runner."""

    runner: str
    name: str
    path: str
    line: int
    cwd: str
    command: str  # what invokes it from `cwd`


class Missing(Struct, frozen=True):
    """A task that a command names and that surely does not exist."""

    runner: str
    name: str
    path: str  # the file that would define it
    close: tuple[str, ...] = ()  # similar names that do exist, best first
    elsewhere: tuple[str, ...] = ()  # other folders that do have it; prose may have meant one of them
    line: int = 0  # of the command
    command: str = ""  # as written
