"""A Hook or Git hook of the repository that ends in an error before it has judged anything."""

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Role
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.exercised import controls_behind
from loopdiscovery.sources.episodes.proposals import GONE, cite, if_common
from loopdiscovery.sources.episodes.workload import Workload


def for_crash(cluster: Cluster, workload: Workload) -> Proposal | None:
    """None for a hook that the repository does not have: a user's own, or one that was removed since."""
    last = cluster.matches[-1]
    control = next(controls_behind(last.episode, last.signal, workload), None)
    if control is None or last.signal.asset is None:
        return None
    owner = Owner(control.kind, control.path, control.line)
    hook = next((one for one in workload.survey.inventory.hooks if one.asset == control), None)
    is_prompt = control.kind is AssetKind.HOOK and hook is not None and not hook.command
    return Proposal(
        title=Reason(
            "hook.crashes", event=hook.event if hook else last.signal.asset.ref, error=cluster.signature.trigger
        ),
        standing=Standing.AT_FAULT,
        current=owner,
        proposed=owner,
        is_exercised=True,
        harm=if_common(Harm.REWORK, cluster, workload, is_costly=True),
        why=Reason("hook.judges-nothing", owner=owner),
        fix=Reason("hook.mend-prompt" if is_prompt else "hook.mend", owner=owner),
        done_if=GONE,
        evidence=(cite(owner, Reason("hook.crashed"), Role.PRIMARY),),
    )
