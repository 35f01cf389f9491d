"""The structure of a shell script. Lines count from 0, since a script is often a part of another file."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple, TypeAlias


class Parameter(NamedTuple):
    """`$name` or `${name<operator><operand>}`. A CI system's `${{ name }}` is one too."""

    source: str
    name: str
    is_quoted: bool
    operator: str = ""
    operand: Word = ()


class Substitution(NamedTuple):
    """`$(body)`, or `<(body)`."""

    source: str
    body: Script
    is_quoted: bool


class Assignment(NamedTuple):
    name: str
    values: tuple[Word, ...]  # several for an array
    is_array: bool = False
    appends: bool = False


class Redirect(NamedTuple):
    operator: str  # with its descriptor, as in `2>`
    target: Word

    @property
    def writes_output(self) -> bool:
        return self.operator.removeprefix("1") in (">", ">>", ">|", "&>", "&>>")


class _CommandFields(NamedTuple):
    source: str
    line: int
    words: tuple[Word, ...]
    assignments: tuple[Assignment, ...] = ()  # before the words, or after `export`, `local` and the like
    redirects: tuple[Redirect, ...] = ()


class Command(_CommandFields):  # a NamedTuple itself has nowhere to keep a cached property
    """`[[ ... ]]` is the command `test`, and `(( ... ))` the command `let`."""

    @cached_property
    def texts(self) -> tuple[str, ...]:
        return tuple(map(text_of, self.words))

    @cached_property
    def name(self) -> str:
        return text_of(self.words[0]) if self.words else ""


class Group(NamedTuple):
    body: Script
    is_subshell: bool = False
    redirects: tuple[Redirect, ...] = ()


class If(NamedTuple):
    """An `elif` is an If inside `otherwise`."""

    condition: Script
    then: Script
    otherwise: Script


class For(NamedTuple):
    variable: str
    values: tuple[Word, ...]
    body: Script


class While(NamedTuple):
    condition: Script
    body: Script
    is_until: bool = False


class Case(NamedTuple):
    subject: Word
    arms: tuple[tuple[tuple[Word, ...], Script], ...]


class Function(NamedTuple):
    name: str
    body: Script


class _PipelineFields(NamedTuple):
    stages: tuple[Stage, ...]
    is_negated: bool = False
    joiner: str = ""  # the `&&` or `||` before it


class Pipeline(_PipelineFields):
    @cached_property
    def commands(self) -> list[Command]:
        """At any depth."""
        found = []
        for stage in self.stages:
            if isinstance(stage, Command):
                found.append(stage)
            for body in (*(each.body for each in substitutions_in(stage)), *bodies_of(stage)):
                found += commands_in(body)
        return found


class Statement(NamedTuple):
    source: str
    line: int
    pipelines: tuple[Pipeline, ...]
    in_background: bool = False

    @property
    def command(self) -> Command | None:
        """Its command, when that is all it holds."""
        first = self.pipelines[0]
        is_alone = len(self.pipelines) == len(first.stages) == 1 and not first.is_negated
        return first.stages[0] if is_alone and isinstance(first.stages[0], Command) else None


Word: TypeAlias = tuple[str | Parameter | Substitution, ...]
Stage: TypeAlias = Command | Group | If | For | While | Case | Function
Script: TypeAlias = tuple[Statement, ...]


def text_of(word: Word) -> str:
    """Without its quotes; expansions stay as written."""
    if len(word) == 1 and isinstance(word[0], str):
        return word[0]
    return "".join([part if isinstance(part, str) else part.source for part in word])


def substitutions_in(stage: Stage) -> list[Substitution]:
    """Those in a stage's own words, not in the commands that it holds."""
    words: list[Word] = []
    if isinstance(stage, Command):
        words += stage.words
        for assignment in stage.assignments:
            words += assignment.values
    if isinstance(stage, Command | Group):
        words += [redirect.target for redirect in stage.redirects]
    elif isinstance(stage, For):
        words += stage.values
    elif isinstance(stage, Case):
        words.append(stage.subject)
    return [part for word in words for part in word if isinstance(part, Substitution)]


def bodies_of(stage: Stage) -> tuple[Script, ...]:
    match stage:
        case Command():
            return ()
        case If():
            return stage.condition, stage.then, stage.otherwise
        case While():
            return stage.condition, stage.body
        case Case():
            return tuple(body for _, body in stage.arms)
    return (stage.body,)


def commands_in(script: Script) -> list[Command]:
    """Every command at any depth, in reading order."""
    return [command for statement in script for pipeline in statement.pipelines for command in pipeline.commands]
