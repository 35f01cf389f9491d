"""What reviewers ask for, by the signatures that can be trusted without a model.

Those are a fixed list of chores, a link to a section of a guide, a file to update, a tool to run, and a code span to
avoid. Any other request can only become a lead.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from loopdiscovery.model.words import AssetKind, Provenance
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.sessions.episode import AssetRef, FieldCoverage, Signal, SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.words import SCRIPT_RUNNERS, TASK_RUNNERS
from loopdiscovery.stores.pulls import Comment, PullRequest, User
from loopdiscovery.syntax.anchors import slug
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.syntax.redaction import is_plain_name, redact
from loopdiscovery.tools.classifier import Activity, classify

BY_A_PERSON, BY_A_BOT = "a reviewer asks", "a review bot asks"

_FEWEST_FOR_A_NAME = 3  # pull requests; a name that two reviews share is most often only their topic
_LONGEST_BODY = 6000
_LONGEST_SENTENCE = 400
_WORDS_OF_A_REMARK = 14
_WORDS_OF_A_LEAD = 20
_NOT_SAID = re.compile(r"(?ms)^ {0,3}>[^\n]*|```.*?(?:```|\Z)|<!--.*?(?:-->|\Z)|<details.*?(?:</details>|\Z)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_SPAN = re.compile(r"`([^`\n]{1,80})`")
_ADDRESSED = re.compile(r"(?<!\w)@[\w/-]+|https?://\S+")
_ASKS = re.compile(
    r"\b(?:please|pls|should|could|can (?:you|we)|would (?:you|be|prefer)|mind \w+ing|needs?|must|nit|nits|consider"
    r"|suggest|let.s|maybe|perhaps|worth|missing|forgot|deserves?)\b"
    r"|^\W*(?:also,? )?(?:add|avoid|do not|don.t|drop|fix|never|no|remove|rename|replace|run|squash|update|use)\b"
)
_IS_CHATTER = re.compile(
    r"\b(?:thanks?|thx|lgtm|(?:re-?|ut|t|cr|n)?ack|ping|cc|rebase\w*|reopen\w*|clos(?:e|ed|ing)|label\w*|review\w*"
    r"|no need|not (?:need|necessary)|feel free to ignore|strong opinion)\b"
)
_SOFTENERS = re.compile(r"(?i)\b(?:(?:\w+[- ])?nits?\b:?|worth|mind|consider|suggest\w*|perhaps)")
_AVOIDS = re.compile(
    r"(?i)\b(?:(?:do not|don.t|never|should ?n.t|should not|stop|not) (?:use|using|call|calling)|avoid(?: using)?"
    r"|replace|(?:^|(?<=: ))no) (?:th(?:e|is|ese) )?`([^`\n]{3,40})`"
)
_RUNS = re.compile(r"(?i)\b(?:run|rerun|apply|running|applying) (?:the )?\[?`([^`\n]{2,60})`")
_UPDATES = re.compile(r"(?i)\b(?:add(?:ed|ing)?\b.{0,60}\bto|updat(?:e|ing)) (?:the )?`?([\w./-]*\.\w+)")
_GUIDE_LINK = re.compile(r"(?:/blob/[^/\s]+/|\]\(/?)([\w./-]+\.md)#([\w-]+)")
_SUGGESTION = re.compile(r"(?s)```suggestion\r?\n(.*?)```")


class Kind(StrEnum):
    """A request's `intent`, as episodes store it."""

    CHORE = "do a chore"
    SECTION = "follow a guide"
    FILE = "update a file"
    TOOL = "run a tool"
    SPAN = "avoid some code"


class Chore(NamedTuple):
    name: str
    cues: list[str]
    pattern: str
    is_plain: bool = False
    checks: Sequence[str] = ()


class _Request(NamedTuple):
    kind: Kind
    subject: str
    is_by_bot: bool


@cache
def catalogue() -> dict[str, list[dict[str, Any]]]:
    return tomli.loads(Path(__file__).with_name("requests.toml").read_text("utf-8"))


@cache
def chores() -> dict[str, Chore]:
    return {row["name"]: Chore(**row) for row in catalogue()["request"]}


