"""The one line that says why a verdict is what it is."""

from collections.abc import Iterable, Sequence

from loopdiscovery.duties.enforcing.demands import Demand
from loopdiscovery.duties.enforcing.parts import Ruling
from loopdiscovery.duties.enforcing.watch import AGENT_HOOK, Run
from loopdiscovery.duties.verdict import Shortfall
from loopdiscovery.repo.paths import basename
from loopdiscovery.runners.tools import Activity
from loopdiscovery.text.wording import listed, shorten

_MAX_TOOLS = 4


def reason(demand: Demand, rulings: Sequence[Ruling]) -> str:
    """`make lint → gofmt + golangci-lint; no Gate runs gofmt`"""
    command, tools = shorten(demand.command.text, 50), _labels(rulings)
    is_plain = len(tools) == 1 and (tools[0] in demand.command.text or not rulings[0].wanted.is_catalogued)
    gaps = [ruling for ruling in rulings if ruling.shortfall not in (None, Shortfall.UNKNOWN)]
    gaps = gaps or [ruling for ruling in rulings if ruling.shortfall]
    alike = [ruling for ruling in gaps if ruling.shortfall is gaps[0].shortfall]
    names = _labels(alike or rulings)
    if is_plain:
        subject = f"`{command}`"
    elif names == tools:
        subject = "it" if len(tools) == 1 else "them"
    else:
        subject = listed(names, conjunction="or" if gaps[0].shortfall is Shortfall.NOT_RUN else "and")
    outcome = _gap(alike[0], subject) if gaps else f"{where(r.runs[0] for r in rulings)} can fail on {subject}"
    if is_plain:
        return outcome
    more = f" + {len(tools) - _MAX_TOOLS} more" if len(tools) > _MAX_TOOLS else ""
    return f"{command} → {' + '.join(tools[:_MAX_TOOLS])}{more}; {outcome}"


def where(runs: Iterable[Run]) -> str:
    return listed((_gate_name(run) for run in runs), limit=2)


def _gate_name(run: Run) -> str:
    return f"the {run.gate.name} Hook" if run.gate.system == AGENT_HOOK else short_path(run.gate.path)


def short_path(path: str) -> str:
    return basename(path) if path.startswith(".github/workflows/") else path


def _labels(rulings: Sequence[Ruling]) -> list[str]:
    return list(dict.fromkeys(shorten(ruling.wanted.label, 50) for ruling in rulings))


def _gap(ruling: Ruling, subject: str) -> str:
    if not ruling.runs:
        return f"no Gate runs {subject}"
    run, missed = ruling.runs[0], listed(ruling.missed, limit=2)
    gate = where([run])
    match ruling.shortfall:
        case Shortfall.SWALLOWED if run.leaf.swallowed:
            return f"{gate} runs {subject}, but {run.leaf.swallowed.how} hides a failure"
        case Shortfall.NOT_COMPARED if ruling.wanted.activity is Activity.LOCK:
            return f"{gate} runs {subject}, but accepts a stale lock file"
        case Shortfall.NOT_COMPARED:
            return f"{gate} runs {subject}, but nothing fails on a difference"
        case Shortfall.NARROW_DIFF:
            return f"{gate} reruns {subject}, but its diff leaves out {missed}"
        case Shortfall.NARROW_SCOPE:
            return f"{gate} runs {subject}, but not on {missed}"
        case Shortfall.FILTERED:
            return f"{gate} runs {subject}, but not for a change to {missed}"
        case Shortfall.UNWIRED:
            return f"only {gate} runs {subject}, and it is not wired: {run.gate.reason}".removesuffix(": ")
        case Shortfall.NOT_ON_CHANGE:
            return f"only {gate} runs {subject}, and not on a change"
    return f"no Gate is seen to run {subject}, but {hidden_step(run)} cannot be followed"


def hidden_step(run: Run) -> str:
    return f"`{shorten(run.check.label, 50)}` in {where([run])}"
