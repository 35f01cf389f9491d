"""The test files that a step may run although it cannot be followed.

A step casts doubt on a language's tests only when its own text, or that of what it starts, names a way to run them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from loopdiscovery.assets.checks.suites.collection import Doubted, Left
from loopdiscovery.assets.checks.suites.collector import answers_for, in_unknown_folder
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import JAVASCRIPT, PYTHON, Language
from loopdiscovery.assets.checks.suites.set_aside import is_set_aside
from loopdiscovery.assets.gates.commands import PIPELINE
from loopdiscovery.assets.gates.gate import Step
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue import names_in
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import located
from loopdiscovery.tools.names import activity_of, is_umbrella, word_set, words_of
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.own_code import OwnCode
from loopdiscovery.tools.steps import per_snapshot

_CONTAINERS = ("docker", "docker-compose", "podman", "docker/build-push-action", "docker/bake-action")
_CONTAINER_FILE = re.compile(r"(?i)(?:docker|container)file[^/]*$|compose[^/]*\.ya?ml$")
_STARTS_IN_A_CONTAINER = re.compile(r"(?m)^(?:RUN|CMD|ENTRYPOINT|\s*(?:command|entrypoint):)(?:.*(?:\\|[>|:]-?)\n)*.*")
_INSTALLS = re.compile(
    r"\b(?:pip3?|npm|pnpm|yarn|uv|go|gem|cargo|playwright) (?:install|add|i)\b(?:[^&;\n]|(?<=\\)\n)*"
)
_NODE_RUNNERS = word_set("npm pnpm yarn bun turbo nx lerna lage rush moon wireit gulp grunt vp")
_PYTHON_RUNNERS = word_set("tox nox hatch poe pdm inv invoke doit pixi")
_TASK_FILES = {
    "nox": "noxfile.py",
    "inv": "tasks.py tasks/__init__.py",
    "invoke": "tasks.py tasks/__init__.py",
    "mage": "magefile.go magefiles",
    "cargo": "xtask Makefile.toml",
    "fastlane": "fastlane/Fastfile",
    "earthly": "Earthfile",
    "make": "Makefile",
    "just": "justfile",
    "task": "Taskfile.yml Taskfile.yaml",
}
_OTHER_WORK = word_set(
    "release publish deploy codeql scorecard security scan cla dco license title semantic dependabot dependency merge "
    "automerge review changelog backport assign issue issues project preview pages sync lock approve stale label "
    "labeler lint docs report reporter summary results result comment badge badges notify claude triage docker image"
    " coverage upload"
)
_ANY_WORK = word_set(
    "build check checks main pr verify unit quality pipeline default reusable workflow shared common and go golang "
    "python node nodejs js typescript npm rust cargo ruby java maven gradle php dotnet package library module "
    "dart flutter elixir mix"
)
_TESTING = word_set("test tests e2e spec specs unittest coverage")
_ALL_THE_TESTS = word_set("test tests spec specs ci")
_ONLY_FILLS = word_set("run running execute all the unit suite backend frontend")
_FOLLOWED_BY_NAME = ("gradle", "mvn", "rake", "tox", "nox")
_TEXT_TO_SEARCH = ("other-language", "not-shell", "script-from-input", "inline-code", "remote-action")
_ABOUT_TESTS = [(verb,) for verb in ("check", "validate", "lint", "verify", "generate", "analyze", "update", "fix")]
_NO_SUBJECT = word_set("test tests run runner ci all unit script scripts src spec js ts mjs py sh index main lib")
_ACTION_FILES = ("action.yml", "action.yaml")
_MAX_CONTAINER_FILES = 60
_STARTS_A_RUNNER = re.compile(
    rb"\b(?:(?:start|create|run)(?:Vitest|Jest)|runCLI|new Mocha)\("
    rb"|\b(?:exec|spawn)\w*\([^)\n]{0,40}[ '\"`](?:vitest|jest|mocha)[ '\"`]"
)
_MOST_TESTS_READ = 60


def hidden_runs(step: Step, leaf: Command, tests: TestFiles) -> Iterator[Doubted]:
    """For a command that is no test runner whose choice of files is followed."""
    snapshot, cwd = tests.snapshot, leaf.cwd
    here = tests.under(cwd) if snapshot.is_dir(cwd) else in_unknown_folder(tests, cwd).files
    found: Iterable[Sequence[str]] = ()
    if "--merge-reports" in leaf.args:  # it only reads what other runs left
        return
    if leaf.activity is Activity.TEST and not leaf.opaque:
        if tests.language is JAVASCRIPT and ".ts" in leaf.use.entry.suffixes.replace("javascript", ".ts"):
            yield Doubted(_akin(here, leaf.tool), Reason("suite.runner-not-followed", tool=leaf.use.key), leaf.use.key)
    elif _code(leaf) == "program" and snapshot.exists(leaf.tool):
        found = [*_by_own_program(leaf, here, tests), *filter(None, [named_by_own_runner(leaf, tests)])]
    elif leaf.tool in _CONTAINERS and not _starts(str(leaf), tests.language):
        found = _by_container(leaf, here, tests)
    elif (leaf.opaque or leaf.activity is Activity.UNKNOWN or leaf.tool == "nix") and _may_run(step, leaf, tests):
        if leaf.opaque and _code(leaf) == "missing-task":  # whatever it is, it is that package's
            here = tests.under(parent(str(leaf.opaque.args["path"])))
        found = [tests.paths if leaf.tool == PIPELINE else here]
    for files in found:
        yield Doubted(files, Reason("suite.not-followed", command=str(leaf), cause=leaf.opaque))


def is_called_the_tests(step: Step, leaf: Command) -> bool:
    """A program that nothing is known of, in a step called just "Run tests", or told to do `ci`."""
    if leaf.use.activity is not Activity.UNKNOWN or basename(leaf.tool) in _FOLLOWED_BY_NAME:
        return False
    words = set(words_of(step.name)) - _ONLY_FILLS
    return bool(words and words <= _ALL_THE_TESTS) or leaf.args[:1] == ("ci",)


def named_by_own_runner(leaf: Command, tests: TestFiles) -> list[str]:
    """The files that a test task's own program names, one by one or by their folder."""
    is_a_test_task = any(activity_of(hop.text.rpartition(" ")[2]) is Activity.TEST for hop in leaf.chain[:-1])
    if not (is_a_test_task and _code(leaf) == "program" and tests.snapshot.is_file(leaf.tool)):
        return []
    named = re.findall(r"(?<![\w.-])[\w.-]+(?:/[\w.-]+)+", _own_code(tests.snapshot, leaf.tool).code)
    paths = {under(leaf.cwd, name.removeprefix("./")) for name in named}
    return [path for path in tests.under(leaf.cwd) if path in paths or parent(path) in paths]


