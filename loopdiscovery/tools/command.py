"""The end of a chain of commands."""

from dataclasses import dataclass

from loopdiscovery.model.places import Hop
from loopdiscovery.tools.classifier import Activity, Mode, ToolUse, classify


@dataclass(frozen=True, slots=True)
class Swallow:
    """Where a failure is lost."""

    hop: Hop
    how: str  # in words: "`|| true`", "a pipe into `tee` without `pipefail`", "`continue-on-error`"


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    """A tool that is finally run, or a point past which the chain cannot be followed."""

    tool: str  # a program's plain name, or the path from the root of a script that cannot be followed
    args: tuple[str, ...] = ()  # unquoted; what cannot be known keeps its `$NAME`
    cwd: str = ""
    env: tuple[tuple[str, str], ...] = ()
    chain: tuple[Hop, ...] = ()  # from the command as first written down to this one
    swallowed: Swallow | None = None
    opaque: str = ""  # why it may run further tools that are not seen here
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    """How a piece of shell is run."""

    path: str  # the file that it is written in
    line: int
    cwd: str = ""
    errexit: bool = True
    pipefail: bool = False
    env: tuple[tuple[str, str], ...] = ()
    chain: tuple[Hop, ...] = ()  # the hops that led here
    swallowed: Swallow | None = None


@dataclass(frozen=True, slots=True, order=True)
class Target:
    """A named task of some runner."""

    runner: str
    name: str
    path: str
    line: int
    cwd: str
    command: str  # what invokes it from `cwd`


@dataclass(frozen=True, slots=True)
class Missing:
    """A task that a command names and that surely does not exist."""

    runner: str
    name: str
    path: str  # the file that would define it
    close: tuple[str, ...] = ()  # similar names that do exist, best first
    elsewhere: tuple[str, ...] = ()  # other folders that do have it; prose may have meant one of them
    line: int = 0  # of the command
    command: str = ""  # as written
