"""Results go to standard output or a file, and everything else to standard error."""

import sys

from loopdiscovery.text.wording import printable


def emit(text: str) -> None:
    """Print a result, also on a console whose encoding lacks some of its characters."""
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))


def warn(message: str) -> None:
    print("loopdiscovery:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
