"""Where a repository installs its Git hooks, or tells people to. Found by searching the usual places as text."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from loopdiscovery.assets.gates.set_aside_folders import is_set_aside
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot

_TASK_FILES = re.compile(
    r"(?i)(?:gnu)?makefile|.*\.mk|\.?justfile|taskfile.*|\.?mise.*\.toml|pyproject\.toml|tox\.ini|noxfile\.py|tasks\.py"
    r"|rakefile|composer\.json|pom\.xml|.*\.gradle(?:\.kts)?|build\.rs|\.envrc|.*\.nix|devbox\.json|\.gitpod\.yml"
    r"|\.?devcontainer\.json|pixi\.toml|\.gitconfig|deno\.jsonc?"
    # A script that is named for setting up: `install-hooks.sh`, `bootstrap`.
    r"|.*(?:install|set-?up|bootstrap|hook|prepare|init|create|session)[^.]*(?:\.(?:\w*sh|[cm]?[jt]s|py|rb|ps1))?"
)
_FOLDERS = ("", "scripts", "script", "bin", "tools", "hack", "dev", ".devcontainer", ".config", ".claude/hooks")
_HOST_FILES = (".claude/settings.json", ".cursor/environment.json", ".github/workflows/copilot-setup-steps.yml")
_GUIDES = re.compile(r"(?i)(?:readme|contributing|develop|hacking|agents|claude|set-?up).*\.(?:mdx?|rst|txt)")
_GUIDE_FOLDERS = ("", ".github", "docs", "docs/development")
_NOT_RUN = re.compile(r"""[\s@]*+(?:#|//|(?:echo|printf|print|console\.\w+)\b(?!.*(?:&&|;)\s*\w))""")
_LIFECYCLE = ("prepare", "postinstall", "preinstall", "install")


class Installer(Struct, frozen=True):
    place: Place
    text: str
    script: str = ""  # its name, when it is a package script
    is_advice: bool = False  # a guide asks each person to run it


class Wiring(NamedTuple):
    """Whether a hook gets installed, and why."""

    is_wired: bool
    reason: Reason
    is_opt_in: bool = False


class Installers:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def find(self, pattern: str, near: str = "") -> list[Installer]:
        """The lines that match, those that run before those that advise. `near` is a further folder to search."""
        expression = re.compile(pattern)
        scripts = [script for script in self._package_scripts if expression.search(script.text)]
        nearby = self._files_in(near, re.compile(r"(?i).*(?:install|set-?up|readme|makefile).*")) if near else []
        paths = dict.fromkeys((*self._files, *nearby))
        found = [*scripts, *(line for path in paths for line in self._lines(path, expression))]
        return sorted(found, key=lambda installer: installer.is_advice)

    def unread(self) -> list[str]:
        """The files that may install hooks unseen. A program without a suffix may rightly be binary."""
        paths = (path for path in ("package.json", *self._files) if "." in basename(path) or "/" not in path)
        self._snapshot.json("package.json")  # so that a fault in its syntax is known
        return [path for path in paths if self._snapshot.is_unread(path) or self._snapshot.skip_reason(path)]

    def _lines(self, path: str, expression: re.Pattern[str]) -> Iterator[Installer]:
        text = self._snapshot.text(path) or ""
        is_guide = path.lower().endswith((".md", ".mdx", ".rst", ".txt"))
        for number, line in enumerate(text.split("\n") if expression.search(text) else (), 1):
            if expression.search(line):
                yield Installer(Place(path, number), line, is_advice=is_guide or bool(_NOT_RUN.match(line[:500])))

    @cached_property
    def _package_scripts(self) -> list[Installer]:
        named = self._snapshot.named("package.json")
        paths = [path for path in named if path.count("/") <= 2 and not is_set_aside(parent(path))]
        # A nested package is parsed only when it looks involved.
        paths = [path for path in paths if "/" not in path or re.search("husky|hook", self._snapshot.text(path) or "")]
        scripts = [
            Installer(Place(path, script.line), script.text, name)
            for path in sorted(paths, key=lambda path: path.count("/"))
            for name, script in self._snapshot.json(path)["scripts"].items()
        ]
        return sorted(scripts, key=lambda script: script.script not in _LIFECYCLE)

    @cached_property
    def _files(self) -> list[str]:
        called = (
            join(parent(script.place.path), word) or ""
            for script in self._package_scripts
            if script.script in _LIFECYCLE
            for word in script.text.split()
        )
        return [
            *filter(self._snapshot.is_file, (*called, *_HOST_FILES)),
            *(path for folder in _FOLDERS for path in self._files_in(folder, _TASK_FILES)),
            *(path for folder in _GUIDE_FOLDERS for path in self._files_in(folder, _GUIDES)),
        ]

    def _files_in(self, folder: str, names: re.Pattern[str]) -> list[str]:
        paths = (f"{folder}/{name}".lstrip("/") for name in self._snapshot.children(folder))
        return [path for path in paths if names.fullmatch(basename(path)) and self._snapshot.is_file(path)]


def wiring(found: list[Installer], command: str) -> Wiring:
    if not found:
        return Wiring(False, Reason("gate.not-installed", command=command))
    if found[0].is_advice:
        return Wiring(False, Reason("gate.opt-in", place=found[0].place), is_opt_in=True)
    return Wiring(True, Reason("gate.installed", place=found[0].place))
