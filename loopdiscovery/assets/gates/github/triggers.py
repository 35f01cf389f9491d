"""A workflow's `on:`, as the events that start it."""

import re
from dataclasses import dataclass, field

from loopdiscovery.assets.gates.branches import has_everyday_branch
from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.github.expressions import Values
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node

_PULL_REQUESTS = ("pull_request", "pull_request_target")
_NAMED_BRANCH = re.compile(r"(?:refs/heads/|ref_name == ')([\w./-]+)")
_MAX_BRANCHES = 6
_NEW_CODE = {"opened", "synchronize", "ready_for_review"}

# An ordinary change comes from a person, has no label, and is neither a draft nor a release. So far its run is green.
_ORDINARY: Values = {
    "success()": True,
    "failure()": False,
    "cancelled()": False,
    "github.actor": "someone",
    "github.event.head_commit.message": "A change",
    "github.ref_type": "branch",
    "github.event.inputs.*": None,
    "inputs.*": None,
}
_ORDINARY_PULL_REQUEST: Values = {
    "github.head_ref": "topic",
    "github.event.pull_request.head.ref": "topic",
    "github.event.pull_request.user.login": "someone",
    "github.event.pull_request.labels.*.name": [],
    "github.event.pull_request.draft": False,
    "github.event.pull_request.merged": False,
    "github.event.label.name": None,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    name: str
    detail: Reason | None = None  # when only some events of that name are meant
    is_change: bool = False  # an ordinary pull request or push
    values: Values = field(hash=False)  # what is known of the `github` context
    filter: PathFilter | None = None
    schedules: tuple[str, ...] = ()

    @property
    def is_after_merge(self) -> bool:
        return self.name == "push" and self.values.get("github.ref_name") != "topic"


def read_events(snapshot: Snapshot, path: str) -> list[Event]:
    """Every event but `workflow_call`, which only passes on a caller's."""
    on, named = snapshot.yaml(path)["on"], _NAMED_BRANCH.findall(snapshot.text(path) or "")
    triggers = on.items() if on.is_mapping else [(name, Node()) for name in on.texts]
    own = ((name, rules) for name, rules in triggers if name != "workflow_call")
    return [event for name, rules in own for event in _events(path, name, rules, named)]


def path_glob(pattern: str) -> str:
    """GitHub's `**` crosses folders even inside a name, as in `**.js`."""
    return re.sub(r"\*\*(?=[^/*])", "**/*", re.sub(r"(?<=[^/*!])\*\*$", "{*,*/**}", pattern))


def ignoring(patterns: list[str]) -> tuple[str, ...]:
    """The globs that admit every file but those matched."""
    return ("**", *(pattern[1:] if pattern.startswith("!") else f"!{pattern}" for pattern in patterns))


def _events(path: str, name: str, rules: Node, named_branches: list[str]) -> list[Event]:
    values = {"github.event_name": name}
    if name == "schedule":
        schedules = tuple(entry["cron"].text for entry in rules if entry["cron"].text)
        return [Event(name=name, values=values, schedules=schedules)]
    if name not in (*_PULL_REQUESTS, "push", "merge_group"):
        return [Event(name=name, values=values)]
    if narrowing := _narrowing(name, rules):
        return [Event(name=name, detail=Reason("gate.narrowed-event", event=name, narrowing=narrowing), values=values)]
    paths = _filter(path, rules)
    changes = [
        Event(name=name, is_change=True, values={**_ORDINARY, **values, **known}, filter=paths)
        for known in _ordinary_changes(name, rules, named_branches)
    ]
    # The same trigger also fires for labelled pull requests, bots, tags and so on.
    return [*changes, Event(name=name, detail=Reason("gate.some-events", event=name), values=values)]


def _narrowing(name: str, rules: Node) -> str:
    """What keeps a trigger from firing for an ordinary change."""
    types, branches = rules["types"].texts, rules["branches"].texts
    if name in _PULL_REQUESTS and types and _NEW_CODE.isdisjoint(types):
        return ", ".join(types)
    if rules["paths-ignore"].texts[-1:] == ["**"]:
        return "paths-ignore: **"
    if branches:
        return "" if has_everyday_branch(branches) else ", ".join(branches)
    has_tags = "tags" in rules or "tags-ignore" in rules
    if name == "push" and ("**" in rules["branches-ignore"].texts or (has_tags and "branches-ignore" not in rules)):
        return "tags"
    return ""


def _ordinary_changes(name: str, rules: Node, named_branches: list[str]) -> list[Values]:
    """Samples of the event. The default branch is not known, so a push is tried on each that the file names."""
    if name == "pull_request":
        actions = sorted(_NEW_CODE.intersection(rules["types"].texts or ["opened", "synchronize"]))
        ref = {"github.ref": "refs/pull/1/merge", "github.ref_name": "1/merge"}
        return [{**_ORDINARY_PULL_REQUEST, **ref, "github.event.action": action} for action in actions]
    if name == "pull_request_target":
        return [_ORDINARY_PULL_REQUEST]
    if name == "merge_group":
        return [{**_ORDINARY_PULL_REQUEST, "github.ref": "refs/heads/gh-readonly-queue/main/pr-1"}]
    allowed = rules["branches"].texts
    names = allowed if allowed and not any("*" in branch for branch in allowed) else ["topic", "main", *named_branches]
    branches = [branch for branch in dict.fromkeys(names) if has_everyday_branch([branch])][:_MAX_BRANCHES]
    pushed = {**_ORDINARY_PULL_REQUEST, "github.head_ref": None}
    return [{**pushed, "github.ref": f"refs/heads/{branch}", "github.ref_name": branch} for branch in branches]


def _filter(path: str, rules: Node) -> PathFilter | None:
    if only := rules["paths"]:
        return PathFilter(Place(path, only.line), tuple(map(path_glob, only.texts)))
    if ignored := rules["paths-ignore"]:
        return PathFilter(Place(path, ignored.line), ignoring([*map(path_glob, ignored.texts)]))
    return None


def common_filter(events: list[Event]) -> tuple[PathFilter, ...]:
    """The files that start at least one of the events. When that is no list of globs, those of the pull request."""
    changes = sorted((event for event in events if event.is_change), key=lambda event: event.name != "pull_request")
    filters = [event.filter for event in changes if event.filter]
    if not filters or len(filters) < len(changes):
        return ()
    globs = tuple(dict.fromkeys(glob for each in filters for glob in each.globs))
    return (filters[0] if any(glob.startswith("!") for glob in globs) else PathFilter(filters[0].place, globs),)
