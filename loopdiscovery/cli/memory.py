"""Keep short private notes, and notice when they repeat. `discover --include memory` reads them.

examples:
  loopdiscovery memory add procedure "Rebuild the tables after editing data" user "data,build"
  loopdiscovery memory similar "rebuild tables" 0.10
  loopdiscovery memory update 4 confidence sure
"""

import argparse
from pathlib import Path

from loopdiscovery.cli.options import add_format
from loopdiscovery.cli.output import deliver
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.output.json import render_json
from loopdiscovery.output.memory import memory_text
from loopdiscovery.repo.opening import locate
from loopdiscovery.stores.memory import rituals
from loopdiscovery.stores.memory.database import FILE_NAME, Memory, open_memory
from loopdiscovery.stores.memory.entry import Certainty, EntryType, MemoryReport, Source
from loopdiscovery.stores.private import local_file, user_file

_HELP = {
    "type": ", ".join(EntryType),
    "content": "the text",
    "source": f"{', '.join(Source)}; by default user, and for a pattern inferred",
    "tags": "separated by commas",
    "confidence": ", ".join(Certainty),
    "threshold": f"the lowest cosine to show; default {rituals.THRESHOLD:.2f}",
    "reason": "why the note was wrong",
    "id": "a note's id",
    "by": "the id of the note that replaces it",
    "field": ", ".join(rituals.FIELDS),
    "value": "the field's new value",
    "limit": "the most notes to show; default 10",
}
# Each action's summary, the arguments that may be given by position, and those that must be named.
_ACTIONS = {
    "add": ("store a note", ("type", "content", "source", "tags"), ("confidence",)),
    "similar": ("find notes like a text", ("content", "threshold"), ("tags", "type", "limit")),
    "correct": ("replace a wrong note with a correction", ("id", "content", "reason", "tags"), ()),
    "update": ("change a note, or confirm a pattern", ("id", "field", "value"), rituals.FIELDS),
    "supersede": ("retire a note, or deny a pattern", ("id", "by"), ()),
    "list": ("show the active notes", ("type",), ("tags",)),
    "decay": ("retire patterns and inferences unused for 60 days", (), ()),
    "forget": ("erase a note", ("id",), ()),
    "export": ("print every note as JSON", (), ()),
}
_HEADINGS = {"similar": "SIMILAR_ENTRIES", "list": "ENTRIES", "decay": "DECAYED", "forget": "FORGOTTEN"}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, (summary, by_position, by_name) in _ACTIONS.items():
        action = actions.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        for argument in by_position:
            action.add_argument(argument.upper(), nargs="?", help=_HELP[argument])
            action.add_argument(f"--{argument}", help=f"the same as {argument.upper()}")
        for argument in by_name:
            action.add_argument(f"--{argument}", help=_HELP[argument])
        store = action.add_mutually_exclusive_group()
        store.add_argument("--user", action="store_true", help="use your own store, not this repository's")
        store.add_argument("--store", type=Path, metavar="FILE", help="use this store")
        add_format(action, *(("json",) if name == "export" else ("text", "json")))
    actions.choices["list"].add_argument("--all", action="store_true", help="also superseded and decayed notes")
    actions.choices["export"].add_argument("--output", type=Path, metavar="FILE", help="write to a file")


def run(args: argparse.Namespace) -> int:
    path = args.store or (user_file(FILE_NAME) if args.user else local_file(locate(".").root, FILE_NAME))
    output = getattr(args, "output", None)
    if output and output.resolve() == path.resolve():
        raise LoopDiscoveryError(f"{output} is the store itself. Export to another file.")
    with open_memory(path, write=args.action not in ("list", "export"), create=args.action == "add") as memory:
        report = _act(memory, _Given(args))
    text = render_json(report) if args.format == "json" else memory_text(report, _HEADINGS.get(args.action, ""))
    deliver(lambda: text, args.format, output, mode=0o600)
    return 0


class _Given:
    """Arguments, whether they came by position or by name. Positions fill what was not named, in order."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        _, by_position, by_name = _ACTIONS[args.action]
        self._values = {name: getattr(args, name) for name in (*by_position, *by_name)}
        loose = [value for name in by_position if (value := getattr(args, name.upper())) is not None]
        unnamed = [name for name in by_position if self._values[name] is None]
        if len(loose) > len(unnamed):
            raise LoopDiscoveryError(f"memory {args.action} got an argument both by position and by name.")
        self._values |= zip(unnamed, loose, strict=False)

    def optional(self, name: str) -> str | None:
        value: str | None = self._values[name]
        return value

    def text(self, name: str, default: str | None = None) -> str:
        value = default if self.optional(name) is None else self.optional(name)
        if value is None:
            raise LoopDiscoveryError(f"memory {self.args.action} needs {name.upper()}: {_HELP[name]}.")
        return value

    def whole_number(self, name: str, default: str | None = None) -> int:
        if not (text := self.text(name, default).strip()).isdecimal() or len(text) > 18:
            raise LoopDiscoveryError(f"{name.upper()} is {_HELP[name]}, and must be a whole number.")
        return int(text)

    def fraction(self, name: str, default: float) -> float:
        try:
            if 0 <= (value := float(self.text(name, str(default)).replace(",", "."))) <= 1:
                return value
        except ValueError:
            pass
        raise LoopDiscoveryError(f"{name.upper()} must be a number from 0 to 1.")


def _act(memory: Memory, given: _Given) -> MemoryReport:
    match given.args.action:
        case "add":
            kind, content, source = given.text("type"), given.text("content"), given.optional("source")
            return rituals.add(memory, kind, content, source, given.text("tags", ""), given.optional("confidence"))
        case "similar":
            threshold, limit = given.fraction("threshold", rituals.THRESHOLD), given.whole_number("limit", "10")
            text, tags = given.text("content"), given.text("tags", "")
            return rituals.similar(memory, text, threshold, tags, given.optional("type"), limit)
        case "correct":
            content, reason, tags = given.text("content"), given.text("reason", ""), given.text("tags", "")
            return rituals.correct(memory, given.whole_number("id"), content, reason, tags)
        case "update":
            changes = {field: value for field in rituals.FIELDS if (value := given.optional(field)) is not None}
            if not changes or given.optional("field"):
                changes[given.text("field").lower()] = given.text("value")
            return rituals.update(memory, given.whole_number("id"), changes)
        case "supersede":
            successor = given.whole_number("by") if given.optional("by") else None
            return rituals.supersede(memory, given.whole_number("id"), successor)
        case "list":
            return rituals.listing(memory, given.optional("type"), given.text("tags", ""), everything=given.args.all)
        case "decay":
            return rituals.decay(memory)
        case "forget":
            return rituals.forget(memory, given.whole_number("id"))
    return rituals.listing(memory, everything=True)
