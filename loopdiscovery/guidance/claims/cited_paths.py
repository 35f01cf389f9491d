"""The paths that a page names, without those that only stand for a path."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from msgspec import Struct

from loopdiscovery.assets.references.docs import is_placeholder, suffix_of
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.repo.paths import basename

SOURCE_FILE = re.compile(r"[\w./-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|cpp|[ch]|php|exs?|dart|proto)")

_MAX_LENGTH = 300
_WORDS_OF_A_REAL_NAME = 3
_NAME = re.compile(r"[\w.][\w.+-]*")
_POSITION = re.compile(r"#[\w-]*+$|::.*|:[\w:,()-]++$")
_OWN_FOLDER = re.compile(r"^(?:\$\{?CLAUDE_(?:SKILL|PROJECT)_DIR\}?/|\{baseDir\}/|\./)")
_MADE_UP = re.compile(
    r"(?:^|[/_.-])(?:[Ff]oo|[Bb]ar|baz|qux|xyz|abc|my|My|[Yy]our|some|Some|new|New|[Ee]xample|sample|dummy|whatever"
    r"|specific|acme|[Nn]ame|NAME|X|Y|N|NN|[Xx]xx)(?![a-z])|[a-z](?:Name|Foo|Xxx|NN)\b|\w\.\.\w|/slug(?:/|$)"
    r"|[a-z](?:Your|My)[A-Z]|(?i:(?:snake|kebab|camel|pascal)[-_]?case)"
    r"|(?:^|[/-])v?(?:\d+|x)\.[xy]\.[x-z](?![a-z])"
    r"|(?:^|/)test_(?:provider|module|feature|component)/"
    r"|(?:^|/)(?:test_)?(?:[a-z]|file\d?|filename|path|dir|folder|module|feature|component|thing|script)(?:_test)?\."
)
_RUNS_A_FILE = re.compile(
    r"(?:^|&& |; )(?:[A-Z_]++=\S*+ )*+(?:(?:uv|poetry|pdm) run |npx |bundle exec |pnpm (?:exec )?)?"
    r"(?:(?:python3?|node|tsx|ts-node|bun(?: run)?|ruby|perl|php|bash|sh|zsh|pwsh|uv run(?: --script)?) )?$"
)
_MAKES = re.compile(r"(?:>|\b(?:mkdir(?: -p)?|touch|tee|(?:cp|mv|ln)(?: -\w+)* \S+)| -o| --out[\w-]*) $")
_HOST = re.compile(r"[a-z\d-]++(?:\.[a-z\d-]+)*\.[a-z]{2,}/")
_OPENS_A_COMMAND = re.compile(r"[a-z./$(]|[A-Z_]+=")
_GLOB = re.compile(r"[\w./-]*+\*[\w./*-]*+")
_ONLY_OPERANDS = re.compile(r"(?: (?:--?\w|[a-z.<\[\"'$])\S*+)*+")  # and no gloss, as a listing has
_KINDS_OF_FILE = ("SKILL.md", "AGENTS.md", "README.md")
_HOLD_PROGRAMS = ("bin/", "script/", "scripts/")
_SCRIPT_SUFFIXES = ("", ".sh", ".bash", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".ps1")


class Citation(Struct, frozen=True):
    written: str
    path: str  # up to its first wildcard or placeholder, with no slash at either end
    passage: Passage
    is_folder: bool
    is_argument: bool = False  # of a command, where names are often made up, or are outputs
    is_run: bool = False
    is_output: bool = False  # its command makes it

    @property
    def line(self) -> int:
        return self.passage.line_of(self.written)

    @property
    def glob(self) -> str:
        """The whole pattern, if it has a wildcard beside something particular: `src/*Scheduler.js`."""
        pattern = self.written.removeprefix("./").strip("/")
        return pattern if self.is_folder and _GLOB.fullmatch(pattern) and pattern.rstrip("*/") != self.path else ""

    @property
    def is_made_up(self) -> bool:
        return is_made_up(self.path)

    @property
    def may_be_a_url(self) -> bool:
        return _HOST.match(self.path) is not None

    @property
    def may_be_a_tag(self) -> bool:
        """`sdk/v1.2.0` is how Git tags the release of a module."""
        return not self.is_folder and re.fullmatch(r"v\d+\.\d+\.\d+(?:-[\w.]+)?", basename(self.path)) is not None

    @property
    def is_in_a_sample(self) -> bool:
        """A fence also shows what a command prints or writes, or how a commit message reads."""
        is_prose = self.passage.form is Form.SHELL and not _OPENS_A_COMMAND.match(self.passage.text)
        return self.is_output or (self.is_argument and is_prose)

    @property
    def is_naming_scheme(self) -> bool:
        """`notes/<date>.md` tells where to put a file, and its folder may come with the first one."""
        return re.search(r"[<{\[$…]|\.\.\.", self.written.partition(self.path)[2]) is not None

    @property
    def is_bare_name(self) -> bool:
        is_whole = self.written.rstrip("/") == self.path and self.passage.form in (Form.CODE, Form.TREE)
        return is_whole and "/" not in self.path and self.is_plainly_a_path and not self.is_argument

    @property
    def is_common_name(self) -> bool:
        """One word, as in `server.ts`, may stand for any file of a kind."""
        return re.fullmatch(r"[a-z]+\.\w+", self.path) is not None

    @property
    def is_a_kind_of_file(self) -> bool:
        """Any Skill or folder may have one, so a sentence that gives no folder means none in particular."""
        return self.written in _KINDS_OF_FILE and self.passage.form in (Form.CODE, Form.PROSE) and not self.is_argument

    @property
    def may_be_a_symbol(self) -> bool:
        """`store/Manager` is how prose names a type in a package."""
        return re.fullmatch(r"[A-Z][a-z]\w*+(?<!file)", basename(self.path)) is not None

    @property
    def is_particular_test(self) -> bool:
        """Nobody who invents a test's name for an example spends three words on it."""
        words = re.findall(r"[A-Z]?[a-z]+", basename(self.path).removesuffix(suffix_of(self.path)))
        own = [word for word in words if word.lower() not in ("test", "spec", "path", "to", "file")]
        return bool({"test", "Test", "spec"} & set(words)) and len(own) >= _WORDS_OF_A_REAL_NAME

    @property
    def is_plainly_a_path(self) -> bool:
        """`tools/list` may as well be a method, a branch or a project on GitHub."""
        suffix = suffix_of(self.path)
        is_file = 1 < len(suffix) <= 8 and self.path.endswith(suffix)
        return self.is_folder or is_file or self.is_run or self.passage.form is Form.TREE


