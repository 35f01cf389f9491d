"""Saves recent pull requests. Each is written whole, so a fetch that is cut off goes on from the next one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from loopdiscovery.actions.pulls.github import GitHub, NoAccessError, Project, project_at
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.repo.git import Git
from loopdiscovery.stores.locking import locked
from loopdiscovery.stores.pulls import Comment, Job, Pull, PullRequest, Run, open_store, read_folder, save
from loopdiscovery.syntax.redaction import without_addresses

_CALLS_AT_ONCE = 4
_LINES_OF_A_HUNK = 12  # enough to tell what a suggestion changes
_Record = TypeVar("_Record")


class Fetched(NamedTuple):
    project: str
    saved: int
    unchanged: int
    lacks_runs: bool  # the login may not read Actions


def fetch_pulls(
    root: Path, given: str | None, limit: int, progress: Callable[[int, int], None], on_wait: Callable[[int], None]
) -> Fetched:
    project = _project(root, given)
    github = GitHub(project, on_wait)
    listed = _records(islice(github.items("pulls", state="all", sort="created", direction="desc"), limit), Pull)
    pulls = {pull.number: pull for pull in listed}  # a new one shifts the pages, and so repeats another
    folder = open_store(root, str(project))
    with locked(folder), ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
        stored = {one.pull.number: one for one in read_folder(folder) if isinstance(one, PullRequest)}
        changed = [pull for number, pull in pulls.items() if not _is_current(stored.get(number), pull)]
        futures = [pool.submit(_whole, github, pull, stored.get(pull.number)) for pull in changed]
        lacks_runs = False
        try:
            for done, future in enumerate(as_completed(futures), 1):
                save(folder, future.result())
                lacks_runs |= future.result().runs is None
                progress(done, len(changed))
        finally:
            github.stop()
            progress(len(changed), len(changed))
    return Fetched(str(project), len(changed), len(pulls) - len(changed), lacks_runs)


def _project(root: Path, given: str | None) -> Project:
    """A fork's pull requests are in its `upstream`."""
    if given is not None:
        if project := project_at(given):
            return project
        raise LoopDiscoveryError(f"--repo `{given}` is not of the form OWNER/NAME or HOST/OWNER/NAME.")
    git = Git(root)
    urls = [git.ask("config", "--get", "remote.upstream.url").strip(), *git.remote_urls()]
    if project := next(filter(None, (project_at(url) for url in urls if ":" in url)), None):
        return project
    raise LoopDiscoveryError(f"{root} has no remote on GitHub. Name the repository with --repo OWNER/NAME.")


def _is_current(stored: PullRequest | None, pull: Pull) -> bool:
    """A run that ends does not touch its pull request's time."""
    if stored is None or stored.pull.updated_at != pull.updated_at:
        return False
    return all(run.status == "completed" for run in stored.runs or ())


def _whole(github: GitHub, pull: Pull, earlier: PullRequest | None) -> PullRequest:
    number = pull.number
    reviews = _comments(github.items(f"pulls/{number}/reviews"), "reviewed")
    said = _comments(github.items(f"issues/{number}/comments"), "commented")
    inline = _comments(github.items(f"pulls/{number}/comments")) if reviews else []  # each belongs to a review
    try:
        runs = _runs(github, pull, earlier.runs or [] if earlier else [])
    except NoAccessError:
        runs = None
    return PullRequest(pull=pull, comments=inline, events=[*reviews, *said], runs=runs)


def _comments(items: Iterable[Any], event: str | None = None) -> list[Comment]:
    comments = _records(items, Comment)
    for comment in comments:
        hunk = "\n".join((comment.diff_hunk or "").split("\n")[-_LINES_OF_A_HUNK:])
        comment.event = event
        comment.body = without_addresses(comment.body or "")
        comment.diff_hunk = without_addresses(hunk) if "```suggestion" in comment.body else None
    return comments


def _runs(github: GitHub, pull: Pull, earlier: list[Run]) -> list[Run]:
    """A run does not name a closed or forked pull request, so it is known by its branch, its fork and its time."""
    if pull.head is None:
        return []
    start, end = (f"{at:%Y-%m-%dT%H:%M:%SZ}" if at else "" for at in (pull.created_at, pull.closed_at))
    created = f"{start}..{end}" if end else f">={start}"
    found = github.items("actions/runs", "workflow_runs", event="pull_request", branch=pull.head.ref, created=created)
    fork = pull.head.repo
    runs = [run for run in _records(found, Run) if not (fork and run.head_repository) or run.head_repository == fork]
    ended = {(run.id, run.run_attempt): run for run in earlier if run.status == "completed"}
    for run in runs:
        if known := ended.get((run.id, run.run_attempt)):
            run.jobs = known.jobs
        elif run.conclusion in ("failure", "cancelled", "timed_out") or run.run_attempt > 1:
            run.jobs = _records(github.items(f"actions/runs/{run.id}/jobs", "jobs", filter="all"), Job)
    # Runs expire on the server, and stay here.
    listed = {run.id for run in runs}
    return [*(run for run in ended.values() if run.id not in listed), *runs]


def _records(items: Iterable[Any], kind: type[_Record]) -> list[_Record]:
    try:
        return [msgspec.convert(item, kind) for item in items]
    except msgspec.ValidationError as error:
        raise LoopDiscoveryError(f"the server's answer is not in GitHub's form: {error}.") from error
