"""`yarn`, classic and modern. Modern Yarn runs no `pre` or `post` scripts."""

import re
from collections.abc import Iterable

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import nearest_file
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("yarn",)

_BUILT_IN = (
    "add audit bin cache config constraints create dedupe dlx explain global info init install licenses link list "
    "login npm outdated pack patch plugin publish rebuild remove set unlink up upgrade version why workspace workspaces"
)


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, "--cwd --network-timeout --network-concurrency --mutex --cache-folder --registry")
    inner = call.inside(options.value("--cwd"))
    match options.operands:
        case ("workspace", name, *words) if words:
            return _in_each(inner, snapshot, [name], words)
        case ("workspaces", "run", *words) if words:
            return _in_each(inner, snapshot, [], words)
        case ("workspaces", "foreach", *words):
            each = read_options(words, "--include --exclude --from -j --jobs")
            filters = [*each.values("--include", "--from"), *(f"!{name}" for name in each.values("--exclude"))]
            return _in_each(inner, snapshot, filters, list(each.operands))
        case ("exec", *words) if words:
            return [inner.running(*packages.without_separator(words))]
        case ("run", *words) if (run := read_options(words)).operands:
            if run.has("-T", "--top-level"):
                inner = inner._replace(cwd=packages.workspace_root(snapshot, inner.cwd) or "")
            return _run(inner, snapshot, *run.operands)
        case ("check", *_) if _is_classic(snapshot, inner.cwd):  # its own command, even where a script has the name
            pass
        case (name, *args) if name != "run" and name not in _BUILT_IN.split():
            return _run(inner, snapshot, name, *args)
    return [call.leaf()]


def targets(snapshot: Snapshot) -> Iterable[Target]:
    return packages.script_targets(snapshot, "yarn")


def _is_classic(snapshot: Snapshot, cwd: str) -> bool:
    declared = snapshot.json("package.json")["packageManager"].text
    return not nearest_file(snapshot, cwd, [".yarnrc.yml"]) and not re.match(r"yarn@[2-9]", declared)


def _run(call: Call, snapshot: Snapshot, name: str, *args: str) -> list[Step]:
    package, is_classic = packages.package_at(snapshot, call.cwd), _is_classic(snapshot, call.cwd)
    return packages.run_script_or_program(call, package, name, packages.without_separator(args), hooks=is_classic)


def _in_each(call: Call, snapshot: Snapshot, filters: list[str], words: list[str]) -> list[Step]:
    chosen = packages.selected(snapshot, call.cwd, filters)
    name = next((word for word in words if word != "run"), "")
    if len(chosen) > 1 and name != "exec":
        chosen = [package for package in chosen if name in package.scripts]
    steps: list[Step] = [call._replace(cwd=package.folder).running("yarn", *words) for package in chosen]
    return steps or [call.leaf(Reason("opaque.no-workspace-has-it"))]
