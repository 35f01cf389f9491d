"""Settle what the evidence alone cannot: leads, blocks that were wrong, and loops that are not worth an owner.

Decisions go to .loopdiscovery/reviews.yaml, without any text from a transcript.

examples:
  loopdiscovery review export --include sessions --excerpts --format text
  loopdiscovery review confirm c41f0a --include sessions --name update-changelog
  loopdiscovery review skip 2 --reason "The release job is going away"
  loopdiscovery review apply decisions.json --include sessions
"""

import argparse
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from loopdiscovery.actions.opening import analysed
from loopdiscovery.actions.reviews.deciding import apply_choice, apply_decisions, undo
from loopdiscovery.actions.reviews.effects import effects
from loopdiscovery.actions.reviews.packet import export_packet
from loopdiscovery.cli.options import add_excerpts, add_format, add_repository, add_scope, scope_arguments
from loopdiscovery.cli.output import deliver, emit, warn_about
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.model.candidates import PatternId
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import Choice, Outcome, Review, Reviewer, ReviewFile, WorkKind
from loopdiscovery.output.json import render_json
from loopdiscovery.output.reviews import packet_markdown, packet_text, reviews_text
from loopdiscovery.output.wording import say, worded
from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.stores.committed import writable_root
from loopdiscovery.stores.reviews import OWNER_KINDS, REVIEWS, read_decisions

_PACKET_FORMATS = {"json": render_json, "text": packet_text, "markdown": packet_markdown}
_DECISIONS = {
    Outcome.CONFIRM: "make a lead an observed loop, or name a loop's pattern",
    Outcome.REJECT: "dismiss a lead for good, or say that a block was right",
    Outcome.FALSE_POSITIVE: "say that a Hook or Gate blocked what it should not have",
    Outcome.SKIP: "take a loop out of the handoffs, with a reason",
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def add(name: str, summary: str, *first: str) -> argparse.ArgumentParser:
        action = actions.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
        )
        if first:
            action.add_argument(first[0].lower(), metavar=first[0], help=first[1])
        add_repository(action)
        add_format(action, *(_PACKET_FORMATS if name == "export" else ("text", "json")))
        if name not in ("list", "undo"):
            add_scope(action)
            add_excerpts(action)
        return action

    export = add("export", "print what waits for a review, for a person or an agent")
    export.add_argument("--output", type=Path, metavar="FILE", help="write to a file that only you can read")
    apply = add("apply", "check the answer to a packet, and store it", "FILE", "JSON or YAML; - for standard input")
    apply.add_argument("--by", choices=[*map(str, Reviewer)], help="default: the file's `reviewer`, or model")
    for outcome, summary in _DECISIONS.items():
        _add_choice(add(outcome.value, summary, "ID", "an id, or a handoff's rank"), outcome)
    add("list", "show the stored reviews")
    add("undo", "remove a stored review", "ID", "the id that was reviewed")


def _add_choice(action: argparse.ArgumentParser, outcome: Outcome) -> None:
    action.set_defaults(name="", kind=None, owner="", pattern=None)
    action.add_argument("--by", choices=[*map(str, Reviewer)], default=Reviewer.PERSON, help="default: %(default)s")
    action.add_argument("--reason", default="", required=outcome is Outcome.SKIP, help="why; it is committed")
    if outcome is Outcome.CONFIRM:
        action.add_argument("--name", default="", help="a few words for the loop; leads with one name become one loop")
        action.add_argument("--kind", choices=[*map(str, WorkKind)], help="default: the lead's own")
        action.add_argument("--owner", default="", help=f"a path, or one of {', '.join(OWNER_KINDS)}")
    if outcome in (Outcome.CONFIRM, Outcome.FALSE_POSITIVE):
        action.add_argument("--pattern", choices=[*map(str, PatternId)], metavar="ID", help="one of %(choices)s")


def run(args: argparse.Namespace) -> int:
    if args.action == "export":
        _export(args)
    elif args.action == "list":
        with open_snapshot(args.path, args.rev) as snapshot:
            reviews = REVIEWS.read(snapshot)
        _print(args, reviews, [] if reviews else ["Nothing has been reviewed. `review export` shows what waits."])
    elif args.action == "undo":
        _print(args, undo(writable_root(args.path), args.id), [f"Removed from {REVIEWS.path}."])
    else:
        _decide(args)
    return 0


def _export(args: argparse.Namespace) -> None:
    with _analysed(args) as analysis:
        packet = worded(export_packet(analysis))
    warn_about(packet.notices, packet.skipped)
    file = args.output
    if file and file.resolve().parent.name == Path(REVIEWS.path).parent.name and file.suffix == ".yaml":
        raise LoopDiscoveryError(f"{file} is where a store is kept. Export to another file.")
    deliver(lambda: _PACKET_FORMATS[args.format](packet), args.format, file, mode=0o600)


def _decide(args: argparse.Namespace) -> None:
    root = writable_root(args.path)
    REVIEWS.read_from_disk(root)  # a broken store is refused before any transcript is read
    answer = read_decisions(args.file) if args.action == "apply" else None
    with _analysed(args) as analysis:
        warn_about(worded(analysis.inquiry.notices), analysis.survey.snapshot.skipped)
        if answer:
            stored = apply_decisions(
                root, analysis, replace(answer, reviewer=Reviewer(args.by or answer.reviewer)), say
            )
        else:
            stored = apply_choice(root, analysis, _choice(args), Reviewer(args.by), say)
        closing = [
            *map(say, effects(analysis, stored)),
            f"Stored in {REVIEWS.path}." if stored else "There was no decision.",
        ]
    _print(args, stored, closing)


def _choice(args: argparse.Namespace) -> Choice:
    return Choice(
        id=args.id,
        decision=Outcome(args.action),
        name=args.name,
        kind=args.kind and WorkKind(args.kind),
        owner=args.owner,
        pattern=args.pattern and PatternId(args.pattern),
        reason=args.reason,
    )


def _analysed(args: argparse.Namespace) -> AbstractContextManager[Analysis]:
    return analysed(args.path, excerpts=args.excerpts, progress=ProgressLine(), **scope_arguments(args))


def _print(args: argparse.Namespace, reviews: tuple[Review, ...], closing: Sequence[str]) -> None:
    emit(
        render_json(ReviewFile(reviews=reviews)) if args.format == "json" else reviews_text(reviews, closing=closing),
        args.format,
    )
