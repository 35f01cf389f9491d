"""pytest's `-m`: a file is passed over when the expression needs a marker that none of its tests can have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Left, Limit, Taken
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.steps import per_snapshot

_MARKER = re.compile(r"\bmark\.(\w+)")
_NEGATED = re.compile(r"\bnot\s+(?:\w+|\([^()]*\))")
_ADDS_MARKERS = re.compile(r"add_marker|applymarker|getattr\((?:pytest\.)?mark")
_INHERITS = re.compile(r"(?m)^class \w+\((?!(?:unittest\.)?TestCase\))|^from \S*test_\w+ import")


def selected_by(expression: str, files: Sequence[str], declared: Sequence[str], tests: TestFiles) -> Iterator[Answer]:
    """`declared` is the setting `markers`."""
    if not (needed := _one_is_needed(expression)):
        yield Taken(files)
        return
    marks = {path: set(_MARKER.findall(tests.source(path))) for path in files}
    lacking = [path for path in files if needed.isdisjoint(marks[path])]
    yield Taken([path for path in files if not needed.isdisjoint(marks[path])])
    helpers = _helpers(tests.snapshot, tests) if lacking else ""
    is_given_elsewhere = _ADDS_MARKERS.search(helpers) or not needed.isdisjoint(_MARKER.findall(helpers))
    are_all_unsure = is_given_elsewhere or lacking == files
    unsure = {path for path in lacking if are_all_unsure or _INHERITS.search(tests.source(path))}
    yield Doubted(sorted(unsure), Reason("suite.computed-argument", word=f"-m {expression}"))
    kinds = set(re.findall(r"(?m)^\s*(\w+)", "\n".join(declared))) - {"unit", "asyncio"}
    by_kind = defaultdict(list)
    for path in (path for path in lacking if path not in unsure):
        by_kind[min(marks[path] & kinds, default="")].append(path)
    for kind, paths in by_kind.items():
        yield Left(Limit.TAG if kind else Limit.UNMARKED, files=frozenset(paths), name=kind or expression)


def _one_is_needed(expression: str) -> set[str]:
    """Empty when a test without markers may be selected, or when that is not plain."""
    plain = _NEGATED.sub("!", expression)
    choices = [set(re.findall(r"\w+", choice)) - {"and"} for choice in re.split(r"\bor\b", plain)]
    is_plain = re.fullmatch(r"[\w\s()!]+", plain) and not re.search(r"\bnot\b", plain)
    return set().union(*choices) if is_plain and all(choices) else set()


@per_snapshot
def _helpers(snapshot: Snapshot, tests: TestFiles) -> str:
    """The code that may mark tests from outside their files."""
    paths = (path for path in snapshot.files if path.endswith(".py") and path not in tests.named)
    return "\n".join(tests.source(path) for path in paths if "test" in path or "plugin" in basename(path))
