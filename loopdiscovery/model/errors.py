"""The one exception that callers need to know."""


class LoopDiscoveryError(Exception):
    """Bad usage or input. The message names the file or argument, the cause and, where there is one, the remedy."""
