"""`contradiction`: a Rule bases work on `master` where the default branch is `main`, or the other way round.

A clone may lack any other branch. Only these two exclude each other.
"""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.claims.passages import Form
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.guidance.claims.stances import symbol_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot

_OTHER = {"main": "master", "master": "main"}
_BASES_WORK_ON = Phrases(r"""
    (?:prs?|pull requests?)(?: <word>){0,3} (?:targets?|against|into|to)(?: the)? $
    (?:branch(?:es)?|rebase)(?: off)? (?:from|off|of|on|onto)(?: the)? $|(?:default|base|target) branch(?: is|:) $
""")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules if guides.history else ():
        for passage in passages:
            if passage.form is not Form.CODE or passage.text not in _OTHER or not _BASES_WORK_ON.search(passage.before):
                continue
            now = _OTHER[passage.text]
            knows_both = re.search(rf"`(?:origin/)?{now}`", guides.snapshot.text(page.path) or "")
            if knows_both or "upstream" in passage.block.text.lower() or not _has_given_way(guides.snapshot, now):
                continue
            if guides.holds(symbol_claim(page.path, passage)):
                message = Reason("drift.no-such-branch", name=passage.text, default=now)
                yield Drift(
                    finding=new_finding(FindingRule.CONTRADICTION, page.path, passage.line, passage.text, message, now),
                    exposure=page.exposure,
                    cause="default branch",
                    harm=Reason("drift.no-base"),
                    fails_when_obeyed=True,
                    is_certain=True,
                )


def _has_given_way(snapshot: Snapshot, default: str) -> bool:
    """The other name is on no branch, here or on a remote."""
    head = "HEAD" if snapshot.is_bare else "refs/remotes/origin/HEAD"
    is_default = snapshot.ask_git("symbolic-ref", "--quiet", head).strip().endswith(f"/{default}")
    others = f"refs/heads/{_OTHER[default]}", f"refs/remotes/*/{_OTHER[default]}"
    return is_default and not snapshot.ask_git("for-each-ref", *others).strip()
