"""One recurring wording, and what agents did after it. Only the `Lead` made from it may reach an output."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from loopdiscovery.model.leads import Lead, LeadKind
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.sources.sessions.asks import Ask
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.sources.sessions.grouping import shared_terms
from loopdiscovery.sources.sessions.session import Call, CallKind
from loopdiscovery.sources.sessions.signals import to_episodes
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.syntax.times import iso_time

_MOST_SHOWN = 3
_MOST_TERMS = 8
_AROUND_ANY_WORK = ("git add", "git status", "git diff", "git log", "git show", "git branch")
_MOST_CALLS = 60  # after that the agent has moved on to other work


@dataclass(frozen=True)
class Wording:
    id: str
    asks: list[Ask]  # oldest first
    snapshot: Snapshot

    @cached_property
    def by_task(self) -> dict[str, list[Ask]]:
        asks = defaultdict(list)
        for ask in self.asks:
            asks[ask.task.id].append(ask)
        return dict(asks)

    @cached_property
    def kind(self) -> LeadKind:
        corrected = sum(any(ask.corrects for ask in asks) for asks in self.by_task.values())
        return LeadKind.CORRECTION if 2 * corrected >= len(self.by_task) else LeadKind.REQUEST

    @cached_property
    def weight(self) -> int:
        """The work that went into answering it. A correction weighs as much as any answer: work was thrown away."""
        if self.kind is LeadKind.CORRECTION:
            return len(self.by_task) * _MOST_CALLS
        answers = (_answering_part(asks).calls for asks in self.by_task.values())
        return sum(min(1 + sum(map(_is_work, calls)), _MOST_CALLS) for calls in answers)

    @cached_property
    def answers(self) -> dict[str, Episode]:
        """By task, the work between the ask and the next prompt."""
        parts = [_answering_part(asks) for asks in self.by_task.values()]
        return dict(zip(self.by_task, to_episodes(parts, self.snapshot), strict=True))

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return self._usual(path for answer in self.answers.values() for path in answer.edited)

    @cached_property
    def commands(self) -> tuple[str, ...]:
        ran = (dict.fromkeys(use.command for use in answer.commands) for answer in self.answers.values())
        return self._usual(command for each in ran for command in each if command not in _AROUND_ANY_WORK)

    def what_followed(self, opening: Reason) -> Reason:
        """A title that tells the wording by its effect, and uses none of its words."""
        deeds = [Reason("lead.edit", paths=self.paths)] if self.paths else []
        deeds += [Reason("lead.run", commands=self.commands)] if self.commands else []
        return Reason("lead.followed", opening=opening, deeds=tuple(deeds))

    def lead(self, *, excerpts: bool, supports: str | None = None) -> Lead:
        spellings = {term: word for ask in reversed(self.asks) for term, word in ask.spellings.items()}
        return Lead(
            id=self.id,
            kind=self.kind,
            title=self.what_followed(Reason("lead.similar", kind=self.kind)),
            count=len(self.by_task),
            episode_count=len(self.by_task),
            episodes=tuple(self.by_task),
            hosts=tuple(sorted({ask.task.host for ask in self.asks})),
            from_=iso_time(self.asks[0].at or None),
            to=iso_time(self.asks[-1].at or None),
            commands=self.commands,
            paths=self.paths,
            supports=supports,
            terms=tuple(spellings[term] for term in shared_terms(self.asks, 0.5)[:_MOST_TERMS]) if excerpts else None,
        )

    def _usual(self, once_a_task: Iterable[str]) -> tuple[str, ...]:
        counts = Counter(once_a_task).most_common(_MOST_SHOWN)
        return tuple(name for name, count in counts if 2 * count > len(self.by_task))


def _is_work(call: Call) -> bool:
    """To commit, push or open a pull request is asked for in most tasks, and needs no owner."""
    is_version_control = call.subject.startswith(("git ", "gh pr create"))
    return call.kind is not CallKind.SHELL or not is_version_control


def _answering_part(asks: list[Ask]) -> Task:
    task = asks[0].task
    bounds = [*(prompt.next_call for prompt in task.prompts), len(task.calls)]
    prompts = dict.fromkeys(ask.prompt for ask in asks)
    calls = [call for at in prompts for call in task.calls[bounds[at] : bounds[at + 1]][:_MOST_CALLS]]
    tokens = [call.tokens for call in calls if call.tokens is not None]
    return replace(task, calls=tuple(calls), prompts=(), tokens=sum(tokens) if tokens else None)
