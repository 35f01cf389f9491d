"""Keep private evidence of how tasks ended, as fixed words and opaque ids. `discover --include feedback` reads it.

examples:
  loopdiscovery feedback enable
  loopdiscovery feedback record --task-id PR-123 --event user_correction --cause scope
  loopdiscovery feedback summarize --since 30d --format text
"""

# An agent waits for `feedback hook`, so the other actions and their imports are in `feedback_actions`.
import argparse
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from loopdiscovery.stores.feedback.hosts import SETTINGS
from loopdiscovery.stores.feedback.vocabulary import MAX_ATTEMPTS, UUID4, Cause, Kind, Source, ValidationScope, Verdict

_HOOK_HELP = "record what a host's hook input on stdin shows; silent, and always exits 0"
_LARGEST_HOOK_INPUT = 16 << 20


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str, *formats: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False)
        added.add_argument("--store", type=Path, metavar="FILE", help="use this store, not the repository's")
        if formats:
            added.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")
        return added

    _configure_record(action("record", "append one event"))
    action("doctor", "check the store, without printing any event", "text", "json")
    summarize = action("summarize", "outcomes and rates over the tasks started", "json", "text")
    export = action("export", "write the summary's counts to a file; nothing is sent")
    for windowed in (summarize, export):
        windowed.add_argument("--since", metavar="WHEN", help="only tasks started from a date, or an age such as 30d")
        windowed.add_argument("--until", metavar="WHEN", help="only tasks started before then")
    export.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    export.add_argument("--for-central-aggregation", action="store_true", help="mark the export as meant for sharing")
    export.add_argument("--central-aggregation-opt-in", action="store_true", help="confirm the sharing mark")
    delete = action("delete", "erase the store, or the part of it that is named")
    delete.add_argument("--task-id", type=_task_id, metavar="TASK", help="this task's events")
    delete.add_argument("--before", metavar="WHEN", help="tasks with no event since a date, or an age such as 90d")
    delete.add_argument("--damaged", action="store_true", help="the lines that `doctor` finds damaged")
    enable = action("enable", "approve automatic recording, and print the hook settings", "text", "json")
    enable.add_argument("--host", choices=SETTINGS, help="print only this host's settings")
    action("disable", "withdraw the approval")
    # A usage error exits 2, which a host takes as an order to block. With no option prefix, every word is accepted.
    hook = actions.add_parser("hook", help=_HOOK_HELP, prefix_chars="\0", add_help=False)
    hook.add_argument("words", nargs="*")


def _configure_record(record: argparse.ArgumentParser) -> None:
    def word(flag: str, words: Iterable[str], default: str | None = None, *, required: bool = False) -> None:
        known = list(words)
        hint = ", ".join(known) + (f"; default {default}" if default else "")
        record.add_argument(flag, type=_one_of(known), default=default, required=required, metavar="WORD", help=hint)

    record.add_argument(
        "--task-id", type=_task_id, required=True, metavar="TASK", help="a name such as PR-123, or a UUID"
    )
    word("--event", Kind, required=True)
    word("--cause", Cause, Cause.UNKNOWN)
    word("--validation-scope", ValidationScope, ValidationScope.NONE)
    word("--source", (Source.INFERRED, Source.SYSTEM), Source.INFERRED)
    word("--verdict", Verdict)
    record.add_argument("--attempt-count", type=_attempts, default=0, metavar="N", help="above 1 counts as rework")
    record.add_argument("--inference-insufficient", action="store_true", help="no event shows the task's outcome")


def run(args: argparse.Namespace) -> int:
    if args.action == "hook":
        with suppress(Exception, KeyboardInterrupt):  # feedback is never worth disturbing the agent for
            _hook(args.words)
        return 0
    from loopdiscovery.cli.feedback_actions import act

    return act(args)


def _hook(words: list[str]) -> None:
    from loopdiscovery.stores.feedback.hook import observe

    match [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]:
        case ["-h" | "--help"]:
            print(f"usage: loopdiscovery feedback hook [--store FILE]\n\n{_HOOK_HELP}")
        case given if not sys.stdin.isatty():
            store = Path(given[given.index("--store") + 1]).expanduser() if "--store" in given else None
            observe(sys.stdin.buffer.read(_LARGEST_HOOK_INPUT), store)


# argparse would repeat a refused value, which may be the very text that must not be kept in a log.
def _one_of(words: list[str]) -> Callable[[str], str]:
    def choose(given: str) -> str:
        wanted = given.strip().lower().replace("-", "_")
        if match := next((word for word in words if word.lower() == wanted), None):
            return match
        raise argparse.ArgumentTypeError(f"must be one of {', '.join(words)}")

    return choose


def _task_id(given: str) -> str:
    """A name such as PR-123 always gives the same UUID, and only that is stored."""
    name = given.strip().lower()
    if not name:
        raise argparse.ArgumentTypeError("must be a name for the task, such as PR-123, or a UUID")
    if re.match(UUID4, name):
        return name
    from hashlib import blake2b

    from loopdiscovery.stores.feedback.recording import as_uuid4

    return as_uuid4(blake2b(name.encode(errors="surrogateescape"), digest_size=16).digest())


def _attempts(given: str) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", given) or int(given) > MAX_ATTEMPTS:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {MAX_ATTEMPTS}")
    return int(given)
