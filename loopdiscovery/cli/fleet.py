"""Read many repositories: a row for each, and at most three faults that several share.

examples:
  loopdiscovery fleet ~/code                      a folder of repositories, bare or not
  loopdiscovery fleet api web --output fleet.html
  loopdiscovery fleet ~/code --policy policy.toml exit 1 if any breaks it
  loopdiscovery fleet --merge east.json west.json
"""

import argparse

from loopdiscovery.cli.options import add_output
from loopdiscovery.cli.output import deliver, warn
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.output.suffixes import format_of

_FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json", ".md": "markdown", ".html": "html"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a repository, or a folder of them")
    add_output(parser, _FORMAT_OF_SUFFIX.values())
    parser.add_argument("--include", action="append", default=[], metavar="LIST", help="as for discover")
    parser.add_argument("--policy", metavar="FILE", help="hold every repository to these contracts")
    parser.add_argument("--timeout", type=float, default=120, metavar="SECONDS", help="for each; default: %(default)s")
    parser.add_argument("--jobs", type=int, metavar="N", help="how many at once; default: one for each core")
    parser.add_argument("--merge", action="store_true", help="each PATH is the JSON of an earlier run: join them")


def run(args: argparse.Namespace) -> int:
    format_name = args.format or format_of(args.output, _FORMAT_OF_SUFFIX)
    if args.merge:
        from loopdiscovery.actions.fleet.joining import merged

        if args.policy or args.include:
            raise LoopDiscoveryError("--merge reads no repository. Give --policy and --include to each earlier run.")
        report = merged(args.paths)
    else:
        from loopdiscovery.api import fleet

        options = {name: getattr(args, name) for name in ("include", "policy", "timeout", "jobs")}
        report = fleet(args.paths, progress=ProgressLine("Reading repositories"), **options)
    from loopdiscovery.output.fleet import FORMATS

    deliver(lambda: FORMATS[format_name](report), format_name, args.output)
    if args.output:
        warn(f"wrote {args.output}")
    if report.failing and (args.output or format_name != "text"):
        warn(f"the policy is not kept by {', '.join(row.name for row in report.failing)}")
    if report.failing:
        return 1
    return 2 if all(row.error for row in report.repositories) else 0
