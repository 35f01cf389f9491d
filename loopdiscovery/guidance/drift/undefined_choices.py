"""`stale-command`: a command picks a target, a feature, an extra or a service that no manifest defines."""

import re
import shlex
from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.choices import READERS, Choice, choices_of
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.guidance.drift.stale_commands import GOES_ELSEWHERE
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule, Severity

_MAX_LENGTH = 300
_COMMAND = re.compile(rf"(?:^|&& )(?:[A-Z_]++=\S*+ )*+(?:python3? -m )?((?:{'|'.join(READERS)}) [^&|;<>#]++)")
_SHORTHAND = re.compile(r" (?:/ |or |[(\u2013—→])")  # `up -d / down`, or a remark after the command
_PLAIN_NAME = re.compile(r"[a-z][\w/-]*[a-z\d]")
# A name for its own kind of thing: `--test test_file`, `--features feature1`, `./path/to/...`.
_STAND_IN = re.compile(
    r"(?:(?:test|bench|bin)[_-])?(?:test|file|bench(?:mark)?|bin(?:ary)?|target|feat(?:ure)?|extra|group|service|container)"
    r"s?(?:[_-]?[\dab])?|(?:.*/)?(?:path/to|package|module)(?:/.*)?"
)


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.near_pages:
        chosen = list(_chosen(guides, passages)) if page.guide else []
        lost = [(passage, choice) for passage, choice in chosen if not choice.is_defined]
        # A Skill shows that it is about this project by picking as much that is there.
        if lost and not page.is_rule and 2 * len(lost) > len(chosen):
            why = Reason("withheld.page-about-another-project")
            guides.withheld += (task_claim(page.path, passage).withheld(why) for passage, _ in lost)
            continue
        for passage, choice in dict(reversed(lost)).items():  # a command stops at the first
            claim = task_claim(page.path, passage)
            if is_made_up(choice.name) or _STAND_IN.fullmatch(choice.name):
                guides.withheld.append(claim.withheld(Reason("withheld.made-up-name")))
            elif guides.holds(claim):
                yield _drift(page, passage, choice)


def _chosen(guides: Guides, passages: list[Passage]) -> Iterator[tuple[Passage, Choice]]:
    for passage in passages:
        if passage.form not in (Form.CODE, Form.SHELL) or len(passage.text) > _MAX_LENGTH:
            continue
        commands = list(_COMMAND.finditer(passage.text))
        if not commands or GOES_ELSEWHERE.search(passage.block.text):
            continue
        for found in commands:
            try:
                words = shlex.split(_SHORTHAND.split(found[1])[0])
            except ValueError:
                continue
            is_cut = not found[1].endswith(" ") and passage.text[found.end(1) :][:1] in ("<", ">")  # `e2e_<name>`, `2>`
            choices = choices_of(words[:-1] if is_cut else words, guides.snapshot)
            yield from ((passage, choice) for choice in choices if _PLAIN_NAME.fullmatch(choice.name))


def _drift(page: Page, passage: Passage, choice: Choice) -> Drift:
    command, owner = passage.text, choice.owner or Reason("drift.the-project")
    code = "drift.skipped-choice" if choice.is_only_skipped else "drift.no-such-choice"
    message = Reason(code, command=command, owner=owner, kind=choice.kind, name=choice.name)
    meant = command.replace(*choice.instead) if choice.instead and choice.instead[0] in command else ""
    finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line, command, message, meant)
    return Drift(
        finding=replace(finding, severity=Severity.WARNING),
        exposure=page.exposure,
        cause=f"{choice.kind} {choice.name}",
        fails_when_obeyed=True,
        is_certain=bool(meant),
    )
