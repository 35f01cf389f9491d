"""Shell text to structure. Text that does not parse is unknown: nothing is guessed from a part of it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from loopdiscovery.syntax.shell_tree import Command, Pipeline, Script, Statement, bodies_of, substitutions_in, text_of

MAX_SCRIPT_LENGTH = 200_000
DECLARERS = ("export", "local", "declare", "readonly", "typeset")  # they take assignments as arguments

_PLAIN = re.compile(r"[\w@%+=:,./*^~ \t-]*")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "function"}


class SimpleCommand(NamedTuple):
    words: tuple[str, ...]  # unquoted; expansions stay as written
    env: tuple[tuple[str, str], ...] = ()  # its `NAME=value` prefix
    is_piped: bool = False  # its output goes into a pipe, which hides its exit status
    line: int = 0  # counted from 0
    writes: tuple[str, ...] = ()  # where its output is redirected to


@lru_cache(maxsize=4096)
def parse_shell(text: str) -> Script | None:
    """None when the text is not valid shell, or is past the limit."""
    if len(text) > MAX_SCRIPT_LENGTH:
        return None
    text = text.replace("\r\n", "\n").rstrip()
    if (plain := _plain_script(text)) is not None:
        return plain
    from loopdiscovery.syntax.shell_grammar import parse_with_grammar

    return parse_with_grammar(text)


def simple_commands(text: str) -> list[SimpleCommand]:
    """In reading order, with those inside substitutions, loops and functions. Empty when the text does not parse."""
    return [
        _simplified(command, is_piped) for command, is_piped in _with_piping(parse_shell(text) or ()) if command.words
    ]


def _with_piping(script: Script, is_piped: bool = False) -> Iterator[tuple[Command, bool]]:
    """Every command at any depth, and whether its output goes into a pipe."""
    for statement in script:
        for pipeline in statement.pipelines:
            for position, stage in enumerate(pipeline.stages, 1):
                feeds_a_pipe = is_piped or position < len(pipeline.stages)
                if isinstance(stage, Command):
                    yield stage, feeds_a_pipe
                for substitution in substitutions_in(stage):
                    yield from _with_piping(substitution.body)
                for body in bodies_of(stage):
                    yield from _with_piping(body, feeds_a_pipe)


def _simplified(command: Command, is_piped: bool) -> SimpleCommand:
    env = tuple((each.name, " ".join(map(text_of, each.values))) for each in command.assignments)
    writes = tuple(text_of(redirect.target) for redirect in command.redirects if redirect.writes_output)
    return SimpleCommand(command.texts, env, is_piped, command.line, writes)


def _plain_script(text: str) -> Script | None:
    """Most commands are bare words joined by `&&`, and need no grammar."""
    if not text:
        return ()
    pipelines: list[Pipeline] = []
    for source in text.split("&&"):
        words = source.split()
        if not words or not _PLAIN.fullmatch(source):
            return None
        if "=" in words[0] or words[0] in _KEYWORDS or words[0] in DECLARERS:
            return None
        command = Command(source.strip(), 0, tuple([(word,) for word in words]))
        pipelines.append(Pipeline((command,), joiner="&&" if pipelines else ""))
    return (Statement(text.strip(), 0, tuple(pipelines)),)
