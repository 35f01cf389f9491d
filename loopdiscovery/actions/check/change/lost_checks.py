"""`lost-check`: CI failed on a check before the change and no longer does. No guide has to name it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loopdiscovery.actions.check.change.edits import Edits
from loopdiscovery.actions.check.change.lost_enforcement import Loss
from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.guidance.enforcing import reasons, scope
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.held_checks import held_by_ci
from loopdiscovery.guidance.enforcing.parts import Ruling, rule_on
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import Enforcement, FindingRule, Severity
from loopdiscovery.repo.paths import is_within
from loopdiscovery.tools.catalogue.entry import Activity

# Flags that pick some of the tests, that leave some out, and that bring in tests which a plain run leaves out.
_NARROWING = ("-m", "-k", "-run", "-t", "--grep", "--project", "--filter", "--test", "--tag", "--group")
_EXCLUDING = ("-skip", "-short", "--ignore", "--deselect", "--exclude", "--lib")
_WIDENING = ("-tags", "--tags", "--features", "-c", "--config")
_WIDENING_SWITCHES = frozenset({"--doc", "--all-features", "--ignored", "--include-ignored"})


class _Lost(NamedTuple):
    run: Run  # in the base
    now: Ruling
    taken: Place | None


class LostChecks:
    def __init__(self, base: Survey, head: Survey, moves: Moves) -> None:
        self._head, self._moves, self._edits = head, moves, Edits(base, head, moves)
        self._old, self._new = base.enforcer.gate_runs.only_ci, head.enforcer.gate_runs.only_ci
        self._was, self._is = self._old.once(held_by_ci), self._new.once(held_by_ci)
        self._pinned = {one.tool for one in head.settings.contracts.gated}
        known = {run.check.key for run in self._was}
        self._newcomers = [run.check for run in self._is if run.check.key not in known]

    def losses(self, fresh: Sequence[Finding], said: Sequence[Loss]) -> Iterator[Loss]:
        """One for each line at fault that neither a new finding nor a duty's loss already stands at."""
        taken = {Place(one.path, one.line) for one in fresh if one.rule is FindingRule.GATE_CANNOT_FAIL}
        told = {Place(loss.finding.path, loss.finding.line) for loss in said}
        tools = {tool for loss in said for tool in loss.tools}
        by_place: dict[Place, list[_Lost]] = defaultdict(list)
        for lost in self._lost():
            at = self._place_of(lost)
            is_told = at in told and lost.now.shortfall is not Shortfall.NOT_RUN  # deleted neighbours share a line
            if at not in taken and not is_told and lost.run.check.key not in tools:
                by_place[at].append(lost)
        for at, group in by_place.items():
            real = [lost for lost in group if lost.now.shortfall]
            yield Loss(self._finding(at, real or group), set(), {lost.run.check.key for lost in real})

    def _lost(self) -> Iterator[_Lost]:
        dropped = Counter(map(_identity, self._was)) - Counter(map(_identity, self._is))
        fewer = Counter(run.check.key for run in self._was) - Counter(run.check.key for run in self._is)
        for run in (run for run in self._was if _identity(run) in dropped):
            if self._is_gone(run.check) or self._is_replaced(run.check):
                continue
            now, taken = self._ruling_now(run.check), self._edits.taken_away(run.leaf.chain, [run.place])
            is_one_fewer = run.check.key in fewer and taken is not None and self._edits.is_dropped(taken)
            if _is_worse(now, rule_on(run.check, None, self._old)) if now.shortfall else is_one_fewer:
                yield _Lost(run, now, taken)

    def _ruling_now(self, check: ToolRun) -> Ruling:
        """The same runner may be left with only another selection of its tests."""
        now = rule_on(check, None, self._new)
        if (
            check.activity is Activity.TEST
            and not now.shortfall
            and not any(_takes_in(r.check, check) for r in now.runs)
        ):
            return Ruling(check, Enforcement.PARTIAL, shortfall=Shortfall.NOT_RUN)
        return now

    def _is_gone(self, check: ToolRun) -> bool:
        """What it checked was deleted or moved along with it."""
        return not any("$" in path or self._head.snapshot.exists(path) for path in check.paths)

    def _is_replaced(self, check: ToolRun) -> bool:
        alike = (new for new in self._newcomers if check.activity in (new.activity, *_also_does(new)))
        return any(scope.share_a_tree(check.leaf.cwd, new.leaf.cwd) for new in alike)

    def _place_of(self, lost: _Lost) -> Place:
        fault = lost.now.fault_at
        if fault and not self._moves.is_unchanged(fault.path):
            return fault
        old = lost.taken or lost.run.place
        return self._moves.place(old) or Place(old.path, 1)

    def _finding(self, at: Place, group: list[_Lost]) -> Finding:
        run, now, taken = group[0]
        tools = tuple(dict.fromkeys(lost.run.check.label for lost in group))
        folders = tuple(sorted({lost.run.leaf.cwd for lost in group}))
        is_doubtful = now.shortfall is Shortfall.UNKNOWN and self._edits.may_have_moved(taken or run.place)
        if not now.shortfall:
            whole = [one for one in now.runs if _has_the_paths(one.check, run.check)]
            effect = Reason("change.one-run-fewer", tools=tools, where=reasons.where(whole or now.runs))
        elif is_doubtful:
            effect = Reason("change.may-have-moved", tools=tools, question=reasons.open_question(now))
        elif now.runs and now.shortfall is not Shortfall.UNKNOWN:
            effect = Reason("change.runs-less", how=reasons.near_miss([now]))
        elif now.enforcement is Enforcement.PARTIAL or self._runs_other_tests(run):
            effect = Reason("change.other-tests", tools=tools)
        else:
            effect = Reason("change.no-longer-runs", tools=tools, folders=folders if all(folders) else ())
        removal = taken and self._edits.removal(taken, run.leaf.chain)
        message = Reason("change.removal" if removal else "change.effect", removal=removal, effect=effect)
        finding = new_finding(FindingRule.LOST_CHECK, at.path, at.line, tools[0], message)
        if is_doubtful or not now.shortfall:
            return replace(finding, severity=Severity.NOTE)
        # A pinned tool that is gone altogether breaks its contract, which says so. Here a part of it is left.
        left = self._pinned & {one.check.key for one in self._is}
        return replace(finding, severity=Severity.ERROR) if any(one.run.check.key in left for one in group) else finding

    def _runs_other_tests(self, lost: Run) -> bool:
        alike = (run for run in self._is if (run.check.key, run.leaf.cwd) == (lost.check.key, lost.leaf.cwd))
        return lost.check.activity is Activity.TEST and any(alike)


