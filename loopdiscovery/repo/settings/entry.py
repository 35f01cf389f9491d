"""What every table of the settings has in common."""

from dataclasses import dataclass, field
from typing import NewType

from loopdiscovery.model.encoding import NOT_STORED
from loopdiscovery.model.places import Place

SETTINGS_FILE = "loopdiscovery.toml"
PYPROJECT = "pyproject.toml"

RootPath = NewType("RootPath", str)  # a path or glob from the repository's root


@dataclass(frozen=True, kw_only=True)
class Entry:
    """Its fields are the table's keys. `__post_init__` may raise ValueError, which the user sees with `place`."""

    place: Place = field(default=Place(SETTINGS_FILE, 1), compare=False, metadata=NOT_STORED)
