"""Who should own what recurs in pull requests, so that it is caught before the push."""

import re
from collections import Counter

from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename
from loopdiscovery.sources.earlier import as_typed, caught_earlier
from loopdiscovery.sources.episodes.clusters import MIN_EPISODES, Cluster
from loopdiscovery.sources.episodes.proposals import GONE, cite, unproven
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.owners import gate_owner
from loopdiscovery.sources.pulls.failed_steps import Traced, traced_steps
from loopdiscovery.sources.pulls.requests import BY_A_BOT, Kind, catalogue, chores, section_line
from loopdiscovery.sources.sessions.episode import Exposure, Signature

_RECENT = 200  # pull requests
_MISSED_SIGHTINGS = 4  # when as many were due and none came, it has stopped: chance would give that one time in fifty
_FEWEST_TO_TELL = 10
_OFTEN = 3


def for_failed_step(cluster: Cluster, workload: Workload) -> Proposal:
    subject, pushes = cluster.signature.procedure, sum(match.signal.count for match in cluster.matches)
    title = Reason("pulls.step-fails", tools=tuple(subject.split(" + ")))
    traced = _step_of(subject, workload)
    if traced is None or _has_stopped(cluster, workload, Exposure.CI_RUNS):
        return _over(title)
    step, check = Owner(AssetKind.GATE, traced.step.path, traced.step.line), traced.commands[0]
    late = Proposal(
        title=title,
        standing=Standing.LACKING,
        why=Reason("pulls.failed-pushes", step=step, pushes=pushes, minutes=_minutes(cluster)),
        fix=Reason("seen.nothing"),
        done_if=Reason("pulls.first-pushes-pass"),
        current=step,
        harm=Harm.REWORK,
        is_exercised=True,
        evidence=(cite(step, Reason("pulls.fails-here")),),
    )
    asked = (one.owner for one in workload.guidance.naming(as_typed(check), cluster.host) if not one.warns)
    return caught_earlier(late, check, workload.survey, workload.guidance.rule_file(cluster.host), next(asked, None))


def for_flake(cluster: Cluster, workload: Workload) -> Proposal:
    subject = cluster.signature.procedure
    title = Reason("pulls.flaky", tools=tuple(subject.split(" + ")))
    if _has_stopped(cluster, workload, Exposure.CI_RUNS):
        return _over(title)
    traced = _step_of(subject, workload)
    if traced is None:
        return unproven(title, Reason("pulls.read-the-logs"), Reason("pulls.proof-of-step"))
    step = Owner(AssetKind.GATE, traced.step.path, traced.step.line)
    return Proposal(
        title=title,
        standing=Standing.AT_FAULT,
        why=Reason("pulls.passes-on-rerun", step=step, minutes=_minutes(cluster)),
        fix=Reason("pulls.read-the-logs"),
        done_if=Reason("pulls.no-reruns"),
        current=step,
        proposed=step,
        harm=Harm.REWORK if cluster.count >= _OFTEN else Harm.SLIGHT,
        is_exercised=True,
        missing_proof=(Reason("pulls.proof-of-one-cause"),),
        evidence=(cite(step, Reason("pulls.fails-here")),),
    )


def for_review_request(cluster: Cluster, workload: Workload) -> Proposal:
    fields = cluster.signature
    is_by_bot, wanted = fields.trigger == BY_A_BOT, request_of(fields)
    title = Reason("request.by-bots" if is_by_bot else "request.by-people", wanted=wanted)
    if _has_stopped(cluster, workload, Exposure.REVIEWS):
        return _over(title)
    rule, section = workload.guidance.rule_file(cluster.host), _linked_section(cluster, workload)
    is_often = len(_recent_hits(cluster, workload, Exposure.REVIEWS)) >= _OFTEN
    proposal = Proposal(
        title=title,
        standing=Standing.LACKING,
        why=Reason("request.only-linked" if section else "request.unwritten", section=section, path=rule.path),
        fix=Reason("request.write-it", path=rule.path, wanted=wanted),
        done_if=Reason("request.not-asked-again"),
        current=section,
        proposed=rule,
        harm=Harm.SLIGHT if not is_often else Harm.SMALL if is_by_bot else Harm.REWORK,
        evidence=(cite(section, Reason("request.is-linked")),) if section else (),
    )
    if checked := _by_a_machine(proposal, fields, workload):
        return checked
    said = section if section and workload.asset_at(section) else _line_saying(fields, workload, cluster.host)
    if said:
        why, fix = Reason("request.already-said", line=said), Reason("request.make-it-plain", line=said)
        return replace(proposal, standing=Standing.OWNED, current=said, proposed=said, why=why, fix=fix)
    return proposal


