"""What can be told from the text of a repository's own program, without following it."""

import re
from functools import cached_property

from msgspec import Struct, field

from loopdiscovery.repo.paths import ancestors, basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.names import mentions, words_of

_MAX_FILES = 16
_MAX_CHARACTERS = 200_000
_IMPORT = r"""(?:from|import|require\()\s*["'](\.{1,2}/[\w./-]{1,200})["']|^from \.?(\w{1,80}) import"""
_IMPORT_ENDINGS = ("", ".ts", ".js", ".mjs", ".py", "/index.ts", "/index.js")
_STARTS_PROCESS = (
    r"subprocess|os\.system|os\.exec|child_process|execa|[\"']zx|tinyexec|shelljs|Bun\.spawn|\$`|os/exec|Deno\.Command"
    r"|Command::new|\bsystem\(|Open3|shell_exec|ProcessBuilder|session\.run|\bc(?:tx)?\.run\(|cross-spawn"
)
_LOADS_CODE = r"import_module|__import__|runpy|\bimport\(\s*[^\s\"']|\brequire\(\s*[^\s\"']|(?<![.\w])eval\("
_STARTS_A_VARIABLE = r"(?:subprocess\.\w+|os\.system|execSync|spawn(?:Sync)?|execa)\(\s*[A-Za-z_]"
_USUAL_PROGRAM = r"""["'`](?:git|gh|npm|pnpm|yarn|node|cargo|go|uv|pip|docker|curl|tar)[ "'`]"""
_COMPARES_IN_CODE = r"""git["', ]{1,6}(?:diff|status)|["']git["'][^\n]{0,20}["'](?:diff|status)"""
_SAYS_STALE = r"(?i)out of (?:date|sync)|not up.to.date|(?:is|are) (?:stale|outdated)"
_WRITES = r"""[wW]rite_?(?:File|Text|text|bytes)|fs::write|os\.Create|\.write\(|, ["']wb?["']"""
_PATH_LITERAL = r"""["'`]([\w.@/-]{3,200})["'`]"""
_DATA = (".json", ".yaml", ".yml", ".proto")
_JOINED = r"""["']\s?[,/]\s?["']"""


class OwnCode(Struct, frozen=True, eq=False, dict=True):
    """A script with the files that it imports, or the files of a package."""

    snapshot: Snapshot
    path: str
    subcommand: str = ""
    _named: dict[str, list[str]] = field(default_factory=dict)
    _lines: dict[str, list[str]] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return "\n".join((self.snapshot.text(path) or "")[:_MAX_CHARACTERS] for path in self._files)

    @cached_property
    def code(self) -> str:
        """Without its lines of comment."""
        return "\n".join(line for line in self.text.split("\n") if not line.lstrip().startswith(("#", "//", "*", "/*")))

    @cached_property
    def starts_processes(self) -> bool:
        return self.path.endswith((".sh", ".bash", ".ps1")) or bool(re.search(_STARTS_PROCESS, self.text))

    @cached_property
    def writes_files(self) -> bool:
        return bool(re.search(_WRITES, self.code))

    @cached_property
    def loads_code(self) -> bool:
        return bool(re.search(_LOADS_CODE, self.text))

    @cached_property
    def asks_git_what_changed(self) -> bool:
        return bool(re.search(_COMPARES_IN_CODE, self.text))

    @cached_property
    def complains_of_staleness(self) -> bool:
        return bool(re.search(_SAYS_STALE, self.code))

    @cached_property
    def runs_unnamed_code(self) -> bool:
        """It starts a program or loads a module that is chosen at run time, and names no usual one."""
        is_dynamic = self.starts_processes and re.search(_STARTS_A_VARIABLE, self.code)
        return bool((is_dynamic or "import_module(" in self.code) and not re.search(_USUAL_PROGRAM, self.code))

    @cached_property
    def reads_a_neighbour(self) -> bool:
        """It names a data file in another checkout, beside this one."""
        above = (text for text in self.literals if text.startswith("../") and text.endswith(_DATA))
        return any(not self._find(text, list(ancestors(self.path))) for text in above)

    def picks_task(self, task: str) -> bool:
        """It runs a package's scripts, and chooses them by a prefix that this one has."""
        prefix, colon, _ = task.partition(":")
        is_chosen = bool(colon) and any(f"{quote}{prefix}:{quote}" in self.code for quote in "'\"")
        return is_chosen and self.starts_processes and "package.json" in self.code

    @cached_property
    def holds_tests(self) -> bool:
        files = [path for path in self.snapshot.files_under(self.path) if path.endswith(".rs")]
        return any("#[test]" in (self.snapshot.text(path) or "") for path in files[:_MAX_FILES])

    @cached_property
    def written_literals(self) -> set[str]:
        """The literals on lines that write a file."""
        lines = (line for line in self.code.split("\n") if re.search(_WRITES, line))
        return {text for line in lines for text in _quoted(line)}

    @cached_property
    def literals(self) -> list[str]:
        """Strings that may be paths."""
        return [text for text in dict.fromkeys(_quoted(self.text)) if re.search(r"\w[./]\w", text)]

    def named_paths(self, cwd: str) -> list[str]:
        """The repository's files and folders that it names, other than its own."""
        if cwd not in self._named:
            folders = list(dict.fromkeys([cwd, *ancestors(self.path)]))
            found = dict.fromkeys(self._find(text, folders) for text in self.literals)
            self._named[cwd] = [path for path in found if path and path not in self._files]
        return self._named[cwd]

    def lines_naming(self, name: str) -> list[str]:
        if name not in self._lines:
            lines = self.code.split("\n") if name in self.code else ()
            self._lines[name] = [line for line in lines if mentions(line, name)]
        return self._lines[name]

    def writes(self, path: str) -> bool:
        return any(path.endswith(text.lstrip("./")) for text in self.written_literals if "." in text.lstrip("./"))

    def _find(self, text: str, folders: list[str]) -> str | None:
        paths = (join(folder, text) for folder in folders)
        return next((path for path in paths if path and self.snapshot.exists(path)), None)

    @cached_property
    def _files(self) -> list[str]:
        if self.snapshot.is_dir(self.path):
            files = [path for path in self.snapshot.files_under(self.path) if re.search(r"(?<!_test)\.(go|rs)$", path)]
            wanted = self.subcommand.replace("-", "_")
            return ([path for path in files if wanted and wanted in basename(path)] or files)[:_MAX_FILES]
        files = [self.path]
        for path in files:
            if len(files) < _MAX_FILES:
                imports = [imported for imported in self._imports(path) if imported not in files]
                files += [imported for imported in imports if self._serves_the_subcommand(imported)] or imports
        return files[:_MAX_FILES]

    def _serves_the_subcommand(self, path: str) -> bool:
        """A program with a module for each subcommand runs only that one."""
        names = (basename(path).partition(".")[0], basename(parent(path)))
        return bool(self.subcommand) and words_of(self.subcommand) in map(words_of, names)

    def _imports(self, path: str) -> list[str]:
        text = (self.snapshot.text(path) or "")[:_MAX_CHARACTERS]
        names = (script.removesuffix(".js") or module for script, module in re.findall(_IMPORT, text, re.MULTILINE))
        paths = (join(parent(path), name + ending) for name in names for ending in _IMPORT_ENDINGS)
        return [path for path in dict.fromkeys(paths) if path and self.snapshot.is_file(path)]


def _quoted(text: str) -> list[str]:
    """Strings that stand side by side, as in `join("docs", "a.md")`, are also given joined."""
    return re.findall(_PATH_LITERAL, text + re.sub(_JOINED, "/", text))
