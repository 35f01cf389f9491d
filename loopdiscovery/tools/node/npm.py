"""`npm`: options may stand anywhere before `--`, and only a few scripts run without `run`."""

from collections.abc import Iterable

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.node.packages import package_at, run_here, run_in_each, script_targets, selected
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("npm",)

NEED_RUN = ("lint", "build", "typecheck", "type-check", "format", "fmt", "check", "dev")

_VALUED = "-w --workspace --prefix -C --loglevel --package --registry --cache --userconfig --script-shell"
_SHORTHANDS = {"start": "start", "stop": "stop"} | dict.fromkeys(
    ("test", "t", "tst", "it", "cit", "install-test", "install-ci-test"), "test"
)


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    inner = call.inside(options.value("--prefix", "-C"))
    match options.operands:
        case ("exec" | "x", *words) if words or options.rest:
            return [inner.running("npx", *words, *options.rest)]
        case ("run" | "run-script", name, *args):
            pass
        case (command, *args) if command in _SHORTHANDS:
            name = _SHORTHANDS[command]
        case (name, *args) if name in NEED_RUN:  # npm refuses it, but the script is what is meant
            pass
        case _:
            return [call.leaf()]
    args += options.rest
    hooks, filters = not options.has("--ignore-scripts"), options.values("-w", "--workspace")
    package = package_at(snapshot, inner.cwd)
    if filters or options.has("--workspaces", "--ws"):
        packages = selected(snapshot, inner.cwd, [each for each in filters if each != "s"])  # `-ws` reads as `-w s`
        if len(packages) != 1 or options.has("--include-workspace-root"):
            root = [package] if package and options.has("--include-workspace-root") else []
            return run_in_each(call, root + packages, name, args, hooks=hooks)
        package = packages[0]
    if package and name not in package.scripts and (options.has("--if-present") or name in ("start", "env")):
        return [] if options.has("--if-present") else [call.leaf()]
    return run_here(call, package, name, args, hooks=hooks)


def targets(snapshot: Snapshot) -> Iterable[Target]:
    return script_targets(snapshot, "npm")
