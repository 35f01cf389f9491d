"""Rake: the test tasks that the called ones lead to, as far as a Rakefile declares them in the usual ways."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.collection import Answer, Doubted, Left, Limit, Taken, excluded, operands_of
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import RUBY
from loopdiscovery.assets.checks.suites.runners.rspec import specs_under
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import first_file, is_known, moved, nearest_file
from loopdiscovery.tools.names import activity_of, is_umbrella
from loopdiscovery.tools.steps import per_snapshot

_DECLARATION = re.compile(
    r"""^([ \t]*)(?:(?P<kind>[\w:]*(?:TestTask|RSpec::Core::RakeTask))\.(?:new|create)\b|(?:multi)?task\b)"""
    r"""[ (]*(?::?["']?(?P<name>\w+(?::\w+)*))?(?P<rest>.*)""",
    re.MULTILINE,
)
_NAMESPACE = re.compile(r"""^([ \t]*)namespace[ (]+:?["']?(\w+)""", re.MULTILINE)
_GLOB = re.compile(r"""[\w./{},*-]*\*[\w./{},*-]*|[\w./-]+_(?:test|spec)\.rb""")
_MAX_TASKS = 500


class _Task(NamedTuple):
    place: Place
    kind: str  # the class that makes it, for a test task
    needs: list[str]
    body: str


def collect(run: Command, tests: TestFiles) -> Iterator[Answer]:
    rakefile = nearest_file(tests.snapshot, run.cwd, ["Rakefile", "rakefile", "Rakefile.rb"])
    root = run.cwd if rakefile is None else parent(rakefile)
    tasks = _tasks(tests.snapshot, root)
    called = [word.partition("[")[0] for word in operands_of(run.args, "-f -C -r") if "=" not in word] or ["default"]
    reached = list(called)
    for name in reached:
        if name not in tasks or (name in ("default", "test") and _is_rails(tests.snapshot, root)):
            yield from _undeclared(name, root, tests)
        for task in tasks.get(name, ()):
            scope = name.rpartition(":")[0]
            needs = (f"{scope}:{need}" if f"{scope}:{need}" in tasks else need for need in task.needs)
            reached += [need for need in dict.fromkeys(needs) if need not in reached]
            yield from _run_by(task, name, root, tests)
    callers = [task for name in called for task in tasks.get(name, ()) if task.needs and not task.kind]
    for caller in callers[:1]:
        for name in sorted(tasks.keys() - set(reached)):
            answers = (each for task in tasks[name] if task.kind for each in _run_by(task, name, root, tests))
            files = frozenset(path for each in answers for path in each.files)
            yield Left(Limit.TASK, root, files, caller.place, called[0], caller.needs[-1], name)


def _run_by(task: _Task, name: str, root: str, tests: TestFiles) -> Iterator[Taken | Doubted]:
    is_rspec = "RSpec" in task.kind
    lines = [line for line in task.body.split("\n") if "exclude" not in line]
    globs = _GLOB.findall("\n".join(lines))
    is_computed = "#{" in task.body or (not globs and re.search(r"pattern|test_files|test_globs", task.body))
    if not task.kind or is_computed:
        starts_tests = re.search(rf"{RUBY.started_by}|(?:\bsh|system)\W.*\b(?:rake|test)|#.*\]\.invoke", task.body)
        if task.kind or (starts_tests and (activity_of(name) is Activity.TEST or is_umbrella(name))):
            yield Doubted(tests.under(root), Reason("suite.task-is-code", task=name))
    elif globs:
        yield Taken([path for glob in globs for path in tests.matching(moved(root, glob))], "rspec" * is_rspec)
    elif is_rspec:
        yield Taken(specs_under(tests, under(root, "spec")), "rspec")
    else:
        yield Taken(tests.matching(under(root, "test/test*.rb" if task.kind == "Rake::TestTask" else "test")))


def _undeclared(name: str, root: str, tests: TestFiles) -> Iterator[Answer]:
    """Rails and rspec-rails bring their own tasks, and other gems may."""
    verb, _, part = name.removeprefix("app:").partition(":")
    if verb not in ("test", "spec", "default") or not _is_rails(tests.snapshot, root):
        if not is_known(name) or is_umbrella(name) or re.search(r"(?:^|[:_])(?:r?spec|(?:mini)?test)s?(?:$|:)", name):
            yield Doubted(tests.under(root), Reason("suite.task-is-code", task=name))
        return
    if verb != "test":
        yield Taken(specs_under(tests, under(root, f"spec/{part}")), "rspec")
    if verb != "spec":
        apart = [] if part not in ("", "db") else tests.under(under(root, "test/system"))
        folder = under(root, "test" if part in ("", "all", "db") else f"test/{part}")
        yield Taken(sorted(set(tests.under(folder)).difference(apart)))
        yield excluded(apart)


def _is_rails(snapshot: Snapshot, root: str) -> bool:
    return bool(first_file(snapshot, root, ["config/application.rb", "bin/rails"]))


@per_snapshot
def _tasks(snapshot: Snapshot, root: str) -> dict[str, list[_Task]]:
    extras = (
        path for folder in ("lib/tasks", "rakelib", "tasks") for path in snapshot.files_under(under(root, folder))
    )
    own = first_file(snapshot, root, ["Rakefile", "rakefile", "Rakefile.rb"]) or ""
    tasks = defaultdict(list)
    for path in (own, *(path for path in extras if path.endswith(".rake"))):
        text = re.sub(r"(?m)^[ \t]*#.*", "", snapshot.text(path) or "")
        for found in islice(_DECLARATION.finditer(text), _MAX_TASKS):
            kind, rest = found["kind"] or "", found["rest"]
            name = found["name"] if found["name"] not in (None, "do") else "spec" if "RSpec" in kind else "test"
            has_block = re.search(r"\bdo\b|\[\s*$", found[0])
            end = re.compile(rf"^{found[1]}(?:end\b|\])|\Z", re.MULTILINE).search(text, found.end())
            body = text[found.start("rest") : end.end() if end and has_block else found.end()]
            listed = re.split(r"\bdo\b|\{", body)[0] if re.match(r"""["']?\s*(?::|=>|,.*=>)""", rest) else ""
            needs = re.findall(r"\w+(?::\w+)*", re.sub(r"%[iwIW]", "", listed))
            needs += re.findall(r"""Task\[:?["']?([\w:]+)["']?\]\.(?:invoke|execute)""", body)
            place = Place(path, text.count("\n", 0, found.start()) + 1)
            tasks[":".join([*_namespaces(text[: found.start()], len(found[1])), name])].append(
                _Task(place, kind, needs, body)
            )
    return dict(tasks)


def _namespaces(before: str, indent: int) -> list[str]:
    """Those that are still open, going by indentation."""
    names: list[str] = []
    for found in reversed(list(_NAMESPACE.finditer(before))):
        if len(found[1]) < indent and f"\n{found[1]}end" not in before[found.end() :]:
            names, indent = [found[2], *names], len(found[1])
    return names
