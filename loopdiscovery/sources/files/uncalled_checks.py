"""A check that the repository has, that fits what a Rule asks for, and that nothing calls."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.command import Context, Target
from loopdiscovery.tools.names import word_set, words_of

_CHECKING = word_set("check checks verify validate")
_TOO_COMMON = word_set("all any code test tests lint type types format build file files source change changes")
_ASKS_TO_CHECK = (
    r"(?i)^\W*(?:for|after|on|when)\b([^,.]{1,80}?\b(?:chang|edit|modif)[^,.]{0,60}), (?:always )?"
    r"(?:verify|validate|check|confirm)\b"
)


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    rules = (guide.path for guide in survey.inventory.guides if guide.kind is AssetKind.RULE and guide.always_for)
    taken: set[Target] = set()
    for path in rules:
        for line, text in enumerate((survey.snapshot.text(path) or "").split("\n"), 1):
            asked = re.search(_ASKS_TO_CHECK, text)
            if asked and (check := _check_for(asked[1], survey)) and check not in taken:
                taken.add(check)
                yield Observation(short_id("uncalled", check.command), _proposal(Place(path, line), text, check))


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


def _proposal(rule: Place, text: str, check: Target) -> Proposal:
    return Proposal(
        title=Reason("uncalled.title", place=rule, command=check.command),
        standing=Standing.OWNED,
        why=Reason("uncalled.why"),
        fix=Reason("uncalled.fix", command=check.command),
        done_if=Reason("uncalled.done"),
        current=Owner(AssetKind.RULE, rule.path, rule.line),
        proposed=Owner(AssetKind.SCRIPT, check.path, check.line),
        harm=Harm.SMALL,
        signature=f"uncalled {check.command}",
        commands=(check.command,),
        recurrence=Recurrence.DECLARED,
        configured=EvidenceState.PRESENT,
        missing_proof=(Reason("uncalled.proof"),),
        evidence=(
            Evidence(role=Role.PRIMARY, path=rule.path, line=rule.line, note=shorten(text, 160)),
            Evidence(role=Role.SUPPORTING, path=check.path, line=check.line, note=Reason("uncalled.why")),
        ),
    )
