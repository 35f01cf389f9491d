"""`stale-command`: guidance says to run a task that its runner does not have. It fails CI, so any doubt silences it."""

import re
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.other_checkouts import is_for_another_checkout
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule, Severity
from loopdiscovery.repo.paths import basename, is_within, join, parent
from loopdiscovery.syntax.spelling import is_same_word
from loopdiscovery.tools.command import Context, Missing, Target
from loopdiscovery.tools.node.npm import NEED_RUN
from loopdiscovery.tools.registry import runner_for

_MAX_LENGTH = 300
_SHARED_TASKS = dict.fromkeys(("pnpm", "yarn", "bun"), "npm")
GOES_ELSEWHERE = re.compile(
    r"\b(?:git clone|gh repo clone|mkdir|pushd|ssh|(?:npm|npx|pnpm|yarn|bun|bunx) (?:create|init))\b"
)
_CHANGES_FOLDER = re.compile(r"(?:^|&& )cd (\S+)")
_STAND_IN = re.compile(
    r"(?:^|[:_-])(?:foo|bar|xyz|x{1,3}|X|my|your|name|target|task|script|command|something|sure)$|^my-"
)
_STOCK_SCRIPT = re.compile(r"(?:test|build|lint|dev|start|format|type-?check|e2e|coverage|check|clean|deploy)(?::.*)?")
_SENDS_ON = Phrases(r"cd|director(?:y|ies)|folder|packages?|workspace|(?:from|in|inside|within)(?: the)? <code>")
_FROM_THE_ROOT = Phrases(r"(?:from|at|in) (?:the )?(?:monorepo|repo|repository) root(?! or| and| unless| except)")
_PICKS_A_PACKAGE = re.compile(r"^npm .*(?:-w|--workspace)[ =]\S|^(?:pnpm|bun) .*--filter[ =]|^yarn workspace ")
_FEWEST_BESIDE = 2
_LAST_OF_SEVERAL = Phrases(r"<code>,? or $")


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


def task_named(command: str) -> tuple[str, str] | None:
    """The runner and the task of a plain call, such as `pnpm run lint`."""
    words = [word for word in command.split() if word != "run"]
    return (_SHARED_TASKS.get(words[0], words[0]), words[1]) if len(words) == 2 else None


def _unexcused(guides: Guides, page: Page, calls: list[tuple[Passage, str]]) -> list[tuple[Passage, Missing]]:
    lost = [
        (passage, missing, task_claim(page.path, passage))
        for passage, cwd in calls
        for missing in _missing(guides, page, passage, cwd, calls)
    ]
    excused = {missing.name: claim.place.line for _, missing, claim in lost if claim.may_be_missing}
    kept = []
    for passage, missing, claim in lost:
        if claim.stance is not Stance.ASSERTS:
            guides.withheld.append(claim.withheld(claim.excuse))
        elif is_for_another_checkout(guides.snapshot, passage):
            guides.withheld.append(claim.withheld(Reason("withheld.said-elsewhere")))
        elif missing.name in excused:
            guides.withheld.append(claim.withheld(Reason("withheld.excused-on-same-page", line=excused[missing.name])))
        elif "/" in missing.name and (missing.runner, missing.name.partition("/")[0]) in guides.tasks:  # `db:up/down`
            guides.withheld.append(claim.withheld(Reason("withheld.said-alternative")))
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
            cause = "npm without run"
            yield Drift(finding=finding, exposure=page.exposure, cause=cause, fails_when_obeyed=True, is_certain=True)


