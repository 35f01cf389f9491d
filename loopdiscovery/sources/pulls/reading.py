"""From folders of pull requests to Task Episodes. No login and no prose is left in an episode."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.scope import Scope, parse_moment
from loopdiscovery.model.words import Include, Provenance
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.workers import collector_paused
from loopdiscovery.sources.pulls.failed_steps import FailedSteps
from loopdiscovery.sources.pulls.requests import Requests
from loopdiscovery.sources.sessions.asks import Ask, asks_in
from loopdiscovery.sources.sessions.episode import Episode, Exposure
from loopdiscovery.sources.sessions.session import Prompt
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.stores.pulls import PullRequest, read_folder, store_folder
from loopdiscovery.syntax.times import iso_time

HOST = "github"


class Pulls(NamedTuple):
    episodes: list[Episode]
    asks: list[Ask]  # private text: the requests that no signature took, for leads
    notices: list[Reason]


@collector_paused()
def read_pulls(survey: Survey, scope: Scope) -> Pulls:
    notices: list[Reason] = []
    pulls = {one.pull.number: one for one in _in_scope(survey.snapshot, scope, notices)}
    steps, requests = FailedSteps(survey), Requests(pulls.values(), survey.snapshot)
    episodes, tasks = [], []
    for number, one in sorted(pulls.items()):
        name, started = f"pr-{number}", _seconds(one.pull.created_at)
        ended = one.pull.merged_at or one.pull.closed_at
        episodes.append(
            Episode(
                id=name,
                host=HOST,
                started=iso_time(started),
                ended=iso_time(_seconds(ended)) if ended else None,
                sessions=0,
                provenance=Provenance.DERIVED,
                exposes=(Exposure.REVIEWS, Exposure.CI_RUNS) if one.runs else (Exposure.REVIEWS,),
                signals=(*steps.signals(one.runs or []), *requests.signals(number)),
            )
        )
        prompts = tuple(Prompt(text=sentence, at=started + at) for at, sentence in enumerate(requests.unsorted[number]))
        tasks.append(Task(id=name, host=HOST, started=started, prompts=prompts))
    return Pulls(episodes, asks_in(tasks), notices)


def _in_scope(snapshot: Snapshot, scope: Scope, notices: list[Reason]) -> Iterator[PullRequest]:
    folders = {Path(given).expanduser(): Path(given).name for given in scope.pulls_from}
    if Include.PULLS in scope.include:
        store = store_folder(snapshot.root)
        if store.is_dir():
            folders[store] = store.relative_to(snapshot.root).as_posix()
        elif not folders:
            notices.append(Reason("pulls.not-fetched"))
    since = scope.since.timestamp() if scope.since else 0
    for folder, shown in folders.items():
        is_empty = True
        for one in read_folder(folder):
            is_empty = False
            if isinstance(one, Skipped):
                snapshot.skip(f"{shown}/{one.path}".lstrip("/"), one.reason)
            elif _seconds(one.pull.created_at) >= since:
                yield one
        if is_empty:
            notices.append(Reason("pulls.empty-folder", folder=shown))


def _seconds(moment: datetime) -> float:
    return parse_moment(moment).timestamp()
