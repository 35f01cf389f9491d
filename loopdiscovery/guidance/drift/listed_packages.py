"""`stale-symbol`: a Rule lists the workspace's packages, and one of them has another name now, or is gone."""

import re
from collections import defaultdict
from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.workspace_filters import crate_names, package_names
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.syntax.blocks import Block
from loopdiscovery.tools.names import mentions

_NAME = re.compile(r"(?:@[a-z][\w-]*+/[a-z]\w*+|[a-z]\w*+-\w++)(?:-\w++)*+")
_GRADLE_BUILDS = ("build.gradle", "build.gradle.kts")
_MANIFESTS = (
    "Cargo.toml",
    "package.json",
    *_GRADLE_BUILDS,
    "settings.gradle",
    "settings.gradle.kts",
    "libs.versions.toml",
)
_FEWEST_REAL = 3  # for each that is not


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        lists: dict[Block, list[Passage]] = defaultdict(list)
        for one in passages:
            heads_an_entry = one.start <= len("**`") and one.group is not one.block
            if one.form is Form.CODE and heads_an_entry and _NAME.fullmatch(one.text):
                lists[one.group].append(one)
        for entries in (entries for entries in lists.values() if len(entries) > _FEWEST_REAL):
            names = {*crate_names(guides.snapshot).values(), *package_names(guides.snapshot).values()}
            names |= {basename(parent(path)) for name in _GRADLE_BUILDS for path in guides.snapshot.named(name)}
            lost = [one for one in entries if one.text not in names]
            for one in lost if len(entries) - len(lost) >= _FEWEST_REAL * len(lost) else ():
                is_elsewhere = is_made_up(one.text) or guides.locator.homes(one.text.rpartition("/")[2], page.bases)
                if (
                    not is_elsewhere
                    and not _is_declared(guides, one.text)
                    and guides.holds(symbol_claim(page.path, one))
                ):
                    heirs = [name for name in names if name.endswith(f"-{one.text}")]
                    message, meant = Reason("drift.listed-package", name=one.text), "" if heirs[1:] else "".join(heirs)
                    finding = new_finding(FindingRule.STALE_SYMBOL, page.path, one.line, one.text, message, meant)
                    cause = f"package {one.text}"
                    yield Drift(finding=finding, exposure=page.exposure, cause=cause, is_certain=bool(meant))


def _is_declared(guides: Guides, name: str) -> bool:
    """As a dependency, an alias or a binary."""
    manifests = (path for each in _MANIFESTS for path in guides.snapshot.named(each))
    return any(mentions(guides.snapshot.text(path) or "", name) for path in manifests)
