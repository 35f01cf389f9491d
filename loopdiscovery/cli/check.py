"""Hold the repository to its contract. Without settings it fails only on facts: a broken link that agents follow,
a command that does not exist, an asset that cannot load.

examples:
  loopdiscovery check
  loopdiscovery check --base origin/main --format github   only what a change made worse
  loopdiscovery check --write-baseline                     accept today's findings
  loopdiscovery check --also sarif=check.sarif             print text, and write SARIF too
"""

import argparse

from loopdiscovery.cli.options import add_output, add_repository
from loopdiscovery.cli.output import deliver, warn, warn_about
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.words import FailOn
from loopdiscovery.output.check.formats import FORMAT_OF_SUFFIX, FORMATS
from loopdiscovery.output.suffixes import format_of


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--base", metavar="REV", help="report only what became worse since the merge base with REV")
    parser.add_argument(
        "--fail-on", choices=[level.value for level in FailOn], help="the least severity that fails; default: error"
    )
    parser.add_argument("--write-baseline", action="store_true", help="accept today's findings, and then check")
    add_output(parser, FORMATS)
    parser.add_argument(
        "--also",
        action="append",
        default=[],
        type=_format_and_file,
        metavar="FORMAT=FILE",
        help="write a second report; repeatable",
    )


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.api import check
    from loopdiscovery.stores.atomic import write_atomically

    format_name = args.format or format_of(args.output, FORMAT_OF_SUFFIX)
    if args.write_baseline:
        _write_baseline(args)
    report = check(args.path, rev=args.rev, base=args.base, fail_on=args.fail_on)
    warn_about(report.notices, report.skipped)
    for name, file in args.also:
        write_atomically(file, FORMATS[name](report))
    deliver(lambda: FORMATS[format_name](report), format_name, args.output)
    if args.output:
        warn(f"wrote {args.output}")
    return 0 if report.passed else 1


def _write_baseline(args: argparse.Namespace) -> None:
    from loopdiscovery.actions.check.run import accept_findings
    from loopdiscovery.actions.opening import surveyed
    from loopdiscovery.output.graph.formats import saved_graph
    from loopdiscovery.stores.baseline import BASELINE
    from loopdiscovery.stores.committed import writable_root
    from loopdiscovery.syntax.plain_text import counted

    if args.base is not None or args.rev is not None:
        raise LoopDiscoveryError("--write-baseline accepts the working tree's findings. Leave out --base and --rev.")
    with surveyed(writable_root(args.path)) as survey:
        warn(f"wrote {counted(accept_findings(survey, saved_graph), 'finding')} to {BASELINE}")


def _format_and_file(text: str) -> tuple[str, str]:
    name, _, file = text.partition("=")
    if name not in FORMATS or name == "text" or not file:
        others = ", ".join(other for other in FORMATS if other != "text")
        raise argparse.ArgumentTypeError(f"{text!r} is not FORMAT=FILE, with one of {others}")
    return name, file
