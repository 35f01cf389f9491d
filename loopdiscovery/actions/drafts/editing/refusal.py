"""How any step of drafting gives up."""

from loopdiscovery.model.reasons import Reason


class NoDraftError(Exception):
    """No safe patch can be written. The reason's words follow "no draft:"."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
