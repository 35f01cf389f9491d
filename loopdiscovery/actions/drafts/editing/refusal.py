"""How any step of drafting gives up."""

from loopdiscovery.syntax.editing.document import CannotEditError


class NoDraftError(CannotEditError):
    """No safe patch can be written. The reason's words follow "no draft:"."""
