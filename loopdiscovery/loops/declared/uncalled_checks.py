"""A check that the repository has, that fits what a Rule asks for, and that nothing calls."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Coverage, Evidence, Loop, Owner
from loopdiscovery.model.words import AssetKind, Confidence, Decision, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.command import Context, Target
from loopdiscovery.tools.names import word_set, words_of

_CHECKING = word_set("check checks verify validate")
_TOO_COMMON = word_set("all any code test tests lint type types format build file files source change changes")
_ASKS_TO_CHECK = (
    r"(?i)^\W*(?:for|after|on|when)\b([^,.]{1,80}?\b(?:chang|edit|modif)[^,.]{0,60}), (?:always )?"
    r"(?:verify|validate|check|confirm)\b"
)
_WORTH = 38


def uncalled_check_loops(survey: Survey) -> Iterator[Dossier]:
    rules = (guide.path for guide in survey.inventory.guides if guide.kind is AssetKind.RULE and guide.always_for)
    taken: set[Target] = set()
    for path in rules:
        for line, text in enumerate((survey.snapshot.text(path) or "").split("\n"), 1):
            asked = re.search(_ASKS_TO_CHECK, text)
            if asked and (check := _check_for(asked[1], survey)) and check not in taken:
                taken.add(check)
                yield _dossier(Evidence(role=Role.PRIMARY, path=path, line=line, note=shorten(text, 160)), check)


def _check_for(trigger: str, survey: Survey) -> Target | None:
    subjects = {word for word in words_of(trigger) if len(word) > 3} - _TOO_COMMON - _CHECKING
    for target in survey.expander.targets():
        words = set(words_of(target.name))
        if not target.cwd and words & _CHECKING and words & subjects and _is_uncalled(target, survey):
            return target
    return None


def _is_uncalled(target: Target, survey: Survey) -> bool:
    """It is a script of the repository's own, which no Gate runs and no guide, workflow or test names."""
    snapshot = survey.snapshot
    leaves = survey.expander.expand(target.command, Context(path=target.path, line=target.line))
    scripts = {leaf.tool for leaf in leaves if leaf.opaque and snapshot.is_file(leaf.tool)}
    if not scripts or any(leaf.tool in scripts for gate in survey.gates.gates for leaf in gate.leaves):
        return False
    callers = {*(guide.path for guide in survey.inventory.guides), *(gate.path for gate in survey.gates.gates)}
    names = (target.name, *map(basename, scripts))
    return not any(name in (snapshot.text(path) or "") for path in callers - {target.path} for name in names)


def _dossier(stated: Evidence, check: Target) -> Dossier:
    defined = Evidence(role=Role.SUPPORTING, path=check.path, line=check.line, note="nothing calls this check")
    loop = Loop(
        id=short_id("uncalled", check.command),
        title=f"{stated.path}:{stated.line} asks for a check that `{check.command}` may already do",
        signature=f"uncalled {check.command}",
        commands=(check.command,),
        recurrence=Recurrence.DECLARED,
        decision=Decision.TRY_EXISTING,
        coverage=Coverage(EvidenceState.PRESENT),
        current_owner=Owner(AssetKind.RULE, stated.path or "", stated.line),
        proposed_owner=Owner(AssetKind.SCRIPT, check.path, check.line),
        confidence=Confidence.LOW,
        priority_score=_WORTH,
        gap="no Gate runs it, and no guide names it",
        action=f"Run `{check.command}` on the next such change; if it fits, call it from CI or name it in the Rule",
        acceptance="the check is run for such changes without anyone remembering it",
        missing_proof=("whether it checks what the Rule asks for: only their names match",),
        evidence=(stated, defined),
    )
    return Dossier(loop=loop)
