"""CI keeps failing a change on a check, whichever workflow, job or task runs it."""

from collections import defaultdict
from collections.abc import Iterator

from loopdiscovery.guidance.enforcing import reasons
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.held_checks import held_by_ci
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, parent
from loopdiscovery.repo.settings.contracts import Gated
from loopdiscovery.syntax.plain_text import closest
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify

_MOST_SIBLINGS = 3  # past it, the folder that holds them is pinned
_ROOT = "."


def problem(contract: Gated, survey: Survey) -> Reason | None:
    gate_runs = survey.enforcer.gate_runs.only_ci
    held = gate_runs.once(_folders_by_tool)
    if not (folders := held.get(contract.tool)):
        if runs := gate_runs.running(contract.tool):
            return Reason("check.cannot-fail-now", tool=contract.tool, where=reasons.where(runs))
        program, *args = contract.tool.split() or [""]
        meant = "" if classify(program, args).activity.is_check else closest(contract.tool, held)
        return Reason("check.not-run-now", tool=contract.tool, folder="", meant=meant)
    for folder in (name.rstrip("/") for name in contract.folders):
        if folder not in folders and not any(f"{above}/**" in folders for above in ancestors(folder)):
            return Reason("check.not-run-now", tool=contract.tool, folder=folder, meant="")
    return None


def pin(survey: Survey) -> Iterator[Gated]:
    folders: dict[str, set[str]] = defaultdict(set)
    for run in pinned_runs(survey):
        folders[run.check.key].add(run.leaf.cwd)
    for tool, found in sorted(folders.items()):
        named = _fewest({folder for folder in found if "$" not in folder})
        yield Gated(tool=tool, folders=() if named == [_ROOT] else tuple(named))


def pinned_runs(survey: Survey) -> list[Run]:
    """A project's own scripts come and go too often to be pinned, unless they run its tests."""
    held = survey.enforcer.gate_runs.only_ci.once(held_by_ci)
    return [run for run in held if not run.check.source or run.check.activity is Activity.TEST]


def _folders_by_tool(gate_runs: GateRuns) -> dict[str, set[str]]:
    """Where each is run, with the folders above. `FOLDER/**` stands for a run that takes in all that is below."""
    folders: dict[str, set[str]] = defaultdict(set)
    building = [run for run in gate_runs.failing if run.check.activity is Activity.BUILD]
    for run in (*gate_runs.once(held_by_ci), *building):
        cwd, paths = run.leaf.cwd, ["" if "$" in path else path for path in run.check.paths]
        found = {cwd or _ROOT, *(one for path in (cwd, *paths) for one in (path, *ancestors(path)))}
        for key in (run.check.key, *gate_runs.covered_by(run.check)):
            folders[key] |= found | {f"{path}/**" for path in paths}
    return folders


def _fewest(folders: set[str]) -> list[str]:
    siblings: dict[str, set[str]] = defaultdict(set)
    for folder in folders:
        siblings[parent(folder)].add(folder or _ROOT)
    groups = ({above} if above and len(group) > _MOST_SIBLINGS else group for above, group in siblings.items())
    return sorted({folder for group in groups for folder in group})
