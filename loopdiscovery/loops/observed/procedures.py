"""A set of commands that agents keep running: does one script already run them all, or should one?"""

from dataclasses import replace

from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.loops.observed.cores import step_key
from loopdiscovery.loops.observed.ruling import Ruling, cite, in_scope, quoted, write_to
from loopdiscovery.loops.observed.scene import Scene, folder_of
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind, Decision
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, command_key
from loopdiscovery.sources.sessions.signatures.words import SCRIPT_RUNNERS, TASK_RUNNERS
from loopdiscovery.tools.classifier import Activity, classify
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.node.managers import MANAGERS

_WORTH = 23
_WORTH_OF_AN_UNUSED_TARGET = 23
_MOST_TARGETS = 150
_MOST_EXTRA_TOOLS = 4  # a target that does much more, such as a release, is no substitute
_ONE_COMMAND = "the next comparable tasks run one command for it"
_TAKES_ARGUMENTS = (Activity.UNKNOWN, Activity.PLUMBING)


def rule_on_procedure(cluster: Cluster, scene: Scene) -> Ruling:
    commands, scope = cluster.signal.commands, cluster.signature.scope
    title = f"Agents run {quoted(commands)}{in_scope(cluster)}"
    scripts = [script_run_by(command, scope, scene) for command in commands]
    if len(commands) == 1 and scripts[0]:
        return _covered(title, scripts[0])
    is_fixed = all(script or _is_fixed(command) for command, script in zip(commands, scripts, strict=True))
    if is_fixed and len(commands) > 1 and (target := _target_running_all(cluster, scene)):
        return _unused_target(title, target, cluster, scene)
    if (guide := _guide_listing(cluster, scene)) and (all(scripts) or not is_fixed or len(commands) == 1):
        return _covered(title, guide)
    if is_fixed and len(commands) == 1 and (target := _target_running_all(cluster, scene)):
        return replace(_unused_target(title, target, cluster, scene), title=title, proposed=None, worth=0)
    if len(commands) == 1 or not is_fixed:
        return Ruling(
            title=title,
            decision=Decision.NEEDS_EVIDENCE,
            action="Read two of its tasks, and see whether they use the same arguments for the same end",
            acceptance="the missing proof is in hand",
            missing_proof=("whether the arguments repeat too, which an episode does not keep",),
        )
    owner = _script_owner(cluster, scene)
    return Ruling(
        title=title + " one by one",
        decision=write_to(owner, scene),
        current=guide,
        proposed=owner,
        is_exercised=guide is not None,
        worth=_WORTH - 4 * all(scripts),
        gap="no script or task runs them all",
        action=f"Give them one command in {owner.path}, and name it in a Rule",
        acceptance=_ONE_COMMAND,
        evidence=(cite(guide, "lists them"),) if guide else (),
    )


def script_run_by(command: str, scope: str, scene: Scene) -> Owner | None:
    """The task or script file of the repository that a command names."""
    program, *args = command_key(command).split()
    if scene.survey.snapshot.is_file(program) and program not in ("gradlew", "mvnw"):
        return Owner(AssetKind.SCRIPT, program)
    for target in scene.targets_in(scope):
        runs_it = step_key(target.command) == step_key(command) or (
            args[-1:] == [target.name] and program in MANAGERS and target.path.endswith("package.json")
        )
        if runs_it and command_key(command) != "bun test":
            return Owner(AssetKind.SCRIPT, target.path, target.line)
    return None


def _is_fixed(command: str) -> bool:
    """A task or a well-known tool does the same each time. What another program does is up to its arguments."""
    program, *args = command_key(command).split()
    return program in TASK_RUNNERS | SCRIPT_RUNNERS or classify(program, args).activity not in _TAKES_ARGUMENTS


def _covered(title: str, owner: Owner) -> Ruling:
    return Ruling(
        title=title,
        decision=Decision.COVERED,
        current=owner,
        is_exercised=True,
        action=f"Keep {owner}",
        acceptance="agents keep using it",
        evidence=(cite(owner, "holds it"),),
    )


def _target_running_all(cluster: Cluster, scene: Scene) -> Target | None:
    scope = cluster.signature.scope
    wanted = {use.key for command in cluster.signal.commands for use in scene.tools_of(command, scope)}
    candidates = []
    for target in (*scene.targets_in(scope)[:_MOST_TARGETS], *scene.shell_scripts_in(scope)[:_MOST_TARGETS]):
        uses = scene.tools_of(target.command, scope)
        runs = {use.key for use in uses}
        is_enough = wanted and wanted <= runs | {key for use in uses for key in use.covers}
        if is_enough and len(runs - wanted) <= _MOST_EXTRA_TOOLS and activity_of(target.command) is not Activity.SHIP:
            candidates.append((len(runs - wanted), target.path, target.line, target))
    return min(candidates, key=lambda candidate: candidate[:3])[-1] if candidates else None


def _unused_target(title: str, target: Target, cluster: Cluster, scene: Scene) -> Ruling:
    owner = Owner(AssetKind.SCRIPT, target.path, target.line)
    key, scope = step_key(target.command), cluster.signature.scope
    users = sum(
        len(place.uses.get(key, ())) for place in scene.workplaces if (place.host, place.scope) == (cluster.host, scope)
    )
    if users >= cluster.count / 2:
        return replace(_covered(title, owner), gap=f"`{target.command}` runs them all, and agents use it too")
    is_named = bool(scene.guidance.naming(target.command, cluster.host))
    rule = scene.guidance.rule_file(cluster.host).path
    return Ruling(
        title=title + " one by one",
        decision=Decision.TRY_EXISTING,
        current=owner,
        proposed=owner,
        is_exercised=users > 0,
        worth=_WORTH_OF_AN_UNUSED_TARGET - 10 * is_named,
        gap=f"`{target.command}` runs them all" + ("" if is_named else ", and no Rule names it"),
        action=f"Ask for `{target.command}` in {rule}",
        acceptance=_ONE_COMMAND,
        evidence=(cite(owner, "runs them all"),),
    )


def _guide_listing(cluster: Cluster, scene: Scene) -> Owner | None:
    """The first line of a guide that names every one of the commands."""
    named = [scene.guidance.naming(step_key(command), cluster.host) for command in cluster.signal.commands]
    paths = set.intersection(*({mention.guide.path for mention in mentions} for mentions in named))
    return next((mention.owner for mention in named[0] if mention.guide.path in paths), None)


def _script_owner(cluster: Cluster, scene: Scene) -> Owner:
    scope = cluster.signature.scope
    paths = [target.path for target in scene.targets_in(scope)]
    if paths:
        return Owner(AssetKind.SCRIPT, max(sorted(set(paths)), key=paths.count))
    ships = any(activity_of(command) is Activity.SHIP for command in cluster.signal.commands)
    name = "release" if ships else "check"
    return Owner(AssetKind.SCRIPT, f"{folder_of(scope)}/scripts/{name}.sh".lstrip("/"))
