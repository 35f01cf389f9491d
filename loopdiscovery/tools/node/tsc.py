"""`tsc` on a solution file: with `"files": []` it checks nothing, unless `--build` makes it follow the references."""

from collections.abc import Iterator

from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.folders import first_file, is_known, located, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Step, lost_here

PROGRAMS = ("tsc", "tsgo", "vue-tsc")

_MOST_BASES = 5


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-p --project --pretty --incremental --composite", anywhere=True)
    is_plain = not options.operands and not options.has("-b", "--build", "--b") and all(map(is_known, call.args))
    if named := options.value("-p", "--project"):
        project = located(call.cwd, named)
        path = (
            project
            if project is None or snapshot.is_file(project)
            else first_file(snapshot, project, ["tsconfig.json"])
        )
    else:
        path = nearest_file(snapshot, call.cwd, ["tsconfig.json"])
    if is_plain and path and _only_refers(snapshot, path):
        yield replace(call.leaf(), swallowed=lost_here(call, LostBy.NO_FILES, path))
    else:
        yield call.leaf()


def _only_refers(snapshot: Snapshot, path: str) -> bool:
    config = snapshot.json(path)
    if not config["references"] or not config["files"].is_list or config["files"]:
        return False
    for _ in range(_MOST_BASES):  # `include` is inherited
        if "include" in config or not config["extends"]:
            return not config["include"]
        base = join(parent(path), config["extends"].text) if config["extends"].text.startswith(".") else None
        path = first_file(snapshot, "", [base, f"{base}.json"]) or "" if base else ""
        if not (config := snapshot.json(path)):
            break
    return False
