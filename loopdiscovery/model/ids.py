"""Short ids that survive moved lines and unrelated edits."""

import hashlib


def short_id(*parts: str, length: int = 6) -> str:
    """Hash what a thing is about. Callers leave line numbers out of `parts`."""
    digest = hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
    # A leading letter keeps an id from being read as a rank, or by YAML as a number.
    return "abcdef"[int(digest[-4:], 16) % 6] + digest[: length - 1]
