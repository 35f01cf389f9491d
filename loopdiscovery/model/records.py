"""Records come in two kinds. Public and stored ones are dataclasses. Most others are msgspec's Structs, because a
dataclass takes nearly a millisecond to define and a run defines a hundred and fifty records.
"""

import dataclasses
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # mypy checks the fields only under this name
    from dataclasses import replace as replace
else:

    def replace(record, /, **changes):
        """A changed copy of a record of either kind, as `copy.replace` gives from Python 3.13."""
        if hasattr(record, "__replace__"):
            return record.__replace__(**changes)
        return dataclasses.replace(record, **changes)
