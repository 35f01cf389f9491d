"""Picks the one Reason that says why a verdict is what it is."""

import re
from collections.abc import Iterable, Sequence

from loopdiscovery.guidance.enforcing.demands import SNAPSHOTS, Demand
from loopdiscovery.guidance.enforcing.gate_runs import AGENT_HOOK, Run
from loopdiscovery.guidance.enforcing.parts import Ruling
from loopdiscovery.guidance.enforcing.scope import suites_of
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename
from loopdiscovery.tools.catalogue.entry import Activity, Mode

_LOOKS_LIKE_A_CHECK = (Shortfall.SWALLOWED, Shortfall.NARROW_DIFF, Shortfall.NOT_COMPARED, Shortfall.FILTERED)
# The arguments in which two Reasons of one code may differ, and still be said in one breath.
_JOINABLE = {
    "verdict.checked": ("where", "tools"),
    "verdict.never-run": ("commands",),
    "verdict.tool-never-run": ("commands", "tools"),
}


def reason(demand: Demand, rulings: Sequence[Ruling]) -> Reason:
    """That of the worst sure gap, or else of the first doubt, or else what holds it all."""
    gaps = [ruling for ruling in rulings if ruling.shortfall not in (None, Shortfall.UNKNOWN)]
    if gaps:
        # A step that only seems to check is the worse fault, and the one that a handoff is named for.
        worst = next((one for one in gaps if one.shortfall in _LOOKS_LIKE_A_CHECK), gaps[0])
        alike = [ruling for ruling in gaps if ruling.shortfall is worst.shortfall]
        return near_miss(alike) if alike[0].runs else _never_run(demand, alike)
    if doubtful := next((ruling for ruling in rulings if ruling.shortfall), None):
        return Reason("verdict.cannot-tell", question=open_question(doubtful))
    if demand.key == SNAPSHOTS:
        return Reason("verdict.snapshots-compared", where=where(rulings[0].runs))
    runs = [ruling.runs[0] for ruling in rulings]
    return Reason("verdict.checked", where=where(runs), tools=_labels(runs))


def together(reasons: Sequence[Reason]) -> Reason:
    """One line for several commands: those that fare like the first are named with it, and the rest counted."""
    first, *rest = dict.fromkeys(reasons)
    lists = _JOINABLE.get(first.code, ())
    same = {name: value for name, value in first.args.items() if name not in lists}
    alike = [each for each in (first, *rest) if each.code == first.code and same.items() <= each.args.items()]
    joined = {name: tuple(dict.fromkeys(item for each in alike for item in each.args[name])) for name in lists}
    lead, more = Reason(first.code, **same, **joined), 1 + len(rest) - len(alike)
    return Reason("verdict.and-more", first=lead, more=more) if more else lead


def shown(demand: Demand) -> str:
    """Its command, without the variables that are set before it."""
    return re.sub(r"^(?:\w+=\S* +)+", "", demand.command.text)


def open_question(ruling: Ruling) -> Reason:
    run = ruling.runs[0]
    if run.check.key == ruling.wanted.key and run.check.mode is Mode.REWRITES:
        return Reason("verdict.whether-leaves-changes", step=step_name(run))
    return Reason(
        "verdict.whether-does-the-work" if run.check.is_catalogued else "verdict.whether-runs",
        step=step_name(run),
        tool=ruling.wanted.label,
    )


def step_name(run: Run) -> Reason:
    return Reason("verdict.step", tool=run.check.label, where=where([run]))


def where(runs: Iterable[Run]) -> tuple[Place | Reason, ...]:
    """The first step in each file."""
    places: dict[str, Place | Reason] = {}
    for run in runs:
        if run.gate.system == AGENT_HOOK:
            places.setdefault(run.gate.name, Reason("verdict.agent-hook", event=run.gate.name))
        else:
            places.setdefault(run.step.path, Place(short_path(run.step.path), run.step.line))
    return tuple(places.values())


def short_path(path: str) -> str:
    return basename(path) if path.startswith(".github/workflows/") else path


def _labels(runs: Iterable[Run]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(run.check.label for run in runs))


def _never_run(demand: Demand, alike: Sequence[Ruling]) -> Reason:
    """CI may run the same tool for another suite, or in another folder, so those are named."""
    checks = [ruling.wanted for ruling in alike]
    suites = tuple(sorted({suite for check in checks for suite in suites_of(check)}))
    folders = tuple(dict.fromkeys(check.leaf.cwd for check in checks))
    is_one_tool = len({check.label for check in demand.checks}) == 1
    says_it_all = is_one_tool and (checks[0].label in demand.command.text or not checks[0].is_catalogued)
    return Reason(
        "verdict.never-run" if says_it_all else "verdict.tool-never-run",
        commands=(shown(demand),),
        tools=() if says_it_all else tuple(dict.fromkeys(check.label for check in checks)),
        suites=suites,
        folders=folders if all(folders) and not suites else (),
    )


def near_miss(alike: Sequence[Ruling]) -> Reason:
    ruling, run = alike[0], alike[0].runs[0]
    nearest = [each.runs[0] for each in alike if each.runs]
    step = {"where": where([run]), "tools": _labels(each for each in nearest if each.step is run.step)}
    missed = tuple(dict.fromkeys(path for each in alike for path in each.missed))
    match ruling.shortfall:
        case Shortfall.NARROW_DIFF:
            return Reason("verdict.narrow-diff", missed=missed, **step)
        case Shortfall.NARROW_SCOPE:
            return Reason("verdict.narrow-scope", missed=missed, **step)
        case Shortfall.LAXER:
            return Reason("verdict.laxer", flags=ruling.flags, **step)
        case Shortfall.MUTED:
            return Reason("verdict.muted", flags=ruling.flags, **step)
        case Shortfall.FILTERED:
            return Reason("verdict.filtered", missed=missed, **step)
        case Shortfall.UNWIRED if run.gate.is_git_hook:
            return Reason("verdict.only-in-a-hook", why=run.gate.reason, **step)
        case Shortfall.UNWIRED:
            return Reason("verdict.never-started", why=run.gate.reason, **step)
        case Shortfall.NOT_ON_CHANGE:
            return Reason("verdict.not-on-change", **step)
        case Shortfall.SWALLOWED if run.leaf.swallowed:
            return Reason("verdict.failure-hidden", how=run.leaf.swallowed.how, **step)
    if ruling.wanted.activity is Activity.LOCK:
        return Reason("verdict.stale-lock-accepted", **step)
    rewrites = ruling.wanted.activity in (Activity.FORMAT, Activity.GENERATE) or run.check.use.fails_on_the_rest
    return Reason(
        "verdict.not-compared" if rewrites and run.check.mode is not Mode.REPORTS else "verdict.mode-cannot-fail",
        **step,
    )
