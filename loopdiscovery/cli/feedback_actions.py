"""The `feedback` actions that a person runs."""

import argparse
import os
import shlex
from pathlib import Path

from loopdiscovery.cli.output import emit, warn
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.scope import parse_moment
from loopdiscovery.output.feedback import checkup_text, settings_text, summary_text
from loopdiscovery.output.json import render_json
from loopdiscovery.repo.opening import locate
from loopdiscovery.stores.atomic import write_atomically
from loopdiscovery.stores.feedback.approval import approval_file, approve, approved_secret, withdraw
from loopdiscovery.stores.feedback.doctor import examine
from loopdiscovery.stores.feedback.erasing import erase_lines, erase_store
from loopdiscovery.stores.feedback.hosts import SETTINGS, hook_settings
from loopdiscovery.stores.feedback.journal import refuse_irregular
from loopdiscovery.stores.feedback.rates import summarise
from loopdiscovery.stores.feedback.reading import read_log
from loopdiscovery.stores.feedback.recording import record
from loopdiscovery.stores.feedback.tasks import Task
from loopdiscovery.stores.feedback.vocabulary import FILE_NAME, Kind
from loopdiscovery.stores.private import local_file
from loopdiscovery.syntax.plain_text import counted


def act(args: argparse.Namespace) -> int:
    store = args.store or local_file(locate(".").root, FILE_NAME)
    if args.action == "doctor":
        checkup = examine(store)
        emit(render_json(checkup) if args.format == "json" else checkup_text(checkup), args.format)
        return 1 if checkup.faults else 0
    emit(_ACTIONS[args.action](args, store))
    return 0


def _record(args: argparse.Namespace, store: Path) -> str:
    if args.event is Kind.VERDICT_RECORDED and not (args.verdict and args.inference_insufficient):
        raise LoopDiscoveryError("verdict_recorded needs --verdict, and --inference-insufficient to confirm the need.")
    if args.event is not Kind.VERDICT_RECORDED and (args.verdict or args.inference_insufficient):
        raise LoopDiscoveryError("--verdict and --inference-insufficient go only with --event verdict_recorded.")
    is_counted = record(
        store,
        args.task_id,
        args.event,
        cause=args.cause,
        scope=args.validation_scope,
        attempts=args.attempt_count,
        source=args.source,
        verdict=args.verdict,
    )
    if not is_counted:
        warn("this task is in no rate until its task_started is recorded")
    return f"Recorded {args.event}.\n"


def _summarize(args: argparse.Namespace, store: Path) -> str:
    summary = _summary(args, store)
    return render_json(summary) if args.format == "json" else summary_text(summary)


def _export(args: argparse.Namespace, store: Path) -> str:
    if args.for_central_aggregation and not args.central_aggregation_opt_in:
        raise LoopDiscoveryError("--for-central-aggregation also needs --central-aggregation-opt-in.")
    if args.output and os.path.realpath(args.output) in map(os.path.realpath, (store, approval_file(store))):
        raise LoopDiscoveryError(f"{args.output} is the store's own file. Export to another.")
    marks = {"export_scope": "aggregate_only_no_raw_events", "central_aggregation_opt_in": args.for_central_aggregation}
    text = render_json(_summary(args, store) | marks)
    if not args.output:
        return text
    write_atomically(args.output, text, mode=0o600)
    return "Exported counts only. Nothing was sent anywhere.\n"


def _summary(args: argparse.Namespace, store: Path) -> dict[str, object]:
    since, until = (None if moment is None else parse_moment(moment) for moment in (args.since, args.until))
    log = read_log(store)
    if not store.exists():
        warn(f"there is no feedback store at {store}")
    if log.newer:
        warn(f"left out {counted(len(log.newer), 'event')} that a newer loopdiscovery wrote; upgrade to read them")
    if log.faults:
        warn(f"left out {counted(len(log.faults), 'damaged line')} of {store}; see `loopdiscovery feedback doctor`")
    return summarise(log, since, until)


def _delete(args: argparse.Namespace, store: Path) -> str:
    before = None if args.before is None else parse_moment(args.before)

    def is_unwanted(task: Task) -> bool:
        is_old = before is not None and all(event.occurred_at < before for event in task.events)
        return is_old or task.events[0].task_id == args.task_id

    if args.task_id or before or args.damaged:
        return f"Deleted {counted(erase_lines(store, is_unwanted, damaged=args.damaged), 'line')}.\n"
    done = "Deleted the store." if erase_store(store) else "There is no store to delete."
    return done + (" Recording stays approved until `feedback disable`.\n" if approved_secret(store) else "\n")


def _enable(args: argparse.Namespace, store: Path) -> str:
    refuse_irregular(store)
    approve(store)
    command = shlex.join(
        ["loopdiscovery", "feedback", "hook", *(["--store", str(store.absolute())] * bool(args.store))]
    )
    if args.format == "text":
        return settings_text([args.host] if args.host else list(SETTINGS), command)
    settings = {host: hook_settings(host, command) for host in SETTINGS}
    return render_json(settings[args.host] if args.host else settings)


def _disable(args: argparse.Namespace, store: Path) -> str:
    withdraw(store)
    return "Automatic recording is off. The events stay until `feedback delete`.\n"


_ACTIONS = {
    "record": _record,
    "summarize": _summarize,
    "export": _export,
    "delete": _delete,
    "enable": _enable,
    "disable": _disable,
}
