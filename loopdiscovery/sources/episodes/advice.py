"""The fact that would have spared agents a failure, and how to tell that a guide already states it."""

import re
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.known_errors import UNQUOTED_WORD, WITH_OWN_ADVICE
from loopdiscovery.sources.sessions.signatures.remedies import WayOut
from loopdiscovery.sources.sessions.signatures.unlisted import IN_A_FILE, INLINE_OPTIONS


class Advice(NamedTuple):
    fact: Reason  # follows "say"
    cue: str  # a pattern that a line stating it would match
    names: tuple[str, ...]  # what it speaks of; it is of no use if one of them was redacted


_CUES = {
    Cause.GLOB: r"no matches found|no_?nomatch|null_?glob|quote.{0,30}\bglob|\bzsh\b.{0,60}\b(?:glob|quot)",
    Cause.SHELL_SYNTAX: r"shell is |\bzsh\b",
    Cause.SANDBOX: r"sandbox.{0,80}(?:escalat|approv|permit|outside|cache|denie|block)"
    r"|(?:escalat|outside).{0,40}sandbox",
    Cause.MISSING_PROGRAM: r"install.{0,30}\bSUBJECT\b",
    Cause.MISSING_MODULE: r"(?:install|build).{0,30}\bSUBJECT\b",
    Cause.DEAD_END: r"\bno `?SUBJECT\b",
    Cause.MISSING_VARIABLE: r"\bSUBJECT=|\b(?:set|export|load|source)\b.{0,60}\bSUBJECT\b",
}
_ABOUT_ITS_SUBJECT = (
    Cause.MISSING_PROGRAM,
    Cause.MISSING_SCRIPT,
    Cause.MISSING_MODULE,
    Cause.MISSING_PATH,
    Cause.MISSING_VARIABLE,
    Cause.BAD_SUBCOMMAND,
    Cause.BAD_OPTION,
)


def advice_for(cluster: Cluster) -> Advice | None:
    signal, remedy = cluster.signal, cluster.remedy
    failed = "".join(cluster.commands[:1])
    if remedy.endswith(f" {IN_A_FILE}"):
        program = cluster.signature.procedure
        return Advice(Reason("advice.use-a-file", program=program, failed=failed), re.escape(failed), (failed,))
    if len(folders := cluster.working_folders) > 1:
        fact = Reason("advice.run-in-one-of", program=cluster.signature.procedure, folders=folders)
        return Advice(fact, _from_way_out(cluster.way_out, failed).cue, folders)
    if (variables := cluster.moved_folders) and failed:
        cue = "|".join((_CUES[Cause.SANDBOX], *(rf"\b{name}\b" for name in variables)))
        return Advice(Reason("advice.move-folders", variables=variables, failed=failed), cue, (failed,))
    if cluster.way_out.is_full_path and signal.cause is Cause.MISSING_PROGRAM:
        fact = Reason("advice.full-path", subject=signal.subject, path=remedy)
        return Advice(fact, rf"{_pattern(remedy)}|PATH.*{re.escape(remedy.rpartition('/')[0])}", (remedy,))
    if remedy and failed and signal.cause is not Cause.SANDBOX:
        return _from_way_out(cluster.way_out, failed)
    if remedy and cluster.is_supplied and signal.cause is not Cause.SANDBOX:
        return Advice(Reason("advice.as-recorded", remedy=remedy), _pattern(remedy), (remedy,))
    if signal.cause is None:
        return None
    if failed.rpartition(" ")[2] in INLINE_OPTIONS:
        return None  # the code differs each time, and only a shared remedy shows a shared cause
    is_bad_call = signal.cause in (Cause.BAD_OPTION, Cause.UNLISTED) and not signal.subject
    kind = "bad-call" if is_bad_call else signal.cause
    listed = WITH_OWN_ADVICE.get(cluster.signature.trigger)
    kind = listed.advice if listed else kind
    kind = "tool-folder" if signal.cause is Cause.SANDBOX and signal.subject else kind
    commands = tuple(cluster.commands[:2])
    fact = Reason(
        f"advice.for-{kind}",
        subject=signal.subject,
        program=cluster.signature.procedure,
        trigger=cluster.signature.trigger,
        commands=Reason("advice.these" if commands else "advice.the-command", commands=commands),
        folder=cluster.folder,
    )
    cue = (
        listed.cue
        if listed and listed.cue
        else _CUES.get(signal.cause, "").replace("SUBJECT", re.escape(signal.subject))
    )
    is_about_quoting = signal.cause is Cause.GLOB or listed is UNQUOTED_WORD
    names = (signal.subject,) if signal.cause in _ABOUT_ITS_SUBJECT else () if is_about_quoting else commands
    return Advice(fact, cue, names)


def _from_way_out(way_out: WayOut, failed: str) -> Advice:
    command = way_out.command
    if way_out.comes_first:
        # A list of the project's commands has it too, and does not say that the others need it.
        step = _pattern(command.rpartition(" && ")[2])
        cue = rf"{step}.{{0,80}}\b(?:before|first|after)\b|\b(?:before|first|only after|until|fresh)\b.{{0,80}}{step}"
        return Advice(Reason("advice.run-first", command=command, failed=failed), cue, (command, failed))
    if option := way_out.without:
        cue = rf"\b(?:no|not|never|without|omit)\b.{{0,40}}{_pattern(option)}"
        return Advice(Reason("advice.run-without", command=command, option=option), cue, (command,))
    if way_out.folder:
        name = re.escape(way_out.folder.removeprefix("the ").rstrip("/"))
        cue = rf"\b(?:cd|in|from) (?:the )?(?:repo\w* |project )?`?{name}\b"
        return Advice(Reason("advice.run-in", command=command, folder=way_out.folder), cue, (command, way_out.folder))
    fact = Reason("advice.run-instead", command=command, failed=failed)
    cue = _pattern(command.partition("…")[0])
    if " " not in command:  # a program's name is on many lines that say nothing of the one that failed
        cue = f"{cue}.*{_pattern(failed)}|{_pattern(failed)}.*{cue}"
    return Advice(fact, cue, (command, failed))


def _pattern(command: str) -> str:
    return rf"(?<![\w-]){re.escape(command)}" + (r"(?![\w:-])" if command[-1:].isalnum() else "")
