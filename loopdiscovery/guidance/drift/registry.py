"""Run every detector. To add one, write a module with `detect(guides)` and list it here."""

from dataclasses import replace

from loopdiscovery.guidance.drift import (
    banned_names,
    broken_links,
    copies,
    package_manager,
    stale_commands,
    stale_paths,
    stale_settings,
)
from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.locator import written_from
from loopdiscovery.repo.history import History

_DETECTORS = (
    broken_links.detect,
    stale_paths.detect,
    stale_settings.detect,
    stale_commands.detect,
    copies.detect,
    package_manager.detect,
    banned_names.detect,
)


def find_drift(guides: Guides, history: History | None) -> list[Drift]:
    found = dict.fromkeys(drift for detect in _DETECTORS for drift in detect(guides))
    return [_with_new_name(drift, history) if history else drift for drift in found]


def _with_new_name(drift: Drift, history: History) -> Drift:
    """A rename that Git recorded beats a guess from names. It costs a call, so only agents' own files get one."""
    finding = drift.finding
    removal = history.removal(drift.gone) if drift.gone and drift.exposure < Exposure.LINKED else None
    old = written_from(drift.base, drift.gone)
    if not removal or not removal.new_path or old not in finding.target or drift.is_trivial:
        return drift
    suggestion = finding.target.replace(old, written_from(drift.base, removal.new_path), 1)
    return replace(drift, finding=replace(finding, suggestion=suggestion))
