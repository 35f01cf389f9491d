"""`stale-command`: guidance says to run a task that its runner does not have. It fails CI, so any doubt silences it."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.assets.references.suggestions import closest_spelling
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import is_disowned, is_example, is_to_be_made
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding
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
_TO_DEFINE = r"(?i)\b(?:add|create|define|introduce|write|expose)\w{0,3}\b[^.]{0,60}\b(?:target|script|task|recipe)s?\b"


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.near_pages:
        yield from _without_run(guides, page, passages)
        calls = [(passage, _missing(guides, page, passage, cwd)) for passage, cwd in _calls(guides, page, passages)]
        lost = [(passage, missing) for passage, found in calls for missing in found]
        excused = {missing.name for passage, missing in lost if _is_excused(passage)}
        lost = [
            (passage, missing)
            for passage, missing in lost
            if not (missing.name in excused or is_example(passage) or _STAND_IN.search(missing.name))
        ]
        if lost and _is_about_this_project(guides, page, [passage for passage, _ in calls], lost):
            # A command stops at its first missing task, so that is the one to report.
            first = {(passage.line, missing.command): (passage, missing) for passage, missing in reversed(lost)}
            yield from (_drift(page, passage, missing) for passage, missing in first.values())


def _without_run(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[Drift]:
    """Unlike pnpm and Yarn, npm runs few scripts without `run`."""
    for passage in passages if page.is_rule else ():
        program, name, *_ = (*passage.text.split(), "", "")
        is_script = program == "npm" and name in NEED_RUN and ("npm", name) in guides.tasks
        if is_script and not _is_excused(passage):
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


def _missing(guides: Guides, page: Page, passage: Passage, cwd: str) -> list[Missing]:
    """Prose seldom says where to run a command, so a task of that name in any real package is taken to be meant."""
    words = [word for word in passage.text.split() if word != "run"]
    if (
        len(words) == 2 and (_SHARED_TASKS.get(words[0], words[0]), words[1]) in guides.tasks
    ):  # most are, and following them is slow
        return []
    for folder in dict.fromkeys((cwd, "")):
        if found := guides.expander.missing(passage.text, Context(path=page.path, line=passage.line, cwd=folder)):
            return [each for each in found if all(is_specimen(f"{other}/README") for other in each.elsewhere)]
    return []


def _is_excused(passage: Passage) -> bool:
    is_to_be_defined = re.search(_TO_DEFINE, f"{passage.lead_in} {passage.before} {passage.after}")
    is_named_as_new = is_to_be_made(passage) and re.match(r"\W*(?:target|script|task|recipe)", passage.after)
    is_one_choice = re.search(
        r"(?i)\b(?:or (?:the )?(?:equivalent|similar)|whichever|depending on|etc)\b", passage.after
    )
    return is_disowned(passage) or bool(is_to_be_defined or is_named_as_new or is_one_choice)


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
