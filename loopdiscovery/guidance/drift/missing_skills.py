"""`stale-path`: a Rule sends agents to a Skill by name, and the repository has none of that name.

A Skill may also come with the host, a plugin or an installer. So history must have had it, or the Rule's other Skills
must be the repository's own.
"""

import re
from collections.abc import Iterator

from loopdiscovery.assets.references.docs import is_doc
from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import ancestors, basename, parent

_NAME = re.compile(r"[a-z][a-z\d]*+(?:-[a-z\d]++)++")  # one with a slash may be the host's own command
_IN_A_HOSTS_FOLDER = re.compile(r"(\.\w++/skills/[\w-]++)(?:/|/SKILL\.md)?")
_DEEPEST_SCRIPT = 2
_FROM_OUTSIDE = re.compile(r"(?i)\b(?:plugins?|install\w*|global\w*|built-?in|bundled|available|marketplace)\b|~/|://")


def detect(guides: Guides) -> Iterator[Drift]:
    snapshot = guides.snapshot
    for page, passages in guides.rules:
        yield from _in_another_hosts_folder(guides, page, passages)
        names = (one for one in passages if one.form is Form.CODE and _NAME.fullmatch(one.text))
        called = [one for one in names if re.match(r"(?i)`\** skill\b", one.block.text[one.start + len(one.text) :])]
        lost = [one for one in called if not _is_there(guides, one.text) and not is_made_up(one.text)]
        is_among_real = len({one.text for one in called}) >= 2 * len({one.text for one in lost})
        for one in lost:
            was_here = guides.removals and guides.removals.ending_in(f"{one.text}/SKILL.md")
            has_plugins = snapshot.json(".claude/settings.json")["enabledPlugins"]
            may_be_installed = _FROM_OUTSIDE.search(one.block.text) or guides.code.has(one.text)
            if may_be_installed or not (was_here or (is_among_real and not has_plugins)):
                guides.withheld.append(withhold(page.path, one.line, one.text, Reason("withheld.no-sign-it-was-here")))
            elif guides.holds(symbol_claim(page.path, one)):
                message = Reason("drift.no-such-skill", name=one.text)
                finding = new_finding(FindingRule.STALE_PATH, page.path, one.line, one.text, message)
                yield Drift(finding=finding, exposure=page.exposure, cause=f"skill {one.text}")


def _in_another_hosts_folder(guides: Guides, page: Page, passages: list[Passage]) -> Iterator[Drift]:
    """Git may ignore the folder that is named. The Skill is committed elsewhere, so no clone has it there."""
    snapshot = guides.snapshot
    for one in passages:
        found = _IN_A_HOSTS_FOLDER.fullmatch(one.text) if one.form is Form.CODE else None
        if not found or snapshot.exists(found[1]) or not snapshot.is_ignored(f"{found[1]}/SKILL.md"):
            continue
        homes = [parent(path) for path in snapshot.named("SKILL.md") if _IN_A_HOSTS_FOLDER.fullmatch(path)]
        homes = [home for home in homes if basename(home) == basename(found[1])]
        is_linked = any(folder in snapshot.symlinks for folder in ancestors(found[1]))
        if len(homes) != 1 or is_linked or homes[0] in one.block.text or _FROM_OUTSIDE.search(one.block.text):
            continue
        if not _may_be_copied(guides, parent(homes[0])) and guides.holds(symbol_claim(page.path, one)):
            message, meant = Reason("drift.dead-path", path=one.text, meant=""), one.text.replace(found[1], homes[0])
            finding = new_finding(FindingRule.STALE_PATH, page.path, one.line, one.text, message, meant)
            yield Drift(finding=finding, exposure=page.exposure, cause=found[1], gone=found[1], is_certain=True)


def _may_be_copied(guides: Guides, folder: str) -> bool:
    """By an installer, or by a script that sets up a clone. Those lie near the root."""
    snapshot = guides.snapshot
    scripts = (path for path in snapshot.files if path.count("/") <= _DEEPEST_SCRIPT and not is_doc(path))
    return bool(snapshot.named("skills-lock.json")) or any(
        folder.encode() in snapshot.peek(path) for path in scripts if basename(path) != ".gitignore"
    )


def _is_there(guides: Guides, name: str) -> bool:
    """As a folder, a link or a command's file, or in a Skill's front matter."""
    snapshot = guides.snapshot
    skills = snapshot.named("SKILL.md")
    if snapshot.named(f"{name}.md") or name in map(basename, (*map(parent, skills), *snapshot.symlinks)):
        return True
    return any(re.search(rf"(?m)^name: \W?{name}\W?$", snapshot.text(path) or "") for path in skills)
