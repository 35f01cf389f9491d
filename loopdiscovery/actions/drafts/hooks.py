"""A deny rule or a Hook: to protect a path, to refuse a way round Git's hooks, or to run a fixer after edits."""

import re
from collections.abc import Sequence

from loopdiscovery.actions.drafts.arguments import spelled_out
from loopdiscovery.actions.drafts.editing import json
from loopdiscovery.actions.drafts.editing.commands import from_root
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.hook_formats import CLAUDE_SETTINGS, at_root, format_for, register, script_word
from loopdiscovery.assets.inventory.hosts.host import HookFormat
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.sessions.episode import SignalKind
from loopdiscovery.syntax.globs import is_glob

_GUARD = '''\
#!/usr/bin/env python3
"""Refuses an agent's edit to a protected path."""

import json
import os
import sys
from fnmatch import fnmatch

PROTECTED = [
{patterns}
]

root = os.path.realpath(os.path.join(os.path.dirname(__file__), "..", ".."))
call = json.load(sys.stdin).get("tool_input") or {{}}
target = os.path.join(root, call.get("file_path") or call.get("path") or "")
path = os.path.relpath(os.path.realpath(target), root).replace(os.sep, "/")
if any(fnmatch(path, pattern) or fnmatch("/" + path, pattern) for pattern in PROTECTED):
    print(path, "is protected: the project's Rules forbid edits to it.", file=sys.stderr)
    sys.exit(2)
'''


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    assert dossier.loop.proposed_owner is not None
    if dossier.matches and dossier.matches[-1].signal.kind in (SignalKind.FAILURE, SignalKind.BLOCK):
        raise NoDraftError(Reason("draft.no-better-text", place=str(dossier.loop.proposed_owner)))
    host = format_for(dossier.loop.proposed_owner.path)
    if dossier.statements:
        _protect(patch, host, dossier.statements[0].target_paths, survey.snapshot)
        return
    if not dossier.matches:
        raise NoDraftError(Reason("draft.hook-unknown"))
    signal = dossier.matches[-1].signal
    if signal.kind is SignalKind.FAILURE_AND_FIX:
        fixer = spelled_out(signal.signature.procedure, signal.signature.scope, survey)
        register(host, patch, host.after_tool, host.edit_tools, at_root(host, from_root(*fixer)))
        patch.notes.append(Reason("draft.may-be-slow"))
    elif signal.kind is SignalKind.WORKAROUND:
        word = signal.subject or signal.signature.procedure
        if host.settings != CLAUDE_SETTINGS or not re.fullmatch(r"--[\w-]+", word):
            raise NoDraftError(Reason("draft.no-deny-rule", path=host.settings, word=word))
        json.add(patch.edit(host.settings), ("permissions", "deny"), [f"Bash(git *{word}*)"])


def _protect(patch: Patch, host: HookFormat, paths: Sequence[str], snapshot: Snapshot) -> None:
    globs = list(dict.fromkeys(_glob(path, snapshot) for path in paths))
    if host.settings == CLAUDE_SETTINGS:
        # Only `Edit` rules are consulted, for every tool that writes. A leading slash is the project's root.
        rules = [f"Edit({glob if glob.startswith('**/') else '/' + glob})" for glob in globs]
        written = snapshot.json(host.settings)["permissions"]["deny"].texts
        json.add(patch.edit(host.settings), ("permissions", "deny"), [rule for rule in rules if rule not in written])
    else:
        script = f"{parent(host.settings)}/hooks/protect_paths.py"
        patterns = [f'    "{glob}",' for glob in globs]
        document = patch.edit(script)
        if "PROTECTED = [" in document.lines:
            document.insert_after(document.lines.index("PROTECTED = [") + 1, patterns)
        else:
            patch.create(script, _GUARD.format(patterns="\n".join(patterns)))
            register(host, patch, host.before_tool, host.edit_tools, f"python3 {script_word(host, script)}")
    patch.notes.append(Reason("draft.edit-tools-only"))


def _glob(path: str, snapshot: Snapshot) -> str:
    if re.search(r"""[][(){}"\\]""", path) or not path.isprintable():
        raise NoDraftError(Reason("draft.pattern-characters", path=path))
    path = path.rstrip("/")
    is_unborn_folder = not snapshot.exists(path) and not is_glob(path) and "." not in basename(path)
    return f"{path}/**" if snapshot.is_dir(path) or is_unborn_folder else path
