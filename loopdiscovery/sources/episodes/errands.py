"""A procedure that agents write out anew in each task, such as the query for a pull request's review threads."""

import re

from loopdiscovery.model.loops import Owner, total_cost
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.proposals import cite, covered, if_common
from loopdiscovery.sources.episodes.supplied import for_supplied
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import REPOSITORY
from loopdiscovery.sources.sessions.signatures.errands import ERRANDS, Errand

_CALLS_WORTH_A_SCRIPT = 3  # in each task


def for_errand(cluster: Cluster, workload: Workload) -> Proposal:
    errand = ERRANDS.get(cluster.signature.procedure)
    if errand is None:
        return for_supplied(cluster, workload)
    title = Reason(f"errand.{errand.name}", commands=tuple(cluster.commands))
    rule, snapshot = workload.guidance.rule_file(cluster.host), workload.survey.snapshot
    harm, done_if = if_common(Harm.FRICTION, cluster, workload), Reason("procedure.one-command")
    calls = total_cost(match.signal.cost for match in cluster.matches).tool_calls or 0
    harm = harm if calls >= _CALLS_WORTH_A_SCRIPT * cluster.count else Harm.SLIGHT
    mentions = workload.guidance.matching(errand.pattern, cluster.host)
    for mention in mentions:
        users = sum(workload.guidance.was_loaded(mention.guide, match.episode) for match in cluster.matches)
        if 2 * users >= cluster.count:
            return covered(title, mention.owner, Reason("procedure.lists-them"))
    scripts = workload.shell_scripts_in(REPOSITORY)
    holders = [
        Owner(AssetKind.SCRIPT, one.path) for one in scripts if re.search(errand.pattern, snapshot.text(one.path) or "")
    ]
    if owner := next(iter([*holders, *(mention.owner for mention in mentions)]), None):
        return Proposal(
            title=title,
            standing=Standing.OWNED,
            current=owner,
            proposed=owner,
            harm=harm,
            why=Reason("errand.unused", owner=owner),
            fix=Reason("errand.point-to", owner=owner, rule=rule.path),
            done_if=done_if,
            evidence=(cite(owner, Reason("procedure.holds-it")),),
        )
    folder = scripts[0].path.partition("/")[0] if scripts else "scripts"
    script = Owner(AssetKind.SCRIPT, f"{folder}/{errand.name}.sh")
    written = _written_down(errand, snapshot)
    return Proposal(
        title=title,
        standing=Standing.LACKING,
        proposed=script,
        harm=harm,
        why=Reason("errand.unused", owner=written) if written else Reason("errand.written-anew"),
        fix=Reason("errand.script-it", path=script.path, rule=rule.path),
        done_if=done_if,
        evidence=(cite(written, Reason("procedure.holds-it")),) if written else (),
    )


def _written_down(errand: Errand, snapshot: Snapshot) -> Owner | None:
    """The page or script that says most of it, among those that no host loads and no runner lists."""
    found = []
    for path in snapshot.files:
        text = (snapshot.text(path, keep=False) or "") if path.endswith((".md", ".mdc", ".sh")) else ""
        if hits := list(re.finditer(errand.pattern, text)):
            found.append((-len(hits), path, text.count("\n", 0, hits[0].start()) + 1))
    if not found:
        return None
    _, path, line = min(found)
    return Owner(AssetKind.SCRIPT if path.endswith(".sh") else AssetKind.RULE, path, line)
