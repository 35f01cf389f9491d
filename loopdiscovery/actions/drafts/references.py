"""Correct a path, link or command in a guide or doc."""

import re
from itertools import product

from loopdiscovery.actions.drafts.editing import columns, markdown
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.renaming import would_mislead
from loopdiscovery.assets.references.suggestions import without_climb
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.syntax.editing.document import Document

_LINES_IN_A_LINK = 3
_MADE = re.compile(r"(?i)generat|written|created")  # such a file may only have been taken out of Git
_STAMP = re.compile(r"(?i)(last[ _-](?:modified|updated|reviewed))\W{1,6}\d{4}-")
_HEADER_LINES = 15
_TEMPLATE = re.compile(r"[._-](?:example|sample|template|dist)(?=(?:\.\w+)?$)")
_BRANCH = re.compile(r"[\s│|]*[├└|`+][─-]")


def correct(patch: Patch, finding: Finding, survey: Survey) -> None:
    """Only what the repository shows is applied. A guess at a name is left to the user."""
    drift = next(drift for drift in survey.drifts if drift.finding == finding)
    place, new = Place(finding.path, finding.line), finding.suggestion
    is_an_example = drift.is_trivial and finding.rule is FindingRule.STALE_PATH
    if drift.mend_at or is_an_example or (new and not drift.is_certain):
        raise NoDraftError(Reason("draft.no-replacement", target=finding.target, place=drift.mend_at or place))
    source = source_of(patch, place, survey)
    document = patch.edit(source.path)
    if source != place:
        patch.left_open.append(finding)
    _refuse_if_dated(document, survey)
    if new and not drift.is_link and would_mislead(document, source.line, drift, survey):
        raise NoDraftError(Reason("draft.would-mislead", place=place, target=finding.target, new=new))
    if not new:
        _drop_entry(patch, document, source.line, drift, survey)
        return
    was = document[source.line]
    if drift.is_link:
        _relink(document, source.line, finding.target, new)
        # A mention beside its link has no finding of its own.
        if (home := join(drift.base, new)) and drift.gone and survey.snapshot.exists(home):
            document[source.line] = document[source.line].replace(f"`{drift.gone}`", f"`{home}`")
    elif _BRANCH.match(document[source.line]) and finding.target not in document[source.line]:
        _redraw(document, source.line, finding.target, new)
    elif finding.rule is FindingRule.STALE_VERSION:
        series = ".x" * (f"{finding.target}.x" in was)
        rewrite(document, source.line, finding.target + series, new + series, joiners="-")  # a slash parts two
    else:
        _move_copy(document, source.line, drift, survey)
        rewrite(document, source.line, finding.target, new)
    columns.realign(document, source.line, was)


def shorten(patch: Patch, finding: Finding, survey: Survey) -> None:
    raise NoDraftError(Reason("draft.what-to-move", path=finding.path))


def _refuse_if_dated(document: Document, survey: Survey) -> None:
    """A Gate may hold a guide's stamp to its last commit, and a draft does not know the day."""
    if stamp := _STAMP.search("\n".join(document.lines[:_HEADER_LINES])):
        scripts = sorted({leaf.tool for gate in survey.gates.gates for leaf in gate.leaves if leaf.opaque})
        for script in filter(survey.snapshot.is_file, scripts):
            if stamp[1].lower() in (survey.snapshot.text(script) or "").lower():
                raise NoDraftError(Reason("draft.dated-guide", script=script, path=document.path))


def _move_copy(document: Document, number: int, drift: Drift, survey: Survey) -> None:
    """A template has moved. What Git ignores shows whether the copy that the line makes of it went along."""
    finding = drift.finding
    old, new = (_TEMPLATE.sub("", path) for path in (finding.target, finding.suggestion))
    is_named = re.search(rf"(?<![\w./-]){re.escape(old)}(?![\w/-]|\.\w)", document[number])
    if old == finding.target or parent(old) == parent(new) or not is_named:
        return
    was, now = (survey.snapshot.is_ignored(join(drift.base, path) or "") for path in (old, new))
    if was == now:
        place = Place(finding.path, finding.line)
        raise NoDraftError(Reason("draft.would-mislead", place=place, target=finding.target, new=finding.suggestion))
    if now:
        rewrite(document, number, old, new)