def _has_the_paths(run: ToolRun, wanted: ToolRun) -> bool:
    return all(any(is_within(path, folder) for folder in run.paths) for path in wanted.paths)


def _identity(run: Run) -> tuple[object, ...]:
    return run.check.key, run.leaf.cwd, run.leaf.args, tuple(rule.globs for rule in run.gate.filters)


def _is_worse(now: Ruling, before: Ruling) -> bool:
    if before.enforcement is not Enforcement.PARTIAL or now.enforcement is not Enforcement.PARTIAL:
        return before.enforcement in (Enforcement.ENFORCED, Enforcement.PARTIAL)
    return now.shortfall is not before.shortfall or not set(now.missed) <= set(before.missed)


def _takes_in(run: ToolRun, wanted: ToolRun) -> bool:
    if any("$" in arg for arg in (*run.values(*_NARROWING, *_WIDENING), *wanted.values(*_WIDENING))):
        return True
    if any(arg.partition("=")[0] in _EXCLUDING and arg not in wanted.leaf.args for arg in run.leaf.args):
        return False
    picks, wider = set(run.values(*_NARROWING)), {*run.values(*_WIDENING), *run.leaf.args}
    needs = {*wanted.values(*_WIDENING), *_WIDENING_SWITCHES.intersection(wanted.leaf.args)}
    has_it = needs <= wider or "--all-features" in wider or (needs == {"--doc"} and not picks)
    return has_it and (not picks or picks >= (set(wanted.values(*_NARROWING)) or {""}))


def _also_does(check: ToolRun) -> tuple[Activity, ...]:
    """A linter may format too, as Biome does."""
    return (Activity.FORMAT,) if any("format" in key or "fmt" in key for key in check.use.covers) else ()
