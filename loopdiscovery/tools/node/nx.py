"""Nx and Lerna, as far as package scripts and written-out commands settle a target. Plugins are not followed."""

from collections.abc import Iterable, Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, files_named, moved, nearest_file
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.node.packages import Package
from loopdiscovery.tools.node.task_graph import with_prerequisites
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.steps import Call, Shell, Step, per_snapshot

PROGRAMS = ("nx", "lerna")

_BUILT_IN = (
    "show",
    "graph",
    "reset",
    "report",
    "migrate",
    "generate",
    "g",
    "release",
    "sync",
    "list",
    "daemon",
    "init",
)


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    if call.words[0] == "lerna":
        return _lerna(call, snapshot)
    options = _read(call.args)
    tasks, names = options.values("-t", "--target", "--targets"), options.values("-p", "--projects")
    match options.operands:
        case ("run-many" | "affected", *_):
            pass
        case ("run", written, *_):
            name, _, task = written.partition(":")
            tasks, names = [task], [name]
        case (task, name, *_) if task not in _BUILT_IN:
            tasks, names = [task], [name]
        case _:
            return [call.leaf()]
    config_path = nearest_file(snapshot, call.cwd, ["nx.json"]) or ""
    config, everyone = snapshot.json(config_path), _projects(snapshot, parent(config_path))
    filters = [*names, *(f"!{name}" for name in options.values("--exclude"))]
    wanted = [(project, task) for project in packages.among(everyone, filters, call.cwd) for task in tasks]

    def depends_on(project: Package, task: str) -> list[str]:
        return (_target(snapshot, project, task)["dependsOn"] or config["targetDefaults"][task]["dependsOn"]).texts

    pairs = with_prerequisites(wanted, everyone, depends_on)
    steps = [step for pair in pairs for step in _run(call._replace(cwd=parent(config_path)), snapshot, *pair)]
    return steps if steps and not config["plugins"] else [*steps, call.leaf(Reason("opaque.nx-plugins"))]


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, ["project.json"]) if snapshot.is_file("nx.json") else ():
        project = snapshot.json(path)["name"].text or basename(parent(path))
        for name, target in snapshot.json(path)["targets"].items():
            yield Target("nx", name, path, target.line, parent(path), f"nx run {project}:{name}")


def _read(args: tuple[str, ...]) -> Options:
    """Nx lets one option take several values: `-t lint test`, or `--targets=lint,test`."""
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    option = ""
    for word in args[: args.index("--")] if "--" in args else args:
        if word.startswith("-"):
            option, _, word = word.partition("=")
        if option:
            given += [(option, value) for value in word.split(",") if value]
        else:
            operands.append(word)
    return Options(tuple(given), tuple(operands), ())


@per_snapshot
def _projects(snapshot: Snapshot, root: str) -> list[Package]:
    projects = {package.folder: package for package in packages.members(snapshot, root)}
    if (top := packages.package_at(snapshot, root)) and "nx" in top.manifest:  # that key makes the root a project
        projects[top.folder] = top
    for path in files_named(snapshot, ["project.json"]):
        name = snapshot.json(path)["name"] or Node(basename(parent(path)))
        package = projects.get(parent(path), Package(path, Node({})))
        projects[parent(path)] = package._replace(manifest=Node({"name": name} | dict(package.manifest.items())))
    return list(projects.values())


def _target(snapshot: Snapshot, project: Package, task: str) -> Node:
    declared = snapshot.json(join(project.folder, "project.json") or "")["targets"][task]
    return declared or project.manifest["nx"]["targets"][task]


def _run(call: Call, snapshot: Snapshot, project: Package, task: str) -> Iterator[Step]:
    if not (target := _target(snapshot, project, task)):
        yield from packages.run_script(call, project, task) if task in project.scripts else ()
        return
    options, path = target["options"], join(project.folder, "project.json") or ""
    commands = [*target["command"], *options["command"], *options["commands"]]
    for command in commands:
        text = _filled(command.text or command["command"].text, project)
        cwd = moved(call.cwd, _filled(options["cwd"].text, project))
        yield Shell(text, path if snapshot.is_file(path) else project.path, command.line, cwd, call.env)
    if not commands and task in project.scripts:
        yield from packages.run_script(call, project, task)
    elif not commands and target["executor"]:
        yield call.running("nx", task).inside(absolute(project.folder)).leaf(Reason("opaque.nx-executor"))


def _filled(text: str, project: Package) -> str:
    return text.replace("{projectRoot}", absolute(project.folder)).replace("{workspaceRoot}", absolute(""))


def _lerna(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, "--scope --ignore --concurrency", anywhere=True)
    filters = [*options.values("--scope"), *(f"!{name}" for name in options.values("--ignore"))]
    match options.operands:
        case ("run", name, *_):
            return packages.run_in_each(call, packages.selected(snapshot, call.cwd, filters), name, options.rest)
        case ("exec", *words):
            text = " ".join((*words, *options.rest))
            return [
                Shell(text, "", 0, each.folder, call.env) for each in packages.selected(snapshot, call.cwd, filters)
            ]
    return [call.leaf()]
