"""Files that only look like a repository's tests, and tests that are plainly not meant for CI."""

import re
from collections.abc import Container

from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import DART, DOTNET, GO, JAVASCRIPT, PYTHON, RUST, SWIFT
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.folder_names import FIXTURES, VENDORED
from loopdiscovery.repo.paths import basename, is_within, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.names import word_set, words_of
from loopdiscovery.tools.steps import per_snapshot

_SET_ASIDE = re.compile(
    rf"(?i)^/legacy/|/(?:_*(?:[\w.]+[-_])?(?:{FIXTURES}|examples?|samples?|demos?)_*|(?:examples?|templates?|fixtures?)[-_][\w-]+"
    rf"|{VENDORED}|_?vendored|_vendor|externals?|site-packages|test[-_](?:data|apps?|applications|projects?|repos?|cases)"
    r"|__(?:mocks|snapshots)__|dist|docs?|cookbooks?|tutorials?|playgrounds?|starters?|scaffold\w*|boilerplates?|stubs|dummy"
    r"|_?archived?|deprecated|attic|bench(?:es|marks?)?|(?:\w*tests?|main)/resources"
    r"|skills|\.(?!github/)[^/]+|[^/]*\{\{[^/]*)/"
)
_JVM_PACKAGES = re.compile(r"/src/\w*[tT]est\w*/(?:java|kotlin|groovy|scala)/.*")
_NESTED_IN_TESTS = re.compile(r"/(?:tests?|__tests__|spec|e2e|evals?)/[^/]+/[^/]|/test[-_]\w+s/[^/]")
_CALLS_ITSELF_A_SAMPLE = re.compile(
    r"""(?im)^\W*description\W+(?:an? )?(?:\w+ )?(?:sample|example|demo|dummy|fixture)\b"""
    r"""|^(?:\W*name\W+|module )\S*[-_/](?:sample|example|fixture)\W*$"""
)
_SKIPS_ITSELF = re.compile(
    r"(?m)^(?:const \w+ = .*\bdescribe\.skip\b|describe\.(?:skip|skipIf|runIf)\(|pytestmark = .*\bskip)"
)
_PYTHON_FRAMEWORK = re.compile(r"(?m)^(?:import|from) (?:pytest|unittest|django)|TestCase\)")
_TEST_WORDS = word_set("test tests spec specs")
_BY_HAND = word_set("manual live real hardware gpu cuda device stress soak perf performance bench benchmark eval evals")
_NEED_A_SYSTEM = word_set("e2e integration integ acceptance smoke system functional browser cypress cy playwright")
_NOT_FOR_A_CHANGE = word_set("screenshot screenshots visual demo video docs prod production staging")
NEED_SERVERS = word_set("integration integ functional real db database docker containers testcontainers")
_STARTS_SERVERS = re.compile(r"(?im)^[^#/\n]*(?:testcontainers|ory/dockertest|@container\b)")
# A build tag that is only a way to switch tests off.
_SWITCHES_OFF = word_set(
    "skip disable disabled never none off exclude broken flaky wip todo old legacy debug slow long"
)
_REACHES_OUT = re.compile(r'\.Skip|Getenv|LookupEnv|"os/exec"|"net(?:/http)?"|"database/sql"|localhost|127\.0\.0\.1')
_MAY_PASS_A_TAG = re.compile(r"(?i)(?:makefile|justfile|dockerfile|magefile\.go|\.(?:mk|just|sh|ps1|md|ya?ml|toml))$")
_READS_A_SECRET = re.compile(
    r"(?:[gG]etenv|environ(?:\.get)?|(?:process|meta|Bun)\.env|env::var|ENV(?:\.fetch)?|GetEnvironmentVariable)"
    r"[.(\[]['\"]?(\w*(?:(?:API|ACCESS|PRIVATE|SECRET)_KEY|_TOKEN|_SECRET|_PASSWORD|CREDENTIALS))\b(?!['\"]?\]? *=[^=])"
)
_DRIVES = re.compile(
    r"""(?:from|import|require\() ?["']?(autocannon|k6|locust|artillery|puppeteer|selenium|vscode(?=["']))\b"""
)
_LOAD_TOOLS = word_set("autocannon k6 locust artillery")
# What the project generators of Android, Laravel, Playwright and the like leave behind.
_SCAFFOLD = re.compile(r"(?:^|/)(?:Example(?:Unit|Instrumented)?Test|example\.(?:spec|test))\.\w+$")
_FAKES = re.compile(r"(?i)mock|monkeypatch|setenv|stub|env\.\w+ = ")


