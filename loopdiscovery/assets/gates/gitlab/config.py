"""`.gitlab-ci.yml` with its local includes merged in, and `extends`, `default` and `!reference` resolved."""

from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.globs import glob_matches, is_glob
from loopdiscovery.syntax.node import Node

MAIN_FILE = ".gitlab-ci.yml"

# GitLab's own limits.
_MAX_INCLUDES = 150
_MAX_NESTING = 11
_MAX_ITEMS = 2000
_GLOBAL_DEFAULTS = ("before_script", "after_script")
_NOT_JOBS = frozenset(
    {"default", "include", "stages", "variables", "workflow", "image", "services", "cache", "spec", *_GLOBAL_DEFAULTS}
)


class Written(NamedTuple):
    """A value and the file that holds it."""

    path: str
    node: Node


Job = dict[str, Written]


class Config:
    def __init__(self, snapshot: Snapshot) -> None:
        self.files: list[str] = []
        self.unfollowed: list[Written] = []  # includes that are remote, missing or unreadable
        self._snapshot = snapshot
        self._entries: dict[str, list[Written]] = {}
        self._resolved: dict[str, Job] = {}
        self._load(MAIN_FILE)

    def jobs(self) -> Iterator[tuple[str, Written, Job]]:
        """Each job's name, last definition and settings."""
        defaults = {key: self._entries[key][-1] for key in _GLOBAL_DEFAULTS if key in self._entries}
        defaults |= self.settings("default")
        for name, definitions in self._entries.items():
            if name not in _NOT_JOBS and not name.startswith(".") and definitions[-1].node.is_mapping:
                own = self.settings(name)
                is_alone = setting(own, "inherit")["default"].is_false
                yield name, definitions[-1], _merged({} if is_alone else defaults, own)

    def settings(self, name: str, depth: int = 0) -> Job:
        """A top-level entry's keys. What it extends and we cannot see stays under `extends`."""
        if name not in self._resolved:
            own: Job = {}
            self._resolved[name] = own  # ends a cycle
            for path, node in self._entries.get(name, []):
                own = _merged(own, {key: Written(path, value) for key, value in node.items()})
            bases = setting(own, "extends").texts if depth < _MAX_NESTING else []
            inherited: Job = {}
            for base in bases:
                inherited = _merged(inherited, self.settings(base, depth + 1))
            if bases and all(base in self._entries for base in bases):
                own = {key: value for key, value in own.items() if key != "extends"}
            self._resolved[name] = _merged(inherited, own)
        return self._resolved[name]

    def items(self, job: Job, key: str) -> list[Written]:
        """A list such as `script` or `rules`, flattened. A `!reference` that leads nowhere stays as it is."""
        found: list[Written] = []
        pending = [(job[key], 0)] if key in job else []
        for _ in range(_MAX_ITEMS):
            if not pending:
                break
            (path, node), depth = pending.pop()
            if node.tag == "!reference":
                target = self._referenced(node.texts) if depth < _MAX_NESTING else None
                if target:
                    pending.append((target, depth + 1))
                else:
                    found.append(Written(path, node))
            elif node.is_list:
                pending += [(Written(path, item), depth) for item in reversed(list(node))]
            else:
                found.append(Written(path, node))
        return found

    def rules(self, job: Job) -> list[Written]:
        """A job's rules, each with the references in its own keys resolved."""
        return [
            Written(
                path,
                Node({key: self._value(value) for key, value in rule.items()}, rule.line) if rule.is_mapping else rule,
            )
            for path, rule in self.items(job, "rules")
        ]

    def _value(self, node: Node) -> Node:
        target = self._referenced(node.texts) if node.tag == "!reference" else None
        return Node(target.node.value, node.line, tag=target.node.tag) if target else node

    def _referenced(self, keys: list[str]) -> Written | None:
        if len(keys) < 2:
            return self._entries[keys[0]][-1] if keys and keys[0] in self._entries else None
        if not (start := self.settings(keys[0]).get(keys[1])):
            return None
        node = start.node
        for key in keys[2:]:
            node = node[key]
        return Written(start.path, node)

    def _load(self, path: str) -> None:
        self.files.append(path)
        document = self._snapshot.yaml(path)
        for include in document["include"]:
            paths = self._local_files(include)
            for included in paths:
                if included not in self.files and len(self.files) <= _MAX_INCLUDES:
                    self._load(included)
            if not paths or any(each not in self.files or self._snapshot.skip_reason(each) for each in paths):
                self.unfollowed.append(Written(path, include))
        for name, node in document.items():
            self._entries.setdefault(name, []).append(Written(path, node))

    def _local_files(self, include: Node) -> list[str]:
        written = (include.text or include["local"].text).removeprefix("./").lstrip("/")
        if is_glob(written):
            pattern = written.replace("**.", "**/*.")
            folder = pattern.partition("*")[0].rpartition("/")[0]
            return [path for path in self._snapshot.files_under(folder) if glob_matches(pattern, path)]
        return [written] if self._snapshot.is_file(written) else []


def setting(job: Job, key: str) -> Node:
    return job[key].node if key in job else Node()


def _merged(base: Job, override: Job) -> Job:
    """Mappings merge; anything else replaces."""
    merged = {**base, **override}
    for key, (path, node) in override.items():
        if node.is_mapping and setting(base, key).is_mapping:
            merged[key] = Written(path, Node(dict([*base[key].node.items(), *node.items()]), node.line))
    return merged