def starter_among(run_by_ci: Sequence[str], tests: TestFiles) -> str:
    """A test, or a helper beside it, that starts a runner. The other tests of its project may be its input."""
    some = run_by_ci[:_MOST_TESTS_READ] if tests.language is JAVASCRIPT else ()
    beside = (
        under(folder, name) for folder in sorted(set(map(parent, some))) for name in tests.snapshot.children(folder)
    )
    helpers = (path for path in beside if basename(path).startswith(("util", "helper")))
    return next((p for p in (*some, *helpers) if _STARTS_A_RUNNER.search(tests.snapshot.read_bytes(p) or b"")), "")


def _code(leaf: Command) -> str:
    return leaf.opaque.code.removeprefix("opaque.") if leaf.opaque else ""


def _says_test(*texts: str) -> bool:
    return any(word in _TESTING for text in texts for word in words_of(text[:200]))


def _may_run(step: Step, leaf: Command, tests: TestFiles) -> bool:
    code, program = _code(leaf), basename(leaf.tool)
    tasks = [arg for arg in leaf.args if not arg.startswith("-")]
    if code in _TEXT_TO_SEARCH:
        return _text_may_run(step, leaf, tests)
    if code == "remote-workflow":
        words = set(words_of(program.partition(".")[0]))
        return _OTHER_WORK.isdisjoint(words) and (words <= _ANY_WORK or not words.isdisjoint(("test", "tests", "ci")))
    if leaf.tool == PIPELINE or code == "too-long":
        return True
    if program == "nix":
        recipes = (tests.snapshot.text(path) or "" for path in tests.snapshot.files if path.endswith(".nix"))
        return bool({"build", "check"} & set(tasks)) and any(_starts(text, tests.language) for text in recipes)
    if program not in ("tox", "nox", "gradle", "mvn") and _starts(str(leaf), tests.language):
        return True
    if not code:  # a tool that nothing is known of
        return _is_unknown_runner(leaf, tests)
    if "$" in leaf.tool or code in ("no-file", "sourced-file"):
        is_called_so = activity_of(step.name) is Activity.TEST and program.startswith("$") and not leaf.args
        return is_called_so or _says_test(*tasks[:1]) or (program.endswith(".sh") and _says_test(program))
    return _task_may_test(leaf, tests, is_testing=_says_test(*leaf.args))


