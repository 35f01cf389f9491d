"""The command line. Each command is a module with `configure(parser)` and `run(args) -> exit status`."""

from __future__ import annotations

import argparse
import os
import sys
from importlib import import_module

from loopdiscovery import __version__
from loopdiscovery.model.errors import LoopDiscoveryError

TYPE_CHECKING = False  # `typing` is slow to import, and `--help` does not need it
if TYPE_CHECKING:
    from typing import Any

COMMANDS = {
    "discover": "at most three handoffs: what recurs, and what should own it",
    "explain": "the evidence for one loop, and its handoff in full",
    "inventory": "every asset, whether it is wired, and why",
    "gates": "every check, the step that holds it, and what escapes",
    "fleet": "many repositories: a row for each, and the faults that they share",
    "graph": "the graph of links between docs",
    "check": "the repository's contract, for CI",
    "init": "settings that pin today's good state",
    "rules": "what a finding means, and how to mend it",
    "episodes": "Task Episodes from transcripts, free of private text",
    "pulls": "save recent pull requests and their CI runs, through gh",
    "ledger": "declare a change, and learn from later tasks whether it worked",
    "feedback": "private evidence of how tasks ended, and its rates",
    "review": "confirm or reject leads, mark a wrong block, or skip a loop",
    "memory": "private notes, and the habits that repeat in them",
    "skill": "an Agent Skill that has your agent use this tool",
    "schema": "the JSON Schema of an output or input",
    "completion": "a completion script for your shell",
}
_EXAMPLES = """\
examples:
  loopdiscovery                             handoffs for the repository you are in
  loopdiscovery --include sessions,history  also read agent transcripts and the log
  loopdiscovery explain 1                   the evidence behind the first handoff
  loopdiscovery COMMAND --help              a command's own options

exit status: 0 ran, 1 a check failed, 2 bad usage or input"""


class _Parser(argparse.ArgumentParser):
    """Takes options between positional arguments, as in `explain 1 --rev main PATH`."""

    _is_intermixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        if self._subparsers or self._is_intermixing:
            return super().parse_known_args(args, namespace)
        self._is_intermixing = True
        try:
            return self.parse_intermixed_args(args, namespace), []  # an unknown option gets this command's usage
        finally:
            self._is_intermixing = False


def main(argv: list[str] | None = None) -> int:
    try:
        words = _with_command(sys.argv[1:] if argv is None else argv)
        args = build_parser(words[:1]).parse_args(words)
        status: int = args.run(args)
    except (Exception, KeyboardInterrupt) as error:
        from loopdiscovery.cli.failures import report_failure

        return report_failure(error)
    return status


def _with_command(words: list[str]) -> list[str]:
    """`discover` may be left out, except before a word that could be a mistyped command."""
    first = words[0] if words else "."
    if first in ("-h", "--help", "--version") or first in COMMANDS:
        return words
    if first in (".", "..") or first.startswith("-") or "/" in first or os.sep in first:
        return ["discover", *words]
    from difflib import get_close_matches

    close = get_close_matches(first, COMMANDS, 1)
    remedy = f"Did you mean `{close[0]}`?" if close else f"For a folder, write `./{first}`; for commands, see --help."
    raise LoopDiscoveryError(f"`{first}` is not a command. {remedy}")


def build_parser(chosen: list[str]) -> argparse.ArgumentParser:
    """Only the chosen commands are imported, and get their options."""
    parser = _Parser(
        prog="loopdiscovery",
        description="Find what keeps recurring in a repository that coding agents work in,\nand what should own it.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"loopdiscovery {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=parser.formatter_class, allow_abbrev=False)
        if name in chosen:
            module = import_module(f"loopdiscovery.cli.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
    return parser
