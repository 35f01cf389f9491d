"""The line or file of the repository that makes a command fail."""

import re
from typing import NamedTuple

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.guide_lines import Mention
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.purposes import is_routine_step
from loopdiscovery.sources.sessions.signatures.templates import is_known_program

# A guide that writes the command as it failed is wrong. For other causes, the machine may be.
_WRONG_AS_WRITTEN = (Cause.MISSING_SCRIPT, Cause.BAD_SUBCOMMAND, Cause.BAD_OPTION, Cause.MISSING_PATH)
_WRONG_IF_ANOTHER_WORKS = (Cause.MISSING_PROGRAM, Cause.MISSING_MODULE, Cause.WRONG_FOLDER, Cause.NOT_SET_UP)


class Culprit(NamedTuple):
    owner: Owner
    why: Reason
    fix: Reason


def culprit_of(cluster: Cluster, workload: Workload) -> Culprit | None:
    return (
        _script_without_mode(cluster, workload)
        or _demanded_proxy(cluster, workload)
        or _written_command(cluster, workload)
    )


def _script_without_mode(cluster: Cluster, workload: Workload) -> Culprit | None:
    path, snapshot = cluster.signal.subject, workload.survey.snapshot
    if cluster.signal.cause is not Cause.PERMISSION or not snapshot.is_file(path) or snapshot.is_executable(path):
        return None
    return Culprit(
        Owner(AssetKind.SCRIPT, path), Reason("seen.not-executable", path=path), Reason("seen.chmod", path=path)
    )


def stated_exception(cluster: Cluster, workload: Workload) -> Mention | None:
    """The line that already tells agents to leave a proxy off the program that it refuses."""
    proxy, bare = _proxied(cluster)
    mentions = workload.guidance.naming(proxy, cluster.host)
    return next((each for each in mentions if each.warns and _has_word(each.text, bare.partition(" ")[0])), None)


def _proxied(cluster: Cluster) -> tuple[str, str]:
    """An unknown program that stood before a well-known one, and the rest of the command. Empty if there was none."""
    signal, command = cluster.signal, "".join(cluster.commands[:1])
    proxy = signal.subject if signal.cause is Cause.MISSING_PROGRAM else cluster.signature.procedure
    bare = command.removeprefix(f"{proxy} ")
    if not command or " " in proxy or is_known_program(proxy) or not is_known_program(bare.partition(" ")[0]):
        return "", ""
    return proxy, bare


def _demanded_proxy(cluster: Cluster, workload: Workload) -> Culprit | None:
    """A guide tells agents to put a program before their commands, and that program refuses or is not there."""
    proxy, bare = _proxied(cluster)
    if not proxy:
        return None
    mentions = _advising(workload.guidance.naming(proxy, cluster.host))
    exact = _advising(workload.guidance.naming(f"{proxy} {bare}", cluster.host))
    mention = next((each for each in mentions if each.insists), None) or next(iter(exact), None)
    if mention is None:
        return None
    owner, refused = mention.owner, bare.partition(" ")[0]
    kind = "absent" if cluster.signal.cause is Cause.MISSING_PROGRAM else "refusing"
    names = {"owner": owner, "proxy": proxy, "refused": refused}
    return Culprit(owner, Reason(f"seen.proxy-{kind}", **names), Reason(f"seen.proxy-fix-{kind}", **names))


def _written_command(cluster: Cluster, workload: Workload) -> Culprit | None:
    signal, remedy = cluster.signal, cluster.remedy
    if signal.cause not in _WRONG_AS_WRITTEN and not (signal.cause in _WRONG_IF_ANOTHER_WORKS and remedy):
        return None
    way_out = cluster.way_out
    is_there = signal.cause is Cause.MISSING_PATH and workload.survey.snapshot.exists(signal.subject)
    if way_out.comes_first or way_out.folder == "the root" or is_there:
        return None  # the command is right, and was run from the wrong folder or too early
    for command in cluster.commands[: 1 if remedy else None]:
        needs_subject = signal.cause in _WRONG_AS_WRITTEN or not is_routine_step(command)
        for mention in _advising(workload.guidance.naming(command, cluster.host)):
            if _starts_a_command(mention) and (not needs_subject or _has_word(mention.text, signal.subject)):
                owner = mention.owner
                written = command if signal.subject in command or not needs_subject else f"{command} {signal.subject}"
                working = f"cd {way_out.folder.rstrip('/')} && {way_out.command}" if way_out.folder else remedy
                fix = Reason("seen.write-instead" if remedy else "seen.correct", new=working, old=written, owner=owner)
                return Culprit(owner, Reason("seen.tells-to-run", owner=owner, command=written), fix)
    return None


def _advising(mentions: list[Mention]) -> list[Mention]:
    return [mention for mention in mentions if not mention.warns]


def _starts_a_command(mention: Mention) -> bool:
    """`uv run pytest` and `cd web && npm test` are not the bare command that failed."""
    before = mention.text[: mention.start].rpartition("`")[2].strip()
    return before in ("", "$", "./") or (before.endswith(("&&", ";")) and "cd " not in before)


def _has_word(text: str, word: str) -> bool:
    return bool(word) and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None
