"""The names that a template may hold: well-known ones, and those that the repository itself has or writes down."""

import re
from functools import cached_property

from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.sessions.episode import REPOSITORY
from loopdiscovery.sources.sessions.signatures.words import COMMON_WORDS, MANIFESTS, NAMING_FILES, NAMING_PLACES

_MOST_FILES = 600
_LONGEST_PATH = 4096
_TEXT_SUFFIXES = (".md", ".mdc", ".json", ".jsonc", ".toml", ".yml", ".yaml", ".sh")
_TOKEN = re.compile(r"[\w@.][\w@./:-]*")
_WORD_BREAKS = re.compile(r"[-_:]")
_FOLDERS_ABOVE_A_CHECKOUT = 3  # as in /home/name/checkout


def is_common(word: str) -> bool:
    return all(part in COMMON_WORDS for part in _WORD_BREAKS.split(word))


class Vocabulary:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._phrases: dict[str, bool] = {}

    def loaded(self) -> "Vocabulary":
        """With all its reading done, so that forked processes do not share a pipe to Git."""
        _ = self._tokens, self._top, self._packages, self.snapshot.symlinks
        return self

    def knows(self, name: str) -> bool:
        """Whether a guide, manifest or host setting has this name, or a file does."""
        return name.removeprefix("./") in self._tokens or (".." not in name and self.snapshot.exists(name))

    def has_task_file(self, name: str) -> bool:
        """Some runners take a task's name from a file's path: `lint:go` from `tasks/lint/go`."""
        tail = "/" + name.replace(":", "/")
        return any(path.endswith(tail) for path in self.snapshot.named(basename(tail)))

    def says(self, phrase: str) -> bool:
        if phrase not in self._phrases:
            self._phrases[phrase] = re.search(re.escape(phrase) + r"(?![\w-])", self._text) is not None
        return self._phrases[phrase]

    def locate(self, path: str, cwd: str | None = None, *, is_folder: bool = False) -> str | None:
        """The repository's file or folder that a path on the agent's machine means.

        A transcript does not say where the checkout was, so this is the longest tail of the path that exists.
        Outside `cwd`, a file's bare name is not enough: any project has a README.md.
        """
        if len(path) + len(cwd or "") > _LONGEST_PATH:
            return None
        path, cwd = _in_posix_form(path), _in_posix_form(cwd or "").rstrip("/")
        if not is_absolute(path):
            path = f"{cwd}/{path}" if cwd else f"/{path}"
        parts = (join("", path.lstrip("/")) or "").split("/")
        if not cwd:
            starts = range(max(1, len(parts) - 1))
        elif f"/{'/'.join(parts)}/".startswith(f"/{cwd.lstrip('/')}/"):
            starts = range(1, cwd.strip("/").count("/") + 2)
        else:
            starts = range(_FOLDERS_ABOVE_A_CHECKOUT, len(parts) - (not is_folder))
        tails = ("/".join(parts[start:]) for start in starts)
        return next(
            (tail for tail in tails if tail.partition("/")[0] in self._top and self.snapshot.exists(tail)), None
        )

    def script(self, written: str) -> str | None:
        """The path from the root of a script or program's source, from whichever folder it was run."""
        tail = _in_posix_form(written).removeprefix("./").rstrip("/")
        if is_absolute(tail):
            return self.locate(tail)
        if tail and self.snapshot.exists(tail):
            return join("", tail) or None
        matches = [path for path in self.snapshot.named(basename(tail)) if path.endswith("/" + tail)]
        if len(matches) == 1:
            return matches[0]
        return tail if "/" in tail and tail in self._tokens else None

    def package_of(self, folder: str | None) -> str:
        """The workspace package that holds a folder."""
        return next((each for each in ancestors(f"{folder or ''}/.") if each in self._packages), REPOSITORY)

    def package_named(self, name: str) -> str | None:
        """The folder that a workspace filter such as `@shop/web` means, going by its last word."""
        matches = [folder for folder in self._packages if basename(folder) == basename(name.rstrip("./"))]
        return matches[0] if len(matches) == 1 else None

    @cached_property
    def _top(self) -> set[str]:
        return set(self.snapshot.children(""))

    @cached_property
    def _packages(self) -> set[str]:
        return {parent(path) for name in MANIFESTS for path in self.snapshot.named(name)} - {""}

    @cached_property
    def _text(self) -> str:
        paths = {path for name in NAMING_FILES for path in self.snapshot.named(name)}
        for place in NAMING_PLACES:
            paths |= {path for path in self.snapshot.files_under(place) if path.endswith(_TEXT_SUFFIXES)}
        paths |= {place for place in NAMING_PLACES if self.snapshot.is_file(place)}
        nearest = sorted(paths - self.snapshot.local, key=lambda path: (path.count("/"), path))[:_MOST_FILES]
        return "\n".join(self.snapshot.text(path) or "" for path in nearest)

    @cached_property
    def _tokens(self) -> set[str]:
        tokens = {token.removeprefix("./").rstrip(".:/") for token in set(_TOKEN.findall(self._text))}
        return {token for token in tokens if token and not token.startswith("../")}


def is_absolute(path: str) -> bool:
    return _in_posix_form(path).startswith(("/", "~"))


def _in_posix_form(path: str) -> str:
    """On Windows a host writes `C:\\code`, and the shell that it runs `/c/code`."""
    path = path.replace("\\", "/")
    return f"/{path[0].lower()}{path[2:]}" if path[1:3] == ":/" else path
