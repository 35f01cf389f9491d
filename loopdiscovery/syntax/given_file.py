"""A file that the user names on the command line."""

import os
import sys

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.syntax.decoding import NotTextError, decode


def read_given(name: str, given_to: str, most_megabytes: int) -> str:
    """`-` is standard input. `given_to` is the option or command, for messages."""
    limit = most_megabytes << 20
    try:
        if name == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with open(os.path.expanduser(name), "rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise LoopDiscoveryError(f"{given_to} {name}: {str(error.strerror).lower()}.") from error
    if len(data) > limit:
        raise LoopDiscoveryError(f"{given_to} {name}: more than {most_megabytes} MB. Split it into several files.")
    try:
        return decode(data)
    except NotTextError as error:
        raise LoopDiscoveryError(f"{given_to} {name}: {error}.") from error
