"""`contradiction`: a Rule sends `go test` to a folder whose tests need a build tag, and gives none."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.checks.suites.runners.go import SET_BY_THE_MACHINE
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.repo.snapshot import Snapshot

_PLAIN_RUN = re.compile(r"(?:cd (?P<cwd>[\w./-]+) && )?go test(?: -(?:v|race|count=1))* (?P<to>\.[\w./-]*)(?: -v)?")
_ONE_TAG = re.compile(r"(?m)^//go:build (\w+)$")
_MOST_FILES = 50


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        for passage in passages:
            if not (run := _PLAIN_RUN.fullmatch(passage.text)):
                continue
            folder = join(page.scope, f"{run['cwd'] or '.'}/{run['to'].removesuffix('...')}")
            # From the guide's own folder, it is the run that is meant to leave the slow tests out.
            if not folder or folder == page.scope or not (needed := _needed(guides.snapshot, folder)):
                continue
            path, tag = needed
            is_explained = re.search(rf"tags[= ]\S*{tag}|`{tag}`", passage.block.text)
            if not is_explained and guides.holds(task_claim(page.path, passage)):
                command, meant = passage.text, passage.text.replace("go test", f"go test -tags {tag}")
                message = Reason("drift.untagged-tests", command=command, path=path, tag=tag)
                yield Drift(
                    finding=new_finding(FindingRule.CONTRADICTION, page.path, passage.line, command, message, meant),
                    exposure=page.exposure,
                    cause=f"build tag {tag}",
                    fails_when_obeyed=True,
                    is_certain=True,
                    harm=Reason("drift.passes-without-them"),
                )


def _needed(snapshot: Snapshot, folder: str) -> tuple[str, str] | None:
    """A test file and its tag, if all of the folder's own tests need that tag, and they are half of those below it."""
    below = [path for path in snapshot.files_under(folder) if path.endswith("_test.go")]
    own = [path for path in below if parent(path) == folder]
    if not own or 2 * len(own) < len(below):
        return None
    heads = ((snapshot.text(path) or "").partition("\npackage ")[0] for path in own[:_MOST_FILES])
    tag, *others = {"".join(_ONE_TAG.findall(head)) for head in heads}
    return (own[0], tag) if tag and not others and not SET_BY_THE_MACHINE.fullmatch(tag) else None
