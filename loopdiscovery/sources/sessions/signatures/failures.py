"""Invocation and environment failures, keyed on the error's template and not on the command."""

import re
from collections.abc import Iterator

from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.sessions.episode import REPOSITORY, Cause, SignalKind
from loopdiscovery.sources.sessions.signatures import words as known
from loopdiscovery.sources.sessions.signatures.environments import is_python, lacks_python_module, rerun_in_environment
from loopdiscovery.sources.sessions.signatures.invocations import Invocation
from loopdiscovery.sources.sessions.signatures.known_errors import UNQUOTED_WORD
from loopdiscovery.sources.sessions.signatures.outputs import SeenError, errors_in, program_in_usage, shows_failed_check
from loopdiscovery.sources.sessions.signatures.purposes import is_check, is_routine_step
from loopdiscovery.sources.sessions.signatures.remedies import CALLS_AHEAD, Remedy, WayOut, detour, remedy_for
from loopdiscovery.sources.sessions.signatures.sightings import Sighting, failure_signature
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.system_paths import full_path_of
from loopdiscovery.sources.sessions.signatures.templates import is_known_program, task_name
from loopdiscovery.sources.sessions.signatures.unlisted import find_unlisted
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_common
from loopdiscovery.syntax.redaction import has_placeholder, is_plain_name, placeholder

SHELL, SANDBOX, MACHINE = "the shell", "the sandbox", "the machine"

_RAISERS = {
    **dict.fromkeys((Cause.GLOB, Cause.SHELL_SYNTAX, Cause.MISSING_PROGRAM, Cause.MISSING_PATH), SHELL),
    **dict.fromkeys((Cause.PERMISSION, Cause.IN_USE, Cause.NOT_SET_UP, Cause.MISSING_VARIABLE), MACHINE),
    Cause.MISSING_MODULE: MACHINE,
    Cause.SANDBOX: SANDBOX,
}
# These errors repeat a word of the command. Where the call has no such word, the error is someone else's.
_ABOUT_A_WORD = (Cause.BAD_OPTION, Cause.BAD_SUBCOMMAND, Cause.GLOB, Cause.MISSING_PATH)
_BELONG_TO_A_PACKAGE = (Cause.MISSING_SCRIPT, Cause.MISSING_MODULE)
_WORDED_MANY_WAYS = (Cause.BAD_OPTION, Cause.BAD_SUBCOMMAND, Cause.MISSING_SCRIPT, Cause.MISSING_MODULE)
_SIGNED_CODE = re.compile(r"\W*ERR_([A-Z]+)_")
_DOT_FOLDER = re.compile(r"/\.([a-z]{3,14})/")


