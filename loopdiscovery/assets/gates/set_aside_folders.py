"""Folders whose CI files and hooks belong to something other than this repository's own checks."""

import re

from loopdiscovery.repo.folder_names import FIXTURES, VENDORED

_WORDS = (
    f"{FIXTURES}|tests?|examples?|samples?|starters?|skills|docs?"
    f"|{VENDORED}|vendored|third.?party"
    "|disabled?|archived?|old|backups?|deprecated|unused|drafts?|wip|inactive|legacy"
)
# One of them as a word of a folder's name, or a template's `{{ variable }}`.
_NOT_OURS = re.compile(rf"(?:^|[/_.-])(?:{_WORDS})(?:$|[/_.-])|\{{\{{", re.IGNORECASE)


def is_set_aside(folder: str) -> bool:
    """A fixture, template, example or vendored copy, or a place where files are parked on purpose."""
    return _NOT_OURS.search(folder) is not None
