"""Which assets an episode used. Anything else stays unobserved, which is not the same as unused."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Standing
from loopdiscovery.model.words import AssetKind, Origin
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.episodes.duties import runs_of
from loopdiscovery.sources.episodes.procedures import script_run_by
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.observation import Case, Exercised, Observation
from loopdiscovery.sources.sessions.episode import Episode, Signal, SignalKind
from loopdiscovery.sources.sessions.signatures.blocks import DENY_RULE, handler_ref, prompt_ref
from loopdiscovery.syntax.globs import glob_matches


def exercised_gates(duties: list[Case], workload: Workload) -> Iterator[Observation]:
    """A duty is covered once the Gate or Hook that enforces it is seen to stop an agent."""
    controls = _exercised_controls(workload)
    for duty in duties:
        places = duty.verdict.enforced_by if duty.verdict and duty.proposal.standing is Standing.OWNED else ()
        held = (Owner(one.kind, at.path, at.line) for one in controls for at in places if at.path == one.path)
        if owner := next(held, None):
            yield Observation(duty.key, Exercised(owner))


def _exercised_controls(workload: Workload) -> list[Asset]:
    """The Hooks and Gates that stopped an agent."""
    blocks = {
        (episode.host, signal.asset, signal.subject, signal.signature.procedure): (episode, signal)
        for episode in workload.episodes
        for signal in episode.signals
        if signal.kind is SignalKind.BLOCK
    }
    return list(dict.fromkeys(asset for pair in blocks.values() for asset in controls_behind(*pair, workload)))


def exercised_assets(workload: Workload) -> set[Asset]:
    episodes, survey = workload.episodes, workload.survey
    uses = [(one.host, each.asset) for one in episodes for each in one.signals if each.kind is SignalKind.SKILL_USE]
    used_files = {(host, survey.snapshot.resolve(reference.ref)) for host, reference in uses if reference}
    names = {(episode.host, name) for episode in episodes for name in episode.skills}
    servers = {(episode.host, name) for episode in episodes for name in episode.servers}
    all_hosts = {episode.host for episode in episodes}
    rules, scripts = _followed_rules(workload), _scripts_run(workload)

    def is_exercised(asset: Asset) -> bool:
        hosts = [host for host in all_hosts if is_for_host(asset, host)]
        if asset.kind.is_invoked:
            is_only_one = sum(other.name == asset.name for other in survey.assets) == 1
            return any(
                (host, asset.path) in used_files or ((host, asset.name) in names and is_only_one) for host in hosts
            )
        if asset.kind is AssetKind.SCRIPT:
            return (asset.path, None) in scripts or (asset.path, asset.line) in scripts or _is_task_file(asset, scripts)
        return (
            any((host, asset.name) in servers for host in hosts)
            if asset.kind is AssetKind.MCP
            else asset.kind is AssetKind.RULE and asset.path in rules
        )

    own = (asset for asset in survey.assets if asset.origin is not Origin.FIXTURE)
    return {*filter(is_exercised, own), *_exercised_controls(workload)}


def is_for_host(asset: Asset, host: str) -> bool:
    """Another host's file may be read like any other, and that is no use of it."""
    return host not in HOSTS or not asset.hosts or host in asset.hosts


def controls_behind(episode: Episode, signal: Signal, workload: Workload) -> Iterator[Asset]:
    """A block that names no handler may come from the user's own settings, and so exercises nothing."""
    inventory, ref = workload.survey.inventory, signal.asset.ref if signal.asset else None
    for hook in inventory.hooks:
        own_ref = handler_ref(hook.command) if hook.command else prompt_ref(hook.event)
        if ref and hook.host == episode.host and ref in (hook.script, own_ref):
            yield hook.asset
    places = {
        (gate.path, gate.line)
        for gate in workload.survey.gates.gates
        if ref
        and (ref == gate.path or (gate.is_git_hook and gate.wired and ref in f"{basename(gate.path)} {gate.name}"))
    }
    if signal.signature.procedure == DENY_RULE and signal.subject:
        denials = (one for one in inventory.denials if one.host == episode.host)
        places |= {
            (one.place.path, one.place.line) for one in denials if _denies(one.action, one.pattern, signal.subject)
        }
    gates = [asset for asset in inventory.assets if asset.kind is AssetKind.GATE]
    for path, line in sorted(places):
        in_file = [asset for asset in gates if asset.path == path and asset.line <= line]
        yield from sorted(in_file, key=lambda asset: asset.line)[-1:]


def _denies(action: str, pattern: str, subject: str) -> bool:
    if action != "run":
        return glob_matches(pattern, subject)
    return fnmatchcase(subject, pattern.rstrip(":* ") + "*") or pattern.startswith(subject + " ")


def _followed_rules(workload: Workload) -> set[str]:
    """Those that state a duty which an episode carried out, under a host that loads them."""
    return {
        statement.path
        for statement in workload.survey.statements
        if statement.commands
        and any(place.host in statement.guide.hosts for place, _ in runs_of((statement,), workload))
    }


def _scripts_run(workload: Workload) -> set[tuple[str, int | None]]:
    commands = {(use.command, use.scope) for one in workload.episodes for use in one.commands if use.passed is not None}
    owners = (script_run_by(command, scope, workload) for command, scope in commands if command.strip())
    return {(owner.path, owner.line) for owner in owners if owner}


def _is_task_file(asset: Asset, scripts: set[tuple[str, int | None]]) -> bool:
    """A runner's file that is listed as one asset, and not task by task."""
    return asset.name == basename(asset.path) and any(path == asset.path for path, _ in scripts)
