"""A linter whose glob names a kind of file that a folder no longer has, as after a move to TypeScript."""

import re
from collections import Counter
from collections.abc import Iterator
from posixpath import splitext

from loopdiscovery.guidance.enforcing.cannot_fail.suspect import ANOTHER_RUN, Suspect
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.scope import is_test, subjects
from loopdiscovery.repo.paths import join

_BY_SUFFIX = re.compile(r"([\w./-]+)/\*\*/\*(\.\w+)")
_CODE = (".js", ".jsx", ".ts", ".tsx")
_FEWEST_FILES = 3


def empty_globs(live: list[Run], gate_runs: GateRuns) -> Iterator[Suspect]:
    for run in (run for run in live if run.is_ci and run.can_fail and run.check.activity.is_static):
        for glob in filter(None, map(_BY_SUFFIX.fullmatch, run.leaf.args)):
            folder = join(run.leaf.cwd, glob[1])
            if not folder or glob[2] not in _CODE or sum(arg.startswith(glob[1]) for arg in run.leaf.args) > 1:
                continue
            files = (file for file in subjects(run.check, folder, gate_runs.snapshot) if not is_test(file))
            kinds = Counter(splitext(file)[1] for file in files if file.endswith(_CODE) and not file.endswith(".d.ts"))
            if glob[2] in kinds or kinds.total() < _FEWEST_FILES:
                continue
            others = (one for one in gate_runs.failing if one.is_ci and one.check.activity is run.check.activity)
            near = (one for one in others if glob[0] not in one.leaf.args and {"", folder} & set(one.check.paths))
            facts = {"glob": glob[0], "folder": folder, "files": kinds.total(), "kinds": tuple(sorted(kinds))}
            veto = ANOTHER_RUN if any(".ts" in one.check.use.entry.suffixes.split() for one in near) else None
            yield Suspect(run.written_at, run.check.label, "cannot-fail.empty-glob", facts, veto)
