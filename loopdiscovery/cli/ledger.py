"""Record a change that is meant to end a loop, and learn from later tasks whether it did.

examples:
  loopdiscovery ledger declare 1 --include sessions
  loopdiscovery ledger declare f3c91a --include sessions --at 64a49f3
  loopdiscovery ledger evaluate --include sessions
  loopdiscovery ledger close f3c91a --include sessions --as reverted
"""

import argparse
import os
import re
from dataclasses import fields

from loopdiscovery.cli.options import add_format, add_repository, add_scope, scope_arguments
from loopdiscovery.cli.output import emit, warn_about
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.ledger import Direction, Ledger, LedgerReport, Resolution

_ACTIONS = {
    "declare": "record a change, with its baseline and how to judge it",
    "evaluate": "compare later tasks with each baseline; writes nothing",
    "list": "show every entry, without reading any task",
    "close": "end an entry, and keep its result",
}
_METRICS = (
    "failures, checks-run, failing-checks, blocks, tool-calls, tokens, runs:COMMAND, uses:SKILL, "
    "feedback:RATE or feedback:cause:CAUSE"
)


def configure(parser: argparse.ArgumentParser) -> None:
    chooser = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions = {
        name: chooser.add_parser(name, help=summary, description=summary.capitalize() + ".", allow_abbrev=False)
        for name, summary in _ACTIONS.items()
    }
    _configure_declare(actions["declare"])
    evaluate, close = actions["evaluate"], actions["close"]
    evaluate.add_argument("--id", help="only this entry, by its own id or its loop's")
    evaluate.add_argument("--all", action="store_true", help="also closed entries")
    close.add_argument("id", metavar="ID", help="an entry's id, or its loop's")
    resolutions = [word.value for word in Resolution]
    close.add_argument("--as", dest="resolution", choices=resolutions, default="kept", help="default: %(default)s")
    close.add_argument("--reason", default="", metavar="TEXT", help="why it ends; it is committed")
    for action in actions.values():
        add_repository(action)
        add_format(action, "text", "json", "markdown")
        add_scope(action)


def _configure_declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("loop", metavar="LOOP", help="a handoff's rank, or any loop's id")
    parser.add_argument("--at", metavar="WHEN", help="the commit, date or time of the change; default: now")
    parser.add_argument("--dry-run", action="store_true", help="evaluate the entry, and do not store it")
    own = parser.add_argument_group("in place of what the loop gives")
    own.add_argument("--intervention", metavar="TEXT", help="what was changed")
    own.add_argument("--owner", metavar="[KIND:]PATH[:LINE]", help="the asset that was changed")
    own.add_argument("--baseline-from", metavar="WHEN", help="a commit or date")
    own.add_argument("--baseline-to", metavar="WHEN", help="a commit or date; default: the change")
    own.add_argument("--metric", metavar="NAME", help=_METRICS)
    own.add_argument("--direction", choices=[word.value for word in Direction], help="how the metric should move")
    own.add_argument(
        "--guardrail",
        dest="guardrails",
        action="append",
        default=[],
        metavar="NAME",
        help="a metric that must not get worse; repeatable",
    )
    own.add_argument("--stop-or-revert", metavar="TEXT", help="what to do if things get worse")


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.output import ledger as render
    from loopdiscovery.output.json import render_json

    report = _act(args)
    if args.format == "json":
        emit(render_json(report), "json")
    else:
        done = (
            "" if getattr(args, "dry_run", False) else {"declare": "Declared", "close": "Closed"}.get(args.action, "")
        )
        emit((render.ledger_markdown if args.format == "markdown" else render.ledger_text)(report, done), args.format)
    return 0


def _is_an_id(word: str) -> bool:
    """`close` takes its id where `evaluate` takes a path, so people type one there too."""
    return bool(re.fullmatch(r"[0-9a-fA-F]{2,12}", word)) and not os.path.lexists(word)


def _act(args: argparse.Namespace) -> Ledger | LedgerReport:
    from loopdiscovery.actions.ledger import commands
    from loopdiscovery.actions.ledger.declaring import Choices
    from loopdiscovery.actions.opening import analysed
    from loopdiscovery.output.wording import worded
    from loopdiscovery.stores.committed import writable_root

    if args.action == "evaluate" and not args.id and _is_an_id(args.path):
        args.id, args.path = args.path, "."
    entries = commands.read_entries(args.path, args.rev)  # first, so that a broken file is refused at once
    if args.action == "list":
        return Ledger(interventions=entries)
    if args.action != "evaluate" and not getattr(args, "dry_run", False):
        writable_root(args.path)  # refuses a bare repository before any transcript is read
    with analysed(args.path, progress=ProgressLine(), **scope_arguments(args)) as analysis:
        if args.action == "declare":
            choices = Choices(**{field.name: getattr(args, field.name) for field in fields(Choices)})
            report = commands.declare(analysis, entries, args.loop, choices, worded, dry_run=args.dry_run)
        elif args.action == "close":
            report = commands.close(analysis, args.id, Resolution(args.resolution), args.reason)
        else:
            report = commands.evaluate_chosen(analysis, entries, args.id, closed=args.all)
    report = worded(report)
    warn_about(report.notices, report.skipped)
    return report
