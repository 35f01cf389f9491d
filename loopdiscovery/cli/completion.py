"""Print a completion script for your shell.

examples:
  loopdiscovery completion bash > ~/.local/share/bash-completion/completions/loopdiscovery
  loopdiscovery completion zsh > ~/.zfunc/_loopdiscovery   # any folder in $fpath
  loopdiscovery completion fish > ~/.config/fish/completions/loopdiscovery.fish
"""

import argparse

import shtab

from loopdiscovery.cli import COMMANDS, build_parser
from loopdiscovery.cli.output import emit

_PATHS = ("PATH", "FILE", "DOC")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", metavar="SHELL", choices=shtab.SUPPORTED_SHELLS, help="one of %(choices)s")


def run(args: argparse.Namespace) -> int:
    parser = build_parser(list(COMMANDS))
    _complete_paths(parser)
    emit(shtab.complete(parser, args.shell), args.shell)
    return 0


def _complete_paths(parser: argparse.ArgumentParser) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _complete_paths(command)
        elif action.metavar in _PATHS:
            vars(action)["complete"] = shtab.FILE
