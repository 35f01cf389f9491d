"""From a task, which holds private text, to an episode, which holds none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil

from loopdiscovery.model.loops import Cost
from loopdiscovery.model.words import Provenance
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.workers import Meanwhile, results_of
from loopdiscovery.sources.sessions.chance_errors import without_chance_errors
from loopdiscovery.sources.sessions.episode import CommandUse, Episode, Exposure, SignalKind
from loopdiscovery.sources.sessions.rare_words import without_rare_words
from loopdiscovery.sources.sessions.session import CallKind
from loopdiscovery.sources.sessions.signatures.blocks import find_blocks, find_crashes
from loopdiscovery.sources.sessions.signatures.dead_ends import find_dead_ends
from loopdiscovery.sources.sessions.signatures.errands import find_errands
from loopdiscovery.sources.sessions.signatures.failures import find_failures
from loopdiscovery.sources.sessions.signatures.fixes import find_fixes
from loopdiscovery.sources.sessions.signatures.sightings import fold
from loopdiscovery.sources.sessions.signatures.skills import find_skills, guides_opened
from loopdiscovery.sources.sessions.signatures.steps import Run, Step, StepReader
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.sources.sessions.signatures.workarounds import find_workarounds
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.syntax.times import iso_time

DETECTORS = (
    find_failures,
    find_dead_ends,
    find_fixes,
    find_workarounds,
    find_errands,
    find_skills,
    find_blocks,
    find_crashes,
)

WORTH_SHARING = 3000  # calls, from which more processes save time
_LONGEST_ACTIVE_GAP = 300  # seconds; a longer one is a person who went away
_HOSTS_THAT_RECORD = {
    Exposure.SKILLS: ("claude-code", "copilot", "opencode", "gemini"),
    Exposure.READS: ("claude-code", "copilot", "opencode", "gemini", "pi", "cursor"),
    Exposure.BLOCKS: ("claude-code", "copilot"),
}


def to_episodes(tasks: Sequence[Task], snapshot: Snapshot, meanwhile: Meanwhile | None = None) -> list[Episode]:
    """One for each of these independent tasks."""
    if not tasks:
        return []
    reader = _reader_for(snapshot)
    sizes = [len(task.calls) for task in tasks]
    episodes = results_of(
        lambda at: _episode(tasks[at], reader), Episode, sizes, worth_sharing=WORTH_SHARING, meanwhile=meanwhile
    )
    return without_rare_words(without_chance_errors(episodes), reader.vocabulary)


def _episode(task: Task, reader: StepReader) -> Episode:
    steps, vocabulary = reader.read(task), reader.vocabulary
    signals = fold((sighting for detect in DETECTORS for sighting in detect(steps, vocabulary)), task.host)
    commands = _commands(steps)
    edits = (step.call for step in steps if step.call.kind is CallKind.EDIT and step.edits)
    written = {path for call in edits for path in (call.subject, *call.more_files)}
    edited = (reader.locate(path, task.cwd) for path in written)
    has_committed = any(use.command == "git commit" and use.failures < use.runs for use in commands)
    return Episode(
        id=task.id,
        host=task.host,
        started=iso_time(task.started),
        ended=iso_time(task.ended),
        sessions=task.sessions,
        provenance=Provenance.DERIVED,
        exposes=_exposures(task),
        cost=Cost(
            tool_calls=sum(call.kind is not CallKind.HOOK for call in task.calls),
            active_ms=_active_ms(task),
            tokens=task.tokens,
        ),
        commands=commands,
        edited=_distinct(path for path in edited if path and vocabulary.snapshot.is_file(path)),
        committed=has_committed or (False if task.records_every_call else None),
        skills=_distinct(signal.subject for signal in signals if signal.kind is SignalKind.SKILL_USE),
        servers=_servers(task, vocabulary),
        guides_read=_distinct(path for step in steps for path in guides_opened(step, vocabulary)),
        signals=signals,
    )


@lru_cache(maxsize=1)
def _reader_for(snapshot: Snapshot) -> StepReader:
    return StepReader(Vocabulary(snapshot).loaded())


def _commands(steps: list[Step]) -> tuple[CommandUse, ...]:
    runs: dict[tuple[str, str], list[tuple[Step, Run]]] = defaultdict(list)
    for step in steps:
        for run in step.runs:
            runs[run.command, run.scope].append((step, run))
    return tuple(
        CommandUse(
            command=command,
            scope=scope,
            runs=len(group),
            failures=sum(run.passed is False for _, run in group),
            passed=group[-1][1].passed,
            cost=_shared_cost([step for step, _ in group]),
        )
        for (command, scope), group in runs.items()
    )


def _shared_cost(steps: list[Step]) -> Cost:
    """The commands of one call share its cost evenly."""

    def share(amounts: list[int | None]) -> int | None:
        known = [amount / len(step.runs) for step, amount in zip(steps, amounts, strict=True) if amount is not None]
        return ceil(sum(known)) if known else None

    return Cost(
        tool_calls=share([1] * len(steps)),
        active_ms=share([step.active_ms for step in steps]),
        tokens=share([step.call.tokens for step in steps]),
    )


def _active_ms(task: Task) -> int | None:
    moments = sorted(at for at in (*(call.at for call in task.calls), *(one.at for one in task.prompts)) if at)
    if len(moments) < 2:
        return None
    return round(1000 * sum(min(later - earlier, _LONGEST_ACTIVE_GAP) for earlier, later in pairwise(moments)))


def _exposures(task: Task) -> tuple[Exposure, ...]:
    shell = [call for call in task.calls if call.kind is CallKind.SHELL]
    is_exposed = {
        Exposure.CALLS: task.records_every_call,
        Exposure.EXIT_STATUS: any(call.exit_code is not None or call.failed is not None for call in shell),
        Exposure.TIME: any(call.at is not None for call in task.calls),
        Exposure.TOKENS: task.tokens is not None,
        **{exposure: task.host in hosts for exposure, hosts in _HOSTS_THAT_RECORD.items()},
    }
    return tuple(exposure for exposure in Exposure if is_exposed.get(exposure))


def _servers(task: Task, vocabulary: Vocabulary) -> tuple[str, ...]:
    names = {call.tool.split("__")[1] for call in task.calls if call.tool.startswith("mcp__") and not call.failed}
    return _distinct(name for name in names if name and vocabulary.knows(name))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))
