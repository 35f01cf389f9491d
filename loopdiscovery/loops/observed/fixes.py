"""A check that keeps failing on what a command would have mended."""

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.cores import step_key
from loopdiscovery.loops.observed.ruling import Ruling, cite, in_scope, write_to
from loopdiscovery.loops.observed.scene import Scene, tools_in
from loopdiscovery.loops.owners import edit_guard_owner
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision, EvidenceState
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.tools.classifier import Activity

_WORTH = 38
_WORTH_OF_AN_IDLE_OWNER = 20


def rule_on_fix(cluster: Cluster, scene: Scene) -> Ruling:
    check, fixer = cluster.signature.validation, cluster.signature.procedure
    title = f"`{check}` fails{in_scope(cluster)}, then agents run `{fixer}` with no edit between"
    acceptance = f"`{check}` no longer fails on what `{fixer}` mends"
    if owner := _running_it(cluster, scene) or _rule_requiring(fixer, cluster, scene):
        is_hook = owner.kind is AssetKind.HOOK
        return Ruling(
            title=title,
            decision=Decision.TRY_EXISTING,
            current=owner,
            proposed=owner,
            worth=_WORTH_OF_AN_IDLE_OWNER,
            gap=f"{owner} already {'runs' if is_hook else 'asks for'} `{fixer}`, and the check still fails first",
            action=f"See why {owner} does not fire" if is_hook else f"Make {owner} put `{fixer}` before `{check}`",
            acceptance=acceptance,
            evidence=(cite(owner, f"has `{fixer}`"),),
        )
    if rule := _rule_requiring(check, cluster, scene):
        return Ruling(
            title=title,
            decision=Decision.EXTEND,
            current=rule,
            proposed=rule,
            is_exercised=True,
            worth=_WORTH,
            loses_time=True,
            gap=f"{rule} asks for `{check}` alone, so tasks spend a round on its failure",
            action=f"Ask at {rule} for `{fixer}` before `{check}`",
            acceptance=acceptance,
            evidence=(cite(rule, f"requires `{check}`"),),
        )
    hook = edit_guard_owner(scene.survey) if activity_of(fixer) in (Activity.FORMAT, Activity.LINT) else None
    owner = (
        hook if hook and cluster.host in scene.survey.inventory.hosts[:1] else scene.guidance.rule_file(cluster.host)
    )
    return Ruling(
        title=title,
        decision=write_to(owner, scene),
        proposed=owner,
        worth=_WORTH,
        loses_time=True,
        gap=f"nothing runs `{fixer}` before the check",
        action=f"Run `{fixer}` from a Hook after edits" if owner is hook else f"Say to run `{fixer}` before `{check}`",
        acceptance=acceptance,
    )


def _running_it(cluster: Cluster, scene: Scene) -> Owner | None:
    """A wired Hook of this host that rewrites files with the fixer's tool."""
    tools = {use.key.split()[0] for use in scene.tools_of(cluster.signature.procedure, cluster.signature.scope)}
    for hook in scene.survey.inventory.hooks:
        is_live = hook.host == cluster.host and hook.asset.configured is EvidenceState.WIRED
        if is_live and any(use.rewrites and use.key.split()[0] in tools for use in tools_in(hook.leaves)):
            return Owner(AssetKind.HOOK, hook.asset.path, hook.asset.line)
    return None


def _rule_requiring(command: str, cluster: Cluster, scene: Scene) -> Owner | None:
    for statement in scene.survey.statements:
        if statement.guide.kind is AssetKind.RULE and cluster.host in statement.guide.hosts:
            for hop in statement.commands:
                if step_key(command) in scene.steps_of(hop.text) and all(f in hop.text for f in _flags(command)):
                    return Owner(AssetKind.RULE, statement.path, hop.line)
    return None


def _flags(command: str) -> list[str]:
    return [word for word in command.split()[1:] if word.startswith("--")]
