"""What a piece of code in a guide stands for in this repository: a command, a path, a Skill or none of them."""

import re
from collections.abc import Iterable, Mapping

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims.phrases import CODE, COMMAND, PATH, SKILL
from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import is_glob
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.node.managers import MANAGERS

# Each runs a task or another program, and looks for its tasks in the files named.
RUNNER_FILES = {
    **dict.fromkeys(MANAGERS, "package.json"),
    "make": "Makefile GNUmakefile makefile",
    "just": "justfile Justfile .justfile",
    "task": "Taskfile.yml Taskfile.yaml",
    "cargo": "Cargo.toml",
    "go": "go.mod",
    **dict.fromkeys(("uv", "poetry", "pdm", "hatch", "poe"), "pyproject.toml"),
}
_LAUNCHERS = """
    npx pnpx bunx uvx pipx pipenv pixi python python3 py node deno tsx ts-node bash sh zsh pwsh ruby php perl mise tox
    nox turbo nx lerna rush moon vp pre-commit prek lefthook rake bundle rails composer mix gradle gradlew mvn mvnw sbt
    bazel bazelisk buck2 cmake ninja meson dotnet swift xcodebuild flutter dart melos zig nix docker mage invoke inv
    cabal stack dune lein terraform helm buf breeze
"""
_PROGRAMS = frozenset([*RUNNER_FILES, *_LAUNCHERS.split()])
_RUN_BARE = ("make", "just", "tox", "nox", "rake", "pre-commit", "prek")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".ps1", ".bat", ".cmd")
_SCRIPT_FOLDERS = frozenset({"script", "scripts", "bin", "hack", "tools"})

_SETTINGS = re.compile(r"(?:[A-Z_][A-Z0-9_]*+=(?:\"[^\"]*+\"|'[^']*+'|\S*+) ++|cd \S++ ?(?:&&|;) ?)*+")
_PATH = re.compile(r"[\w.*/@{},<>\[\]$+-]{1,200}")
_FILE_NAME = re.compile(
    r"^\.[a-z][\w.*-]*$|\.(?:\*|mdx?|rst|txt|json[c5]?|ya?ml|toml|lock|xml|ini|cfg|sql|proto|graphql|snap|mod|sum"
    r"|[cm]?[jt]sx?|pyi?|go|rs|rb|java|kt|swift|cs|cpp|[ch]|php|exs?|dart|vue|s?css|html|po|tf)$"
)
_VARIABLE_PART = re.compile(r"<[^<>/]*+>|\{[^{},/]*+\}|\.\.\.")


