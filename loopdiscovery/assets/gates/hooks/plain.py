"""Hooks with no manager: a folder such as `.githooks`, which `core.hooksPath` names or a script copies from."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.assets.gates.hooks.hook import EVENTS, hook_gate, script_steps
from loopdiscovery.assets.gates.hooks.installers import Installer, Installers, Wiring, wiring
from loopdiscovery.assets.gates.set_aside_folders import is_set_aside
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

_MAX_FOLDER_DEPTH = 3
_COPIES = r"\.git/hooks|--git-path[ =]hooks|(?i:git_?(?:common_)?dir)\W{0,3}/hooks"


def read_plain_hooks(snapshot: Snapshot, expander: Expander) -> Iterator[Gate | Finding]:
    installers = Installers(snapshot)
    for event in EVENTS:
        for path in filter(_may_be_hook, (*snapshot.named(event), *snapshot.named(f"{event}.sh"))):
            folder = parent(path)
            pointing = [each for each in installers.find("(?i)hooksPath", folder) if _names(snapshot, each, folder)]
            source = path if folder in ("", "scripts") else folder
            copying = [each for each in installers.find(_COPIES, folder) if _names(snapshot, each, source)]
            if not (pointing or copying or (basename(path) == event and re.search("git.?hooks|^.hooks", folder))):
                continue
            fault = _fault(snapshot, path, event, pointing) if pointing and not copying else None
            if fault and snapshot.is_file(f"{folder}/{event}") and basename(path) != event:
                continue  # a helper of the real hook
            found = sorted([*pointing, *copying], key=lambda installer: installer.is_advice)
            state = Wiring(False, fault) if fault else wiring(found, f"git config core.hooksPath {folder}")
            yield hook_gate("git", path, 1, event, script_steps(snapshot, expander, path, errexit=False), state)
            if fault:
                yield new_finding(FindingRule.UNWIRED_ASSET, path, 1, path, Reason("gate.hook-never-runs", cause=fault))


def _may_be_hook(path: str) -> bool:
    return path.count("/") <= _MAX_FOLDER_DEPTH and ".husky/" not in path and not is_set_aside(parent(path))


def _names(snapshot: Snapshot, installer: Installer, source: str) -> bool:
    """The name may stand on the installer's line, in a variable near it, or be the installer's own folder."""
    if not source:
        return False
    is_indirect = not installer.script and ("$" in installer.text or not installer.place.path.endswith(".md"))
    text = (snapshot.text(installer.place.path) or "") if is_indirect else installer.text
    name = rf"(?<![\w.-])(?<!\.git/){re.escape(basename(source))}(?![\w-])"
    return parent(installer.place.path) == source or re.search(name, text) is not None


def _fault(snapshot: Snapshot, path: str, event: str, installers: list[Installer]) -> Reason | None:
    if basename(path) != event:
        return Reason("gate.wrong-hook-name", event=event)
    is_mended = any("chmod" in (snapshot.text(installer.place.path) or "") for installer in installers)
    return None if snapshot.is_executable(path) or is_mended else Reason("gate.not-executable")
