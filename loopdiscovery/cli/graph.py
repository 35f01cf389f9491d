"""Show how the docs link to each other: broken links, docs that agents cannot reach, and what each host loads.

examples:
  loopdiscovery graph --route docs/release.md        how an agent gets there
  loopdiscovery graph --from AGENTS.md --depth 2 --format mermaid
  loopdiscovery graph --output docs/graph.mmd        regenerate a committed picture
  loopdiscovery graph --output docs/graph.mmd --check"""

import argparse
from difflib import unified_diff
from pathlib import Path

from loopdiscovery.api import doc_graph
from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.cli.options import add_repository
from loopdiscovery.cli.output import emit, warn
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.graph import SIGNATURE
from loopdiscovery.output.graph.formats import FORMATS, Style, format_for
from loopdiscovery.repo.opening import locate
from loopdiscovery.stores.atomic import write_atomically
from loopdiscovery.syntax.decoding import text_if_any
from loopdiscovery.syntax.marked_block import END, START, block_span, with_block
from loopdiscovery.syntax.plain_text import counted, printable

_DIFF_LINES = 20
_OPENING = 200  # characters; further down, our mark is in someone else's doc


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--format", choices=FORMATS, help="default: by the suffix of --output, or else text")
    parser.add_argument("--all", action="store_true", help="in text, list everything and not only the first few")
    parser.add_argument("--route", metavar="DOC", help="the shortest way from an agent's entry points to DOC")
    part = parser.add_argument_group("a part of the graph")
    part.add_argument("--from", dest="start", metavar="PATH", help="only what this doc or folder leads to")
    part.add_argument("--depth", type=_count, metavar="N", help="at most N steps from --from, or from the entry points")
    part.add_argument("--exclude", action="append", default=[], metavar="PATTERN", help="as in .gitignore; repeatable")
    part.add_argument(
        "--max-nodes", type=_count, metavar="N", help="fold a diagram by folder to N boxes; 0 never folds"
    )
    file = parser.add_argument_group("a committed file")
    file.add_argument("--output", type=Path, metavar="FILE", help="write FILE in place of standard output")
    file.add_argument("--check", action="store_true", help="write nothing, and exit 1 if FILE is out of date")


def run(args: argparse.Namespace) -> int:
    if args.output is None:
        if args.check:
            raise LoopDiscoveryError("--check needs --output FILE, the file to compare.")
        emit(_generate(args), args.format or "text")
        return 0
    graph, saved = _generate(args), _read(args.output)
    text = with_block(saved or "", graph)
    if args.check:
        return _check(args.output, saved, text)
    if saved and block_span(saved):
        text = _rewrite_block(args.output, graph) if text != saved else text
    elif saved and is_doc(args.output.name) and SIGNATURE in text and SIGNATURE not in saved[:_OPENING]:
        remedy = f"Name another file, or mark a place in it with the lines `{START}` and `{END}`."
        raise LoopDiscoveryError(f"{args.output} is a doc that `graph` did not write. {remedy}")
    elif text != saved:
        write_atomically(args.output, text)
    if saved is None and args.output.resolve().is_relative_to(locate(args.path).root):
        write_atomically(args.output, _generate(args))  # the new file is itself a part of the graph
    warn(f"{args.output} is up to date" if text == saved else f"wrote {args.output}")
    return 0


def _rewrite_block(file: Path, graph: str) -> str:
    """From the file's own bytes, so that the rest of it stays just as it was saved."""
    try:
        text = with_block(file.read_bytes().decode("utf-8"), graph)
    except UnicodeDecodeError as error:
        raise LoopDiscoveryError(f"{file} is not UTF-8, so it was left alone. Save it as UTF-8.") from error
    write_atomically(file, text)
    return text


def _generate(args: argparse.Namespace) -> str:
    render = format_for(args.format, args.output)
    graph = doc_graph(
        args.path, rev=args.rev, start=args.start, depth=args.depth, route=args.route, exclude=args.exclude
    )
    return render(graph, Style(in_full=args.all or args.output is not None, max_boxes=args.max_nodes))


def _read(file: Path) -> str | None:
    """Whatever line ends a checkout gave it."""
    try:
        return text_if_any(file.read_bytes()) if file.is_file() else None
    except OSError as error:
        raise LoopDiscoveryError(f"cannot read {file}: {error.strerror}") from error


def _check(file: Path, saved: str | None, text: str) -> int:
    if saved == text:
        warn(f"{file} is up to date")
        return 0
    if saved is not None:
        diff = list(unified_diff(saved.split("\n"), text.split("\n"), str(file), "regenerated", n=0, lineterm=""))
        lines = [printable(line) for line in diff if not line.startswith("@@")]
        if len(lines) > _DIFF_LINES:
            lines[_DIFF_LINES:] = [f"and {counted(len(lines) - _DIFF_LINES, 'more line')}"]
        emit("".join(f"{line}\n" for line in lines))
    problem = "does not exist" if saved is None else "is out of date"
    warn(f"{file} {problem}. Run the same command without --check.")
    return 1


def _count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 999,999,999")
    return int(text)