def find_failures(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    known_ones = list(_known_failures(steps, vocabulary))
    yield from known_ones
    yield from find_unlisted(steps, {sighting.steps[0].number for sighting in known_ones}, vocabulary)


def _known_failures(steps: list[Step], vocabulary: Vocabulary) -> Iterator[Sighting]:
    for index, step in enumerate(steps):
        if not step.call.output or not step.invocations or not step.ran or step.git_hook:
            continue
        for seen in errors_in(step.call.output):
            suspects = _suspects(step, seen)
            culprit = next(iter(suspects), None)
            subject = _subject(seen, culprit, vocabulary) if culprit else None
            if culprit is None or subject is None:
                continue
            cause = seen.error.cause
            remedy = remedy_for(step, culprit, seen, steps, index + 1)
            if lacks_python_module(seen):
                rerun = rerun_in_environment(culprit, steps[index + 1 :])
                if rerun and (not remedy.command or "--with" in rerun):
                    remedy = Remedy(True, rerun)
                elif not culprit.command and not _names(culprit, seen):
                    continue  # code written on the spot may import anything
            is_shown = len({_failed_command(each) for each in suspects}) == 1
            is_lost = cause is Cause.MISSING_PROGRAM and (is_known_program(subject) or vocabulary.knows(subject))
            if is_lost and (path := full_path_of(subject, steps[index + 1 : index + 1 + CALLS_AHEAD])):
                remedy = Remedy(True, path)
            if cause is Cause.MISSING_MODULE and remedy.took_an_edit:
                continue  # a test written before its module is ordinary work
            if (
                has_placeholder(subject)
                and cause in (Cause.MISSING_MODULE, Cause.MISSING_PROGRAM)
                and not remedy.command
            ):
                continue  # nothing ties it to this project
            scope = next((run.scope for run in step.runs if run.invocation is culprit), REPOSITORY)
            error = seen.error.template.format(subject)
            yield Sighting(
                kind=SignalKind.FAILURE,
                signature=failure_signature(
                    f"{error} in {subject}'s folder" if subject and cause is Cause.SANDBOX else error,
                    _RAISERS.get(cause) or _raising_program(step, seen, culprit, vocabulary),
                    scope if cause in _BELONG_TO_A_PACKAGE else REPOSITORY,
                ),
                steps=detour(steps, index),
                cause=cause,
                subject=subject,
                summary=seen.wording if cause in _WORDED_MANY_WAYS else "",
                command=_failed_command(culprit) if is_shown else "",
                worked_around=remedy.worked,
                remedy=remedy.command if is_shown or WayOut.read(remedy.command).comes_first else "",
            )


def _suspects(step: Step, seen: SeenError) -> list[Invocation]:
    """The commands that may have raised an error. None when the call only printed it."""
    cause = seen.error.cause
    if seen.name and (named := [each for each in step.invocations if _names(each, seen)]):
        return [next((each for each in named if seen.line.startswith(each.program + ":")), named[0])]
    if seen.name and cause in _ABOUT_A_WORD:
        return []
    if own := next((each for each in step.invocations if seen.line.startswith(each.program + ":")), None):
        return [own] if cause is Cause.BAD_OPTION or own.command else []
    if seen.error is UNQUOTED_WORD:
        word = "=" + seen.line.removesuffix(" not found").rpartition(" ")[2]  # zsh looks up what follows the first `=`
        if holding := [each for each in step.invocations if word in each.words]:
            return holding[:1]
    if cause in (Cause.SHELL_SYNTAX, Cause.GLOB):
        return list(step.invocations) if step.failed else []
    if cause is Cause.MISSING_VARIABLE and not step.failed and not shows_failed_check(step.call.output):
        return []  # tests and servers log this and carry on
    running = [run for run in step.runs if run.passed is not True and not _prints_logs(step, run.invocation)]
    if running:
        failed = [run for run in running if run.passed is False]
        checks = [run for run in running if is_check(run.command) and shows_failed_check(step.call.output)]
        routine = [run for run in running if is_routine_step(run.command) and cause is not Cause.GIT_USE]
        return [run.invocation for run in failed or checks or routine or running]
    if lacks_python_module(seen):
        return [each for each in step.invocations if is_python(each.program)]
    unnamed = (each for each in step.invocations if is_known_program(basename(each.program)) and not each.command)
    suspects = [each for each in unnamed if each.program not in known.INTERPRETERS or "--help" in each.words]
    return suspects if step.failed else []


def _prints_logs(step: Step, invocation: Invocation) -> bool:
    shows_text = invocation.program in known.LOG_READERS or {"logs", "log", "show", "diff"} & set(invocation.words[:3])
    return bool(shows_text) and not step.failed


def _names(invocation: Invocation, seen: SeenError) -> bool:
    words, name, cause = invocation.words, seen.name, seen.error.cause
    if cause is Cause.BAD_OPTION:
        return _option_in(words, name) is not None
    if cause is Cause.GLOB:
        return any(word.endswith(basename(name.rstrip("/")) + "/" * name.endswith("/")) for word in words[1:])
    if cause is Cause.SHELL_SYNTAX:
        return False
    if invocation.program in known.INSPECTORS and invocation.program != "cd":
        return words[0] == name  # its other words are what it searches for
    return any(word == name or name.endswith("/" + word.removeprefix("./")) for word in words)


def _option_in(words: tuple[str, ...], name: str) -> str | None:
    """Programs report an option with or without its dashes, and one letter of several that were joined."""
    bare = name.lstrip("-").partition("=")[0]
    options = [word.partition("=")[0] for word in words if word.startswith("-")]
    if whole := next((option for option in options if option.lstrip("-") == bare), None):
        return whole
    joined = (option for option in options if len(bare) == 1 and bare in option and not option.startswith("--"))
    return next(joined, None)


def _subject(seen: SeenError, culprit: Invocation, vocabulary: Vocabulary) -> str | None:
    """The error's name in a form that may be shown. None when it is no lasting thing, such as a scratch file."""
    name, cause = seen.name, seen.error.cause
    if cause is Cause.SANDBOX:
        return _tool_refused(seen.line, culprit, vocabulary)
    if not name or cause is Cause.GLOB:
        return ""
    match cause:
        case Cause.BAD_OPTION:
            option = _option_in(culprit.words, name) or ""
            return option if known.OPTION.fullmatch(option) else placeholder("option", option)
        case Cause.MISSING_SCRIPT:
            return task_name(name, vocabulary)
        case Cause.MISSING_PATH | Cause.PERMISSION:
            written = next((word for word in culprit.words if name.endswith(word.removeprefix("./"))), name)
            return vocabulary.script(written)
        case Cause.MISSING_MODULE if name.startswith((".", "/")) or name[1:2] == ":":
            return vocabulary.script(name) if _names(culprit, seen) else None
        case Cause.MISSING_PROGRAM if name in (culprit.words[0], culprit.program) and is_plain_name(name):
            return name
    is_public = name in known.WELL_KNOWN_MODULES or name in known.WELL_KNOWN_VARIABLES or name in ("status", "path")
    is_tool = is_plain_name(name) and is_known_program(name)
    return name if is_public or is_tool or is_common(name) or vocabulary.knows(name) else placeholder("name", name)


def _tool_refused(line: str, culprit: Invocation, vocabulary: Vocabulary) -> str:
    """Another tool, which the command started and which may not write to its own folder, needs a remedy of its own."""
    name = "".join(_DOT_FOLDER.findall(line)[-1:])
    return name if name not in ("git", culprit.program) and not is_common(name) and vocabulary.knows(name) else ""


def _raising_program(step: Step, seen: SeenError, culprit: Invocation, vocabulary: Vocabulary) -> str:
    """A proxy raises what the program behind it does not sign."""
    if (code := _SIGNED_CODE.match(seen.line)) and is_known_program(code[1].lower()):
        return code[1].lower()
    signer = program_in_usage(step.call.output)
    if (
        not culprit.command.startswith("./")
        and is_plain_name(signer)
        and vocabulary.says(f"{signer} {culprit.program}")
    ):
        return signer
    program = culprit.program if seen.line.startswith(culprit.program + ":") else culprit.proxy or culprit.program
    return program if is_plain_name(program) else culprit.command.partition(" ")[0] or "a script"


def _failed_command(culprit: Invocation) -> str:
    if culprit.shown:
        return culprit.shown
    is_named = culprit.program in known.INSPECTORS or culprit.program in known.INTERPRETERS or culprit.program == "git"
    return f"{culprit.proxy} {culprit.program}".strip() if is_named else ""
