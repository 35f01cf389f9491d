"""A fact that agents keep lacking: one line in a Rule, unless a guide has it already."""

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.guidance import Mention
from loopdiscovery.loops.observed.ruling import Ruling, cite, write_to
from loopdiscovery.loops.observed.scene import Scene
from loopdiscovery.loops.observed.since import change_at
from loopdiscovery.model.words import Decision

GONE = "it is gone from the next comparable tasks"

_WORTH_OF_AN_IGNORED_LINE = 24
_TASKS_THAT_SHOW_IT_WORKS = 3


def missing_fact(cluster: Cluster, scene: Scene, *, title: str, fact: str, worth: int) -> Ruling:
    rule = scene.guidance.rule_file(cluster.host)
    return Ruling(
        title=title,
        decision=write_to(rule, scene),
        proposed=rule,
        worth=worth,
        gap="no Rule warns of it, so each task finds out again",
        action=f"Say in {rule.path} {fact}",
        acceptance=GONE,
    )


def stated_fact(cluster: Cluster, scene: Scene, *, title: str, mention: Mention) -> Ruling:
    """Only history can tell a line that agents ignore from one that was written since."""
    owner = mention.owner
    change = change_at(owner, cluster, scene)
    is_ignored = change is not None and change.after.hits > 1
    has_stopped = change is not None and not change.after.hits and change.after.tasks >= _TASKS_THAT_SHOW_IT_WORKS
    outcome = ", and agents still miss it" if is_ignored else ", and it has not been seen since" if has_stopped else ""
    return Ruling(
        title=title,
        decision=Decision.TRY_EXISTING,
        current=owner,
        proposed=owner if is_ignored else None,
        worth=_WORTH_OF_AN_IGNORED_LINE if is_ignored else 0,
        gap=f"{owner} already covers it{outcome}",
        action=f"Write what {owner} says into the commands that agents copy" if is_ignored else f"Keep {owner}",
        acceptance=GONE,
        missing_proof=() if change else ("whether the line is older than these tasks (--include history)",),
        since=str(change or ""),
        evidence=(cite(owner, "covers it"), *([change.evidence] if change else [])),
    )
