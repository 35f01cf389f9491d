"""Print at most three handoffs: what recurs, what owns it now, and the smallest thing that should.

examples:
  loopdiscovery discover --all
  loopdiscovery discover ../other --rev v2.0 --format markdown
  loopdiscovery discover --include sessions,history --since 30d
  loopdiscovery discover --output report.html
"""

import argparse
from functools import partial

from loopdiscovery.cli.options import (
    add_excerpts,
    add_output,
    add_repository,
    add_scope,
    scope_arguments,
    scope_as_typed,
)
from loopdiscovery.cli.output import deliver, warn, warn_about
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.output.suffixes import format_of

_FORMAT_OF_SUFFIX = {
    ".txt": "text",
    ".json": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".md": "markdown",
    ".html": "html",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("others", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--all", action="store_true", help="add every loop, duty, finding and candidate")
    add_output(parser, dict.fromkeys(_FORMAT_OF_SUFFIX.values()))
    add_scope(parser)
    add_excerpts(parser)


def run(args: argparse.Namespace) -> int:
    if args.others:
        raise LoopDiscoveryError("`discover` reads one repository. For several, use `loopdiscovery fleet PATH...`.")
    format_name = args.format or format_of(args.output, _FORMAT_OF_SUFFIX)
    render = {"html": _page, "text": _first_screen}.get(format_name, partial(_document, format_name=format_name))
    deliver(partial(render, args), format_name, args.output)
    if args.output:
        warn(f"wrote {args.output}")
    return 0


def _page(args: argparse.Namespace) -> str:
    from loopdiscovery.actions.opening import analysed
    from loopdiscovery.output.html.contents import gather
    from loopdiscovery.output.html.page import render_html

    # The page is for sharing, so `--excerpts` does not reach it.
    with analysed(args.path, progress=ProgressLine(), **scope_arguments(args)) as analysis:
        contents = gather(analysis)
    warn_about(contents.report.notices, contents.report.skipped)
    return render_html(contents)


def _first_screen(args: argparse.Namespace) -> str:
    from loopdiscovery.actions.opening import analysed

    with analysed(args.path, excerpts=args.excerpts, progress=ProgressLine(), **scope_arguments(args)) as analysis:
        from loopdiscovery.loops.rank import handoffs
        from loopdiscovery.loops.reports import discovery_report
        from loopdiscovery.output.text import discovery_text
        from loopdiscovery.output.wording import say, worded

        report, drafted = worded(discovery_report(analysis)), []
        if shown := handoffs(analysis.dossiers):
            from loopdiscovery.actions.drafts.handoff import has_draft

            drafted = [dossier.loop.id for dossier in shown if has_draft(dossier, analysis.survey, say)]
    warn_about(report.notices, report.skipped)
    return discovery_text(report, show_all=args.all, scope_options=scope_as_typed(args), drafted=drafted)


def _document(args: argparse.Namespace, format_name: str) -> str:
    from loopdiscovery.api import discover

    report = discover(args.path, excerpts=args.excerpts, progress=ProgressLine(), **scope_arguments(args))
    warn_about(report.notices, report.skipped)
    if format_name == "json":
        from loopdiscovery.output.json import in_brief, render_json

        return render_json(report if args.all else in_brief(report))
    if format_name == "yaml":
        from loopdiscovery.output.json import in_brief
        from loopdiscovery.output.yaml import render_yaml

        return render_yaml(report if args.all else in_brief(report))
    from loopdiscovery.output.markdown import discovery_markdown

    return discovery_markdown(report, show_all=args.all)
