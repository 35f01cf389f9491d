"""`stale-command`: guidance says to run a task that its runner does not have. It fails CI, so any doubt silences it."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.assets.references.suggestions import closest_spelling
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.tools.command import Context, Missing
from loopdiscovery.tools.node.npm import NEED_RUN
from loopdiscovery.tools.registry import runner_for

_MAX_LENGTH = 300
_SHARED_TASKS = dict.fromkeys(("pnpm", "yarn", "bun"), "npm")
_GOES_ELSEWHERE = re.compile(
    r"\b(?:git clone|gh repo clone|mkdir|pushd|ssh|(?:npm|npx|pnpm|yarn|bun|bunx) (?:create|init))\b"
)
_CHANGES_FOLDER = re.compile(r"(?:^|&& )cd (\S+)")
_STAND_IN = re.compile(
    r"(?:^|[:_-])(?:foo|bar|xyz|x{1,3}|X|my|your|name|target|task|script|command|something|sure)$|^my-"
)
_STOCK_SCRIPT = re.compile(r"(?:test|build|lint|dev|start|format|type-?check|e2e|coverage|check|clean|deploy)(?::.*)?")
_LAST_OF_SEVERAL = r"_,? or $"


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.near_pages:
        yield from _without_run(guides, page, passages)
        calls = list(_calls(guides, page, passages))
        lost = _unexcused(guides, page, calls)
        if lost and not _is_about_this_project(guides, page, [passage for passage, _ in calls], lost):
            why = Reason("withheld.page-about-another-project")
            guides.withheld += (withhold(page.path, passage.line, passage.text, why) for passage, _ in lost)
            continue
        # A command stops at its first missing task, so that is the one to report.
        first = {(passage.line, missing.command): (passage, missing) for passage, missing in reversed(lost)}
        yield from (_drift(page, passage, missing) for passage, missing in first.values())


def _unexcused(guides: Guides, page: Page, calls: list[tuple[Passage, str]]) -> list[tuple[Passage, Missing]]:
    lost = [
        (passage, missing, task_claim(page.path, passage))
        for passage, cwd in calls
        for missing in _missing(guides, page, passage, cwd)
    ]
    excused = {missing.name: claim.place.line for _, missing, claim in lost if claim.may_be_missing}
    kept = []
    for passage, missing, claim in lost:
        if claim.stance is not Stance.ASSERTS:
            guides.withheld.append(claim.withheld(claim.excuse))
        elif missing.name in excused:
            guides.withheld.append(claim.withheld(Reason("withheld.excused-on-same-page", line=excused[missing.name])))
        elif _STAND_IN.search(missing.name):
            guides.withheld.append(claim.withheld(Reason("withheld.made-up-name")))
        else:
            kept.append((passage, missing))
    return kept


def _without_run(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[Drift]:
    """Unlike pnpm and Yarn, npm runs few scripts without `run`."""
    for passage in passages if page.is_rule else ():
        program, name, *_ = (*passage.text.split(), "", "")
        if program != "npm" or name not in NEED_RUN or ("npm", name) not in guides.tasks:
            continue
        if (claim := task_claim(page.path, passage)).may_be_missing:
            guides.withheld.append(claim.withheld(claim.excuse))
        else:
            message, meant = Reason("drift.npm-without-run", name=name), f"npm run {name}"
            finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line, f"npm {name}", message, meant)
            yield Drift(finding=finding, exposure=page.exposure, cause="npm without run", fails_when_obeyed=True)


def _calls(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[tuple[Passage, str]]:
    """Each command that names a task runner, with the folder that it starts in."""
    home = page.guide.scope if page.guide and page.guide.path == page.path else parent(page.path)
    cwd: str | None = home
    block = None
    for passage in passages:
        if passage.form not in (Form.CODE, Form.SHELL) or len(passage.text) > _MAX_LENGTH or " " not in passage.text:
            continue
        if passage.block is not block:
            block, cwd = passage.block, home
        if _GOES_ELSEWHERE.search(passage.text):
            cwd = None
        if cwd is not None and any(map(runner_for, passage.text.split()[:-1])):
            yield passage, cwd
        for folder in _CHANGES_FOLDER.findall(passage.text):
            cwd = None if cwd is None else join(cwd, folder)
            cwd = cwd if cwd is not None and guides.snapshot.is_dir(cwd) else None


def _missing(guides: Guides, page: Page, passage: Passage, cwd: str) -> Iterator[Missing]:
    """Prose seldom says where to run a command, so a task of that name in any real package is taken to be meant."""
    words = [word for word in passage.text.split() if word != "run"]
    if len(words) == 2 and (_SHARED_TASKS.get(words[0], words[0]), words[1]) in guides.tasks:
        return  # most are, and following them is slow
    contexts = (Context(path=page.path, line=passage.line, cwd=folder) for folder in dict.fromkeys((cwd, "")))
    for missing in next(filter(None, (guides.expander.missing(passage.text, context) for context in contexts)), ()):
        if folders := tuple(other or "." for other in missing.elsewhere if not is_specimen(f"{other}/README")):
            why = Reason("withheld.task-in-another-folder", folders=folders)
            guides.withheld.append(withhold(page.path, passage.line, passage.text, why))
        else:
            yield missing


def _is_about_this_project(
    guides: Guides, page: Page, calls: list[Passage], lost: list[tuple[Passage, Missing]]
) -> bool:
    """A Rule is. Advice for any project names tasks that most have, so other pages must name ours, or our code."""
    if page.is_rule:
        return True
    words = {word for passage in calls for word in passage.text.split()[1:]}
    found = words & {name for _, name in guides.tasks}
    gone = {missing.name for _, missing in lost}
    if page.guide is None:
        return len(found) >= 2 * len(gone)
    is_stock = all(missing.runner == "npm" for _, missing in lost) and all(map(_STOCK_SCRIPT.fullmatch, found | gone))
    if is_stock and not page.names_our_code:
        return False
    return len(found) + page.names_our_code + any(missing.close for _, missing in lost) >= len(gone)


def _drift(page: Page, passage: Passage, missing: Missing) -> Drift:
    command = missing.command if missing.command in passage.text else passage.text
    message = Reason("drift.no-such-task", command=command, path=missing.path, name=missing.name)
    name = rf"(?<= ){re.escape(missing.name)}(?!\S)"
    has_alternatives = bool(re.search(_LAST_OF_SEVERAL, passage.before))
    meant = closest_spelling(missing.name, missing.close)
    suggestion = re.sub(name, lambda _: meant, command, count=1) if meant else ""
    finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line, command, message, suggestion)
    return Drift(
        finding=finding,
        exposure=page.exposure,
        cause=f"{missing.runner} task {missing.name}",
        fails_when_obeyed=not has_alternatives,
        is_trivial=has_alternatives,
    )
