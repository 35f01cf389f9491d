"""Which files are docs, and which docs and links were never meant to resolve where they stand."""

import re

from loopdiscovery.repo.folder_names import FIXTURES, VENDORED
from loopdiscovery.repo.paths import basename, join
from loopdiscovery.repo.snapshot import Snapshot

DOC_SUFFIXES = (".md", ".mdx", ".mdc", ".markdown")

_SPECIMEN_NAMES = (
    f"{FIXTURES}|test[-_]fixtures?|test[-_]data|snapshots|golden"
    f"|{VENDORED}|vendored|thirdparty"
    "|template-[^/]*+|skeletons?|scaffolds?|boilerplates?"
    "|(?:issue|pull_request|discussion)_template|(?:issue|merge_request)_templates"  # GitHub's and GitLab's
)
_SPECIMEN_FOLDER = re.compile(rf"(?:^|/)_*(?:{_SPECIMEN_NAMES})_*/|\{{\{{", re.IGNORECASE)
# A folder inside `tests/`, unless that is under `docs/` or a hidden folder at the root.
_TEST_CASE_FOLDER = re.compile(r"^(?!\.|docs?/)(?:[^/]++/)*?_*tests?_*/[^/]++/")
_SKILL_NAME = re.compile(r"(?<=skills/)[^/]++/")  # a Skill may be called `scaffold`
_TEMPLATE_NAME = re.compile(r"(?:^|[-_.])(?:template|tmpl|tpl)\.\w+$", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"""[{}<>*|"`…^]|\.\.\.|^[~@:!=+-]|^\["""  # signs that no real path has
    r"|\$[A-Za-z_(\d]|%[A-Z_]{3,}%|__[A-Z_]{1,40}__|/:"  # variables: `$HOME`, `%APPDATA%`, `__NAME__`, `/users/:id`
    r"|%[sd](?![0-9A-Fa-f])"  # `%s` and `%d`, but not the escape `%d0`
    r"|(?:^|/)(?i:path/to/|(?:link|url|path)[-_](?:to|of|here)\b|your[-_]|insert[-_])"  # `link-to-docs`, `your-repo`
    r"|(?<![A-Za-z])(?:X{3,}|x{3,}|N{3,}|YYYY|TBD)(?![A-Za-z])"  # `NNNN-title.md`
)
_STAND_INS = {"url", "uri", "link", "path", "href", "src", "here", "todo", "file", "filename", "image", "target"}


def is_doc(path: str) -> bool:
    return path.lower().endswith(DOC_SUFFIXES)


def is_specimen(path: str) -> bool:
    """A template, a test's input or a vendored copy: its links are written for some other place."""
    folders, name = _SKILL_NAME.sub("", path), basename(path)
    is_test_input = _TEST_CASE_FOLDER.search(folders) and not name.startswith(("README", "AGENTS", "CLAUDE"))
    return bool(is_test_input or _SPECIMEN_FOLDER.search(folders) or _TEMPLATE_NAME.search(name))


def is_placeholder(target: str) -> bool:
    """`{{ url }}`, `path/to/file.md`, `NNNN-title.md` and the like, which the reader is to fill in."""
    return target.lower() in _STAND_INS or _PLACEHOLDER.search(target) is not None


def suffix_of(path: str) -> str:
    """The file name's extension in lower case, with its dot. A version, as in `v1.2`, has none."""
    _, dot, extension = basename(path).rpartition(".")
    return f".{extension.lower()}" if dot and extension.isalnum() and not extension.isdigit() else ""


def readme_of(snapshot: Snapshot, folder: str) -> str | None:
    """The doc that GitHub shows for a folder."""
    names = (name for name in snapshot.children(folder) if name.lower() in ("readme.md", "readme.markdown"))
    return next((snapshot.resolve(path) for name in names if (path := join(folder, name))), None)
