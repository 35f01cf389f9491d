"""The owner that a review chose for a confirmed lead: a kind of asset, or a file."""

from dataclasses import replace

from loopdiscovery.loops.observed.facts import GONE
from loopdiscovery.loops.observed.ruling import write_to
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.skills import skill_owner
from loopdiscovery.loops.observed.supplied import command_owner, file_name_for
from loopdiscovery.loops.owners import automation_owner, edit_guard_owner, gate_owner
from loopdiscovery.model.loops import Coverage, Loop, Owner
from loopdiscovery.model.reviews import Review
from loopdiscovery.model.words import AssetKind, Decision, EvidenceState

_KINDS_BY_PATH = (
    (("skill.md",), AssetKind.SKILL),
    (("commands/", "command/", "prompts/"), AssetKind.COMMAND),
    (("workflows/", "-ci.yml", "pre-commit", ".husky/"), AssetKind.GATE),
    (("hooks", "settings.json"), AssetKind.HOOK),
    ((".md", "rules"), AssetKind.RULE),
)


def with_chosen_owner(loop: Loop, review: Review, scene: Scene) -> Loop:
    owner = _owner(review, loop.host or "", scene)
    asset = scene.asset_at(owner)
    if asset and asset.kind.is_invoked:
        return replace(
            loop,
            decision=Decision.TRY_EXISTING,
            coverage=Coverage(asset.configured),
            current_owner=owner,
            proposed_owner=owner,
            gap=f"the {asset.kind.label} `{asset.name}` is meant for it, and people still type it out",
            action=f"Use {owner.path} the next time, and mend it where it falls short",
            acceptance=GONE,
        )
    return replace(
        loop,
        decision=write_to(owner, scene),
        coverage=Coverage(EvidenceState.MISSING),
        current_owner=None,
        proposed_owner=owner,
        gap=f"no {owner.kind.label} is known to hold it",
        action=f"Put it in {owner.path}",
        acceptance=GONE,
    )


def _owner(review: Review, host: str, scene: Scene) -> Owner:
    name, survey = file_name_for(review.name), scene.survey
    match review.owner:
        case AssetKind.RULE:
            return scene.guidance.rule_file(host)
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
    asset = scene.asset_at(guess)
    return Owner(asset.kind, path) if asset else guess
