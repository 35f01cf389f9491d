"""`pnpm`: a built-in command wins over a script, and a script over an installed program."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("pnpm",)

_VALUED = (
    "-F --filter --filter-prod -C --dir --prefix --workspace-concurrency --reporter --loglevel --resume-from "
    "--test-pattern --changed-files-ignore-pattern --env-file --store-dir --state-dir --registry --userconfig"
)
_BUILT_IN = (
    "add approve-builds audit bin cache ci config create dedupe deploy dlx doctor env fetch i import info init install "
    "licenses link list ln login ls outdated pack patch patch-commit prune publish rebuild remove rm root self-update "
    "set setup store uninstall unlink up update upgrade version view whoami why"
)


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, _VALUED)
    command, *args = options.operands or ("install",)
    if command in ("recursive", "multi", "m", "install-test", "it"):
        before = call.words[: len(call.words) - len(options.operands)]
        return [call.running(*before, "test" if command in ("install-test", "it") else "--recursive", *args)]
    if command in ("run", "run-script", "exec"):
        more = read_options(args, _VALUED)
        options = Options(options.given + more.given, more.operands + more.rest, ())
    if command in _BUILT_IN.split() or not options.operands:
        return [call.leaf()]
    inner = call.inside(options.value("-C", "--dir", "--prefix"))
    if options.has("-w", "--workspace-root"):
        inner = inner._replace(cwd=packages.workspace_root(snapshot, inner.cwd) or "")
    name, *args = options.operands
    name, args = "test" if name == "t" else name, list(packages.without_separator(args))
    filters = options.values("-F", "--filter", "--filter-prod")
    if (filters or options.has("-r", "--recursive", "--parallel")) and packages.members(snapshot, inner.cwd):
        chosen = packages.selected(snapshot, inner.cwd, filters)
        if len(chosen) != 1:
            if command == "exec" and chosen:
                return [inner._replace(cwd=package.folder).running(name, *args) for package in chosen]
            return packages.run_in_each(call, chosen, name, args)
        inner = inner._replace(cwd=chosen[0].folder)
    return _in_one_package(inner, snapshot, command, name, args, options)


def targets(snapshot: Snapshot) -> Iterable[Target]:
    return packages.script_targets(snapshot, "pnpm")


def _in_one_package(
    call: Call, snapshot: Snapshot, command: str, name: str, args: list[str], options: Options
) -> Iterable[Step]:
    package = packages.package_at(snapshot, call.cwd)
    if command == "exec":
        return [call.running(name, *args)]
    if package and name.startswith("/") and name.endswith("/"):
        return _matching(call, package, name[1:-1])
    if package and name not in package.scripts and options.has("--if-present"):
        return []
    if command in ("run", "run-script"):
        return packages.run_here(call, package, name, args)
    return packages.run_script_or_program(call, package, name, args, hooks=True)


def _matching(call: Call, package: packages.Package, expression: str) -> list[Step]:
    """`pnpm run "/^lint:/"`. Only anchors and `.*` are read: a repository's own expression could take for ever."""
    glob = f"*{expression}*".replace("*^", "").replace("$*", "").replace(".*", "*").replace(".+", "?*")
    names = [name for name, _ in package.scripts.items() if fnmatchcase(name, glob)]
    steps: list[Step] = [step for name in names for step in packages.run_script(call, package, name, hooks=False)]
    return steps or [call.leaf(Reason("opaque.script-selection"))]
