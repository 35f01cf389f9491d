"""The fact that would have spared agents a failure, and how to tell that a guide already states it."""

import re
from typing import NamedTuple

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.ruling import in_scope, quoted
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.remedies import WayOut


class Advice(NamedTuple):
    fact: str  # follows "say"
    cue: str = ""  # a pattern that a line stating it would match


_BY_CAUSE = {
    Cause.GLOB: Advice(
        "to quote globs and URLs: zsh stops at a pattern that matches nothing",
        r"no matches found|no_?nomatch|null_?glob|quote.{0,30}\bglob|\bzsh\b.{0,60}\b(?:glob|quot)",
    ),
    Cause.SHELL_SYNTAX: Advice("which shell runs the commands, since it gives `{trigger}`", r"shell is |\bzsh\b"),
    Cause.SANDBOX: Advice(
        "how to run {commands} in the sandbox: with a writable cache, or with approval",
        r"sandbox.{0,80}(?:escalat|approv|permit|outside|cache|denie|block)|(?:escalat|outside).{0,40}sandbox",
    ),
    Cause.MISSING_PROGRAM: Advice("that `{subject}` is not on PATH, and what to use", r"install.{0,30}\bSUBJECT\b"),
    Cause.MISSING_SCRIPT: Advice("that there is no `{subject}` script{scope}, and what to run"),
    Cause.MISSING_MODULE: Advice("what to install or build for `{subject}`", r"(?:install|build).{0,30}\bSUBJECT\b"),
    Cause.MISSING_PATH: Advice("that `{subject}` is named from the root, and that the shell stays where `cd` left it"),
    Cause.MISSING_VARIABLE: Advice("how to set `{subject}` for {commands}", r"\bSUBJECT\b"),
    Cause.BAD_SUBCOMMAND: Advice("that `{program}` has no `{subject}`"),
    Cause.BAD_OPTION: Advice("that `{program}` has no `{subject}` option here"),
    Cause.WRONG_FOLDER: Advice("which folder to run {commands} in"),
    Cause.WRONG_VERSION: Advice("which version {commands} needs, and how to select it"),
    Cause.NOT_SET_UP: Advice("what to set up before {commands} ({trigger})"),
    Cause.PERMISSION: Advice("what {commands} may not touch, and where it may write"),
    Cause.IN_USE: Advice("what to do when {commands} finds that {trigger}"),
    Cause.INTERACTIVE: Advice("how to run {commands} without a prompt"),
    Cause.GIT_USE: Advice("what to do when {trigger}"),
}


def advice_for(cluster: Cluster) -> Advice | None:
    signal, remedy = cluster.signal, cluster.remedy
    failed = "".join(cluster.commands[:1])
    if remedy and failed and signal.cause is not Cause.SANDBOX:
        return _from_way_out(cluster.way_out, failed)
    if remedy and cluster.is_supplied and signal.cause is not Cause.SANDBOX:
        return Advice(f"what gets past it: {remedy}", _pattern(remedy))
    if signal.cause is None:
        return None
    fact, cue = _BY_CAUSE[signal.cause]
    if signal.cause is Cause.BAD_OPTION and not signal.subject:
        fact = "how to call {commands} here ({trigger})"
    values = {
        "subject": signal.subject,
        "program": cluster.signature.procedure,
        "trigger": cluster.signature.trigger,
        "commands": quoted(cluster.commands[:2]) or "the command",
        "scope": in_scope(cluster),
    }
    return Advice(fact.format_map(values), cue.replace("SUBJECT", re.escape(signal.subject)))


def _from_way_out(way_out: WayOut, failed: str) -> Advice:
    command = way_out.command
    if way_out.comes_first:
        return Advice(f"to run `{command}` before `{failed}`", _pattern(command))
    if way_out.folder:
        name = re.escape(way_out.folder.removeprefix("the ").rstrip("/"))
        cue = rf"\b(?:cd|in|from) (?:the )?(?:repo\w* |project )?`?{name}\b"
        return Advice(f"to run `{command}` in {way_out.folder}", cue)
    return Advice(f"to run `{command}`, not `{failed}`", _pattern(command.partition("…")[0]))


def _pattern(command: str) -> str:
    return rf"(?<![\w-]){re.escape(command)}" + (r"(?![\w:-])" if command[-1:].isalnum() else "")
