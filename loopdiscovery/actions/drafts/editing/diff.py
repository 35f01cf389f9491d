"""Changes to files, in the format of `git diff`."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass

_MODES = {False: "100644", True: "100755"}
_ESCAPES = {0x09: "\\t", 0x0A: "\\n", 0x22: '\\"', 0x5C: "\\\\"}


@dataclass(frozen=True, slots=True)
class Version:
    path: str
    is_executable: bool
    text: str | None = None  # None when the content does not change, and so was not read


def git_diff(before: Version | None, after: Version) -> str:
    if before == after:
        return ""
    old = before or after
    header = [f"diff --git {_quoted('a/' + old.path)} {_quoted('b/' + after.path)}"]
    if before is None:
        header.append(f"new file mode {_MODES[after.is_executable]}")
    elif before.is_executable != after.is_executable:
        header += [f"old mode {_MODES[before.is_executable]}", f"new mode {_MODES[after.is_executable]}"]
    elif before.is_executable:
        header.append(f"index 0000000..0000000 {_MODES[True]}")  # or Git warns that the mode is not the usual one
    if old.path != after.path:
        header += [f"rename from {_quoted(old.path)}", f"rename to {_quoted(after.path)}"]
    if hunks := "".join(_hunks((before.text if before else "") or "", after.text or "")):
        header += [f"--- {_label('a/' + old.path) if before else '/dev/null'}", f"+++ {_label('b/' + after.path)}"]
    return "".join(f"{line}\n" for line in header) + hunks


def _hunks(before: str, after: str) -> Iterator[str]:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    for line in list(difflib.unified_diff(old, new))[2:]:
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _label(path: str) -> str:
    """A tab tells where a name with spaces ends."""
    return _quoted(path) + "\t" * (" " in path)


def _quoted(path: str) -> str:
    data = path.encode(errors="surrogateescape")
    escaped = "".join(_ESCAPES.get(byte, chr(byte) if 0x20 <= byte < 0x7F else f"\\{byte:03o}") for byte in data)
    return path if escaped == path else f'"{escaped}"'
