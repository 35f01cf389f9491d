"""Folders whose CI files and hooks belong to something other than this repository's own checks."""

import re

_NOT_OURS = re.compile(
    r"(?:^|[/_.-])(?:tests?|testdata|fixtures?|examples?|samples?|templates?|starters?|skills|vendor(?:ed)?"
    r"|third.?party|node_modules|docs?|disabled?|archived?|old|backups?|deprecated|unused|drafts?|wip|inactive|legacy)"
    r"(?:$|[/_.-])|\{\{",
    re.IGNORECASE,
)


def is_set_aside(folder: str) -> bool:
    """A fixture, template, example or vendored copy, or a place where files are parked on purpose."""
    return _NOT_OURS.search(folder) is not None