def _relink(document: Document, number: int, old: str, new: str) -> None:
    """Its label stays, unless that is the file's old name."""
    if f"<{old}" not in document[number]:
        new = re.sub(r"[ ()<>]", lambda mark: f"%{ord(mark[0]):02X}", new)
    rewrite(document, number, old, new, "](" if f"]({old}" in document.lines[number - 1] else "")
    if "." not in basename(old) or "%" in new:
        return
    labels = [(spelt(old), spelt(new)) for spelt in (str, without_climb)]
    ends = [path.rstrip("/").split("/") for path in (old, new)]
    for count in range(1, min(map(len, ends)) + 1):  # a label may be any end of the path
        labels.append(("/".join(ends[0][-count:]), "/".join(ends[1][-count:]) + "/" * new.endswith("/")))
    for (was, now), mark in product(labels, ("", "`")):
        document[number] = document[number].replace(f"[{mark}{was}{mark}]({new})", f"[{mark}{now}{mark}]({new})")


def _redraw(document: Document, number: int, old: str, new: str) -> None:
    """A tree shows only the end of each path, so an entry can be renamed but not moved."""
    folder = parent(old.rstrip("/"))
    if parent(new.rstrip("/")) != folder:
        raise NoDraftError(Reason("draft.not-on-line", target=old, place=Place(document.path, number)))
    rewrite(document, number, *(path[len(folder) :].lstrip("/") for path in (old, new)))


def _drop_entry(patch: Patch, document: Document, number: int, drift: Drift, survey: Survey) -> None:
    """A line of a list or table that only describes a file, when history shows it deleted, with no heir."""
    finding = drift.finding
    target = re.escape(finding.target)
    subject = rf"\**(?:`{target}`|\[[^][]{{1,100}}\]\({target}\))\**"
    is_entry = re.fullmatch(
        rf"\s*(?:[-*+] +{subject}(?:(?::| [-\u2013\u2014]) [^`\[]*)?|\| *{subject} *\|[^`\[]*)", document[number]
    )
    block = markdown.block_at(document, number) if is_entry else None
    is_alone = block and document.last_filled(block.end_line) == number == block.line
    dead = {other.line for other in survey.findings if other.path == finding.path}
    has_siblings = (
        block and block.parent and any(one.line not in dead and not one.info for one in block.parent.children)
    )
    is_ended = not _MADE.search(document[number]) and survey.removals and survey.removals.has_ended(drift.gone)
    if not (is_alone and has_siblings and is_ended) or finding.rule is FindingRule.STALE_COMMAND:
        code = "draft.needs-history" if drift.gone and not survey.removals else "draft.no-replacement"
        raise NoDraftError(Reason(code, target=finding.target, place=Place(finding.path, finding.line)))
    document.delete(number)
    patch.notes.append(Reason("draft.deletes-entry"))


def rewrite(document: Document, number: int, old: str, new: str, lead: str = "", joiners: str = "/-") -> None:
    """Where `old` stands as a whole name, on a line or, for a link that wraps, just below it."""
    if "`" in new or not new.isprintable():
        raise NoDraftError(Reason("draft.unwritable-name"))
    whole = re.compile(rf"(?<![\w.{joiners}])(?<={re.escape(lead)}){re.escape(old)}(?![\w{joiners}]|[.:][A-Za-z])")
    for at in range(number, number + _LINES_IN_A_LINK):
        if whole.search(document[at]):
            document[at] = whole.sub(lambda _: new, document[at])
            return
        if at <= len(document.lines) and whole.search(document.lines[at - 1]):
            return  # another finding on this line has mended it
    raise NoDraftError(Reason("draft.not-on-line", target=old, place=Place(document.path, number)))


def source_of(patch: Patch, place: Place, survey: Survey) -> Place:
    """The line to edit: in a generated guide, the same line of its source."""
    source = next((guide.generated_from for guide in survey.inventory.guides if guide.path == place.path), None)
    if source is None:
        return place
    snapshot, line = survey.snapshot, patch.edit(place.path)[place.line].strip()
    paths = snapshot.files_under(source) if source and snapshot.is_dir(source) else [source] * bool(source)
    twins = [
        Place(path, number)
        for path in paths
        for number, text in enumerate((snapshot.text(path) or "").split("\n"), 1)
        if text.strip() == line
    ]
    if len(twins) != 1:
        raise NoDraftError(Reason("draft.generated-line", path=place.path, place=place))
    patch.notes.append(Reason("draft.regenerate", path=place.path, source=twins[0].path))
    return twins[0]
