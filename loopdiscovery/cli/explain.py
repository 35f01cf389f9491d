"""Show one loop: its handoff in full, a draft patch, and the evidence.

examples:
  loopdiscovery explain 1
  loopdiscovery explain f3c91a --include history --format markdown
  loopdiscovery explain 1 --format patch | git apply
"""

import argparse
import sys

from loopdiscovery.cli.options import (
    add_excerpts,
    add_format,
    add_repository,
    add_scope,
    scope_arguments,
    scope_as_typed,
)
from loopdiscovery.cli.output import emit, warn, warn_about
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.card import Draft
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("loop", metavar="RANK_OR_ID", help="a handoff's rank, or any loop's id")
    add_repository(parser)
    add_format(parser, "text", "json", "markdown", "patch")
    add_scope(parser)
    add_excerpts(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import explain

    report = explain(args.loop, args.path, excerpts=args.excerpts, progress=ProgressLine(), **scope_arguments(args))
    warn_about(report.notices, report.skipped)
    if args.format == "patch":
        _emit_patch(report.draft)
    elif args.format == "json":
        from loopdiscovery.output.json import render_json

        emit(render_json(report), "json")
    elif args.format == "markdown":
        from loopdiscovery.output.explain_markdown import explanation_markdown

        emit(explanation_markdown(report), "markdown")
    else:
        from loopdiscovery.output.explain_text import explanation_text

        emit(explanation_text(report, scope_options=scope_as_typed(args)))
    return 0


def _emit_patch(draft: Draft) -> None:
    """Git needs the exact bytes, whatever the locale. A terminal must not obey them."""
    if draft.patch is None:
        raise LoopDiscoveryError(f"no draft: {draft.reason}.")
    for note in draft.notes:
        warn(f"{note}.")
    if sys.stdout.isatty():
        emit("".join(piece if piece in "\t\n" else printable(piece) for piece in draft.patch))
    else:
        emit(draft.patch, "patch")
