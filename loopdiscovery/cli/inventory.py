"""List every Skill, Rule, Hook, Gate, command, subagent, MCP server, script and automation, and say if it is wired.

examples:
  loopdiscovery inventory
  loopdiscovery inventory --include sessions --format json
"""

import argparse

from loopdiscovery.cli.options import add_format, add_repository, add_scope, scope_arguments
from loopdiscovery.cli.output import emit, warn_about
from loopdiscovery.cli.progress import ProgressLine


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--all", action="store_true", help="in text, also list fixtures and what is shipped to others")
    add_format(parser, "text", "json", "markdown")
    add_scope(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import list_assets

    report = list_assets(args.path, progress=ProgressLine(), **scope_arguments(args))
    warn_about(report.notices, report.skipped)
    if args.format == "json":
        from loopdiscovery.output.json import render_json

        emit(render_json(report), "json")
    elif args.format == "markdown":
        from loopdiscovery.output.markdown import assets_markdown

        emit(assets_markdown(report), "markdown")
    else:
        from loopdiscovery.output.text import assets_text

        emit(assets_text(report, show_all=args.all))
    return 0
