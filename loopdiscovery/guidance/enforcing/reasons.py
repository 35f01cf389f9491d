"""The one line that says why a verdict is what it is."""

import re
from collections.abc import Iterable, Sequence

from loopdiscovery.guidance.enforcing.demands import SNAPSHOTS, Demand
from loopdiscovery.guidance.enforcing.gate_runs import AGENT_HOOK, Run
from loopdiscovery.guidance.enforcing.parts import Ruling
from loopdiscovery.guidance.enforcing.scope import suites_of
from loopdiscovery.guidance.enforcing.verdict import Shortfall
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.plain_text import counted, listed, shorten
from loopdiscovery.tools.classifier import Activity

_MAX_TOOLS = 4
_WIDTH = 50
_LEFT_OUT = {
    Shortfall.NARROW_DIFF: "its diff leaves out",
    Shortfall.NARROW_SCOPE: "not on",
    Shortfall.FILTERED: "not for a change to",
}


def reason(demand: Demand, rulings: Sequence[Ruling]) -> str:
    """`make lint → gofmt + golangci-lint; no Gate runs gofmt`"""
    command, tools = shown(demand), _labels(rulings)
    gaps = [ruling for ruling in rulings if ruling.shortfall not in (None, Shortfall.UNKNOWN)]
    gaps = gaps or [ruling for ruling in rulings if ruling.shortfall]
    alike = [ruling for ruling in gaps if ruling.shortfall is gaps[0].shortfall]
    if not gaps and demand.key == SNAPSHOTS:
        return stale_snapshots(rulings[0].runs)
    first = rulings[0].wanted
    is_plain = len(tools) == 1 and (first.label in demand.command.text or not first.is_catalogued)
    names = _labels(alike or rulings)
    if is_plain:
        subject = f"`{command}`" if not gaps or not gaps[0].runs or tools[0] not in demand.command.text else tools[0]
    elif names == tools:
        subject = "it" if len(tools) == 1 else "them"
    else:
        subject = listed(names, conjunction="or" if gaps[0].shortfall is Shortfall.NOT_RUN else "and")
    outcome = _gap(alike, subject) if gaps else f"{where(ruling.runs[0] for ruling in rulings)} can fail on {subject}"
    more = f" + {len(tools) - _MAX_TOOLS} more" if len(tools) > _MAX_TOOLS else ""
    return outcome if is_plain else f"{command} → {' + '.join(tools[:_MAX_TOOLS])}{more}; {outcome}"


def together(reasons: Sequence[str]) -> str:
    """As many as fit on a line or two."""
    first, *rest = dict.fromkeys(reasons)
    whole = "; ".join((first, *rest))
    return whole if not rest or len(whole) <= 2 * _WIDTH else f"{first} (and {counted(len(rest), 'more command')})"


def shown(demand: Demand) -> str:
    """Its command, without the variables that are set before it."""
    return shorten(re.sub(r"^(?:\w+=\S* +)+", "", demand.command.text), _WIDTH)


def stale_snapshots(runs: Iterable[Run]) -> str:
    return f"the tests in {where(runs)} fail on a stale snapshot"


def open_question(ruling: Ruling) -> str:
    run, label = ruling.runs[0], shorten(ruling.wanted.label, _WIDTH)
    return f"whether {step_name(run)} {'does the work of' if run.check.is_catalogued else 'runs'} `{label}`"


def step_name(run: Run) -> str:
    return f"`{shorten(run.check.label, _WIDTH)}` in {where([run])}"


def where(runs: Iterable[Run]) -> str:
    names = (
        f"the {run.gate.name} Hook" if run.gate.system == AGENT_HOOK else short_path(run.gate.path) for run in runs
    )
    return listed(names, limit=2)


def short_path(path: str) -> str:
    return basename(path) if path.startswith(".github/workflows/") else path


def _labels(rulings: Sequence[Ruling]) -> list[str]:
    return list(dict.fromkeys(shorten(ruling.wanted.label, _WIDTH) for ruling in rulings))


def _gap(alike: Sequence[Ruling], subject: str) -> str:
    ruling = alike[0]
    if not ruling.runs:
        return f"no Gate runs {subject}{_qualifier(alike)}"
    if ruling.shortfall is Shortfall.UNKNOWN:
        return f"cannot tell {open_question(ruling)}"
    run = ruling.runs[0]
    runs_it = f"{where([run])} runs {subject if run.check.key == ruling.wanted.key else run.check.label}"
    if ruling.shortfall in _LEFT_OUT:
        missed = listed((path for each in alike for path in each.missed), limit=2)
        return f"{runs_it}, but {_LEFT_OUT[ruling.shortfall]} {missed}"
    if ruling.shortfall is Shortfall.UNWIRED:
        return f"only {runs_it}, and it is not wired: {run.gate.reason}".removesuffix(": ")
    if ruling.shortfall is Shortfall.NOT_ON_CHANGE:
        return f"only {runs_it}, and not on a change"
    if ruling.shortfall is Shortfall.SWALLOWED and run.leaf.swallowed:
        return f"{runs_it}, but {run.leaf.swallowed.how} hides a failure"
    if ruling.wanted.activity is Activity.LOCK:
        return f"{runs_it}, but accepts a stale lock file"
    if ruling.wanted.activity in (Activity.FORMAT, Activity.GENERATE):
        return f"{runs_it}, but nothing fails on a difference"
    return f"{runs_it}, but in a mode that cannot fail"


def _qualifier(alike: Sequence[Ruling]) -> str:
    """A Gate may run the same tool for another suite, or in another folder."""
    if suites := sorted({suite for ruling in alike for suite in suites_of(ruling.wanted)}):
        return f" for the {listed(suites)} tests"
    folders = [ruling.wanted.leaf.cwd for ruling in alike]
    return f" in {listed(folders, limit=2)}" if all(folders) else ""
