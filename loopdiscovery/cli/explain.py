"""Show the evidence for one loop, and each hop from a duty to the tool that it runs.

examples:
  loopdiscovery explain 1
  loopdiscovery explain f3c91a --include history --format markdown
"""

import argparse

from loopdiscovery.cli.options import add_excerpts, add_format, add_repository, add_scope, scope_arguments
from loopdiscovery.cli.output import emit, warn_about
from loopdiscovery.cli.progress import ProgressLine


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("loop", metavar="RANK_OR_ID", help="a handoff's rank, or any loop's id")
    add_repository(parser)
    add_format(parser, "text", "json", "markdown")
    add_scope(parser)
    add_excerpts(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import explain

    report = explain(args.loop, args.path, excerpts=args.excerpts, progress=ProgressLine(), **scope_arguments(args))
    warn_about(report.notices, report.skipped)
    if args.format == "json":
        from loopdiscovery.render.json import render_json

        emit(render_json(report))
    elif args.format == "markdown":
        from loopdiscovery.render.markdown import explanation_markdown

        emit(explanation_markdown(report))
    else:
        from loopdiscovery.render.text import explanation_text

        emit(explanation_text(report))
    return 0