def _calls(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[tuple[Passage, str]]:
    """Each command that names a task runner, with the folder that it starts in."""
    cwd: str | None = page.scope
    block = None
    for passage in passages:
        if passage.form not in (Form.CODE, Form.SHELL) or len(passage.text) > _MAX_LENGTH or " " not in passage.text:
            continue
        if passage.block is not block:
            block, cwd = passage.block, page.scope
        if GOES_ELSEWHERE.search(passage.text):
            cwd = None
        if cwd is not None and any(map(runner_for, passage.text.split()[:-1])):
            yield passage, cwd
        for folder in _CHANGES_FOLDER.findall(passage.text):
            cwd = None if cwd is None else join(cwd, folder)
            cwd = cwd if cwd is not None and guides.snapshot.is_dir(cwd) else None


def _missing(
    guides: Guides, page: Page, passage: Passage, cwd: str, calls: list[tuple[Passage, str]]
) -> Iterator[Missing]:
    """Prose seldom says where to run a command, so a task of that name in any real package is taken to be meant."""
    task = task_named(passage.text)
    homes = guides.tasks.get(task, ()) if task else ()
    if homes and not (page.is_rule and _is_meant_for(guides, cwd, passage, homes, calls)):
        return  # most are there, and following them is slow
    contexts = (Context(path=page.path, line=passage.line, cwd=folder) for folder in dict.fromkeys((cwd, "")))
    found = next(filter(None, (guides.expander.missing(passage.text, context) for context in contexts)), ())
    for missing in found:
        folders = tuple(other or "." for other in missing.elsewhere if not is_specimen(f"{other}/README"))
        if folders and not homes:
            why = Reason("withheld.task-in-another-folder", folders=folders)
            guides.withheld.append(withhold(page.path, passage.line, passage.text, why))
        else:
            yield missing
    if task and task[0] == "npm" and " run " in passage.text and not (found or homes) and page.is_rule:
        yield from _in_no_package(guides, passage, cwd, task[1])


def _is_meant_for(
    guides: Guides, cwd: str, passage: Passage, homes: Sequence[Target], calls: list[tuple[Passage, str]]
) -> bool:
    """Whether the commands listed with it run only in `cwd`, where it does not, and no word sends the reader on."""
    if any(is_within(cwd, task.cwd) for task in homes):
        return False
    beside = (task_named(other.text) for other, there in calls if other.group is passage.group and there == cwd)
    folders = [{task.cwd for task in guides.tasks[key]} for key in set(beside) if key in guides.tasks]
    words = " ".join((passage.before, passage.after, *passage.lead_ins, *passage.titles))
    if not cwd and _FROM_THE_ROOT.search(words) and "cd" not in words.split():
        return any(cwd in each for each in folders)
    is_sent_on = _SENDS_ON.search(words) or any(basename(task.cwd).lower() in words for task in homes)
    # Where others of the list name their package, one that names none is for the root.
    picks = any(_PICKS_A_PACKAGE.search(other.text) for other, _ in calls if other.group is passage.group)
    is_for_the_root = picks and not cwd and sum(cwd in each for each in folders) >= _FEWEST_BESIDE
    return (is_for_the_root or folders.count({cwd}) >= _FEWEST_BESIDE) and not is_sent_on


def _in_no_package(guides: Guides, passage: Passage, cwd: str, name: str) -> Iterator[Missing]:
    """Where there is no package.json, the command is meant for one below. None of those has the script."""
    manifests = [path for path in guides.snapshot.named("package.json") if not is_specimen(path)]
    is_plain = re.fullmatch(r"[a-z][\w:-]*[a-z\d]", name) and not any(map(guides.snapshot.skip_reason, manifests))
    if manifests and is_plain and all(is_within(path, cwd) and parent(path) != cwd for path in manifests):
        yield Missing("npm", name, "", line=passage.line, command=passage.text)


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
    code = "drift.no-such-task" if missing.path else "drift.in-no-package"
    message = Reason(code, command=command, path=missing.path, name=missing.name)
    name = rf"(?<= ){re.escape(missing.name)}(?!\S)"
    has_alternatives = bool(_LAST_OF_SEVERAL.search(passage.before))
    meant = "".join(missing.close[:1])
    suggestion = re.sub(name, lambda _: meant, command, count=1) if meant else ""
    finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line, command, message, suggestion)
    is_sure_to_fail = missing.path and all(is_specimen(f"{other}/README") for other in missing.elsewhere)
    return Drift(
        finding=finding if is_sure_to_fail else replace(finding, severity=Severity.WARNING),
        exposure=page.exposure,
        cause=f"{missing.runner} task {missing.name}",
        fails_when_obeyed=not has_alternatives,
        is_trivial=has_alternatives,
        is_certain=is_same_word(missing.name, meant),
    )
