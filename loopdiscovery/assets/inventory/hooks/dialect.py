"""The terms in which a host's Hooks are described."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import Enum, auto

from msgspec import Struct

from loopdiscovery.assets.inventory.hooks.matchers import Matching
from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading, conditional, dead
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node

_COMMAND_KEYS = ("command", "bash", "exec", "linux", "osx", "powershell", "windows")  # of any host; POSIX first
# Events that people expect of every host. Any other unknown name may simply be newer than these tables.
_EXPECTED_EVENTS = (
    "pretooluse posttooluse beforetool aftertool userpromptsubmit beforeagent afteragent stop precompact "
    "beforeshellexecution afterfileedit precommit postcommit prepush preedit postedit prewrite postwrite pretool "
    "posttool beforetooluse aftertooluse pretoolcall posttoolcall"
)


class Shape(Enum):
    GROUPED = auto()  # an event lists groups, and each group has a matcher and a `hooks` list
    FLAT = auto()
    EITHER = auto()


class Signal(Enum):
    """A way in which a command can tell its host to stop."""

    EXIT_2 = auto()
    FAILURE = auto()  # any status but 0
    DECISION = auto()  # JSON on stdout
    QUESTION = auto()  # JSON that asks the user
    MESSAGE = auto()  # it prints something
    STDERR = auto()
    UNKNOWN = auto()  # it runs code that cannot be read here


class Handler(Struct, frozen=True):
    spot: Spot
    event: str
    node: Node
    group: Node | None = None

    @property
    def matcher(self) -> str:
        return (self.group or self.node)["matcher"].text

    @property
    def type(self) -> str:
        return self.action["type"].text or "command"

    @property
    def command(self) -> Node:
        return next((self.action[key] for key in _COMMAND_KEYS if self.action[key].text), Node(None, self.node.line))

    @property
    def action(self) -> Node:
        return self.node["action"] or self.node  # Kiro nests it


def by_exit_2_or_decision(handler: Handler, signals: set[Signal]) -> bool:
    return not signals.isdisjoint({Signal.EXIT_2, Signal.DECISION, Signal.QUESTION})


class Dialect(Struct, frozen=True, kw_only=True):
    """Events are given as names with spaces between."""

    blocking: str = ""  # events that can stop an action or force another turn
    passive: str = ""
    unconfirmed: str = ""  # events that exist and may or may not block
    lists_all_events: bool = True
    before_tool: str = ""
    on_tools: str = ""  # events whose matcher selects a tool
    before_edit: str = ""  # an event for edits alone
    shape: Shape = Shape.GROUPED
    matching: Matching | None = None
    root_variables: tuple[str, ...] = ()  # those that hold the project's folder
    pastes_root: bool = False  # it replaces those in the command's text, so quotes do not keep them from expanding
    unset_variables: str = ""  # a regex for those that people expect to hold the event, which comes only on stdin
    command_keys: tuple[str, ...] = ("command",)
    background_keys: tuple[str, ...] = ("async",)
    is_confirmed: bool = True  # the vendor documents all this
    veto: Callable[[Handler], Loading | None] = lambda handler: None
    blocks: Callable[[Handler, set[Signal]], bool] = by_exit_2_or_decision

    @property
    def events(self) -> list[str]:
        return f"{self.blocking} {self.passive} {self.unconfirmed}".split()

    def fault(self, handler: Handler) -> Loading | None:
        if handler.event not in self.events:
            return self._unknown_event(handler.event)
        if self.shape is Shape.GROUPED and handler.group is None:
            return dead(Reason("inventory.handler-ungrouped"))
        if self.shape is Shape.FLAT and handler.group is not None:
            return dead(Reason("inventory.handler-grouped"))
        if handler.type == "command" and not any(handler.action[key].text for key in self.command_keys):
            return dead(Reason("inventory.handler-without-command"))
        if vetoed := self.veto(handler):
            return vetoed
        return self.matching.veto(handler.matcher) if self.matching and handler.event in self.on_tools.split() else None

    def guards_edits(self, handler: Handler) -> bool:
        if handler.event not in self.before_tool.split():
            return handler.event == self.before_edit
        return self.matching is None or self.matching.selects(handler.matcher, self.matching.edit_tools)

    def _unknown_event(self, event: str) -> Loading:
        plain = event.lower().replace("_", "").replace("-", "")
        if meant := [known for known in self.events if known.lower() == plain]:
            return dead(Reason("inventory.event-misspelt", event=event, meant=meant[0]))
        if self.lists_all_events and plain in _EXPECTED_EVENTS.split():
            return dead(Reason("inventory.event-absent", event=event))
        return conditional(Reason("inventory.event-unknown", event=event))


def handlers_in(spot: Spot, events: Node) -> Iterator[Handler]:
    """Every handler of an `event: entries` map, whether or not it has the shape that the host wants."""
    entries = [(event, entry) for event, listed in events.items() for entry in listed]
    if events.is_list:
        entries = [(entry["event"].text or entry["trigger"].text, entry) for entry in events]
    for event, entry in entries:
        if "hooks" in entry:
            yield from (Handler(spot, event, _as_mapping(node), entry) for node in entry["hooks"])
        elif entry.is_mapping or (entry.text and event[:1].isalpha() and not (entry.is_true or entry.is_false)):
            yield Handler(spot, event, _as_mapping(entry))


def _as_mapping(node: Node) -> Node:
    return node if node.is_mapping else Node({"command": node}, node.line)
