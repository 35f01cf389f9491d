"""A set of commands that agents keep running: does one script already run them all, or should one?"""

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.proposals import cite, covered, if_common, over, unproven
from loopdiscovery.sources.episodes.since import change_at
from loopdiscovery.sources.episodes.workload import Workload, folder_of
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, command_key
from loopdiscovery.sources.sessions.signatures.spellings import as_spelled
from loopdiscovery.sources.sessions.signatures.words import SCRIPT_RUNNERS, TASK_RUNNERS
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.node.managers import MANAGERS

_MOST_TARGETS = 150
_MOST_EXTRA_TOOLS = 4  # a target that does much more, such as a release, is no substitute
_TAKES_ARGUMENTS = (Activity.UNKNOWN, Activity.PLUMBING)


def for_procedure(cluster: Cluster, workload: Workload) -> Proposal:
    commands, scope = cluster.signal.commands, cluster.signature.scope
    title = Reason("procedure.runs", commands=commands, folder=cluster.folder)
    scripts = [script_run_by(command, scope, workload) for command in commands]
    if len(commands) == 1 and scripts[0]:
        return covered(title, scripts[0], Reason("procedure.holds-it"))
    is_fixed = all(script or _is_fixed(command) for command, script in zip(commands, scripts, strict=True))
    if is_fixed and len(commands) > 1 and (target := _target_running_all(cluster, workload)):
        return _unused_target(title, target, cluster, workload)
    if (guide := _guide_listing(cluster, workload)) and (all(scripts) or not is_fixed or len(commands) == 1):
        return covered(title, guide, Reason("procedure.holds-it"))
    if is_fixed and len(commands) == 1 and (target := _target_running_all(cluster, workload)):
        return replace(_unused_target(title, target, cluster, workload), title=title, proposed=None)
    if len(commands) == 1 or not is_fixed:
        return unproven(title, Reason("procedure.read-two-tasks"), Reason("procedure.proof-of-arguments"))
    owner = _script_owner(cluster, workload)
    return Proposal(
        title=Reason("procedure.one-by-one", title=title),
        standing=Standing.LACKING,
        current=guide,
        proposed=owner,
        is_exercised=guide is not None,
        harm=if_common(Harm.SMALL, cluster, workload),
        why=Reason("procedure.no-script"),
        fix=Reason("procedure.script-it", path=owner.path),
        done_if=Reason("procedure.one-command"),
        evidence=(cite(guide, Reason("procedure.lists-them")),) if guide else (),
    )


def script_run_by(command: str, scope: str, workload: Workload) -> Owner | None:
    """The task or script file of the repository that a command names."""
    program, *args = command_key(command).split()
    if workload.survey.snapshot.is_file(program) and program not in ("gradlew", "mvnw"):
        return Owner(AssetKind.SCRIPT, program)
    for target in workload.targets_in(scope):
        runs_it = step_key(target.command) == step_key(command) or (
            args[-1:] == [target.name] and program in MANAGERS and target.path.endswith("package.json")
        )
        if runs_it and command_key(command) != "bun test":
            return Owner(AssetKind.SCRIPT, target.path, target.line)
    return None


def _is_fixed(command: str) -> bool:
    """A task or a well-known tool does the same each time. What another program does is up to its arguments."""
    program, *args = command_key(command).split()
    return program in TASK_RUNNERS | SCRIPT_RUNNERS or as_spelled(program, args).activity not in _TAKES_ARGUMENTS


def _target_running_all(cluster: Cluster, workload: Workload) -> Target | None:
    scope = cluster.signature.scope
    wanted = {use.key for command in cluster.signal.commands for use in workload.tools_of(command, scope)}
    candidates = []
    for target in (*workload.targets_in(scope)[:_MOST_TARGETS], *workload.shell_scripts_in(scope)[:_MOST_TARGETS]):
        uses = workload.tools_of(target.command, scope)
        runs = {use.key for use in uses}
        is_enough = wanted and wanted <= runs | {key for use in uses for key in use.covers}
        if is_enough and len(runs - wanted) <= _MOST_EXTRA_TOOLS and activity_of(target.command) is not Activity.SHIP:
            candidates.append((len(runs - wanted), target.path, target.line, target))
    return min(candidates, key=lambda candidate: candidate[:3])[-1] if candidates else None


def _unused_target(title: str, target: Target, cluster: Cluster, workload: Workload) -> Proposal:
    owner = Owner(AssetKind.SCRIPT, target.path, target.line)
    key, scope = step_key(target.command), cluster.signature.scope
    users = sum(
        len(place.uses.get(key, ()))
        for place in workload.workplaces
        if (place.host, place.scope) == (cluster.host, scope)
    )
    if users >= cluster.count / 2:
        used = Reason("procedure.used-too", command=target.command)
        return replace(covered(title, owner, Reason("procedure.holds-it")), why=used)
    if (change := change_at(owner, cluster, workload)) and change.after.hits < MIN_EPISODES:
        return over(title, Reason("procedure.came-later", command=target.command, commit=change.commit.short_id))
    is_named = bool(workload.guidance.naming(target.command, cluster.host))
    return Proposal(
        title=Reason("procedure.one-by-one", title=title),
        standing=Standing.OWNED,
        current=owner,
        proposed=owner,
        harm=Harm.SLIGHT if is_named else if_common(Harm.SMALL, cluster, workload),
        why=Reason("procedure.named" if is_named else "procedure.unnamed", command=target.command),
        fix=Reason("procedure.ask-for", command=target.command, path=workload.guidance.rule_file(cluster.host).path),
        done_if=Reason("procedure.one-command"),
        evidence=(cite(owner, Reason("procedure.holds-it")),),
    )


def _guide_listing(cluster: Cluster, workload: Workload) -> Owner | None:
    """The first line of a guide that names every one of the commands."""
    named = [workload.guidance.naming(step_key(command), cluster.host) for command in cluster.signal.commands]
    paths = set.intersection(*({mention.guide.path for mention in mentions} for mentions in named))
    return next((mention.owner for mention in named[0] if mention.guide.path in paths), None)


def _script_owner(cluster: Cluster, workload: Workload) -> Owner:
    scope = cluster.signature.scope
    paths = [target.path for target in workload.targets_in(scope)]
    if paths:
        return Owner(AssetKind.SCRIPT, max(sorted(set(paths)), key=paths.count))
    ships = any(activity_of(command) is Activity.SHIP for command in cluster.signal.commands)
    name = "release" if ships else "check"
    return Owner(AssetKind.SCRIPT, f"{folder_of(scope)}/scripts/{name}.sh".lstrip("/"))