def request_of(fields: Signature) -> Reason:
    """What is asked for, in words that follow "to"."""
    if fields.intent == Kind.CHORE and fields.procedure in chores():
        return Reason(f"request.chore-{fields.procedure.replace(' ', '-')}")
    kind = next((kind for kind in Kind if kind == fields.intent and kind is not Kind.CHORE), Kind.SECTION)
    return Reason(f"request.kind-{kind.name.lower()}", subject=fields.procedure)


def _by_a_machine(proposal: Proposal, fields: Signature, workload: Workload) -> Proposal | None:
    """What a machine can check is not left to a line in a guide."""
    runs = {
        leaf.use.key: Owner(AssetKind.GATE, step.path, step.line)
        for gate in workload.survey.gates.gates
        for step in gate.steps
        for leaf in step.leaves
        if gate.wired and gate.on_change
    }
    for lint in catalogue()["lint"]:
        if (fields.intent, fields.procedure) == (Kind.SPAN, lint["span"]) and (step := runs.get(lint["tool"])):
            why, fix = Reason("request.lint-lets-it-pass", step=step, **lint), Reason("request.turn-on", **lint)
            return replace(proposal, current=step, proposed=step, why=why, fix=fix)
    chore = chores().get(fields.procedure) if fields.intent == Kind.CHORE else None
    if not chore or not chore.checks or not runs.keys().isdisjoint(chore.checks):
        return None
    owner = gate_owner(workload.survey)
    fix = Reason("request.add-check", checks=tuple(chore.checks), gate=basename(owner.path))
    return replace(proposal, proposed=owner, why=Reason("request.unchecked"), fix=fix)


def _line_saying(fields: Signature, workload: Workload, host: str) -> Owner | None:
    chore = chores().get(fields.procedure) if fields.intent == Kind.CHORE else None
    pattern = chore.pattern if chore else rf"`[./]*{re.escape(fields.procedure)}(?!\w)"
    mentions = workload.guidance.matching(pattern, host)
    return next((one.owner for one in mentions if one.guide.kind is AssetKind.RULE), None)


def _linked_section(cluster: Cluster, workload: Workload) -> Owner | None:
    links = Counter(match.signal.asset.ref for match in cluster.matches if match.signal.asset)
    path, _, anchor = links.most_common(1)[0][0].partition("#") if links else ("", "", "")
    line = section_line(workload.survey.snapshot, path, anchor) if workload.survey.snapshot.is_file(path) else None
    return Owner(AssetKind.RULE, path, line) if line else None


def _step_of(subject: str, workload: Workload) -> Traced | None:
    steps = [one for one in traced_steps(workload.survey) if one.subject == subject and one.commands]
    return min(steps, key=lambda one: not one.gate.on_change, default=None)


def _recent_hits(cluster: Cluster, workload: Workload, exposure: Exposure) -> list[int]:
    """For each recent pull request that shows it, how many came after. The latest is first."""
    hits = {match.episode.id for match in cluster.matches}
    recent = [one for one in workload.episodes_of(cluster.host) if exposure in one.exposes][-_RECENT:]
    return [after for after, one in enumerate(reversed(recent)) if one.id in hits]


def _has_stopped(cluster: Cluster, workload: Workload, exposure: Exposure) -> bool:
    hits = _recent_hits(cluster, workload, exposure)
    if len(hits) < MIN_EPISODES:
        return True
    # Between the first and the last sighting, the rate looks higher than it is, so one of them is not counted.
    rate = (len(hits) - 1) / (hits[-1] - hits[0] + 1)
    return hits[0] >= _FEWEST_TO_TELL and rate * hits[0] >= _MISSED_SIGHTINGS


def _over(title: Reason) -> Proposal:
    why, nothing = Reason("pulls.has-stopped"), Reason("seen.nothing")
    return Proposal(title=title, standing=Standing.OVER, why=why, fix=nothing, done_if=GONE)


def _minutes(cluster: Cluster) -> int:
    return round(sum(match.signal.cost.active_ms or 0 for match in cluster.matches) / 60_000)
