"""`routed-but-not-applied`: the host loaded a duty, its trigger fired, and nothing in the task carried it out.

Every doubt goes to the agent: a host that misses calls, another spelling of the command, a script that might run it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.patterns.evidence import AllEvidence
from loopdiscovery.loops.patterns.pattern import (
    FEWEST_EPISODES,
    Pattern,
    PatternMatch,
    asset_of,
    of_loop,
)
from loopdiscovery.loops.patterns.timing import MAY_BE_NEWER, started_after
from loopdiscovery.model.candidates import ClaimType, PatternId, Stage
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Harm, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import (
    Confidence,
    DutyType,
    Provenance,
)
from loopdiscovery.repo.paths import is_within
from loopdiscovery.sources.episodes.clusters import Match
from loopdiscovery.sources.episodes.cores import step_key
from loopdiscovery.sources.episodes.procedures import script_run_by
from loopdiscovery.sources.episodes.workload import Workload, tools_in
from loopdiscovery.sources.sessions.episode import Episode, Exposure, FieldCoverage, Signal, SignalKind, Signature
from loopdiscovery.sources.sessions.signatures.purposes import activity_of, is_routine_step
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.redaction import has_placeholder
from loopdiscovery.tools.catalogue.entry import Activity

_MOMENTS = (
    (r"\bcommit", ("git commit",)),
    (r"\bpush", ("git push",)),
    (r"\b(?:prs?|pull requests?|merge requests?|submit\w*)\b", ("gh pr create", "glab mr create")),
)
_ON_ANY_CHANGE = re.compile(
    r"\b(?:after|for) (?:every|each|any|all|making|you make)? ?(?:code |source )?"
    r"(?:change|edit|modification)s?\b(?! in| to(?! catch| check| ensure| verify))"
    r"|\bend of (?:any|each|every|a|the) task|\bbefore (?:finish|complet|marking|handing|you finish)"
)
_NOT_CODE = (
    ".md",
    ".mdx",
    ".mdc",
    ".txt",
    ".rst",
    ".json",
    ".yml",
    ".yaml",
    ".toml",
    ".svg",
    ".png",
    "ignore",
    "LICENSE",
)
_VAGUE = (Activity.UNKNOWN, Activity.PLUMBING)


class _Duty:
    """One statement, and what would count as carrying it out."""

    def __init__(self, statement: Statement, dossier: Dossier, workload: Workload) -> None:
        self.statement, self._dossier, self._workload = statement, dossier, workload

    @cached_property
    def steps(self) -> list[str]:
        written = {key for hop in self.statement.commands for key in self._workload.steps_of(hop.text)}
        return sorted(filter(is_routine_step, written)) if self.statement.commands else list(self.statement.activities)

    def is_due_in(self, episode: Episode) -> bool:
        return self._is_loaded(episode) and self._is_set_off(episode) and self._is_older_than(episode)

    def skipped_in(self, episode: Episode) -> list[str]:
        if self._is_run_by_a_hook(episode) or any(
            self._may_run_anything(use.command, use.scope) for use in episode.commands
        ):
            return []
        return [
            step for step in self.steps if not any(self._does(step, use.command, use.scope) for use in episode.commands)
        ]

    def _is_loaded(self, episode: Episode) -> bool:
        guide = self.statement.guide
        used = (signal.asset.ref for signal in episode.signals if signal.kind is SignalKind.SKILL_USE and signal.asset)
        is_given = episode.host in guide.always_for or guide.path in (*episode.guides_read, *used)
        return is_given and guide.path not in episode.edited

    def _is_set_off(self, episode: Episode) -> bool:
        statement = self.statement
        edited = [
            path for path in episode.edited if is_within(path, statement.guide.scope) and is_within(path, statement.cwd)
        ]
        if statement.trigger_paths:
            patterns = statement.trigger_paths
            return any(
                is_within(path, one.rstrip("/")) or glob_matches(one, path)
                for path in episode.edited
                for one in patterns
            )
        if all(path.endswith(_NOT_CODE) for path in edited):
            return False
        trigger = statement.trigger.lower()
        done = {use.command for use in episode.commands if use.failures < use.runs}
        done |= {"git commit"} if episode.committed else set()
        for wording, commands in _MOMENTS:
            if re.search(wording, trigger):
                return statement.type is DutyType.RUN_COMMAND and not done.isdisjoint(commands)
        # A transcript may stop before its task does. One that reached a commit had its chance.
        return bool(_ON_ANY_CHANGE.search(trigger)) and "git commit" in done

    def _is_older_than(self, episode: Episode) -> bool:
        history, statement = self._workload.history, self.statement
        line = statement.commands[0].line if statement.commands else statement.line
        origin = history.introduced(statement.path, line) if history else None
        return origin is None or started_after(episode, origin)

    def _is_run_by_a_hook(self, episode: Episode) -> bool:
        """A Hook or Git hook runs outside the transcript."""
        survey = self._workload.survey
        leaves = [leaf for hook in survey.inventory.hooks if hook.host == episode.host for leaf in hook.leaves]
        if episode.committed and not any(signal.subject == "--no-verify" for signal in episode.signals):
            leaves += [leaf for gate in survey.gates.gates if gate.is_git_hook for leaf in gate.leaves]
        hooked = {word for use in tools_in(leaves) for word in (use.key, use.activity)}
        return any(hooked & self._meanings(step, self._scope) for step in self.steps)

    def _may_run_anything(self, command: str, scope: str) -> bool:
        if not is_routine_step(command) or activity_of(command) is not Activity.UNKNOWN:
            return False
        if has_placeholder(command):
            return True
        is_script = script_run_by(command, scope, self._workload) is not None
        return is_script and any(use.activity is Activity.UNKNOWN for use in self._workload.tools_of(command, scope))

    def _does(self, step: str, command: str, scope: str) -> bool:
        if not is_routine_step(command):
            return False
        return step_key(command).endswith(step) or bool(
            self._meanings(step, self._scope) & self._meanings(command, scope)
        )

    def _meanings(self, command: str, scope: str) -> set[str]:
        """The tools that a command comes down to, and what they are for."""
        if command in self.statement.activities:
            return {command}
        uses = self._workload.tools_of(command, scope)
        purposes = {activity_of(command), *(use.activity for use in uses)}
        return {*(key for use in uses for key in (use.key, *use.covers)), *purposes} - {*_VAGUE}

    @property
    def _scope(self) -> str:
        return self._workload.vocabulary.package_of(self.statement.cwd)


def can_run(seen: AllEvidence) -> bool:
    """Whether enough tasks were bound by one duty for skipping it to have shown."""
    duties = (duty for dossier in seen.dossiers for duty in _duties(dossier, seen))
    recorded = _with_calls(seen.episodes)
    return any(sum(map(duty.is_due_in, recorded)) >= FEWEST_EPISODES for duty in duties)


def _with_calls(episodes: Iterable[Episode]) -> list[Episode]:
    """Only these can show that something was not run."""
    return [episode for episode in episodes if Exposure.CALLS in episode.exposes]


def _duties(dossier: Dossier, seen: AllEvidence) -> list[_Duty]:
    stated = (one for one in dossier.statements if one.type in (DutyType.RUN_COMMAND, DutyType.CHANGE_COUPLED))
    duties = (_Duty(one, dossier, seen.workload) for one in stated if not one.needs_judgement and not dossier.findings)
    return [duty for duty in duties if duty.steps]


def _detect(seen: AllEvidence) -> Iterator[PatternMatch]:
    hosts = sorted({episode.host for episode in seen.episodes})
    of_each_host = [_with_calls(seen.workload.episodes_of(host)) for host in hosts]
    for dossier in seen.dossiers:
        for duty in _duties(dossier, seen):
            for episodes in of_each_host:
                due = list(filter(duty.is_due_in, episodes))
                skipped = [(episode, duty.skipped_in(episode)) for episode in due]
                step = max(duty.steps, key=[step for _, steps in skipped for step in steps].count)
                lapses = [episode for episode, steps in skipped if step in steps]
                if len(lapses) >= FEWEST_EPISODES:
                    yield _detection(dossier, duty.statement, step, lapses, len(due), seen)


def _detection(
    dossier: Dossier, statement: Statement, step: str, lapses: list[Episode], due: int, seen: AllEvidence
) -> PatternMatch:
    owner = Owner(statement.guide.kind, statement.path, statement.line)
    written = next((hop.text for hop in statement.commands if step in seen.workload.steps_of(hop.text)), "")
    what = Reason("pattern.that-command" if written else "pattern.any-command", command=written, activity=step)
    signal = Signal(kind=SignalKind.OTHER, signature=Signature(procedure=step), provenance=Provenance.DERIVED)
    is_dated = seen.survey.history is not None
    behavior = Reason("pattern.skipped", lapses=len(lapses), due=due, owner=owner, what=what)
    return of_loop(dossier, behavior)._replace(
        matches=tuple(Match(episode, signal) for episode in lapses),
        asset=asset_of(owner, steps=[owner]),
        causes=(PATTERN.cause,) if is_dated else (PATTERN.cause, MAY_BE_NEWER),
        intervention="" if dossier.loop.proposed_owner else Reason("pattern.run-from-a-hook", what=what),
        confidence=None if is_dated else Confidence.LOW,
        infers_absence=True,
    )


def _shows_the_omission(match: Match) -> bool:
    signal, exposes = match.signal, match.episode.exposes
    is_recorded = signal.coverage is FieldCoverage.OBSERVED and (not exposes or Exposure.CALLS in exposes)
    return is_recorded and bool(signal.asset and signal.asset.required_step_refs)


PATTERN = Pattern(
    id=PatternId.ROUTED_BUT_NOT_APPLIED,
    claim=ClaimType.OPPORTUNITY,
    stage=Stage.EXERCISE,
    guardrails=("tasks-run-without-need", "time-step-adds"),
    standing=Standing.AT_FAULT,
    harm=Harm.MISLEADING,
    detect=_detect,
    need=(_shows_the_omission),
)
