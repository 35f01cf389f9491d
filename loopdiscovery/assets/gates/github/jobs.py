"""A workflow's jobs as Gates: for which events and files each runs, and through which callers."""

import re
from collections.abc import Iterator

from msgspec import Struct

from loopdiscovery.assets.gates.commands import REMOTE_WORKFLOW, opaque_step, step_at, unseen_step
from loopdiscovery.assets.gates.gate import Gate, PathFilter, Step
from loopdiscovery.assets.gates.github.change_filters import change_filter
from loopdiscovery.assets.gates.github.expressions import UNKNOWN, Values, holds, render
from loopdiscovery.assets.gates.github.matrix import matrix_legs, typed
from loopdiscovery.assets.gates.github.scope import Scope, read_inputs
from loopdiscovery.assets.gates.github.steps import MAX_NESTING, StepReader, steps_of
from loopdiscovery.assets.gates.github.triggers import Event, common_filter
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import LostBy
from loopdiscovery.tools.expander import Expander

_MAX_CALLS = 1000
# An event's other values are samples, fit for a condition and not for a command.
_FACTS = ("github.event_name", "inputs.*", "success()", "failure()", "cancelled()")
_SHARDS = r"(?i)shard|partition|split|chunk|ci_node"
STATUS_FUNCTION = re.compile(r"\b(?:always|cancelled|failure)\(")


class Start(Struct, frozen=True):
    """When a job or step runs."""

    events: tuple[Event, ...]
    filters: tuple[PathFilter, ...] = ()
    why_never: Reason | None = None

    @property
    def on_change(self) -> bool:
        return any(event.is_change for event in self.events)


class JobReader:
    def __init__(self, snapshot: Snapshot, expander: Expander, system: str) -> None:
        self._snapshot = snapshot
        self._system = system
        self._steps = StepReader(snapshot, expander)
        self._calls = 0

    def gates(self, scope: Scope, start: Start) -> Iterator[Gate]:
        """The Gates of the workflow at `scope.path`."""
        workflow = self._snapshot.yaml(scope.path)
        scope = scope.with_defaults(workflow)
        starts: dict[str, Start] = {}
        for name, job in _needed_first(workflow["jobs"]):
            needed = [starts[need] for need in job["needs"].texts if need in starts]
            inherited = start if STATUS_FUNCTION.search(job["if"].text) else _after(start, needed)
            starts[name] = own = self._narrowed(inherited, job, job["if"], [scope])
            legs = _legs(job, scope)
            if "uses" in job:
                yield from self._called(name, job, legs, own, scope)
            else:
                yield from self._job_gates(name, job, legs, own)

    def _narrowed(self, start: Start, job: Node, condition: Node, legs: list[Scope]) -> Start:
        """`start`, under the `if:` of a job or of one of its steps."""
        if not condition or not start.events:
            return start
        path, text = legs[0].path, condition.text
        legs = legs if "matrix." in text or "env." in text else legs[:1]
        events = [e for e in start.events if any(holds(text, {**e.values, **leg.values}) is not False for leg in legs)]
        if not events:
            is_inputs = legs[0].chain and "inputs." in text
            why = Reason("gate.never-true-for-caller" if is_inputs else "gate.never-true", line=str(condition.line))
            return Start((), why_never=why)
        if ".outputs." in text and (change := next((event for event in events if event.is_change), None)):
            found = change_filter(self._snapshot, path, job, text, {**change.values, **legs[0].values})
            return Start(tuple(events), (*start.filters, found) if found else start.filters)
        return Start(tuple(events), start.filters)

    def _job_gates(self, name: str, job: Node, legs: list[Scope], start: Start) -> Iterator[Gate]:
        """One Gate, and a further one for the steps whose own `if:` makes them run at other times."""
        nodes, shared = steps_of(job), _shared_values(start)
        legs_at_start = [leg.with_values(shared) for leg in legs]
        groups: dict[Start, list[Step]] = {start: []}
        for index, node in enumerate(nodes):
            own = self._narrowed(start, job, node["if"], legs)
            if (own.on_change, own.filters, bool(own.events)) == (start.on_change, start.filters, bool(start.events)):
                own = start
            running = [leg for leg in legs_at_start if holds(node["if"].text, leg.values) is not False] or legs[:1]
            if step := self._step(node, nodes[index + 1 :], job, running):
                groups.setdefault(own, []).append(step)
        for own, steps in groups.items():
            common = groups[start] if own.on_change and own != start else []
            yield self._gate(name, job, legs[0], own, sorted([*common, *steps], key=lambda step: step.line))

    def _step(self, node: Node, later: list[Node], job: Node, legs: list[Scope]) -> Step | None:
        is_alike = len(legs) == 1 or not re.search(r"matrix[.\[]|env\.|\$\{?[A-Z]", str(node.plain()))
        distinct = {(leg.shell, leg.from_root(leg.folder), leg.swallowed): leg for leg in legs}
        found = (
            leaf
            for leg in (distinct.values() if is_alike else legs)
            for leaf in self._steps.leaves(node, later, job["outputs"], leg)
        )
        leaves = tuple({(leaf.tool, leaf.args, leaf.cwd, leaf.chain, leaf.swallowed): leaf for leaf in found}.values())
        if not leaves:
            return None
        step = step_at(legs[0].path, node, node["name"].text or node["run"].text or node["uses"].text, leaves)
        is_by_leg = any("${{" in owner["continue-on-error"].text for owner in (job, node))
        only_reports = any(leaf.swallowed and leaf.swallowed.kind is LostBy.REPORTING_ACTION for leaf in leaves)
        return replace(step, is_advisory=is_by_leg or only_reports)

    def _called(self, name: str, job: Node, legs: list[Scope], start: Start, scope: Scope) -> Iterator[Gate]:
        uses = job["uses"]
        path = self._snapshot.resolve(uses.text[2:]) if uses.text.startswith(("./", "$/")) else None
        called = self._snapshot.yaml(path or "")
        self._calls += 1
        is_looping = len(scope.chain) > MAX_NESTING or any(hop.path == path for hop in scope.chain)
        if not path or not called["jobs"] or is_looping or self._calls > _MAX_CALLS:
            context = scope.context(uses.line)
            if "@" in uses.text:
                step = opaque_step(uses.text.partition("@")[0], REMOTE_WORKFLOW, context)
            else:
                step = unseen_step(uses.text, Reason("opaque.workflow"), context)
            yield self._gate(name, job, scope, start, [step])
            return
        declared = called["on"]["workflow_call"]["inputs"]
        calls = [read_inputs(declared, job["with"], leg.values, typed) for leg in legs]
        for inputs in {repr(inputs): inputs for inputs in calls}.values():
            # A called workflow inherits neither the environment nor the matrix of its caller.
            yield from self.gates(replace(scope, values={}, env=()).entering(path, uses, inputs), start)

    def _is_called_by_full_name(self, path: str) -> bool:
        """Such a call is not followed, and may come from a pull request."""
        others = self._snapshot.files_under(parent(path)) if "workflow_call" in self._snapshot.yaml(path)["on"] else ()
        return any(f"/{path}@" in (self._snapshot.text(other) or "") for other in others)

    def _gate(self, name: str, job: Node, scope: Scope, start: Start, steps: list[Step]) -> Gate:
        events = [event for event in start.events if event.is_change == start.on_change]
        callers = tuple(hop.path for hop in scope.chain)
        return Gate(
            system=self._system,
            path=scope.path,
            line=job.line,
            name=job["name"].text if job["name"].text and "${{" not in job["name"].text else name,
            title=self._snapshot.yaml(scope.path)["name"].text,
            steps=tuple(steps),
            wired=bool(events),
            reason=Reason("gate.runs-on", events=tuple(event.detail or event.name for event in events))
            if events
            else start.why_never,
            on_change=start.on_change,
            is_after_merge=start.on_change
            and all(event.is_after_merge for event in events)
            and not self._is_called_by_full_name(scope.path),
            is_sharded=any(re.search(_SHARDS, key) for key, _ in job["strategy"]["matrix"].items()),
            events=frozenset(event.name for event in start.events),
            schedules=tuple(cron for event in start.events for cron in event.schedules),
            filters=(*common_filter(events), *start.filters) if start.on_change else (),
            callers=callers,
        )