def _text_may_run(step: Step, leaf: Command, tests: TestFiles) -> bool:
    """What cannot be parsed can still be searched."""
    snapshot, hop = tests.snapshot, leaf.chain[-1]
    if _code(leaf) == "remote-action":
        if not _OTHER_WORK.isdisjoint(words_of(leaf.tool.partition("/")[2])):
            return False
        if _says_test(leaf.tool.partition("/")[2], *leaf.args) or "ci" in leaf.args:
            return True
    if snapshot.is_file(leaf.tool):
        text = snapshot.text(leaf.tool) or ""
    elif _code(leaf) == "inline-code" and leaf.args[:1] in (("-c",), ("-e",)) and "$" not in str(leaf):
        text = str(leaf)  # the step's other commands speak for themselves
    elif hop.path == step.path:
        text = "\n".join(step.lines(snapshot))
    elif own := _step_of_action(snapshot, hop.place):
        text = own
    elif _says_test(str(leaf), step.name):
        text = snapshot.text(hop.path) or ""
    else:
        text = str(leaf)
    text = re.sub(r"(?m)^[ \t-]*(?:#|name:|echo ).*", "", text)
    calls_a_task = re.search(r"\b(?:make|just|task|mise run) [\w:-]*test|test[\w-]*\.(?:sh|ps1)\b", text)
    return bool(calls_a_task) or _starts(text, tests.language)


def _step_of_action(snapshot: Snapshot, place: Place) -> str:
    """The other steps of a composite action are followed, and speak for themselves."""
    steps = snapshot.yaml(place.path)["runs"]["steps"] if basename(place.path) in _ACTION_FILES else ()
    own = next((step for step in steps if step.line <= place.line <= step.end_line), None)
    return "\n".join((snapshot.text(place.path) or "").split("\n")[own.line - 1 : own.end_line]) if own else ""


def _task_may_test(leaf: Command, tests: TestFiles, *, is_testing: bool = False) -> bool:
    program = basename(leaf.tool)
    if (program in _NODE_RUNNERS and tests.language is not JAVASCRIPT) or (
        program in _PYTHON_RUNNERS and tests.language is not PYTHON
    ):
        return False
    tasks = [arg for arg in leaf.args if not arg.startswith("-") and arg not in ("run", "xtask", "make")]
    is_open = not tasks or is_umbrella(tasks[0]) or any(word.startswith("$") for word in tasks[:2])
    is_open |= _code(leaf) == "tox-environments"
    if program == "cargo":
        is_testing, is_open = (leaf.args[:1] != ("run",) and (is_testing or is_open),) * 2
    paths = (under(leaf.cwd, name) for name in _TASK_FILES.get(program, "").split())
    texts = [OwnCode(tests.snapshot, path).code for path in paths if tests.snapshot.exists(path)]
    if texts and not any(re.search(r"(?m)^(?:-?s?include|mod )|^import ['\"]", text) for text in texts):
        return (is_testing or is_open or program == "nox") and any(_starts(text, tests.language) for text in texts)
    is_task_runner = program in (*_NODE_RUNNERS, *_PYTHON_RUNNERS, *_TASK_FILES, *names_in("runners-not-followed"))
    return is_task_runner and program not in ("gradle", "mvn", "rake") and (is_testing or is_open)


def _is_unknown_runner(leaf: Command, tests: TestFiles) -> bool:
    """A toolchain's plugin such as `dotnet retest`, a program that a package tells to `test`, or one given tests."""
    if leaf.args and leaf.args[0].endswith("test") and _starts(f"{leaf.tool} test", tests.language):
        return True
    is_in_a_manifest = bool(leaf.chain and re.search(tests.language.manifests, basename(leaf.chain[-1].path)))
    if is_in_a_manifest and _says_test(*leaf.args[:1]):
        return True
    paths = (located(leaf.cwd, arg) for arg in leaf.args[:20] if re.search("test|spec", arg) and arg[0] != "-")
    return "test" in leaf.tool and any(tests.under(path) for path in paths if path)


def _starts(text: str, language: Language) -> bool:
    return re.search(language.started_by, _plain(text)) is not None


@lru_cache(maxsize=64)
def _plain(text: str) -> str:
    """`spawn("npm", ["test"])` reads as a command line."""
    return re.sub(r"""["'`,\[(][\s"'`,\[(]*""", " ", _INSTALLS.sub("", text))


