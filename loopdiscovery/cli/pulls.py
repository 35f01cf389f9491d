"""Save recent pull requests, with their reviews and CI runs, for `--include pulls`.

This is the only command that uses the network. It only reads, through your own `gh`, and never sees a token.
What it saves stays in .loopdiscovery/local/pulls/, which Git ignores.

examples:
  loopdiscovery pulls fetch
  loopdiscovery pulls fetch --limit 500 --repo acme/orchard
  loopdiscovery --include pulls
"""

import argparse

from loopdiscovery.cli.output import emit, warn
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.plain_text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    fetch = actions.add_parser("fetch", help="save what is new or changed", allow_abbrev=False)
    fetch.add_argument("path", nargs="?", default=".", metavar="PATH", help="a repository; default: .")
    fetch.add_argument("--limit", type=int, default=200, metavar="N", help="the newest N; default: %(default)s")
    fetch.add_argument("--repo", metavar="[HOST/]OWNER/NAME", help="default: the remote `upstream`, or else `origin`")


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.actions.pulls.fetch import fetch_pulls
    from loopdiscovery.stores.committed import writable_root

    if args.limit < 1:
        raise LoopDiscoveryError("--limit must be at least 1.")
    progress = ProgressLine("Fetching pull requests")
    fetched = fetch_pulls(writable_root(args.path), args.repo, args.limit, progress, _say_waiting)
    if fetched.lacks_runs:
        warn("this login may not read Actions there, so CI runs were left out")
    emit(
        f"Saved {counted(fetched.saved, 'pull request')} of {fetched.project}; {fetched.unchanged:,} had not changed.\n"
        "Next: loopdiscovery --include pulls\n"
    )
    return 0


def _say_waiting(seconds: int) -> None:
    warn(f"GitHub's rate limit is reached: waiting {seconds:,} s. Ctrl-C is safe, and a later fetch goes on from here.")
