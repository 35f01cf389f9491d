"""Exceptions, from the settings or from a comment. One counts only while it has a reason and has not expired."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import LOSSES, Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule, Origin
from loopdiscovery.repo.settings.records import SUPPRESSIBLE, covers
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.syntax.plain_text import closest

_MARK = re.compile(r"(<!--|#|//)[ \t]{0,8}loopdiscovery:[ \t]{0,8}ignore\b", re.IGNORECASE)
_TERMS = re.compile(r" ?([\w-]+(?: ?, ?[\w-]+)*+)(?: until ([^\s:]+))? ?(?:(?::|-+ |\u2014)(.*))?")
_LONGEST_COMMENT = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Waiver:
    """A suppression of one rule."""

    place: Place
    rule: str
    path: str | None
    lines: range | None = None  # for a comment
    target: str | None = None
    expires: date | None = None
    fault: Reason | None = None

    @property
    def subject(self) -> str:
        return " ".join(filter(None, (self.rule, self.path, self.target)))

    def covers(self, finding: Finding) -> bool:
        return (
            finding.rule == self.rule
            and (self.path is None or covers(self.path, finding.path))
            and (self.lines is None or finding.line in self.lines)
            and self.target in (None, finding.target)
        )

    def why_void(self, today: date) -> Reason | None:
        return self.fault or (
            Reason("check.expired", date=self.expires) if self.expires and self.expires < today else None
        )


def read_waivers(survey: Survey) -> list[Waiver]:
    listed = (
        Waiver(place=one.place, rule=one.rule, path=one.path, target=one.target, expires=one.expires)
        for one in survey.settings.suppress
    )
    assets = (asset.path for asset in survey.assets if asset.origin is Origin.PROJECT)
    paths = sorted({*survey.reach.docs, *assets, *(finding.path for finding in survey.findings)})
    return [*listed, *(waiver for path in paths for waiver in _in_comments(survey.snapshot, path))]


def without_waived(findings: Iterable[Finding], waivers: list[Waiver], today: date) -> list[Finding]:
    in_force = [waiver for waiver in waivers if not waiver.why_void(today)]
    return [finding for finding in findings if not any(waiver.covers(finding) for waiver in in_force)]


def faulty_waivers(findings: list[Finding], waivers: list[Waiver], today: date) -> Iterator[Finding]:
    for waiver in waivers:
        at = waiver.place
        if why := waiver.why_void(today):
            message = Reason("check.void-suppression", cause=why)
            yield new_finding(FindingRule.INVALID_SUPPRESSION, at.path, at.line, waiver.subject, message)
        # Enforcement is lost only in comparison with a base, so one snapshot cannot show that its waiver is idle.
        elif waiver.rule not in LOSSES and not any(map(waiver.covers, findings)):
            message = Reason("check.idle-suppression", rule=waiver.rule)
            yield new_finding(FindingRule.UNUSED_SUPPRESSION, at.path, at.line, waiver.subject, message)


def _in_comments(snapshot: Snapshot, path: str) -> Iterator[Waiver]:
    text = snapshot.text(path) or ""
    if "loopdiscovery:" not in text.lower():
        return
    lines = text.split("\n")
    blocks = snapshot.markdown(path).blocks if is_doc(path) else []
    fences = {block.line: block.end_line for block in blocks if block.kind is BlockKind.FENCE}
    fenced = {number for start, end in fences.items() for number in range(start, end + 1)}
    for number, line in enumerate(lines, 1):
        mark = _MARK.search(line)
        if not mark or number in fenced or line.count("`", 0, mark.start()) % 2:  # a doc may show the form
            continue
        first = number if line[: mark.start()].strip() else _next_line(lines, number)
        terms = " ".join(line[mark.end() :][:_LONGEST_COMMENT].partition("-->")[0].split())
        yield from _parse(terms, Place(path, number), range(first, fences.get(first, first) + 1))


def _next_line(lines: list[str], number: int) -> int:
    """The next one that is neither blank nor another suppression."""
    for later, line in enumerate(lines[number : number + 20], number + 1):
        if line.strip() and not _MARK.match(line.lstrip()):
            return later
    return number


def _parse(terms: str, at: Place, lines: range) -> Iterator[Waiver]:
    if not (match := _TERMS.fullmatch(terms)):
        yield Waiver(place=at, rule="", path=at.path, fault=Reason("check.malformed"))
        return
    fault = None if (match[3] or "").strip() else Reason("check.no-reason")
    try:
        expires = date.fromisoformat(match[2]) if match[2] else None
    except ValueError:
        expires, fault = None, Reason("check.bad-date", text=match[2])
    for rule in match[1].lower().replace(",", " ").split():
        unknown = None
        if rule not in SUPPRESSIBLE:
            unknown = Reason("check.unsuppressible", rule=rule, meant=closest(rule, sorted(SUPPRESSIBLE)))
        yield Waiver(place=at, rule=rule, path=at.path, lines=lines, expires=expires, fault=unknown or fault)
