"""Run every detector. To add one, write a module with `detect(guides)` and list it here."""

from loopdiscovery.guidance.drift import (
    banned_names,
    broken_links,
    commented_paths,
    copies,
    dead_recipes,
    dropped_libraries,
    left_runners,
    listed_packages,
    missing_skills,
    missing_tests,
    old_pins,
    package_manager,
    renamed_branch,
    stale_commands,
    stale_paths,
    stale_settings,
    stale_symbols,
    stale_versions,
    target_frameworks,
    truncated_guides,
    undefined_choices,
    untagged_tests,
    workspace_filters,
)
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.new_names import with_new_names

_DETECTORS = (
    broken_links.detect,
    stale_paths.detect,
    commented_paths.detect,
    stale_settings.detect,
    stale_commands.detect,
    dead_recipes.detect,
    workspace_filters.detect,
    undefined_choices.detect,
    untagged_tests.detect,
    missing_tests.detect,
    left_runners.detect,
    stale_symbols.detect,
    listed_packages.detect,
    missing_skills.detect,
    dropped_libraries.detect,
    stale_versions.detect,
    old_pins.detect,
    target_frameworks.detect,
    truncated_guides.detect,
    copies.detect,
    package_manager.detect,
    banned_names.detect,
    renamed_branch.detect,
)


def find_drift(guides: Guides) -> list[Drift]:
    found = list(dict.fromkeys(drift for detect in _DETECTORS for drift in detect(guides)))
    return with_new_names(found, guides.snapshot, guides.removals) if guides.removals else found
