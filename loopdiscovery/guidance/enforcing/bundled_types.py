"""TypeScript that CI only bundles. A bundler strips the types, so the build is green whatever they say."""

from collections.abc import Iterator

from loopdiscovery.assets.checks.definitions import Definition, is_the_project
from loopdiscovery.assets.checks.main_tools import launcher
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.guidance.enforcing.parts import Ruling
from loopdiscovery.guidance.enforcing.scope import subjects
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import ancestors, is_within, under
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_BUNDLERS = ("vite build", "tsup", "esbuild")
_NEED_THEIR_OWN_CHECKER = (".vue", ".svelte", ".astro")


def bundled_folders(gate_runs: GateRuns) -> dict[str, Run]:
    """Each with a step that bundles it."""
    runs = (run for key in _BUNDLERS for run in gate_runs.running(key))
    return {run.leaf.cwd: run for run in runs if run.is_ci and run.can_fail}


def type_checks_for_bundles(gate_runs: GateRuns, expander: Expander) -> Iterator[Definition]:
    snapshot = gate_runs.snapshot
    built = gate_runs.once(bundled_folders)
    for folder in filter(is_the_project, built):
        path = under(folder, "tsconfig.json")
        manifests = (snapshot.json(under(home, "package.json")) for home in (folder, *ancestors(folder)))
        is_installed = any("typescript" in one[key] for one in manifests for key in ("dependencies", "devDependencies"))
        has_templates = any(file.endswith(_NEED_THEIR_OWN_CHECKER) for file in snapshot.files_under(folder))
        if is_installed and snapshot.is_file(path) and not has_templates:
            command = "tsc --build" if snapshot.json(path)["references"] else "tsc --noEmit"
            is_by_npm = any(hop.text.startswith("npm ") for hop in built[folder].leaf.chain[:1])
            command = ("npx " if is_by_npm else launcher("javascript", folder, snapshot)) + command
            leaves = expander.expand(command, Context(path=path, line=1, cwd=folder))
            yield Definition(command, folder, Place(path, 1), leaves)


def unchecked_client(ruling: Ruling, gate_runs: GateRuns) -> str:
    """The folder with all the components, when each run of `tsc` is given a project that lists other folders.

    `tsc` also follows imports, but code for a server imports no components.
    """
    wanted = ruling.wanted
    if wanted.key != "tsc" or ruling.shortfall is not Shortfall.NARROW_SCOPE:
        return ""
    files = (file for path in wanted.paths for file in subjects(wanted, path, gate_runs.snapshot))
    components = [file for file in files if file.endswith(".tsx")]
    if not components or wanted.leaf.cwd not in gate_runs.once(bundled_folders):
        return ""
    return next((folder for folder in ruling.missed if all(is_within(file, folder) for file in components)), "")
