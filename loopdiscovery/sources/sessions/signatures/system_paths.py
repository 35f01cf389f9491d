"""Where an agent found a program that was not on PATH, if that place is the same for anyone."""

import re

from loopdiscovery.sources.sessions.signatures.outputs import errors_in
from loopdiscovery.sources.sessions.signatures.steps import Step
from loopdiscovery.sources.sessions.signatures.templates import is_known_program

_ROOTS = ("/usr/", "/opt/", "/snap/")
_USUAL_FOLDERS = frozenset(("usr", "opt", "snap", "local", "homebrew", "lib", "libexec", "share", "bin", "sbin"))
_SETS_PATH = re.compile(r"""(?<!\w)PATH=["']?([^\s"';&]+)""")


def full_path_of(name: str, following: list[Step]) -> str:
    """`name` may be shown. A folder that is not a usual one or a program's may be a person's or a customer's."""
    for step in following:
        if not step.ran or step.failed or errors_in(step.call.output):
            continue
        programs = [each.words[0] for each in step.invocations]
        paths = [one for one in programs if one.endswith(f"/{name}")]
        settings = _SETS_PATH.findall(step.call.subject) if name in programs else []
        added = {folder.rstrip("/") for one in settings for folder in one.split(":")} - {"$PATH", "${PATH}"}
        if len(added) == 1:  # of several, nothing shows which one has it
            paths.append(f"{added.pop()}/{name}")
        for path in paths:
            parts = set(path.split("/")[1:]) - _USUAL_FOLDERS - {name}
            if path.startswith(_ROOTS) and all(part.isalpha() and is_known_program(part) for part in parts):
                return path
    return ""
