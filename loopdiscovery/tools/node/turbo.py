"""Turborepo: the script of the task's name in every selected package."""

from collections.abc import Iterable

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import first_file
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.node.packages import Package
from loopdiscovery.tools.node.task_graph import with_prerequisites
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("turbo",)

_VALUED = "-F --filter --concurrency --cache-dir --cwd --log-order --output-logs --env-mode --ui --cache --token --team"
_BUILT_IN = ("prune", "login", "link", "gen", "daemon", "ls", "query", "telemetry", "info", "boundaries")


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    tasks = options.operands[options.operands[:1] in (("run",), ("watch",)) :]
    if not tasks or options.operands[0] in _BUILT_IN or options.has("--dry", "--dry-run", "--graph"):
        return [call.leaf()]
    cwd = call.inside(options.value("--cwd")).cwd
    root_folder = packages.workspace_root(snapshot, cwd)
    root, here = (
        packages.package_at(snapshot, cwd if root_folder is None else root_folder),
        packages.package_at(snapshot, cwd),
    )
    if root is None or here is None:
        return [call.leaf(Reason("opaque.package-unreadable"))]
    everyone, filters = packages.members(snapshot, cwd), options.values("-F", "--filter")
    chosen = packages.selected(snapshot, cwd, filters) if filters or (here == root and everyone) else [here]

    def depends_on(package: Package, task: str) -> list[str]:
        shared = _definitions(snapshot, root)
        name = "//" if package == root else package.name
        places = (_definitions(snapshot, package)[task], shared[f"{name}#{task}"], shared[task])
        listed = next((place["dependsOn"] for place in places if "dependsOn" in place), Node())
        return [] if options.has("--only") else [each.replace("//#", f"{root.name}#") for each in listed.texts]

    wanted: list[tuple[Package, str]] = []
    for owner, _, task in (each.rpartition("#") for each in tasks):
        wanted += [(package, task) for package in (packages.selected(snapshot, cwd, [owner]) if owner else chosen)]
        if not owner and not filters and f"//#{task}" in _definitions(snapshot, root):
            wanted.append((root, task))
    steps = [
        step
        for package, task in with_prerequisites(wanted, [root, *everyone], depends_on)
        if task in package.scripts
        for step in packages.run_script(call, package, task, options.rest if task in tasks else ())
    ]
    return steps or [call.leaf(Reason("opaque.no-package-has-it"))]


def _definitions(snapshot: Snapshot, package: Package) -> Node:
    config = snapshot.json(first_file(snapshot, package.folder, ("turbo.json", "turbo.jsonc")) or "")
    return config["tasks"] or config["pipeline"]