def is_set_aside(path: str, tests: TestFiles) -> bool:
    """It lies among fixtures, examples, templates or other people's code."""
    return _is_folder_set_aside(tests.snapshot, tests, parent(path))


@per_snapshot
def _is_folder_set_aside(snapshot: Snapshot, tests: TestFiles, folder: str) -> bool:
    project = parent(tests.manifest_above(folder))
    own = _JVM_PACKAGES.sub("/", f"/{folder}/")
    if _SET_ASIDE.search(own) or _NESTED_IN_TESTS.search(f"/{project}") or (tests.language is GO and "/_" in own):
        return True
    if project and project in _samples_in(snapshot, parent(project), basename(tests.manifest_above(folder))):
        return True
    return any(is_within(folder, each) for each in _vendored_folders(snapshot))


@per_snapshot
def _samples_in(snapshot: Snapshot, folder: str, manifest: str) -> set[str]:
    """The projects whose manifest calls them a sample. Where several do, and most, so are the rest."""
    projects = {under(folder, name) for name in snapshot.children(folder)}
    projects = {project for project in projects if snapshot.is_file(under(project, manifest))}
    samples = {one for one in projects if _CALLS_ITSELF_A_SAMPLE.search(snapshot.text(under(one, manifest)) or "")}
    return projects if len(samples) > 1 and 2 * len(samples) >= len(projects) else samples


@per_snapshot
def _vendored_folders(snapshot: Snapshot) -> list[str]:
    """Those that `.gitattributes` calls so, and those that pip has installed into."""
    marked = re.findall(r"(?m)^/?([\w./-]+?)/\*+\s.*linguist-vendored(?!=false)", snapshot.text(".gitattributes") or "")
    installed = {parent(parent(path)) for path in snapshot.named("METADATA") if ".dist-info/" in path}
    return [*marked, *filter(None, installed)]


def is_a_test(path: str, tests: TestFiles) -> bool:
    """By its text: helpers, and scripts that someone starts by hand, are often named like tests."""
    if _SCAFFOLD.search(path) or re.search(r"\.(?:test|spec)-d\.", path):  # the compiler runs tests of types
        return False
    text = tests.source(path)
    if tests.language is PYTHON:
        text = re.sub(r"(?s)(\"{3}|'{3}).*?(?:\1|\Z)", "", text)
    if not re.search(tests.language.declares, text):
        return False
    if tests.language is DART:
        return "Counter increments smoke test" not in text  # what `flutter create` leaves behind
    if tests.language is JAVASCRIPT:
        is_a_helper = path not in tests.named and not re.search(r"(?m)^(?:describe|it|test|suite)\b", text)
        return not is_a_helper and not re.search(r"(?m)^(?:async )?function (?:test|it|describe)\(", text)
    if tests.language is PYTHON and not _PYTHON_FRAMEWORK.search(text):
        return "assert" in text and "__main__" not in text
    return tests.language is not GO or not re.search(r"(?m)^//go:build ignore", text)


def label_words(path: str, project: str) -> list[str]:
    """The words with which a path labels its tests, as in `tests/e2e/` or `test_api_live.py`, not their subject."""
    *folders, name = path[len(parent(project)) :].strip("/").split("/")
    stem, *marks = name.split(".")
    words = [word for word in words_of(stem) if word not in _TEST_WORDS]
    words = [
        *words[-1:],
        *{"manual", "live"}.intersection(words[:1]),
        *(word for each in marks for word in words_of(each)),
    ]
    is_source = False
    for own in map(words_of, folders):
        says_test = not _TEST_WORDS.isdisjoint(own)
        is_source = own == ("src",) or (is_source and not says_test)
        if says_test or own[-1:] == ("e2e",) or (len(own) == 1 and not is_source):
            words += own
    return words


