"""Puts our Agent Skill where a repository's hosts load it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from loopdiscovery.actions.opening import surveyed
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.guidance.drift.copies import INSTALLED_MARK
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.scope import PathName
from loopdiscovery.stores.atomic import write_atomically
from loopdiscovery.stores.committed import writable_root
from loopdiscovery.syntax.decoding import text_if_any

_MARK = re.compile(rf"\n{INSTALLED_MARK} (\w+) -->\s*\Z")
_WITHOUT_A_HOST = ("claude-code", "codex")
# A copy that an earlier release printed has no mark. This is the digest of each such text.
_PRINTED = ("d5aefafbd3fa",)


def install_skill(path: PathName, text: str) -> Iterator[Reason]:
    root = writable_root(path)
    with surveyed(path) as survey:
        hosts = [host for host in survey.inventory.hosts if host in HOSTS] or _WITHOUT_A_HOST
        folders = dict.fromkeys(HOSTS[host].skill_folder for host in hosts)
        names = [f"{folder}/loopdiscovery/SKILL.md" for folder in folders]
        ignored = [name for name in names if survey.snapshot.is_ignored(name)]
    marked = f"{text}\n{INSTALLED_MARK} {_digest(text)} -->\n"
    # One host's folder is often a symlink to another's.
    for file, name in {Path(os.path.realpath(root / name)): name for name in reversed(names)}.items():
        if not file.is_relative_to(root):
            raise LoopDiscoveryError(f"{name} leads out of the repository, so it was not written.")
        try:
            saved = text_if_any(file.read_bytes()) if file.exists() else None
        except OSError as error:
            raise LoopDiscoveryError(f"cannot read {name}: {error.strerror}") from error
        if saved == marked:
            yield Reason("install.current", path=name)
        elif saved is None or _is_as_we_wrote_it(saved, text):
            write_atomically(file, marked)
            yield Reason("install.written", path=name)
        else:
            yield Reason("install.edited", path=name)
    yield from (Reason("install.ignored", path=name) for name in ignored)


def _is_as_we_wrote_it(saved: str, text: str) -> bool:
    if mark := _MARK.search(saved):
        return mark[1] == _digest(saved[: mark.start()])
    return _digest(saved) in (_digest(text), *_PRINTED)


def _digest(text: str) -> str:
    return short_id(text.strip(), length=12)