def _by_own_program(leaf: Command, here: Sequence[str], tests: TestFiles) -> Iterator[Sequence[str]]:
    snapshot, operands = tests.snapshot, [arg for arg in leaf.args[:50] if not arg.startswith("-")]
    name = " ".join([basename(leaf.tool).partition(".")[0], *filter(str.isalpha, leaf.args[:1])])
    is_named_so = _says_test(name, basename(parent(leaf.tool))) or is_umbrella(name)
    is_named_so &= _OTHER_WORK.isdisjoint(set(words_of(name)) - {"coverage", "docker"})
    is_named_so &= words_of(name)[:1] not in _ABOUT_TESTS or len(words_of(name)) < 3
    own, answers = answers_for(replace(leaf, opaque=None), snapshot)
    if own is tests and answers:  # a wrapper, such as `with-mock.py go test ./s3`
        yield from (each.files for each in answers if not isinstance(each, Left))
        return
    if not is_named_so and activity_of(name) not in (Activity.UNKNOWN, Activity.LINT):
        return
    code = _own_code(snapshot, leaf.tool)
    if is_named_so:
        yield from (tests.under(path) for word in operands if (path := located(leaf.cwd, word)))
        is_own_language = snapshot.is_dir(leaf.tool) or leaf.tool.rpartition(".")[2] in tests.language.suffixes.split()
        finds_tests = is_own_language and re.search(r"[._]test\b|\btest_|[._]spec\b|tests?[/'\"]", code.code)
        is_tied = finds_tests or _starts(f"{name}\n{code.code}", tests.language)  # `pnpm.py test` wraps pnpm
    else:
        is_tied = code.starts_processes and _starts(_near_processes(code.code), tests.language)
    is_tied = is_tied or (
        tests.language is PYTHON and bool(re.search(r"unittest\.(?:main|\w*TestLoader)\b", code.code))
    )
    if is_tied or _starts(" ".join(leaf.args), tests.language):
        home = tests.project_of(leaf.tool)
        is_a_packages_own = len(home) > len(leaf.cwd) and basename(home) not in ("scripts", "tools")
        yield _akin(tests.under(home) if is_a_packages_own and not snapshot.is_dir(leaf.tool) else here, name)


@per_snapshot
def _own_code(snapshot: Snapshot, path: str) -> OwnCode:
    return OwnCode(snapshot, path)


def _near_processes(code: str) -> str:
    """A program with other work may name a runner in a list or a message."""
    return "\n".join(re.findall(r"(?:exec|spawn|run|Command|call|system|Popen|\$`)\w*\W(?:.*\n?){1,3}", code))


def _akin(files: Sequence[str], name: str) -> Sequence[str]:
    """`test-plugins` runs those in `plugins/`, and `cypress` those in `cypress/`, if there are any."""
    for word in (word for word in words_of(name) if word not in _NO_SUBJECT):
        marks = (f"/{word}/", f".{word}.", f"/{word}-tests/", *([".cy."] if word == "cypress" else []))
        if found := [path for path in files if any(mark in f"/{path}" for mark in marks)]:
            return found
    return files


def _by_container(leaf: Command, here: Sequence[str], tests: TestFiles) -> Iterator[Sequence[str]]:
    words = set(leaf.args)
    waits = not words.isdisjoint(("run", "exec", "--exit-code-from", "--abort-on-container-exit"))
    waits &= words.isdisjoint(("-d", "--detach"))
    given = read_options(leaf.args, "-e --env --env-file -v --volume --name -w --network", anywhere=True).operands
    if waits and _says_test(*(given[given.index("exec") + 2 :][:2] if "exec" in given else given[-3:])):
        yield here
    if waits or "build" in words or "/" in leaf.tool:
        yield from _in_container_files(tests.snapshot, tests, waits)


@per_snapshot
def _in_container_files(snapshot: Snapshot, tests: TestFiles, is_started: bool) -> list[Sequence[str]]:
    """Which file a step uses is not followed, so each that runs tests speaks for those of its project."""
    found: list[Sequence[str]] = []
    for path in _container_files(snapshot):
        lines = _STARTS_IN_A_CONTAINER.findall(snapshot.text(path) or "")
        commands = "\n".join(line for line in lines if is_started or line.startswith("RUN"))
        if _starts(commands, tests.language) and not re.search(r"skipTests|test\.skip|-x test", commands):
            found += [] if is_set_aside(path, tests) else [tests.under(tests.project_of(path))]
    return found


@per_snapshot
def _container_files(snapshot: Snapshot) -> list[str]:
    paths = (path for path in snapshot.files if "erfile" in path or "compose" in path)
    return list(filter(_CONTAINER_FILE.search, paths))[:_MAX_CONTAINER_FILES]
