"""`bun`: a built-in command wins over a script, so `bun test` is not `bun run test`."""

import re
from collections.abc import Iterable

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.node import packages
from loopdiscovery.tools.options import Options, read_options
from loopdiscovery.tools.steps import Call, Step

PROGRAMS = ("bun",)

_VALUED = "--cwd -F --filter -r --preload --env-file -c --config --conditions -e --eval --elide-lines"
_BUILT_IN = (
    "add audit build create i info init install link outdated patch pm publish remove rm test update upgrade why"
)


def follow(call: Call, snapshot: Snapshot) -> Iterable[Step]:
    options = read_options(call.args, _VALUED)
    filters = options.values("-F", "--filter")
    if options.operands[:1] == ("run",):
        more = read_options(options.operands[1:], _VALUED)
        options = Options(options.given + more.given, more.operands, ())
        filters += more.values("-F", "--filter")
    elif options.operands and options.operands[0] in _BUILT_IN.split() and not filters:
        return [call.running("bun", *options.operands).inside(options.value("--cwd")).leaf()]
    if not options.operands:
        return [call.leaf(Reason("opaque.inline-code") if options.has("-e", "--eval") else None)]
    inner = call.inside(options.value("--cwd"))
    name, args = options.operands[0], packages.without_separator(options.operands[1:])
    if options.has("--parallel", "--sequential") and args:
        scope = [f"--filter={each}" for each in filters]
        return [inner.running("bun", "run", *scope, each) for each in options.operands]
    if filters or options.has("--workspaces"):
        return packages.run_in_each(call, packages.selected(snapshot, inner.cwd, filters), name, args)
    package = packages.package_at(snapshot, inner.cwd)
    if re.search(r"\.[cm]?[jt]sx?$", name) and not (package and name in package.scripts):
        return [inner.running("node", name, *args)]
    return packages.run_script_or_program(inner, package, name, args, hooks=True)


def targets(snapshot: Snapshot) -> Iterable[Target]:
    return packages.script_targets(snapshot, "bun")
