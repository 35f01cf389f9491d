"""List every test suite, linter, format check, type check and drift check: the files that it covers, the step that
holds it, and what escapes.

examples:
  loopdiscovery gates
  loopdiscovery gates --all
  loopdiscovery gates --format json
"""

import argparse

from loopdiscovery.cli.options import add_format, add_repository
from loopdiscovery.cli.output import emit, warn_about


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--all", action="store_true", help="in text, list every package and every file that escapes")
    add_format(parser, "text", "json", "markdown")


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import list_checks

    report = list_checks(args.path, rev=args.rev)
    warn_about(report.notices, report.skipped)
    if args.format == "json":
        from loopdiscovery.output.json import render_json

        emit(render_json(report), "json")
    elif args.format == "markdown":
        from loopdiscovery.output.gates import checks_markdown

        emit(checks_markdown(report), "markdown")
    else:
        from loopdiscovery.output.gates import checks_text

        emit(checks_text(report, show_all=args.all))
    return 0
