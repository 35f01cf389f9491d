"""Whether a sentence stays true and whole when one name in it is exchanged for another."""

import re

from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.tools.folders import nearest_file

_OPENS_A_BLOCK = re.compile(r"\s*(?:[-*+] |\d+[.)] |[#|>]|```|$)")
_LINES_OF_A_GROUP = 5  # on each side


def would_mislead(document: Document, number: int, drift: Drift, survey: Survey) -> bool:
    """The text around a name says something that would not hold of the new one. It is read as it was saved."""
    finding, line = drift.finding, document.lines[number - 1]
    old, new = finding.target, finding.suggestion
    if finding.rule is FindingRule.STALE_VERSION:
        return _is_a_tools_setting(line, finding, survey)
    twins = (
        one for one in survey.findings if (one.path, one.line, one.suggestion) == (finding.path, finding.line, new)
    )
    rest = _sentence_at(document, number).replace(old, " ") if old not in new else _sentence_at(document, number)
    if len({one.target for one in twins}) > 1 or re.search(rf"(?<![\w./-]){re.escape(new)}(?![\w/*-]|\.\w)", rest):
        return True  # it would say the same name twice
    is_split = new.endswith("/") and "." in basename(old)
    if is_split and re.search(rf"{re.escape(old)}[:#]\w|`\w[^`]* {re.escape(old)}[^`]*`", _spans(line, old)):
        return True  # a folder has no line numbers, and cannot be run or printed
    if drift.gone and not _is_a_plain_move(drift, survey):
        return True
    if finding.rule is not FindingRule.STALE_PATH:
        return False
    if _has_a_lost_neighbour(line, finding, survey):
        return True
    stem, new_stem = (basename(path.rstrip("/")).partition(".")[0] for path in (old, new))
    if stem and stem != new_stem:
        is_derived = re.search(rf"(?i)[`|] *{re.escape(stem)} *[`|]", line.replace(old, " "))
        heir = join(parent(drift.gone), stem) or ""  # a folder that now goes by its name
        has_an_heir = stem not in new.split("/") and survey.snapshot.is_dir(heir)
        if is_derived or has_an_heir or _has_a_lost_sibling(drift, survey):
            return True
    return False


def _is_a_plain_move(drift: Drift, survey: Survey) -> bool:
    """What was said of a file need not hold of its rewrite under another name."""
    old, new = drift.finding.target, drift.finding.suggestion
    stem, new_stem = (basename(path.rstrip("/")).partition(".")[0].lower() for path in (old, new))
    removals = survey.removals
    return stem == new_stem or not (removals and removals.change_of(drift.gone)) or removals.was_moved_whole(drift.gone)


def _has_a_lost_sibling(drift: Drift, survey: Survey) -> bool:
    """Others of its folder are named with it and have no heir. What told it from them is then no longer true."""
    path, line = drift.finding.path, drift.finding.line
    near = (
        one for one in survey.drifts if one.finding.path == path and abs(one.finding.line - line) <= _LINES_OF_A_GROUP
    )
    lost = (one for one in near if one.gone and not one.is_certain and one.finding.line != line)
    return any(parent(one.gone) == parent(drift.gone) for one in lost)


def _has_a_lost_neighbour(line: str, finding: Finding, survey: Survey) -> bool:
    """Its sentence also names something that has no heir, so it tells of a design that is gone."""
    sentence = next((one for one in re.split(r"(?<=[.!?]) ", line) if finding.target in one), "")
    beside = (one for one in survey.drifts if (one.finding.path, one.finding.line) == (finding.path, finding.line))
    lost = (one for one in beside if one.gone and not one.is_certain and (one.is_unsupported or not one.is_trivial))
    return any(one.finding.target in sentence for one in lost)


def _spans(line: str, name: str) -> str:
    """The code spans that hold a name; the whole line where it has none."""
    return (
        " ".join(span for span in re.findall(r"`[^`]+`", line) if name in span) if "`" in line else f"`{line.strip()}`"
    )


def _sentence_at(document: Document, number: int) -> str:
    """With the lines that it wraps from and onto."""
    above, line, below = ("", *document.lines, "")[number - 1 : number + 2]
    is_prose = "`" in line and not line.lstrip().startswith("|")
    return " ".join(
        (
            above if is_prose and not _OPENS_A_BLOCK.match(line) and not above.endswith(".") else "",
            line,
            below if is_prose and not _OPENS_A_BLOCK.match(below) and not line.endswith(".") else "",
        )
    )


def _is_a_tools_setting(line: str, finding: Finding, survey: Survey) -> bool:
    """The line names a tool whose own settings still have the old version."""
    version = re.search(r"\d+\.\d+", finding.target)
    path = nearest_file(survey.snapshot, parent(finding.path), ["pyproject.toml"])
    tools = survey.snapshot.toml(path)["tool"].items() if path else ()
    named = " ".join(str(table.plain()) for name, table in tools if name in line.lower())
    return version is not None and (f"'{version[0]}'" in named or f"'py{version[0].replace('.', '')}'" in named)
