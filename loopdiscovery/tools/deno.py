"""`deno task`, and the programs that `deno run` starts."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import files_named, nearest_file
from loopdiscovery.tools.node.packages import package_at, run_script
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Shell, Step, absent, via, with_args

PROGRAMS = ("deno",)

_FILES = ("deno.json", "deno.jsonc")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args[1:], "--cwd -c --config --filter -f")
    command, (name, *args) = call.args[:1], options.operands or ("",)
    if command == ("run",) and name:
        yield call.running("npx", name[4:], *args) if name.startswith("npm:") else call.running("node", name, *args)
    elif command != ("task",) or not name:
        yield call.leaf()
    elif options.given and not options.has("--cwd", "-q", "--quiet"):
        yield call.leaf(Reason("opaque.task-selection"))
    else:
        yield from _task(call.inside(options.value("--cwd")), snapshot, name, args)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, _FILES):
        for name, task in snapshot.json(path)["tasks"].items():
            yield Target("deno", name, path, task.line, parent(path), f"deno task {name}")


def _task(call: Call, snapshot: Snapshot, pattern: str, args: list[str]) -> Iterator[Step]:
    path = nearest_file(snapshot, call.cwd, _FILES) or ""
    tasks, package = dict(snapshot.json(path)["tasks"].items()), package_at(snapshot, call.cwd)
    names = [name for name in tasks if fnmatchcase(name, pattern)]
    for name in names:
        for needed in tasks[name]["dependencies"]:
            yield call.running("deno", "task", needed.text, marks=via(path, needed.line, f"{name}: {needed.text}"))
        command = tasks[name]["command"] if tasks[name].is_mapping else tasks[name]
        yield Shell(with_args(command.text, args), path, command.line, parent(path), call.env)
    if not names and package and pattern in package.scripts:
        yield from run_script(call, package, pattern, args)
    elif not names:
        yield absent(call, "deno", pattern, path, tasks, is_sure=bool(tasks) and not parent(path))
