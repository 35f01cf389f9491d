"""Tells the branches of everyday work from special ones. A checkout does not show which branch is the default."""

import re
from collections.abc import Iterable

_SPECIAL = re.compile(
    r"(?:refs/heads/)?[/^(]*(?:pre-?)?"
    r"(?:release|hotfix|deploy|publish|gh-pages|dependabot|renovate|changeset-release|backport|nightly|l10n)"
)


def has_everyday_branch(patterns: Iterable[str]) -> bool:
    return any(not pattern.startswith("!") and not _SPECIAL.match(pattern) for pattern in patterns)
