"""The owner that a review chose for a confirmed lead: a kind of asset, or a file."""

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.sources.episodes.proposals import GONE, Recurring
from loopdiscovery.sources.episodes.supplied import file_name_for
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import automation_owner, command_owner, edit_guard_owner, gate_owner, skill_owner

_KINDS_BY_PATH = (
    (("skill.md",), AssetKind.SKILL),
    (("commands/", "command/", "prompts/"), AssetKind.COMMAND),
    (("workflows/", "-ci.yml", "pre-commit", ".husky/"), AssetKind.GATE),
    (("hooks", "settings.json"), AssetKind.HOOK),
    ((".md", "rules"), AssetKind.RULE),
)


def with_chosen_owner(found: Recurring, review: Review, workload: Workload) -> Proposal:
    owner = _owner(review, found.cluster.host, workload)
    asset = workload.asset_at(owner)
    harm = Harm.FRICTION if found.proposal.harm is Harm.SLIGHT else found.proposal.harm
    chosen = replace(found.proposal, proposed=owner, done_if=GONE, is_exercised=False, harm=harm)
    if asset and asset.kind.is_invoked:
        why = Reason("supplied.still-typed", kind=asset.kind.label, name=asset.name)
        fix = Reason("supplied.use-it", path=owner.path)
        return replace(chosen, standing=Standing.OWNED, configured=asset.configured, current=owner, why=why, fix=fix)
    why, fix = Reason("supplied.unheld", kind=owner.kind.label), Reason("supplied.write-it", path=owner.path)
    return replace(chosen, standing=Standing.LACKING, configured=EvidenceState.MISSING, current=None, why=why, fix=fix)


def _owner(review: Review, host: str, workload: Workload) -> Owner:
    name, survey = file_name_for(review.name), workload.survey
    match review.owner:
        case AssetKind.RULE:
            return workload.guidance.rule_file(host)
        case AssetKind.COMMAND:
            return command_owner(name, host)
        case AssetKind.SKILL:
            return skill_owner(name, host)
        case AssetKind.SCRIPT:
            return Owner(AssetKind.SCRIPT, f"scripts/{name}.sh")
        case AssetKind.AUTOMATION:
            return automation_owner(survey)
        case AssetKind.HOOK:
            return edit_guard_owner(survey) or gate_owner(survey)
        case AssetKind.GATE:
            return gate_owner(survey)
    path = review.owner
    kind = next((kind for marks, kind in _KINDS_BY_PATH if any(mark in path.lower() for mark in marks)), None)
    guess = Owner(kind or AssetKind.SCRIPT, path)
    asset = workload.asset_at(guess)
    return Owner(asset.kind, path) if asset else guess
