"""The card. Its check is a command of the duty, of a Gate or of this tool, and is never made up."""

from collections.abc import Sequence

from loopdiscovery.actions.drafts.editing.commands import from_root
from loopdiscovery.actions.drafts.gates.lookup import gate_at, lost_at
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.card import Card
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Decision, DutyType, FindingRule, Recurrence, Role

_MOST_PLACES = 4
_ABOUT_GATES = {FindingRule.GATE_CANNOT_FAIL, FindingRule.UNRUN_CHECK, FindingRule.UNRUN_TESTS}
_WITH_OWN_TERMS = (
    AssetKind.GATE,
    AssetKind.HOOK,
    AssetKind.AUTOMATION,
    AssetKind.SCRIPT,
    AssetKind.SKILL,
    AssetKind.COMMAND,
    AssetKind.RULE,
)


def card_for(dossier: Dossier, owner: Owner, survey: Survey, drafted_checks: Sequence[str] = ()) -> Card:
    loop, change = dossier.loop, _kind_of_change(dossier, owner)
    gate = gate_at(Place(owner.path, owner.line or 0), survey) if owner.kind is AssetKind.GATE else None
    trigger = Reason(f"card.trigger-{change}")
    if gate and gate.wired and gate.on_change and gate.reason and not gate.is_git_hook:
        trigger = Reason("card.job-starts", job=gate.name, when=gate.reason)
    is_irreversible = loop.recurrence is Recurrence.COSTLY_SINGLE and owner.kind is AssetKind.SCRIPT
    return Card(
        trigger=trigger,
        inspect=_places(dossier, owner),
        action=loop.action,
        check=" && ".join(dict.fromkeys(drafted_checks)) or _check(dossier, survey) or None,
        done_if=loop.acceptance,
        stop_if=Reason(f"card.stop-{change}"),
        leaves=Reason(f"card.leaves-{change}"),
        approval=Reason("card.irreversible" if is_irreversible else f"card.approval-{change}"),
        missing_proof=loop.missing_proof,
    )


def _kind_of_change(dossier: Dossier, owner: Owner) -> str:
    """The kind of asset that is added to, or else `loading` or `correction`. Each has its terms in `card.toml`."""
    rules = {finding.rule for finding in dossier.findings}
    if FindingRule.UNWIRED_ASSET in rules:
        return "loading"
    is_in_prose = owner.kind is AssetKind.RULE and dossier.loop.decision is Decision.REPAIR
    if is_in_prose or rules - _ABOUT_GATES or owner.kind not in _WITH_OWN_TERMS:
        return "correction"
    return owner.kind


def _places(dossier: Dossier, owner: Owner) -> tuple[str, ...]:
    """What to read before acting: where the loop is shown, where its tools are written, and what is to change."""
    evidence = sorted(dossier.loop.evidence, key=lambda item: item.role is not Role.PRIMARY)
    cited = [str(Owner(owner.kind, item.path, item.line)) for item in evidence if item.path]
    parts = dossier.verdict.parts if dossier.verdict else ()
    written = [str(hop.place) for part in parts if part.shortfall for hop in part.leaf.chain[1:][-1:]]
    tasks = [Reason("card.task", id=item.episode) for item in evidence if item.episode][-2:]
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
