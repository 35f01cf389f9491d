"""`present-but-not-routed`: tasks run a Skill's own commands by hand, under a host that would show its invocation.

A command that another guide gives, or that every task runs, says nothing about the Skill.
"""

from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
    distinct,
)
from loopdiscovery.loops.patterns.timing import MAY_BE_NEWER, started_after
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.ids import short_id
from loopdiscovery.model.loops import Owner, total_cost
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    AssetKind,
    Confidence,
    EvidenceState,
    Origin,
    Provenance,
)
from loopdiscovery.repo.paths import is_within, parent
from loopdiscovery.sources.episodes.clusters import Match
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.procedures import script_run_by
from loopdiscovery.sources.episodes.workload import Workload
from loopdiscovery.sources.sessions.episode import (
    Episode,
    Exposure,
    FieldCoverage,
    Signal,
    SignalKind,
    Signature,
)
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, is_routine_step
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.tools.catalogue.entry import Activity

_SHELLS = ("", "sh", "bash", "zsh", "shell", "console")
_SCRIPTS = (".sh", ".py", ".js", ".mjs", ".ts", ".rb")
_SHARE_OF_ITS_STEPS = 2 / 3
_EVERYDAY = (Activity.INSTALL, Activity.LOCK)


class _Route(NamedTuple):
    """A Skill or command, and the tasks in which its use could be seen."""

    asset: Asset
    steps: frozenset[str]
    episodes: list[Episode]

    def is_taken_by(self, episode: Episode) -> bool:
        return self.asset.name.lstrip("/") in episode.skills or self.asset.path in episode.guides_read


def can_run(seen: AllEvidence) -> bool:
    return any(route.steps or any(map(route.is_taken_by, route.episodes)) for route in _routes(seen))


def _routes(seen: AllEvidence) -> Iterator[_Route]:
    recording = [episode for episode in seen.episodes if {Exposure.SKILLS, Exposure.CALLS} <= {*episode.exposes}]
    for asset in seen.survey.assets:
        if asset.kind in (AssetKind.SKILL, AssetKind.COMMAND) and asset.origin is Origin.PROJECT:
            for host in sorted(host for host, state in asset.hosts.items() if state is EvidenceState.WIRED):
                episodes = [episode for episode in recording if episode.host == host]
                if len(episodes) >= FEWEST_EPISODES:
                    yield _Route(asset, _steps_in(asset, seen.workload), episodes)


def _steps_in(asset: Asset, workload: Workload) -> frozenset[str]:
    written = []
    for block in workload.survey.snapshot.markdown(asset.path).blocks if asset.path.endswith(".md") else ():
        if block.kind is BlockKind.FENCE and block.info.lower().partition(" ")[0] in _SHELLS:
            written += [line.strip().removeprefix("$ ") for line in block.text.split("\n")]
        written += [code.text for code in block.codes if " " in code.text or "/" in code.text]
    steps = {step for text in written if text for step in workload.steps_of(text) if is_routine_step(step)}
    # A lone word that is no script is more often a file's name than a command.
    return frozenset(
        step for step in steps if activity_of(step) not in _EVERYDAY and (" " in step or step.endswith(_SCRIPTS))
    )


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    for route in _routes(seen):
        others = [one for one in route.episodes if not route.is_taken_by(one) and not _works_on(route.asset, one)]
        matches = [match for episode in others if (match := _by_hand(route, episode, seen))]
        if len(matches) >= FEWEST_EPISODES and (history := seen.survey.history):
            added = next((one for one in reversed(history.commits) if route.asset.path in one.changed), None)
            matches = [match for match in matches if added is None or started_after(match.episode, added)]
        if len(matches) >= FEWEST_EPISODES:
            yield _detection(route.asset, tuple(matches), seen)


def _works_on(asset: Asset, episode: Episode) -> bool:
    folder = parent(asset.path) if asset.kind is AssetKind.SKILL else asset.path
    return any(is_within(path, folder) for path in episode.edited)


def _by_hand(route: _Route, episode: Episode, seen: AllEvidence) -> Match | None:
    asset = route.asset
    uses = {step_key(use.command): use for use in episode.commands if step_key(use.command) in route.steps}
    is_bundled = asset.kind is AssetKind.SKILL and any(is_within(step, parent(asset.path)) for step in uses)
    if not uses or (not is_bundled and len(uses) < _SHARE_OF_ITS_STEPS * len(route.steps)):
        return None
    own = [step for step in uses if not _is_given_elsewhere(step, asset, episode, seen.workload)]
    is_for_checks = activity_of(f"run {asset.name}").is_check
    telling = [step for step in own if is_for_checks or not activity_of(step).is_check]
    if not telling or (len(uses) == 1 and not script_run_by(telling[0], uses[telling[0]].scope, seen.workload)):
        return None
    signal = Signal(
        kind=SignalKind.OTHER,
        signature=Signature(procedure=asset.name),
        commands=tuple(use.command for use in uses.values()),
        provenance=Provenance.DERIVED,
        cost=total_cost(use.cost for use in uses.values()),
    )
    return Match(episode, signal)


def _is_given_elsewhere(step: str, asset: Asset, episode: Episode, workload: Workload) -> bool:
    """By a Rule or another Skill. A copy of this one under another host's folder is no other."""
    name = asset.name.lstrip("/")
    guides = (mention.guide for mention in workload.guidance.naming(step, episode.host))
    return any(
        guide.path != asset.path and (guide.kind is AssetKind.RULE or name not in guide.path) for guide in guides
    )


def _detection(asset: Asset, matches: tuple[Match, ...], seen: AllEvidence) -> PatternMatch:
    owner = Owner(asset.kind, asset.path, asset.line)
    commands = distinct(command for match in matches for command in match.signal.commands)
    owned = (one.loop for one in seen.dossiers if one.matches and one.loop.current_owner)
    loop = next((one for one in owned if one.current_owner and one.current_owner.path == asset.path), None)
    is_dated = seen.survey.history is not None
    return PatternMatch(
        signature=f"{asset.kind} {asset.name}",
        behavior=Reason(
            "pattern.by-hand", tasks=len(matches), commands=commands, kind=asset.kind.label, name=asset.name
        ),
        loop=loop.id if loop else short_id("unused", asset.path),
        matches=matches,
        about=owner,
        causes=(PATTERN.cause,) if is_dated else (PATTERN.cause, MAY_BE_NEWER),
        intervention=PATTERN.intervention(asset.path),
        confidence=None if is_dated else Confidence.LOW,
        infers_absence=True,
    )


def _shows_no_invocation(match: Match) -> bool:
    signal, episode = match.signal, match.episode
    is_recorded = signal.coverage is FieldCoverage.OBSERVED and (
        not episode.exposes or Exposure.SKILLS in episode.exposes
    )
    return is_recorded and signal.asset is not None and {*signal.asset.ref.split("/")}.isdisjoint(episode.skills)


PATTERN = Pattern(
    id=PatternId.PRESENT_BUT_NOT_ROUTED,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.ROUTE,
    guardrails=("unrelated-tasks-invoke", "tokens-unrelated-tasks-spend"),
    standing=Standing.OWNED,
    harm=Harm.SMALL,
    detect=_detect,
    need=(_shows_no_invocation),
)