class Requests:
    def __init__(self, pulls: Collection[PullRequest], snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._said = {one.pull.number: list(_by_reviewers(one)) for one in pulls}
        self._logins = {one.user.login.lower() for said in self._said.values() for one in said if one.user}
        self._logins |= {one.pull.user.login.lower() for one in pulls if one.pull.user}
        self._found: dict[int, Counter[_Request]] = {number: Counter() for number in self._said}
        self._sections: dict[tuple[int, _Request], str] = {}
        self.unsorted: dict[int, list[str]] = {number: [] for number in self._said}  # private text
        for number, comments in self._said.items():
            for comment in comments:
                self._read(number, comment)
        self._pulls_with = Counter(request for found in self._found.values() for request in found)

    def signals(self, number: int) -> Iterator[Signal]:
        for request, count in self._found[number].items():
            if request.kind is Kind.CHORE or self._pulls_with[request] >= _FEWEST_FOR_A_NAME:
                section = self._sections.get((number, request))
                yield Signal(
                    kind=SignalKind.REVIEW_REQUEST,
                    signature=Signature(
                        intent=request.kind.value,
                        trigger=BY_A_BOT if request.is_by_bot else BY_A_PERSON,
                        procedure=request.subject,
                        output="a changed pull request",
                        validation="the reviewer accepts it",
                    ),
                    subject=request.subject,
                    count=count,
                    asset=AssetRef(kind=AssetKind.RULE, ref=section) if section else None,
                    provenance=Provenance.DERIVED,
                    coverage=FieldCoverage.PARTIAL,  # the same thing asked in other words is not found
                )

    def _read(self, number: int, comment: Comment) -> None:
        body, is_bot = (comment.body or "")[:_LONGEST_BODY].replace("\r\n", "\n"), _is_bot(comment.user)
        text = _NOT_SAID.sub("", body)
        found = [(Kind.CHORE, "whitespace")] if _only_moves_whitespace(body, comment.diff_hunk) else []
        for sentence in _SENTENCE_END.split(text):
            sentence = _ADDRESSED.sub("", sentence[:_LONGEST_SENTENCE]).strip()
            prose = _SPAN.sub("code", sentence).lower()
            asks = _ASKS.search(prose)
            named = list(self._named(sentence)) if asks else []
            if chore := _chore_in(prose, asks=bool(asks)):
                named.append((Kind.CHORE, chore))
            found += named
            if (
                asks
                and not is_bot
                and not _IS_CHATTER.search(prose)
                and prose.count(" ") < _WORDS_OF_A_LEAD
                and not named
            ):
                words = _SOFTENERS.sub("", sentence).split()
                self.unsorted[number].append(" ".join(word for word in words if not self._is_login(word)))
        for path, anchor in _GUIDE_LINK.findall(text) if ".md#" in text else ():
            if self._has_section(path, anchor):
                chore = _chore_in(anchor.replace("-", " "), asks=True)
                found.append((Kind.CHORE, chore) if chore else (Kind.SECTION, f"{path}#{anchor}"))
                self._sections[number, _Request(*found[-1], is_bot)] = f"{path}#{anchor}"
        self._found[number].update(_Request(kind, subject, is_bot) for kind, subject in dict.fromkeys(found))

    def _named(self, sentence: str) -> Iterator[tuple[Kind, str]]:
        for span in _AVOIDS.findall(sentence):
            name = span.strip().removeprefix(".").removesuffix("()")
            if re.search("[A-Za-z]{3}", name) and redact(name) == name and not self._is_login(name):
                yield Kind.SPAN, name
        for span in _RUNS.findall(sentence):
            program, *args = span.split() or [""]
            use = classify(basename(program), args)
            if self._snapshot.named(basename(program)):
                yield Kind.TOOL, basename(program)
            elif use.activity not in (Activity.UNKNOWN, Activity.PLUMBING):
                yield Kind.TOOL, use.key
            elif program in TASK_RUNNERS | SCRIPT_RUNNERS and args and all(map(is_plain_name, args)):
                yield Kind.TOOL, span
        for name in _UPDATES.findall(sentence):
            if self._snapshot.is_file(name) and not _chore_in(f"update {name.lower()}", asks=True):
                yield Kind.FILE, name

    def _is_login(self, word: str) -> bool:
        return word.strip("`,.:;!?()'\"").lower() in self._logins

    def _has_section(self, path: str, anchor: str) -> bool:
        return self._snapshot.is_file(path) and section_line(self._snapshot, path, anchor) is not None


def section_line(snapshot: Snapshot, path: str, anchor: str) -> int | None:
    headings = (block for block in snapshot.markdown(path).blocks if block.kind is BlockKind.HEADING)
    return next((block.line for block in headings if slug(block.text) == anchor.lower()), None)


def _by_reviewers(one: PullRequest) -> Iterator[Comment]:
    """What a bot says outside a review is a status report."""
    author = one.pull.user.login if one.pull.user else None
    for comment in (*(one.comments or ()), *(one.events or ())):
        is_a_report = comment.event == "commented" and _is_bot(comment.user)
        if comment.body and comment.user and comment.user.login != author and not is_a_report:
            yield comment


def _is_bot(user: User | None) -> bool:
    """Some bots are registered as people."""
    return user is not None and (user.type == "Bot" or bool(re.search(r"(?:\[bot\]|[-_]bot|Bot)$", user.login)))


@cache
def _any_cue() -> re.Pattern[str]:
    return re.compile("|".join(cue for chore in chores().values() for cue in chore.cues))


def _chore_in(prose: str, *, asks: bool) -> str | None:
    for chore in chores().values() if _any_cue().search(prose) else ():
        if any(cue in prose for cue in chore.cues) and re.search(chore.pattern, prose):
            is_a_remark = chore.is_plain and prose.count(" ") < _WORDS_OF_A_REMARK
            is_done = re.search(r"\b(?:thanks?|thx|fixed|no need|only change|since (?:my )?last)\b", prose)
            if (asks or is_a_remark) and not is_done:
                return chore.name
    return None


def _only_moves_whitespace(body: str, hunk: str | None) -> bool:
    suggested = _SUGGESTION.search(body) if hunk else None
    if not suggested or not hunk:
        return False
    new = suggested[1].removesuffix("\n")
    lines = [line[1:] for line in hunk.replace("\r\n", "\n").split("\n") if not line.startswith("-")]
    old = "\n".join(lines[-(new.count("\n") + 1) :])
    return old != new and "".join(old.split()) == "".join(new.split())
