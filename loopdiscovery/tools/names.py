"""What the name of a task, script or action says about its work."""

import re
from functools import lru_cache

from loopdiscovery.tools.catalogue.entry import Activity, Mode


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


RUN_WORDS = word_set("run run-script task")  # between a runner and the name of a task

_KEY_WORDS = 10
_WORD = re.compile(r"e2e|i18n|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

# The first row with a word of the name wins: `test-build` tests, `build-docs` builds.
_MEANINGS = (
    (Activity.SHIP, "publish deploy upload notify comment label labeler labeller announce triage stale"),
    (Activity.INSTALL, "install setup bootstrap download fetch cache checkout"),
    (Activity.PLUMBING, "clean cleanup print help banner wait serve start stop copy detect summary"),
    (Activity.TYPECHECK, "typecheck typechecks typechecking typing tsc mypy pyright"),
    (Activity.GENERATE, "generate gen codegen regen regenerate generator generated proto protos protogen"),
    (Activity.FORMAT, "format formatting fmt prettier prettify spotless"),
    (Activity.LINT, "lint lints linter linters linting clippy vet rubocop ktlint detekt checkstyle"),
    (Activity.TEST, "test tests spec specs e2e pytest unittest coverage"),
    (Activity.BUILD, "build compile bundle assemble transpile"),
    (Activity.TYPECHECK, "types type"),
    (Activity.GENERATE, "update sync dump render"),
    (Activity.LINT, "check checks validate validation verify verification audit"),
)
# In the name of a workflow, a job or a step, these say nothing.
_MEANINGS_OF_A_TASK = ((Activity.LINT, "ci fix"), (Activity.SHIP, "release"))
_CHECKING = word_set("check checks verify validate lint diff ensure")
_REWRITING = word_set("fix apply dump write autocorrect")
_UMBRELLA = word_set(
    "all ci check checks verify validate run runner default qa main pr gate gates pipeline driver tasks steps "
    "precommit prepush presubmit preflight"
)
_SUITES = word_set("e2e integration acceptance smoke bench benchmark conformance fuzz")


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def activity_of(name: str) -> Activity:
    words = set(words_of(name))
    activity = _first_meaning(words, _MEANINGS)
    return Activity.TYPECHECK if activity is Activity.TEST and words & {"type", "types"} else activity


def work_of_task(name: str) -> tuple[Activity, Mode]:
    """For a name that someone ran, and so is surely a task's or a script's."""
    words, activity = set(words_of(name)), activity_of(name)
    if activity is Activity.UNKNOWN:
        activity = _first_meaning(words, _MEANINGS_OF_A_TASK)
    is_tidying = "tidy" in words and words.isdisjoint(_CHECKING)
    return activity, Mode.REWRITES if is_tidying else mode_of(name, activity)


def _first_meaning(words: set[str], meanings: tuple[tuple[Activity, str], ...]) -> Activity:
    return next((activity for activity, signs in meanings if not words.isdisjoint(signs.split())), Activity.UNKNOWN)


def mode_of(name: str, activity: Activity) -> Mode:
    words = set(words_of(name))
    rewrites_unasked = activity in (Activity.FORMAT, Activity.GENERATE) and words.isdisjoint(_CHECKING)
    return Mode.REWRITES if rewrites_unasked or words & _REWRITING else Mode.CHECKS


def without_mode(task: str) -> str:
    """One name for a task and its twin: `spotlessApply` and `spotlessCheck`, `format` and `format:check`."""
    words = [word for word in words_of(task) if word not in _REWRITING and word not in ("check", "verify", "ci")]
    if len(words) > 1 and words[-1] == "format":
        words.pop()
    return "-".join(words) or task


def is_umbrella(name: str) -> bool:
    """Whether a name promises no work in particular, and so may stand for any."""
    return set(" ".join(words_of(name)).replace("pre ", "pre").split()) <= _UMBRELLA


def suites_in(text: str) -> frozenset[str]:
    """The kinds of test that a plain test run leaves out."""
    return _SUITES.intersection(words_of(text))


def wording_key(text: str) -> str:
    """The key of a duty that resolves to nothing but its words."""
    return " ".join(re.findall(r"\w+", text.lower())[:_KEY_WORDS]) or text


def mentions(text: str, name: str) -> bool:
    """Whether `name` stands in `text` as a whole word or path."""
    return name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None
