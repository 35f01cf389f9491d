"""The fact that would have spared agents a failure, and how to tell that a guide already states it."""

import re
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.remedies import WayOut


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
    Cause.MISSING_VARIABLE: r"\bSUBJECT\b",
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
    if remedy and failed and signal.cause is not Cause.SANDBOX:
        return _from_way_out(cluster.way_out, failed)
    if remedy and cluster.is_supplied and signal.cause is not Cause.SANDBOX:
        return Advice(Reason("advice.as-recorded", remedy=remedy), _pattern(remedy), (remedy,))
    if signal.cause is None:
        return None
    kind = "bad-call" if signal.cause is Cause.BAD_OPTION and not signal.subject else signal.cause
    commands = tuple(cluster.commands[:2])
    fact = Reason(
        f"advice.for-{kind}",
        subject=signal.subject,
        program=cluster.signature.procedure,
        trigger=cluster.signature.trigger,
        commands=Reason("advice.these" if commands else "advice.the-command", commands=commands),
        folder=cluster.folder,
    )
    cue = _CUES.get(signal.cause, "").replace("SUBJECT", re.escape(signal.subject))
    names = (signal.subject,) if signal.cause in _ABOUT_ITS_SUBJECT else () if signal.cause is Cause.GLOB else commands
    return Advice(fact, cue, names)


def _from_way_out(way_out: WayOut, failed: str) -> Advice:
    command = way_out.command
    if way_out.comes_first:
        return Advice(Reason("advice.run-first", command=command, failed=failed), _pattern(command), (command, failed))
    if way_out.folder:
        name = re.escape(way_out.folder.removeprefix("the ").rstrip("/"))
        cue = rf"\b(?:cd|in|from) (?:the )?(?:repo\w* |project )?`?{name}\b"
        return Advice(Reason("advice.run-in", command=command, folder=way_out.folder), cue, (command, way_out.folder))
    fact = Reason("advice.run-instead", command=command, failed=failed)
    return Advice(fact, _pattern(command.partition("…")[0]), (command, failed))


def _pattern(command: str) -> str:
    return rf"(?<![\w-]){re.escape(command)}" + (r"(?![\w:-])" if command[-1:].isalnum() else "")
