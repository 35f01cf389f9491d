"""`stale-path` in settings: a manifest that lists a file which is gone, or a Rule that applies to a missing folder."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory.origin import Origins
from loopdiscovery.guidance.claims.cited_paths import Citation
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule, Origin
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.node import Node

# A manifest, the keys under which it lists files, and the prefix that marks a value as a path. December 2026.
_MANIFESTS = {
    "agents.toml": (("skills",), "path:"),
    "agents.lock": (("skills",), "path:"),
    "opencode.json": (("instructions",), ""),
    "opencode.jsonc": (("instructions",), ""),
    ".claude-plugin/plugin.json": (("skills", "commands", "agents", "hooks", "mcpServers", "outputStyles"), "./"),
}
_FEW_GLOBS = 3
_FIXED_PART = re.compile(r"[\w.-]++(?:/[\w.-]++(?=/|$))*+(?=/|$)")


def detect(guides: Guides) -> Iterator[Drift]:
    yield from _in_manifests(guides)
    yield from _in_globs(guides)


def _in_manifests(guides: Guides) -> Iterator[Drift]:
    snapshot = guides.snapshot
    for name, (keys, prefix) in _MANIFESTS.items():
        for manifest in snapshot.named(name.rpartition("/")[2]):
            base = manifest.removesuffix(name).rstrip("/").removesuffix(".opencode").rstrip("/")
            if not manifest.endswith(name) or (base and Origins(snapshot).of(base, manifest) is not Origin.PROJECT):
                continue
            settings = snapshot.json(manifest) if ".json" in name else snapshot.toml(manifest)
            for value in (value for key in keys for value in _values(settings[key], prefix)):
                written = value.text.removeprefix("path:")
                fixed = _FIXED_PART.match(written.removeprefix("./"))
                path = join(base, fixed[0]) if fixed else None
                if not path or not fixed or snapshot.exists(f"{parent(manifest)}/{fixed[0]}"):
                    continue
                if snapshot.exists(path):
                    continue
                if (is_ignored := snapshot.is_ignored(path)) or snapshot.in_submodule(path):
                    why = Reason("withheld.path-ignored" if is_ignored else "withheld.path-in-submodule")
                    guides.withheld.append(withhold(manifest, value.text_line, written, why))
                else:
                    message = Reason("drift.listed-path", path=written)
                    yield _drift(guides, manifest, value.text_line, written, message, path, base)


def _values(node: Node, prefix: str) -> Iterator[Node]:
    if node.is_list:
        yield from (value for item in node for value in _values(item, prefix))
    elif node.is_mapping:
        yield from (value for _, item in node.items() if item.is_mapping for value in _values(item, prefix))
        yield from _values(node["source"], prefix)
    elif node.text and node.text.startswith(prefix):
        yield node


def _in_globs(guides: Guides) -> Iterator[Drift]:
    reported = {finding.path for finding in guides.inventory.findings}
    for page in guides.pages:
        guide = page.guide
        if guide is None or guide.path != page.path or page.path in reported:
            continue
        for glob in guide.globs:
            fixed, bases = _FIXED_PART.match(glob), [guide.scope, ""]
            if not fixed or not parent(glob) or guides.locator.homes(fixed[0], bases):
                continue
            passage = Passage(glob, 1, Form.CODE, Block(BlockKind.PARAGRAPH, 1, 1, 1))
            absence = guides.locator.absence(page.path, Citation(glob, fixed[0], passage, is_folder=True), bases)
            lines = enumerate((guides.snapshot.text(page.path) or "").split("\n"), 1)
            line = next((number for number, text in lines if fixed[0] in text), 1)
            if absence is None or absence.excuse:
                why = (absence and absence.excuse) or Reason("withheld.no-sign-it-was-here")
                guides.withheld.append(withhold(page.path, line, glob, why))
            elif len(guide.globs) <= _FEW_GLOBS or absence.meant or guides.locator.was_deleted(absence.path):
                message = Reason("drift.dead-glob", glob=glob, folder=fixed[0])
                yield _drift(guides, page.path, line, glob, message, absence.path, absence.base)
            else:
                guides.withheld.append(withhold(page.path, line, glob, Reason("withheld.one-of-many-globs")))


def _drift(guides: Guides, path: str, line: int, written: str, message: Reason, gone: str, base: str) -> Drift:
    finding = new_finding(FindingRule.STALE_PATH, path, line, written, message)
    cause = guides.locator.topmost_missing(gone)
    return Drift(finding=finding, exposure=Exposure.SCOPED, cause=cause, gone=gone, base=base)