def is_opt_in(constraint: str, path: str, tests: TestFiles) -> bool:
    """A Go build tag that the product's own code needs too marks a feature, and no kind of test."""
    if not (_BY_HAND | _NEED_A_SYSTEM | _TEST_WORDS).isdisjoint(words_of(f"{constraint} {parent(path)}")):
        return True
    folders = (parent(path), tests.project_of(path))
    return not any(constraint in _constraints_of_code(tests.snapshot, tests, folder) for folder in folders)


def kept_for_hand(project: str) -> str:
    """A Playwright project, if its name says that it makes pictures or visits a deployment."""
    return "" if (_BY_HAND | _NOT_FOR_A_CHANGE).isdisjoint(words_of(project)) else project


def is_orphaned(constraint: str, path: str, tests: TestFiles) -> bool:
    """A Go build tag that no task, script or page passes, on tests that need only the checkout."""
    labels = words_of(f"{constraint} {parent(path)}")
    is_explained = not (_BY_HAND | _NEED_A_SYSTEM | NEED_SERVERS | _SWITCHES_OFF).isdisjoint(labels)
    if is_explained or not constraint.isidentifier() or not is_opt_in(constraint, path, tests):
        return False
    text = tests.source(path)
    is_passed = re.search(rf"\b{constraint}\b", _lines_with_tags(tests.snapshot))
    return not (is_passed or _REACHES_OUT.search(text) or "-tags" in text)


@per_snapshot
def _lines_with_tags(snapshot: Snapshot) -> str:
    texts = (snapshot.text(path) or "" for path in snapshot.files if _MAY_PASS_A_TAG.search(path))
    return "\n".join(line for text in texts for line in text.split("\n") if "tags" in line.lower())


def starts_its_servers(path: str, tests: TestFiles) -> bool:
    """By Testcontainers or its like, itself or through the set-up that its folder shares."""
    shared = (under(parent(path), name) for name in ("conftest.py", "main_test.go"))
    return any(_STARTS_SERVERS.search(tests.source(each)) for each in (path, *filter(tests.snapshot.is_file, shared)))


@per_snapshot
def _constraints_of_code(snapshot: Snapshot, tests: TestFiles, folder: str) -> set[str]:
    paths = (under(folder, name) for name in snapshot.children(folder) if re.search(r"(?<!_test)\.go$", name))
    return {line.strip() for path in paths for line in re.findall(r"(?m)^//go:build (.*)", tests.source(path))}


def why_by_hand(path: str, tests: TestFiles, kinds_in_ci: Container[str]) -> Reason | None:
    """`kinds_in_ci` are the labels of which CI runs most files in this suite."""
    words, text = label_words(path, tests.project_of(path)), tests.source(path)
    if word := next((word for word in words if word in _BY_HAND), ""):
        return Reason("suite.named-for-hand", word=word)
    if (secret := _READS_A_SECRET.search(text)) and not _FAKES.search(text):
        return Reason("suite.needs-secret", name=secret[1])
    if _SKIPS_ITSELF.search(text) and "env" in text and not re.search(r"(?m)^(?:describe|it|test)\(", text):
        return Reason("suite.skips-itself")
    if (driver := _DRIVES.search(text)) and not _FAKES.search(text):
        return Reason("suite.load-test" if driver[1] in _LOAD_TOOLS else "suite.needs-program", word=driver[1])
    if tests.language is SWIFT and not tests.manifest_above(parent(path)):
        return Reason("suite.needs-program", word="Xcode")
    if "/androidTest/" in path or "/androidInstrumentedTest/" in path:
        return Reason("suite.needs-program", word="Android")
    if tests.language is DART and re.search(r"(?:^|/)(?:integration_test|test_driver|patrol_test)/", path):
        return Reason("suite.needs-program", word="a device")
    if tests.language is DOTNET and not tests.manifest_above(parent(path)):  # only an editor builds it
        return Reason("suite.needs-program", word="Unity")
    words += ["playwright"] * ("@playwright/test" in text or "from playwright" in text)
    ordinary = ("integration",) if tests.language is RUST else ()  # Cargo's name for all of `tests/`
    kinds = (word for word in words if word in _NEED_A_SYSTEM and word not in kinds_in_ci and word not in ordinary)
    return Reason("suite.needs-system", word=word) if (word := next(kinds, "")) else None