def is_made_up(name: str) -> bool:
    return _MADE_UP.search(name) is not None


def citations_in(passages: Iterable[Passage]) -> Iterator[Citation]:
    for passage in passages:
        text = passage.text
        if len(text) > _MAX_LENGTH or not ("/" in text or "." in text):
            continue
        is_command = " " in text or passage.form is Form.SHELL
        for word in re.finditer(r"\S+", text):
            written = word[0].strip("\"';,")
            is_a_script = word.start() > 0 and suffix_of(written) and _is_run(written, text[: word.start()], passage)
            if ("/" in written or not is_command or is_a_script) and (fixed := _fixed_part(written)):
                is_run = (is_command or written.startswith("./")) and _is_run(fixed, text[: word.start()], passage)
                is_folder = fixed.endswith("/")
                is_output = is_command and bool(_MAKES.search(text, 0, word.start()))
                is_argument = is_command and not is_run
                yield Citation(written, fixed.rstrip("/"), passage, is_folder, is_argument, is_run, is_output)


@lru_cache(maxsize=4096)
def _fixed_part(written: str) -> str:
    names = _OWN_FOLDER.sub("", _POSITION.sub("", written)).removeprefix("/").split("/")
    fixed = list(takewhile(lambda name: _NAME.fullmatch(name) and not is_placeholder(f"{name}_"), names))
    is_a_stand_in = is_placeholder("/".join(fixed)) and "*" not in written  # `src` may be one, but not in `src/*.js`
    if is_a_stand_in or not "".join(fixed).strip("."):
        return ""
    return "/".join(fixed) + ("/" if len(fixed) < len(names) else "")


def _is_run(path: str, before: str, passage: Passage) -> bool:
    suffix = suffix_of(path)
    if path.endswith("/") or suffix not in _SCRIPT_SUFFIXES or not _RUNS_A_FILE.search(before):
        return False
    if not suffix and path.startswith(_HOLD_PROGRAMS) and _ONLY_OPERANDS.fullmatch(passage.text, len(path)):
        return True
    # At the start of a line, a path may as well be an entry of a listing.
    return bool(before) or suffix == ".sh" or (passage.text.startswith("./") and (passage.form is Form.SHELL))
