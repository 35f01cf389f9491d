"""`truncated-guide`: a Rule is longer than a host that the project uses will load, so its end reaches no agent."""

from collections.abc import Iterator

from loopdiscovery.assets.docgraph.always_loaded import limits_of
from loopdiscovery.assets.inventory.hosts.registry import COMMON_HOSTS, HOSTS
from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.graph import LoadLimit
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule

_FEWEST_LOST_LINES = 20  # about one section
_MANY_HOSTS = 4  # a project with so many has mostly had their files written by an installer


def detect(guides: Guides) -> Iterator[Drift]:
    inventory = guides.inventory
    unloaded = {finding.path for finding in inventory.findings}
    for host, known in HOSTS.items():
        # A smaller host's folder may hold only another product's settings, as `.devin` does for DeepWiki.
        is_in_use = host in inventory.hosts or (known in COMMON_HOSTS and any(map(guides.snapshot.is_dir, known.homes)))
        # AGENTS.md is Codex's own file, so where no host has another, nothing else would show that Codex is used.
        is_in_use = is_in_use or (host == "codex" and not inventory.hosts)
        if not is_in_use or not any(limit.enforced for limit in known.limits):
            continue
        loadable = [guide for guide in inventory.guides if host in guide.hosts]
        always = [guide for guide in loadable if host in guide.always_for]
        # A nested guide adds to the chain only for an agent that is started in its folder.
        for among, exposure in ((always, Exposure.ALWAYS), (loadable, Exposure.SCOPED)):
            limits = limits_of(guides.snapshot, host, among)
            exceeded = [one for one in limits if one.enforced and one.exceeded and one.path not in unloaded]
            yield from (_drift(guides, host, limit, exposure) for limit in exceeded)
            if exceeded:
                break


def _drift(guides: Guides, host: str, limit: LoadLimit, exposure: Exposure) -> Drift:
    text = guides.snapshot.text(limit.path) or ""
    whole = text.encode() if limit.unit == "bytes" else text.encode("ascii", "replace")
    line = whole[: max(len(whole) - (limit.used - limit.allowed), 0)].count(b"\n") + 1
    lost = len(text.rstrip("\n").split("\n")) - line + 1
    name = HOSTS[host].name
    message = Reason("drift.truncated", host=name, allowed=limit.allowed, unit=limit.unit, lines=lost)
    setting = next((one.setting for one in HOSTS[host].limits if one.setting), None)
    is_one_of_many = len(guides.inventory.hosts) >= _MANY_HOSTS and HOSTS[host] not in COMMON_HOSTS
    return Drift(
        finding=new_finding(FindingRule.TRUNCATED_GUIDE, limit.path, line, name, message),
        exposure=exposure,
        cause=limit.path,
        harm=setting and Reason("drift.raise-limit", key=setting[1], path=setting[0]),
        is_trivial=exposure is not Exposure.ALWAYS,
        is_marginal=lost < _FEWEST_LOST_LINES or is_one_of_many,
    )
