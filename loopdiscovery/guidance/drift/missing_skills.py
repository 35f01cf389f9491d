"""`stale-path`: a Rule sends agents to a Skill by name, and the repository has none of that name.

A Skill may also come with the host, a plugin or an installer. So history must have had it, or the Rule's other Skills
must be the repository's own.
"""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent

_NAME = re.compile(r"[a-z][a-z\d]*+(?:-[a-z\d]++)++")  # one with a slash may be the host's own command
_FROM_OUTSIDE = re.compile(r"(?i)\b(?:plugins?|install\w*|global\w*|built-?in|bundled|available|marketplace)\b|~/|://")


def detect(guides: Guides) -> Iterator[Drift]:
    snapshot = guides.snapshot
    for page, passages in guides.rules:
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


def _is_there(guides: Guides, name: str) -> bool:
    """As a folder, a link or a command's file, or in a Skill's front matter."""
    snapshot = guides.snapshot
    skills = snapshot.named("SKILL.md")
    if snapshot.named(f"{name}.md") or name in map(basename, (*map(parent, skills), *snapshot.symlinks)):
        return True
    return any(re.search(rf"(?m)^name: \W?{name}\W?$", snapshot.text(path) or "") for path in skills)
