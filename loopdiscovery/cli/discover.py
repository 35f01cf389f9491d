"""Print at most three handoffs: what recurs, what owns it now, and the smallest thing that should.

examples:
  loopdiscovery discover --all
  loopdiscovery discover ../other --rev v2.0 --format markdown
  loopdiscovery discover --include sessions,history --since 30d
"""

import argparse

from loopdiscovery.cli.options import add_format, add_repository, add_scope, scope_arguments, scope_as_typed
from loopdiscovery.cli.output import emit, warn_about
from loopdiscovery.cli.progress import ProgressLine


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--all", action="store_true", help="add every loop, duty, finding and candidate")
    add_format(parser, "text", "json", "markdown")
    add_scope(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import discover

    report = discover(args.path, progress=ProgressLine(), **scope_arguments(args))
    warn_about(report.notices, report.skipped)
    if args.format == "json":
        from loopdiscovery.render.json import in_brief, render_json

        emit(render_json(report if args.all else in_brief(report)))
    elif args.format == "markdown":
        from loopdiscovery.render.markdown import discovery_markdown

        emit(discovery_markdown(report, show_all=args.all))
    else:
        from loopdiscovery.render.text import discovery_text

        emit(discovery_text(report, show_all=args.all, scope_options=scope_as_typed(args)))
    return 0
