"""Sorts each test file into run, perhaps run and never run, and finds the cause of the last."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator

from loopdiscovery.assets.checks.suites.collection import TAKES_NOTHING, Answer, Doubted, Left, Limit, Taken
from loopdiscovery.assets.checks.suites.collector import answers_for
from loopdiscovery.assets.checks.suites.definitions import definition_of, runner_of, usual_runner
from loopdiscovery.assets.checks.suites.hidden import hidden_runs, is_called_the_tests, starter_among
from loopdiscovery.assets.checks.suites.index import TestFiles, find_test_files
from loopdiscovery.assets.checks.suites.languages import LANGUAGES, RUST
from loopdiscovery.assets.checks.suites.registry import RUNNERS
from loopdiscovery.assets.checks.suites.set_aside import (
    NEED_SERVERS,
    is_a_test,
    is_opt_in,
    is_orphaned,
    is_set_aside,
    kept_for_hand,
    label_words,
    starts_its_servers,
    why_by_hand,
)
from loopdiscovery.assets.checks.suites.starters import Starter, Starters, can_run
from loopdiscovery.assets.checks.suites.suite import Gap, Run, Suite
from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import ancestors, basename, is_within, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.names import suites_in, words_of

_NO_STEP = Left(Limit.NO_STEP)
_MOST_RUNS_IN_A_FOLDER = 20
_A_WHOLE_SUITE = 5
_SAYS_TESTS_ARE_OFF = r"(?i)#.*\btests? (?:\w+ ){0,2}(?:disabled|skipped|excluded|flaky|broken)"
# Where a script runs the files that these leave out, they are that script's, and no step calls it.
_OF_ANOTHER_RUN = (Limit.PATTERN, Limit.SETTING)


def find_suites(
    snapshot: Snapshot, gates: Gates, expander: Expander, is_excluded: Callable[[str], bool]
) -> list[Suite]:
    jobs = [gate for gate in gates.gates if not gate.is_git_hook]
    everything = (Run(gate, step, leaf) for gate in jobs for step in gate.steps for leaf in step.leaves)
    runs: dict[Hashable, Run] = {}
    for run in sorted(everything, key=_weakness):
        runs.setdefault((run.step.path, run.step.line, run.leaf.tool, run.leaf.args, run.leaf.cwd, run.leaf.env), run)
    answered = [(run, *answers_for(run.leaf, snapshot)) for run in runs.values() if _may_test(run.leaf)]
    # A workflow may call one of the repository's own by its full name, and that one is read already.
    called = tuple({f"/{snapshot.name}/{gate.path}" for gate in jobs if gate.wired})
    others = [run for run, _, answers in answered if run.gate.wired and not (answers or run.leaf.tool.endswith(called))]
    explained = {run.place for run, _, answers in answered if answers or run.leaf.use.activity is Activity.TEST}
    unaccounted = [run for run in others if run.place not in explained and is_called_the_tests(run.step, run.leaf)]
    suites: list[Suite] = []
    starters, in_hooks = Starters(snapshot, expander), _run_by_hooks(snapshot, gates)
    excuses = [each for path in sorted({gate.path for gate in gates.gates}) for each in _excuses_in(path, snapshot)]
    for tests in find_test_files(snapshot).values():
        own_runs = [(run, answers) for run, own, answers in answered if own is tests]
        suites += _Comparison(tests, own_runs, others, unaccounted, starters, in_hooks, excuses).suites(is_excluded)
    return suites


def _excuses_in(path: str, snapshot: Snapshot) -> Iterator[tuple[Place, str]]:
    for number, line in enumerate((snapshot.text(path) or "").split("\n"), 1):
        if "#" in line and re.search(_SAYS_TESTS_ARE_OFF, line):
            yield Place(path, number), line


def _may_test(leaf: Command) -> bool:
    """Dart's package manager also starts a package's programs."""
    return not leaf.activity.is_chore or (leaf.args[:1] == ("pub",) and "run" in leaf.args[:3])


def _weakness(run: Run) -> tuple[bool, ...]:
    return not run.can_stop_a_change, not run.gate.wired, "pull_request" not in run.gate.events


def _run_by_hooks(snapshot: Snapshot, gates: Gates) -> dict[tuple[str, str], Place]:
    """By file and runner. A hook that picks files as it runs picks them from its own project."""
    found: dict[tuple[str, str], Place] = {}
    hooks = (gate for gate in gates.gates if gate.is_git_hook and gate.wired)
    for run in (Run(gate, step, leaf) for gate in hooks for step in gate.steps for leaf in step.leaves):
        tests, answers = answers_for(run.leaf, snapshot)
        for each in (each for each in answers if not isinstance(each, Left)):
            own = (path for path in each.files if tests and tests.project_of(path) == run.leaf.cwd)
            found |= {(path, each.tool): run.place for path in (each.files if isinstance(each, Taken) else own)}
    return found


class _Comparison:
    """For one language. Runs that can stop a change come first, so the first to take a file is its best."""

    def __init__(
        self,
        tests: TestFiles,
        answered: list[tuple[Run, list[Answer]]],
        others: list[Run],
        unaccounted: list[Run],
        starters: Starters,
        in_hooks: dict[tuple[str, str], Place],
        excuses: list[tuple[Place, str]],
    ) -> None:
        self._starters, self._in_hooks, self._excuses = starters, in_hooks, excuses
        self._runners: dict[int, str] = {}  # by the id of a run; none for a file that is run as a program
        self._tests = tests
        self._taken: dict[str, tuple[Run, str]] = {}
        self._doubts: dict[str, Doubted] = {}
        self._switched_off: dict[str, Run] = {}
        self._runs_in: dict[tuple[str, str], dict[Place, Run]] = defaultdict(dict)  # by project and tool
        self._near: dict[str, list[tuple[Run, list[Left]]]] = defaultdict(list)  # by each folder above a run's files
        self._sizes: Counter[int] = Counter()  # how many files each run takes, by its id
        self._others, self._unaccounted = others, unaccounted
        self._misread: list[tuple[Run, Doubted]] = []
        for run, answers in answered:
            self._add(run, answers)
            self._runners[id(run)] = next((each.tool for each in answers if not isinstance(each, Left)), "")
        busy = set(map(tests.project_of, self._taken if self._misread else ()))
        for run, doubted in self._misread:
            self._doubt(run, doubted._replace(files=[p for p in doubted.files if tests.project_of(p) not in busy]))
        for run in others:
            if run.leaf.tool in tests:  # a test file that is run as a program
                self._add(run, [Taken([run.leaf.tool], self._tool_of(run.leaf.tool))])

    def _add(self, run: Run, answers: list[Answer]) -> None:
        folders = {run.leaf.cwd}
        for answer in answers:
            if not run.gate.wired:
                self._switched_off |= dict.fromkeys(() if isinstance(answer, Left) else answer.files, run)
            elif isinstance(answer, Doubted) and answer.why == TAKES_NOTHING:
                self._misread.append((run, answer))
            elif isinstance(answer, Doubted):
                self._doubt(run, answer)
            elif isinstance(answer, Taken):
                self._taken |= {path: (run, answer.tool) for path in answer.files if path not in self._taken}
                self._sizes[id(run)] += len(answer.files)
                for folder in set(map(parent, answer.files)):
                    folders.add(folder)
                    self._runs_in[parent(self._tests.manifest_above(folder)), answer.tool].setdefault(run.place, run)
        limits = [answer for answer in answers if isinstance(answer, Left)]
        entered: set[str] = set()
        for folder in folders if answers and run.gate.wired else ():
            while folder not in entered:
                entered.add(folder)
                self._near[folder] += [(run, limits)] if len(self._near[folder]) < _MOST_RUNS_IN_A_FOLDER else []
                folder = parent(folder)

    def _doubt(self, run: Run, doubted: Doubted) -> None:
        doubted = doubted._replace(why=Reason("suite.doubt", place=run.place, why=doubted.why))
        self._doubts |= {path: doubted for path in doubted.files if path not in self._doubts}

    def suites(self, is_excluded: Callable[[str], bool]) -> Iterator[Suite]:
        tests = self._tests
        paths = [p for p in tests.paths if not is_excluded(p) and (p in self._taken or not is_set_aside(p, tests))]
        if any(path not in self._taken and path not in self._doubts for path in paths):
            self._look_for_hidden_runs()
        groups = defaultdict(list)
        for path in filter(self._counts, paths):
            groups[tests.project_of(path), self._tool_of(path)].append(path)
        for (folder, tool), files in groups.items():
            self._doubt_inputs(files)
            yield self._suite(folder, tool, files)

    def _look_for_hidden_runs(self) -> None:
        for run in () if self._taken else self._unaccounted:
            why = Reason("suite.not-followed", command=str(run.leaf), cause=run.leaf.opaque)
            self._doubt(run, Doubted(self._tests.under(run.leaf.cwd), why))
        for run in {
            (run.leaf.tool, run.leaf.args, run.leaf.cwd, run.leaf.chain[-1]): run for run in self._others
        }.values():
            if run.leaf.tool not in self._tests or not is_a_test(run.leaf.tool, self._tests):  # as `run_test.py`
                for doubted in hidden_runs(run.step, run.leaf, self._tests):
                    self._doubt(run, doubted)

    def _doubt_inputs(self, files: list[str]) -> None:
        taken = [path for path in files if path in self._taken]
        busy = set(map(parent, taken))
        apart = [path for path in files if parent(path) not in busy and path not in self._doubts]
        if apart and (starter := starter_among(taken, self._tests)):
            self._doubt(self._taken[taken[0]][0], Doubted(apart, Reason("suite.started-by-a-test", path=starter)))

    def _counts(self, path: str) -> bool:
        """A name or a runner is trusted where nothing is to be reported, so that few files need be read."""
        if self._tests.language is not RUST and (path in self._taken or path in self._doubts):
            return path in self._tests.named or path in self._taken
        return is_a_test(path, self._tests)

    def _tool_of(self, path: str) -> str:
        if path in self._taken:
            return self._taken[path][1]
        if path in self._doubts and self._doubts[path].tool:
            return self._doubts[path].tool
        own = runner_of(path, self._tests, may_read=path not in self._doubts)
        project = self._tests.project_of(path)
        in_ci = (tool for tool in _TOOLS[self._tests.language] if (project, tool) in self._runs_in)
        in_ci = (tool for tool in in_ci if tool != "playwright test" or parent(path) in self._near)
        return own or next(in_ci, "") or usual_runner(self._tests.snapshot, self._tests, project)

    def _suite(self, folder: str, tool: str, files: list[str]) -> Suite:
        defined_at, command = definition_of(self._tests, folder, tool, files[0])
        untaken = [path for path in files if path not in self._taken]
        suite = Suite(
            tool=tool,
            folder=folder,
            defined_at=defined_at,
            command=command,
            file_count=len(files),
            held=sum(self._taken[path][0].can_stop_a_change for path in files if path in self._taken),
            runs=tuple(self._runs_in.get((folder, tool), {}).values()),
            doubt=next((self._doubts[path].why for path in untaken if path in self._doubts), None),
            gaps=(),
        )
        unrun = [path for path in untaken if path not in self._doubts]
        return replace(suite, gaps=tuple(self._gaps(suite, files, unrun))) if unrun else suite

    def _gaps(self, suite: Suite, files: list[str], unrun: list[str]) -> Iterator[Gap]:
        tests, reasons = self._tests, self._reasons_by_hand(suite, files, unrun)
        wanted = {path for path in unrun if not reasons[path]}
        starters = self._starters.of(unrun, wanted, suite.tool, suite.folder, tests)
        ordinary = {starters.get(path) for path in wanted}
        sizes = Counter(each for each in starters.values() if each not in ordinary)
        causes: dict[Hashable, list[Gap]] = defaultdict(list)
        for path in unrun:
            gap = self._gap_of(path, suite, starters.get(path, Starter()), reasons[path])
            if sizes[gap.starter] >= _A_WHOLE_SUITE and _is_scripted_system_suite(gap):
                gap = replace(gap, by_hand=None, needs_set_up=gap.by_hand)
            why, step = gap.by_hand and gap.by_hand.code, gap.left is _NO_STEP and gap.starter
            causes[gap.place, gap.left.limit, gap.left.name, why, bool(gap.needs_set_up), step].append(gap)
        busy = {parent(path) for path in files if path in self._taken}
        for found in causes.values():
            paths = [gap.files[0] for gap in found]
            yield replace(
                found[0],
                files=tuple(paths),
                paths=tests.summarised(paths, suite.folder),
                cases=sum(len(re.findall(tests.language.declares, tests.source(path))) for path in paths[:10]),
                needs_docker=any(gap.needs_docker for gap in found),
                has_neighbours=not busy.isdisjoint(map(parent, paths)),
            )

    def _reasons_by_hand(self, suite: Suite, files: list[str], unrun: list[str]) -> dict[str, Reason | None]:
        balance: Counter[str] = Counter()
        for path in files:
            labels = {*label_words(path, suite.folder), *suite.tool.split()[:1]}
            balance.update(dict.fromkeys(labels, 1 if path in self._taken else -1))
        reasons = {path: why_by_hand(path, self._tests, +balance) for path in unrun}
        if said := self._said_to_be_off(suite):
            return dict.fromkeys(unrun, said)
        secrets = [why for why in reasons.values() if why and why.code == "suite.needs-secret"]
        # Where most read a secret, the rest get it through a helper.
        return dict.fromkeys(unrun, secrets[0]) if 2 * len(secrets) > len(files) else reasons

    def _said_to_be_off(self, suite: Suite) -> Reason | None:
        """A comment in CI or in a Git hook, on a project of which no test runs."""
        own = words_of(basename(suite.folder))[-1:] if not suite.runs else ()
        for place, comment in self._excuses if own else ():
            if re.search(rf"(?i)\b{own[0]}\W+(?:\w+ )?tests?\b", comment):
                return Reason("suite.said-to-be-off", place=place)
        return None

    def _gap_of(self, path: str, suite: Suite, starter: Starter, own_reason: Reason | None) -> Gap:
        run, left = self._cause(path, suite.folder)
        if left is _NO_STEP and (own := next((run for run in suite.runs if id(run) in self._runners), None)):
            run, left = own, Left(Limit.PATTERN)
        # The settings of an end-to-end run exclude the unit tests because those have a script of their own.
        if (
            starter.script
            and left.limit is Limit.EXCLUDED
            and left.place
            and suites_in(left.place.path) - suites_in(path)
        ):
            left = _NO_STEP
        by_hand = self._on_purpose(path, suite.tool, left) or own_reason
        if starter.script and left.limit in _OF_ANOTHER_RUN:
            left = _NO_STEP
        if run and left is not _NO_STEP:
            place = left.place or Place(run.leaf.chain[-1].path, run.leaf.chain[-1].line)
        else:
            place = starter.script or (run.place if run else suite.defined_at)
        needs_docker = by_hand is not None and _is_about_servers(by_hand) and starts_its_servers(path, self._tests)
        is_orphan = left.limit is Limit.BUILD_TAG and is_orphaned(left.name, path, self._tests)
        if needs_docker or is_orphan:
            by_hand = own_reason if own_reason and not (needs_docker and _is_about_servers(own_reason)) else None
        return Gap(
            language=self._tests.language,
            tool=suite.tool,
            folder=suite.folder,
            files=(path,),
            paths=(path,),
            run=run,
            left=left,
            place=place,
            starter=starter,
            by_hand=by_hand,
            needs_docker=needs_docker,
            is_forgotten=needs_docker or is_orphan or left.limit is Limit.UNMARKED,
        )

    def _cause(self, path: str, project: str) -> tuple[Run | None, Left]:
        """The limit of the run that takes the nearest files, or else that run alone."""
        nearest, written_for = None, runner_of(path, self._tests, may_read=True)
        for folder in ancestors(path):
            near = self._near.get(folder, ())
            nearest = nearest or next((run for run, _ in near), None)
            able = (each for each in near if can_run(self._runners.get(id(each[0]), ""), written_for, self._tests))
            found = [(run, left) for run, limits in able for left in limits if self._explains(run, left, path, project)]
            if found:
                return min(found, key=lambda each: self._precedence(*each))
        return nearest, _NO_STEP

    def _precedence(self, run: Run, left: Left) -> tuple[bool, int, bool, bool]:
        """New files join the run that takes most. A job that measures coverage follows the main one."""
        is_meant = left.limit in (Limit.EXCLUDED, Limit.BUILD_TAG, Limit.TAG, Limit.PROJECT)
        return not is_meant, -self._sizes[id(run)], "cov" in " ".join(run.leaf.args[:2]), left.files is None

    def _explains(self, run: Run, left: Left, path: str, project: str) -> bool:
        if not (is_within(path, left.folder) and (left.files is None or path in left.files)):
            return False
        # A list of paths is not where a project with packages of its own belongs.
        is_a_list = left.limit in (Limit.OPERANDS, Limit.SETTING, Limit.SELECTION) and left.name != "testpaths"
        is_a_list &= left.limit is not Limit.SELECTION or left.files is None
        return not is_a_list or is_within(run.leaf.cwd, project) or self._takes_from(run, project)

    def _takes_from(self, run: Run, project: str) -> bool:
        return any(each is run for each, _ in self._near.get(project, ()))

    def _on_purpose(self, path: str, tool: str, left: Left) -> Reason | None:
        if path in self._switched_off:
            return Reason("suite.job-is-off", place=self._switched_off[path].place)
        if (path, tool) in self._in_hooks:
            return Reason("suite.in-a-hook", place=self._in_hooks[path, tool])
        if left.limit is Limit.TAG or (left.limit is Limit.BUILD_TAG and is_opt_in(left.name, path, self._tests)):
            return Reason("suite.opt-in-tag", tag=left.name)
        if left.limit is Limit.PROJECT and (word := kept_for_hand(left.name)):
            return Reason("suite.opt-in-tag", tag=word)
        return Reason("suite.excluded-by-name") if left.limit is Limit.EXCLUDED else None


def _is_about_servers(why: Reason) -> bool:
    """Not about a browser, a secret or the time that they take."""
    label = why.args.get("word") or why.args.get("tag")
    return why.code in ("suite.needs-system", "suite.named-for-hand", "suite.opt-in-tag") and label in NEED_SERVERS


def _is_scripted_system_suite(gap: Gap) -> bool:
    """It has a script of its own, and needs servers but no browser or secret."""
    needs_system = gap.by_hand is not None and gap.by_hand.code == "suite.needs-system"
    is_in_a_browser = gap.tool in ("playwright test", "cypress run")
    return needs_system and not is_in_a_browser and gap.starter.script is not None and gap.left is _NO_STEP


_TOOLS = {language: [runner.tool for runner in RUNNERS if runner.language is language] for language in LANGUAGES}
