"""How any step of drafting gives up."""


class NoDraftError(Exception):
    """No safe patch can be written. The message says why, in words that follow "no draft:"."""
