"""Task-runner files, and the scripts and prompts that Gates, Hooks and guides call."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.inventory.hooks.invocation import SCRIPT_SUFFIXES
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, off, wired
from loopdiscovery.assets.inventory.records import Guide, Hook
from loopdiscovery.assets.inventory.sighting import Sighting
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, Origin
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.tools.command import Command

_CALL = (
    r"(?=[bsprntu`\n])"  # the first letters of what follows, which spares trying all of it everywhere
    r"(?:\b(?:bash|sh|python3?|node|tsx|bun|ruby|uv run) |`(?=\./|scripts?/|bin/)|\n *+(?=\./|scripts?/))"
    r"([\w./-]{1,300}+)"  # the script
)
_PROMPT = r"(?<![\w.-])(?:[\w.-]++/){0,6}prompts/[\w./-]{1,200}\.md\b"


def prompts_of_jobs(layout: Layout, gates: Gates) -> Iterator[Sighting]:
    """A prompt file that a CI job hands to an agent is a command."""
    for job in sorted({gate.path for gate in gates.gates if gate.wired}):
        text = layout.snapshot.text(job) or ""
        for written in re.findall(_PROMPT, text) if "prompts/" in text else ():
            if (path := join("", written)) and layout.snapshot.is_file(path):
                spot = Spot(layout, "", path, Origin.PROJECT)
                yield Sighting(AssetKind.COMMAND, spot, spot.stem, wired(Reason("inventory.job-prompt", job=job)))


def scripts(layout: Layout, gates: Gates, hooks: list[Hook], guides: list[Guide]) -> Iterator[Sighting]:
    callers: dict[str, Loading] = {}
    for path, loading in (*_of_hooks(hooks), *_of_gates(gates), *_of_guides(layout, guides)):
        if path not in callers or loading.status > callers[path].status:
            callers[path] = loading
    tasks = Counter(target.path for target in layout.expander.targets())
    declaring = {asset.path for asset in gates.assets} | {hook.asset.path for hook in hooks}
    for path in sorted(tasks.keys() | (callers.keys() - declaring)):
        origin = layout.origins.of_folder(parent(path))
        if layout.snapshot.is_file(path) and (path in tasks or not path.endswith((".yml", ".yaml", ".json", ".md"))):
            if path in callers:
                yield Sighting(AssetKind.SCRIPT, Spot(layout, "", path, Origin.PROJECT), basename(path), callers[path])
            elif origin is Origin.PROJECT and not layout.is_in_skill(parent(path)):
                loading = off(Reason("inventory.tasks-uncalled", tasks=tasks[path]))
                yield Sighting(AssetKind.SCRIPT, Spot(layout, "", path, origin), basename(path), loading)


def _files_of(leaves: Iterable[Command]) -> Iterator[str]:
    for leaf in leaves:
        yield from (hop.path for hop in leaf.chain)
        if "." in leaf.tool or "/" in leaf.tool:
            yield leaf.tool


def _called_by(caller: Place | Reason, *, runs: bool) -> Loading:
    if runs:
        return wired(Reason("inventory.run-by", caller=caller))
    return off(Reason("inventory.named-by", caller=caller))


def _of_hooks(hooks: list[Hook]) -> Iterator[tuple[str, Loading]]:
    for hook in hooks:
        caller = Reason("inventory.hook-at", place=Place(hook.asset.path, hook.asset.line))
        loading = _called_by(caller, runs=hook.asset.configured is EvidenceState.WIRED)
        yield from ((path, loading) for path in (hook.script, *_files_of(hook.leaves)) if path)


def _of_gates(gates: Gates) -> Iterator[tuple[str, Loading]]:
    for gate in gates.gates:
        loading = _called_by(Place(gate.path, gate.line), runs=gate.wired)
        yield from ((path, loading) for path in dict.fromkeys(_files_of(gate.leaves)))


def _of_guides(layout: Layout, guides: list[Guide]) -> Iterator[tuple[str, Loading]]:
    """A Skill's own scripts are part of the Skill."""
    snapshot = layout.snapshot
    called_in = cache(lambda text: dict.fromkeys(re.findall(_CALL, text)))
    for guide in (guide for guide in guides if guide.hosts):
        for written in called_in(snapshot.text(guide.path) or ""):
            path = snapshot.resolve(join(guide.scope, written) or "") if "/" in written or "." in written else None
            is_script = path and (snapshot.is_executable(path) or path.endswith(SCRIPT_SUFFIXES))
            if path and is_script and not layout.is_in_skill(parent(path)):
                yield path, wired(Reason("inventory.run-by-guide", path=guide.path))
