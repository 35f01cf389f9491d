"""The line or file of the repository that makes a command fail."""

import re
from collections.abc import Callable
from typing import NamedTuple

from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.guide_lines import ANY_HOST, GuideLines, Mention
from loopdiscovery.sources.episodes.since import change_at, guides_then
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import Cause
from loopdiscovery.sources.sessions.signatures.purposes import is_routine_step
from loopdiscovery.sources.sessions.signatures.templates import is_known_program
from loopdiscovery.sources.sessions.signatures.unlisted import INLINE_OPTIONS
from loopdiscovery.sources.sessions.signatures.words import INTERPRETERS

# A guide that writes the command as it failed is wrong. For other causes, the machine may be.
_WRONG_AS_WRITTEN = (Cause.MISSING_SCRIPT, Cause.BAD_SUBCOMMAND, Cause.BAD_OPTION, Cause.MISSING_PATH)
_WRONG_IF_ANOTHER_WORKS = (
    Cause.MISSING_PROGRAM,
    Cause.MISSING_MODULE,
    Cause.MISSING_VARIABLE,
    Cause.WRONG_FOLDER,
    Cause.NOT_SET_UP,
    Cause.UNLISTED,
)

_Naming = Callable[[str], list[Mention]]


class Culprit(NamedTuple):
    owner: Owner
    why: Reason
    fix: Reason
    is_dated: bool = True  # it is known to have been so when the tasks ran


def culprit_of(cluster: Cluster, workload: Workload) -> Culprit | None:
    """A line is at fault only if it asks for the command, the tasks had loaded it, and it is not newer than they."""
    if script := _script_without_mode(cluster, workload):
        return script
    culprit = _asking_line(cluster, workload.guidance, workload)
    if culprit is None:
        return None
    last = cluster.matches[-1].episode
    is_always_loaded = any(guide.path == culprit.owner.path for guide in workload.guidance.always_loaded(last.host))
    if is_always_loaded and last.id in workload.loaded:
        return culprit if asked_for_then(cluster, workload) else None
    if change := change_at(culprit.owner, cluster, workload):
        return culprit if change.after.hits else None
    return culprit._replace(is_dated=False)


def asked_for_then(cluster: Cluster, workload: Workload) -> Culprit | None:
    """The line that asked for the command when the last of the tasks ran."""
    then = guides_then(cluster.matches[-1].episode, workload)
    return _asking_line(cluster, then, workload) if then else None


def line_giving_it(cluster: Cluster, workload: Workload) -> Mention | None:
    """A line of any host's Rule that gives, if only as an example, a subcommand that the program does not have."""
    command = "".join(cluster.commands[:1])
    if cluster.signal.cause is not Cause.BAD_SUBCOMMAND or not _has_word(command, cluster.signal.subject):
        return None
    rules = (one for one in workload.guidance.naming(command, ANY_HOST) if one.guide.kind is AssetKind.RULE)
    given = (one for one in rules if one.offers or (one.passage and one.passage.form is Form.SHELL and not one.warns))
    return next(filter(_starts_a_command, given), None)


def _asking_line(cluster: Cluster, guides: GuideLines, workload: Workload) -> Culprit | None:
    def naming(command: str) -> list[Mention]:
        return [
            mention
            for mention in guides.naming(command, cluster.host)
            if any(guides.was_loaded(mention.guide, match.episode) for match in cluster.matches)
        ]

    return _demanded_proxy(cluster, naming) or _written_command(cluster, naming, workload)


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


def _demanded_proxy(cluster: Cluster, naming: _Naming) -> Culprit | None:
    """A guide tells agents to put a program before their commands, and that program refuses or is not there."""
    proxy, bare = _proxied(cluster)
    if not proxy:
        return None
    insisting = (each for each in naming(proxy) if each.insists)
    mention = next(insisting, None) or next((each for each in naming(f"{proxy} {bare}") if each.offers), None)
    if mention is None:
        return None
    owner, refused = mention.owner, bare.partition(" ")[0]
    kind = "absent" if cluster.signal.cause is Cause.MISSING_PROGRAM else "refusing"
    names = {"owner": owner, "proxy": proxy, "refused": refused}
    return Culprit(owner, Reason(f"seen.proxy-{kind}", **names), Reason(f"seen.proxy-fix-{kind}", **names))


def _written_command(cluster: Cluster, naming: _Naming, workload: Workload) -> Culprit | None:
    signal, remedy = cluster.signal, cluster.remedy
    if signal.cause not in _WRONG_AS_WRITTEN and not (signal.cause in _WRONG_IF_ANOTHER_WORKS and remedy):
        return None
    way_out = cluster.way_out
    if way_out.is_full_path:
        return None  # the line is right, and this machine's PATH is not
    is_dead = any(finding.target.removeprefix("./").startswith(signal.subject) for finding in workload.survey.findings)
    is_there = signal.cause is Cause.MISSING_PATH and not is_dead  # or will be, once it is built
    if way_out.comes_first or way_out.folder == "the root" or is_there:
        return None  # the command is right, and was run from the wrong folder or too early
    for command in cluster.commands[: 1 if remedy else None]:
        if command.partition(" ")[0] in INTERPRETERS and command.partition(" ")[2] in ("", *INLINE_OPTIONS):
            continue  # it ran something that is not the repository's, so no line here asked for it
        needs_subject = signal.cause in _WRONG_AS_WRITTEN or not is_routine_step(command) or bool(way_out.without)
        subject = way_out.without or signal.subject
        for mention in naming(command):
            is_asked_for = mention.offers or _is_a_duty(mention, command, workload)
            if is_asked_for and _starts_a_command(mention) and (not needs_subject or _has_word(mention.text, subject)):
                owner = mention.owner
                written = command if subject in command or not needs_subject else f"{command} {subject}"
                working = f"cd {way_out.folder.rstrip('/')} && {way_out.command}" if way_out.folder else way_out.command
                code = "seen.leave-out" if way_out.without else "seen.write-instead" if remedy else "seen.correct"
                fix = Reason(code, new=working, old=written, owner=owner, option=way_out.without)
                return Culprit(owner, Reason("seen.tells-to-run", owner=owner, command=written), fix)
    return None


def _is_a_duty(mention: Mention, command: str, workload: Workload) -> bool:
    hops = (hop for one in workload.survey.statements if one.path == mention.guide.path for hop in one.commands)
    return any(hop.line == mention.line and step_key(command) in workload.steps_of(hop.text) for hop in hops)


def _starts_a_command(mention: Mention) -> bool:
    """`uv run pytest` and `cd web && npm test` are not the bare command that failed."""
    before = mention.text[: mention.start].rpartition("`")[2].strip()
    return before in ("", "$", "./") or (before.endswith(("&&", ";")) and "cd " not in before)


def _has_word(text: str, word: str) -> bool:
    return bool(word) and re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text) is not None
