"""`stale-path`: a Rule says to run a task that exists, whose own recipe names a script or tests that are gone."""

import re
from collections.abc import Iterator
from itertools import takewhile

from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.guidance.drift.stale_commands import task_named
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import is_within, join
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command, Context, Target

_PLAIN_PATH = re.compile(r"(?<![^\s\"'@])(?:\./)?\w[\w.-]*+(?:/[\w.-]++)++(?=/?(?:[\s\"';]|$))")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        named = {key: passage for passage in reversed(passages) if (key := task_named(passage.text))}
        for key, passage in named.items():
            above = [task for task in guides.tasks.get(key, ()) if is_within(page.scope, task.cwd)]
            if task := max(above, key=lambda task: len(task.cwd), default=None):
                yield from _in_recipe(guides, page, passage, task)


def _in_recipe(guides: Guides, page: Page, passage: Passage, task: Target) -> Iterator[Drift]:
    """Following a task is slow, so its text is searched first."""
    snapshot = guides.snapshot
    lines = (snapshot.text(task.path) or "").split("\n")[task.line - 1 :]
    body = () if task.runner == "npm" else takewhile(lambda line: line[:1].isspace(), lines[1:])
    recipe = "\n".join((*lines[:1], *body))
    for written in dict.fromkeys(_PLAIN_PATH.findall(recipe)):
        path = join(task.cwd, _without_wildcard(written))
        if not path or snapshot.exists(path) or not snapshot.is_dir(join(task.cwd, _top(written)) or ""):
            continue
        if recipe.count(written) > 1 or guides.locator.excuse_for(path):  # named twice, it is made or tested first
            continue
        leaves = guides.expander.expand(task.command, Context(path=page.path, line=passage.line, cwd=task.cwd))
        leaf = next((leaf for leaf in leaves if _needs(leaf, path) and leaf.chain[-1].path == task.path), None)
        if leaf and not _passes_in_ci(guides, leaf) and guides.holds(task_claim(page.path, passage)):
            message = Reason("drift.dead-recipe", command=passage.text, place=leaf.chain[-1].place, path=written)
            yield Drift(
                finding=new_finding(FindingRule.STALE_PATH, page.path, passage.line, passage.text, message),
                exposure=page.exposure,
                cause=guides.locator.topmost_missing(path),
                fails_when_obeyed=True,
                mend_at=Place(task.path, leaf.chain[-1].line),
            )
            return


def _passes_in_ci(guides: Guides, leaf: Command) -> bool:
    """A line that every change must get past works, whatever its text suggests."""
    gates = (one for one in guides.gates.gates if one.wired and one.on_change and not (one.is_git_hook or one.filters))
    return any(
        run.chain[-1:] == leaf.chain[-1:] and not (run.swallowed or run.is_conditional)
        for gate in gates
        for run in gate.leaves
    )


def _without_wildcard(written: str) -> str:
    """To Go, `./api/...` is every package in `api`, and `./api/v...` every one whose name starts so."""
    return written.partition("...")[0].rpartition("/")[0] if "..." in written else written


def _top(written: str) -> str:
    return written.removeprefix("./").partition("/")[0]


def _needs(leaf: Command, path: str) -> bool:
    """As its program or script, or as what a check is to read. After an option, a path may be an output."""
    if leaf.swallowed or leaf.is_conditional:
        return False
    operands = [arg for before, arg in zip(("", *leaf.args), leaf.args, strict=False) if not before.startswith("-")]
    reads = leaf.activity.is_static or leaf.activity is Activity.TEST
    return leaf.tool == path or (reads and any(join(leaf.cwd, _without_wildcard(one)) == path for one in operands))