class Terms:
    def __init__(self, snapshot: Snapshot, guide: Guide, skills: Mapping[str, str]) -> None:
        """`skills` maps each Skill's name to its file."""
        self._snapshot = snapshot
        self._skills = skills
        self._scope = guide.scope
        self._bases = list(dict.fromkeys([guide.scope, *ancestors(guide.scope), parent(guide.path)]))

    def mark_of(self, text: str) -> str:
        if self.skill_named(text):
            return SKILL
        if self.is_command(text):
            return COMMAND
        return PATH if self._is_path(text) else CODE

    def skill_named(self, text: str) -> str | None:
        name = basename(parent(text)) if text.endswith("/SKILL.md") else text.lstrip("$/")
        is_called = name != text or "-" in name  # a bare `test` is more often a word than the Skill of that name
        return name if is_called and name in self._skills else None

    def is_command(self, text: str) -> bool:
        program, *args = without_settings(text).split() or [""]
        if "/" in program or program.endswith(_SCRIPT_SUFFIXES):
            return self._is_script(program, bool(args))
        if program in _PROGRAMS:
            return bool(args) or program in _RUN_BARE
        activity = classify(program, args).activity
        if activity is Activity.UNKNOWN:
            has_flag = any(re.match(r"--?[a-z]", arg) for arg in args) and re.fullmatch(r"[a-z][a-z0-9-]+", program)
            return bool(has_flag) or (bool(args) and self._is_script(program, True))
        is_chore = activity in (Activity.PLUMBING, Activity.INSTALL, Activity.SHIP)
        return bool(args) or not (is_chore or self._find(program))

    def paths_of(self, texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self._path_of, texts)))

    def is_known(self, path: str) -> bool:
        """It is in the repository, or is something that Git is told to ignore."""
        return self._find(path) is not None or bool(path and self._snapshot.is_ignored(path))

    def _path_of(self, text: str) -> str:
        """From the root. A path that is not there stays as written, and a bare pattern matches at any depth."""
        pattern = _VARIABLE_PART.sub("*", text).removeprefix("./").strip("/")
        if text.startswith("/") and self._snapshot.exists(pattern):
            return pattern
        if found := self._find(pattern):
            return found
        if is_glob(pattern):
            fixed = parent(re.split(r"[*?\[{]", pattern)[0])
            if "/" not in pattern:
                return join(self._scope, f"**/{pattern}") or pattern
            return (self._find(fixed) or fixed) + pattern[len(fixed) :] if fixed else pattern
        matches = [path for path in self._snapshot.named(basename(pattern)) if path.endswith("/" + pattern)]
        if len(matches) == 1:
            return matches[0]
        is_suffix = not matches and re.fullmatch(r"\.\w+", pattern)
        if is_suffix and any(path.endswith(pattern) for path in self._snapshot.files):
            return f"**/*{pattern}"
        return f"**/{pattern}" if matches else join(self._scope, pattern) or pattern

    def folder_of(self, text: str) -> str | None:
        found = self._find(text.strip("/"))
        return found if found and self._snapshot.is_dir(found) else None

    def home_of(self, command: str, hints: Iterable[str]) -> str:
        """The folder to run a command in: the first of the hinted and enclosing ones that has what it names."""
        folders = [*hints, self._scope, *ancestors(self._scope)]
        words = command.split()[1:2] if command.startswith("cd ") else without_settings(command).split()
        return next((folder for folder in folders if self._can_run(words, folder)), self._scope)

    def _can_run(self, words: list[str], folder: str) -> bool:
        if paths := [word for word in words if "/" in word and self._find(word)]:
            return self._has(folder, paths[0])
        program = words[0] if words else ""
        if program in MANAGERS:
            scripts = self._snapshot.json(join(folder, "package.json") or "")["scripts"]
            return any(word in scripts for word in words[1:])
        return any(self._has(folder, name) for name in RUNNER_FILES.get(program, program).split())

    def _is_script(self, program: str, has_args: bool) -> bool:
        found = self._find(program)
        if found and self._snapshot.is_dir(found):
            return False
        if program.endswith(_SCRIPT_SUFFIXES) or (found and self._snapshot.is_executable(found)):
            return True
        if not _PATH.fullmatch(program) or program.endswith("/") or is_glob(program):
            return False
        if has_args:
            return program.startswith("./") or bool(found) or basename(parent(program)) in _SCRIPT_FOLDERS
        folder = parent(program)
        is_among_scripts = folder == "." or (basename(folder) in _SCRIPT_FOLDERS and self._find(folder) is not None)
        return is_among_scripts and "." not in basename(program)

    def _is_path(self, text: str) -> bool:
        if not _PATH.fullmatch(text) or text.startswith(("@", "-")) or not text.strip("./*"):
            return False
        if text.endswith(("/", "_*", "-*")) or _FILE_NAME.search(basename(text)) or self._find(text.strip("/")):
            return True
        return "/" in text.strip("/") and ("*" in text or self._find(text.strip("/").partition("/")[0]) is not None)

    def _find(self, path: str) -> str | None:
        return next((join(base, path) for base in self._bases if path and self._has(base, path)), None)

    def _has(self, folder: str, path: str) -> bool:
        joined = join(folder, path)
        return bool(joined and self._snapshot.exists(joined))


def without_settings(command: str) -> str:
    """A command line from its program on: no `cd` and no environment variables."""
    return _SETTINGS.sub("", command, count=1) if "=" in command or command.startswith("cd ") else command
