"""Options that several commands share."""

import argparse
import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from loopdiscovery.model.words import Include


def add_repository(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="a repository, or a folder in one; default: ."
    )
    parser.add_argument("--rev", help="read this commit in place of the working tree")


def add_format(parser: argparse.ArgumentParser, *formats: str) -> None:
    parser.add_argument("--format", choices=formats, default=formats[0], help="default: %(default)s")


def add_output(parser: argparse.ArgumentParser, formats: Iterable[str]) -> None:
    parser.add_argument("--format", choices=list(formats), help="default: by the suffix of --output, or else text")
    parser.add_argument("--output", type=Path, metavar="FILE", help="write FILE in place of standard output")


def add_scope(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_argument_group("evidence beyond the repository's files")
    scope.add_argument(
        "--include", action="append", default=[], metavar="LIST", help=f"with commas: {', '.join(Include)}"
    )
    scope.add_argument("--sessions-from", action="append", default=[], metavar="PATH", help="a transcript or folder")
    scope.add_argument("--sessions-ref", action="append", default=[], metavar="REF", help="a Git ref with transcripts")
    scope.add_argument("--records", action="append", default=[], metavar="FILE", help="Task Episodes from elsewhere")
    scope.add_argument("--pulls-from", action="append", default=[], metavar="FOLDER", help="saved pull requests")
    scope.add_argument("--host", help="only this host's sessions, such as claude-code or codex")
    scope.add_argument("--since", metavar="WHEN", help="only tasks and commits from a date, or an age such as 30d")


def add_excerpts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--excerpts", action="store_true", help="show redacted words from prompts and reviews")


def scope_arguments(args: argparse.Namespace) -> dict[str, Any]:
    """The options of `add_repository` and `add_scope`, as the API's keyword arguments."""
    names = ("rev", "include", "sessions_from", "sessions_ref", "records", "pulls_from", "host", "since")
    return {name: getattr(args, name) for name in names}


def scope_as_typed(args: argparse.Namespace) -> str:
    """The same options again, for a command that the output suggests."""
    words = [] if args.path == "." else [args.path]
    for name, given in scope_arguments(args).items():
        for value in given if isinstance(given, list) else filter(None, [given]):
            words += [f"--{name.replace('_', '-')}", value]
    home = os.path.join(os.path.expanduser("~"), "")
    return " ".join(
        "~/" + shlex.quote(word.removeprefix(home)) if word.startswith(home) else shlex.quote(word) for word in words
    )
