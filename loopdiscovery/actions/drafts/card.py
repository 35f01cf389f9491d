"""The card. Its check is a command of the duty, of a Gate or of this tool, and is never made up."""

from collections.abc import Sequence
from typing import NamedTuple

from loopdiscovery.actions.drafts.gates.jobs import gate_at, lost_at
from loopdiscovery.actions.drafts.shell import from_root
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.card import Card
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.words import AssetKind, Decision, DutyType, FindingRule, Recurrence, Role

_MOST_PLACES = 4


class _Terms(NamedTuple):
    trigger: str
    stop_if: str
    leaves: str
    approval: str


_REVIEW = "the usual review"
_LOADED = "an agent loads the file"
_BY_KIND = {
    AssetKind.GATE: _Terms(
        "a change is proposed",
        "it fails on the default branch as it stands: mend that first. Revert if it flags sound changes",
        "a pass or a failure on every change",
        "a maintainer's, since it can block other people's changes",
    ),
    AssetKind.HOOK: _Terms(
        "an agent calls a tool",
        "it gets in the way of work that the Rules allow: revert it",
        "a message to the agent each time that it objects",
        "a maintainer's, since it acts in every contributor's sessions",
    ),
    AssetKind.AUTOMATION: _Terms(
        "its schedule comes round",
        "it needs a secret or write access, or nobody acts on its failures",
        "a log of each run",
        "a maintainer's, since it runs unattended",
    ),
    AssetKind.SCRIPT: _Terms(
        "someone runs it",
        "its steps turn out to differ from task to task",
        "one command, with one exit status",
        _REVIEW,
    ),
    AssetKind.SKILL: _Terms(
        "a task fits its description, or names it",
        "the steps are not known yet. Remove it if comparable tasks pass it by",
        "steps that the next task can follow",
        _REVIEW,
    ),
    AssetKind.RULE: _Terms(
        _LOADED,
        "it holds on one machine only. Take it out if the loop goes on regardless",
        "a line that agents read before they act",
        _REVIEW,
    ),
}
_BY_KIND[AssetKind.COMMAND] = _BY_KIND[AssetKind.SKILL]._replace(trigger="someone types its name")
_GUIDANCE = _Terms(_LOADED, "the old wording is kept on purpose", "guidance that works when it is followed", _REVIEW)
_UNWIRED = _Terms(
    "the tool that it is meant for starts",
    "it was switched off on purpose: delete it instead",
    "an asset that takes effect",
    "a maintainer's, since it has not run so far",
)


def card_for(dossier: Dossier, owner: Owner, survey: Survey, drafted_checks: Sequence[str] = ()) -> Card:
    loop, terms = dossier.loop, _terms(dossier, owner)
    gate = gate_at(Place(owner.path, owner.line or 0), survey) if owner.kind is AssetKind.GATE else None
    is_irreversible = loop.recurrence is Recurrence.COSTLY_SINGLE and owner.kind is AssetKind.SCRIPT
    return Card(
        trigger=f"`{gate.name}` {gate.reason}" if gate and gate.reason.startswith("runs on") else terms.trigger,
        inspect=_places(dossier, owner),
        action=loop.action,
        check=" && ".join(dict.fromkeys(drafted_checks)) or _check(dossier, survey) or None,
        done_if=loop.acceptance,
        stop_if=terms.stop_if,
        leaves=terms.leaves,
        approval="a maintainer's for each run, since a step cannot be undone" if is_irreversible else terms.approval,
        missing_proof=loop.missing_proof,
    )


def _terms(dossier: Dossier, owner: Owner) -> _Terms:
    rules = {finding.rule for finding in dossier.findings}
    if FindingRule.UNWIRED_ASSET in rules:
        return _UNWIRED
    is_in_prose = owner.kind is AssetKind.RULE and dossier.loop.decision is Decision.REPAIR
    if is_in_prose or rules - {FindingRule.GATE_CANNOT_FAIL}:
        return _GUIDANCE
    return _BY_KIND.get(owner.kind, _GUIDANCE)


def _places(dossier: Dossier, owner: Owner) -> tuple[str, ...]:
    """What to read before acting: where the loop is shown, where its tools are written, and what is to change."""
    evidence = sorted(dossier.loop.evidence, key=lambda item: item.role is not Role.PRIMARY)
    cited = [str(Owner(owner.kind, item.path, item.line)) for item in evidence if item.path]
    parts = dossier.verdict.parts if dossier.verdict else ()
    written = [str(hop.place) for part in parts if part.shortfall for hop in part.leaf.chain[1:][-1:]]
    tasks = [f"task {item.episode}" for item in evidence if item.episode][-2:]
    places = [*cited[:1], *written[:1], *([str(owner)] if owner.line else []), *cited[1:], *tasks]
    return tuple(dict.fromkeys(places))[:_MOST_PLACES] or (owner.path,)


def _check(dossier: Dossier, survey: Survey) -> str:
    for finding in dossier.findings[:1]:
        lost = lost_at(Place(finding.path, finding.line), survey)
        if finding.rule is FindingRule.GATE_CANNOT_FAIL and lost and "$" not in (text := lost[0][1].chain[0].text):
            return from_root(text, lost[0][1].cwd if len(lost[0][1].chain) == 1 else "")
        return "loopdiscovery check"
    for statement in dossier.statements[:1]:
        if statement.type is DutyType.PROTECTED_PATH:
            return f"loopdiscovery explain {dossier.loop.id}"
        commands = " && ".join(command.text for command in statement.commands)
        return commands and from_root(commands, statement.cwd)
    return ""
