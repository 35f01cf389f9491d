"""Opens the commit that a change started from."""

from loopdiscovery.actions.check.audit import Audit, audit
from loopdiscovery.actions.check.contracts.graph import DrawGraph
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.git import GitError
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.trees import NOT_IN_CLONE, commit_tree
from loopdiscovery.stores.baseline import read_baseline


def audit_base(head: Audit, snapshot: Snapshot, draw: DrawGraph, notices: list[Reason]) -> Audit:
    """The base is read with its own settings. A change that mends broken ones must be able to pass."""
    try:
        baseline = read_baseline(snapshot)
    except LoopDiscoveryError as error:
        baseline = []
        notices.append(Reason("check.base-baseline", error=str(error)))
    try:
        base = audit(Survey(snapshot), baseline, draw)
    except LoopDiscoveryError as error:
        survey = Survey(snapshot)
        survey.settings = head.survey.settings
        base = audit(survey, baseline, draw)
        notices.append(Reason("check.base-settings", error=str(error)))
    unread = {file.path for file in head.survey.snapshot.skipped}
    for file in snapshot.skipped:
        if file.reason == NOT_IN_CLONE and file.path not in unread:
            raise LoopDiscoveryError(
                f"this partial clone lacks {file.path} as it was in the base. "
                "Clone without a filter, or run `git fetch --refetch --no-filter`."
            )
    return base


def open_base(head: Snapshot, revision: str, notices: list[Reason]) -> Snapshot:
    git = head.git
    if git is None:
        raise LoopDiscoveryError(f"{head.root} is not a Git repository, so it has no base {revision!r}.")
    is_shallow = git.run("rev-parse", "--is-shallow-repository").strip() == "true"
    commit = git.commit_of(revision)
    if commit is None:
        remedy = (
            "The clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
            if is_shallow
            else "Check the name, or fetch it. In CI a branch is usually `origin/NAME`."
        )
        raise LoopDiscoveryError(f"the base {revision!r} is not in this clone. {remedy}")
    try:
        commit = git.run("merge-base", commit, head.commit or commit).strip()
    except GitError:
        notices.append(Reason("check.shallow" if is_shallow else "check.no-merge-base", revision=revision))
    return Snapshot(commit_tree(git, commit), head.root, commit=commit)