def _needed_first(jobs: Node) -> list[tuple[str, Node]]:
    """The jobs as written, except that each follows those that it needs."""
    waiting, ordered = dict(jobs.items()), []
    while waiting:
        ready = [name for name, job in waiting.items() if waiting.keys().isdisjoint(job["needs"].texts)]
        ordered += [(name, waiting.pop(name)) for name in ready or list(waiting)]
    return ordered


def _after(start: Start, needed: list[Start]) -> Start:
    """A job is skipped whenever one that it needs is."""
    events = tuple(event for event in start.events if all(event in need.events for need in needed))
    filters = tuple(dict.fromkeys(each for need in (start, *needed) for each in need.filters))
    return Start(events, filters, start.why_never or (None if events else Reason("gate.needs-dead-job")))


def _shared_values(start: Start) -> Values:
    """What is the same for every event that the job's Gate stands for."""
    first, *others = [event.values for event in start.events if event.is_change == start.on_change] or [{}]
    names = (name for name in _FACTS if name in first)
    return {name: first[name] for name in names if all(other.get(name, UNKNOWN) == first[name] for other in others)}


def _legs(job: Node, scope: Scope) -> list[Scope]:
    legs = []
    for values in matrix_legs(job["strategy"]["matrix"], scope.values):
        leg = scope.with_values(values).with_defaults(job).tolerating(job["continue-on-error"])
        leg = replace(leg, checkout=_checkout_folder(job, leg))
        is_windows = not leg.shell and "windows" in render(" ".join(job["runs-on"].texts), leg.values).lower()
        legs.append(replace(leg, shell="pwsh") if is_windows else leg)
    return legs


def _checkout_folder(job: Node, scope: Scope) -> str:
    checkouts = (step["with"] for step in steps_of(job) if step["uses"].text.startswith("actions/checkout@"))
    written = next((inputs["path"].text for inputs in checkouts if not inputs["repository"]), "")
    return join("", render(written, scope.values)) or ""
