"""The format that an output file's name asks for."""

from collections.abc import Mapping
from pathlib import Path

from loopdiscovery.model.errors import LoopDiscoveryError


def format_of(file: Path | None, by_suffix: Mapping[str, str]) -> str:
    """Without a file, it is text."""
    if file is None:
        return "text"
    if file.suffix.lower() not in by_suffix:
        suffixes = ", ".join(by_suffix)
        raise LoopDiscoveryError(f"{file} does not tell the format. Add --format, or end it in {suffixes}.")
    return by_suffix[file.suffix.lower()]
