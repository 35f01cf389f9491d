"""The shell text of one call, as the commands that it runs."""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.sessions.signatures import words as known
from loopdiscovery.sources.sessions.signatures.skim import plain_commands
from loopdiscovery.sources.sessions.signatures.templates import is_known_program, is_public_program, templates_of
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.syntax.redaction import is_plain_name
from loopdiscovery.syntax.shell import SimpleCommand, simple_commands
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.wrappers import launched

_MOST_COMMANDS = 200
_MOST_WORDS = 200
_MOST_NESTED_SHELLS = 3
_PREFIXES = known.WORKAROUND_VARIABLES | known.BYPASS_VARIABLES
_MAY_LAUNCH = ("command", "find", "xargs")


class Invocation(Struct, frozen=True, kw_only=True, gc=False):
    """`words`, `program` and `folder` are private. The rest may be shown."""

    words: tuple[str, ...]  # as written
    program: str  # what its launchers and proxy finally start
    folder: str = ""  # where it ran, from the call's own folder
    command: str = ""  # its template; empty when it is plumbing
    proxy: str = ""  # an unlisted program that was put before a well-known one
    prefixes: tuple[str, ...] = ()  # what was set or switched off to make it run
    edits: bool = False
    is_piped: bool = False

    @property
    def shown(self) -> str:
        return f"{self.proxy} {self.command}".strip() if self.command else ""


def invocations_in(text: str, vocabulary: Vocabulary, depth: int = 0) -> Iterator[Invocation]:
    folder, standing = "", []
    for simple in (plain_commands(text) or simple_commands(text))[:_MOST_COMMANDS]:
        match simple.words:
            case ("cd" | "pushd", target, *_):
                folder = "" if target == "-" else posixpath.join(folder, target)
            case ("export", *settings):
                standing += _variables(setting.partition("=")[0] for setting in settings)
                standing += _variables(name for name, _ in simple.env)
            case (shell, "-c" | "-lc", script, *_) if basename(shell) in known.SHELLS:
                yield from invocations_in(script, vocabulary, depth + 1) if depth < _MOST_NESTED_SHELLS else ()
                continue
            case (program, argument, *_) if set_up := known.SET_UP.get((program, basename(argument))):
                standing.append(set_up)
        if f"`{simple.words[0]}" in text and not is_public_program(simple.words[0], vocabulary):
            continue  # a word that a message quoted in backticks, and that the shell then ran
        yield from _read(simple, folder, standing, vocabulary)


def _read(simple: SimpleCommand, folder: str, standing: list[str], vocabulary: Vocabulary) -> Iterator[Invocation]:
    if simple.words[0] in known.PLUMBING and simple.words[0] not in _MAY_LAUNCH:
        edits = _edits(simple.words, simple, is_scratch=True)
        yield Invocation(words=simple.words, program=simple.words[0], edits=edits, is_piped=simple.is_piped)
        return
    outer = launched(simple.words)
    proxy, proxied = _split_proxy(outer.words)
    words = launched(proxied).words if proxy else outer.words
    if not words or (words[0] != simple.words[0] and not is_public_program(words[0], vocabulary)):
        return  # behind a launcher, an unknown word may be the value of one of its options
    prefixes = standing + _variables(name for name, _ in (*simple.env, *outer.env))
    if words[0] == "git" and "--no-verify" in words:
        prefixes.append("--no-verify")
    if words[0] == "npm":  # the other package managers' `-w` takes no value
        words = tuple("--workspace" if word == "-w" else word for word in words)
    if words[0] in known.SCRIPT_RUNNERS or words[0] in known.TASK_RUNNERS:
        folder = posixpath.join(folder, _workspace(words[1:], vocabulary))
    is_plumbing = words[0] in known.PLUMBING or "--help" in words or "--version" in words[:2]
    for template in ([] if is_plumbing else templates_of(words[:_MOST_WORDS], vocabulary)) or [""]:
        yield Invocation(
            words=simple.words,
            program=words[0],
            folder=posixpath.join(folder, outer.folder),
            command=template and _launcher(simple.words, words) + template,
            proxy=proxy,
            prefixes=tuple(dict.fromkeys(prefixes)),
            edits=_edits(words, simple, is_scratch=not template),
            is_piped=simple.is_piped,
        )


def _split_proxy(words: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """`wrap bun run test` is `bun run test` behind a program that the catalogue does not list."""
    if len(words) < 2 or words[0] in known.PLUMBING or not is_plain_name(words[0]) or is_known_program(words[0]):
        return "", words
    rest = words[2:] if words[1] == "proxy" else words[1:]
    is_proxy = bool(rest) and (is_known_program(rest[0]) or launched(rest).words != rest)
    return (words[0], rest) if is_proxy else ("", words)


def _launcher(written: tuple[str, ...], words: tuple[str, ...]) -> str:
    before = " ".join(["", *written[: len(written) - len(words)], ""])
    return next((f"{launcher} " for launcher in known.LAUNCHERS if f" {launcher.removesuffix(' --')} " in before), "")


def _workspace(args: tuple[str, ...], vocabulary: Vocabulary) -> str:
    named = read_options(args, known.FOLDER_OPTIONS, anywhere=True).value(*known.FOLDER_OPTIONS.split())
    return named and (vocabulary.package_named(named) or named)


def _variables(names: Iterator[str]) -> list[str]:
    return [f"{name}=…" for name in names if name in _PREFIXES]


def _edits(words: tuple[str, ...], simple: SimpleCommand, *, is_scratch: bool) -> bool:
    """Whether it may change the project's files by hand. A script written on the spot may."""
    program, *args = words
    if program in ("sed", "perl"):
        return any(arg.startswith(("-i", "-pi")) for arg in args)
    if program == "git":
        return not known.GIT_EDITS.isdisjoint(args[:3])
    targets = [*simple.writes, *(args[-1:] if program in known.EDITORS else ())]
    writes_here = any(not target.startswith(("/dev/", "/tmp/", "&")) and not target.isdigit() for target in targets)
    return writes_here or (is_scratch and program in known.INTERPRETERS) or program == "apply_patch"
