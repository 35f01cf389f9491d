"""mise: tasks in `mise.toml`, and executable files in its task folders."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, is_within, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, files_named, moved
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.shell.builtin_commands import shell_flags
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, env_of, per_snapshot, via, with_args

PROGRAMS = ("mise",)

_CONFIGS = (
    ".config/mise/config.toml",
    ".config/mise.toml",
    ".mise/config.toml",
    "mise/config.toml",
    ".mise.toml",
    "mise.toml",
)
_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_VALUED = "-C --cd -j --jobs -E --env -o --output -t --tool"
_BUILT_IN = ("install", "i", "use", "exec", "x", "fmt", "generate", "watch", "doctor", "upgrade", "up", "lock", "sync")


class _Task(NamedTuple):
    path: str
    root: str
    table: Node  # a file task's is made from its header

    @property
    def aliases(self) -> list[str]:
        return self.table["alias"].texts


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED)
    words = options.operands[1:] if options.operands[:2] == ("tasks", "run") else options.operands
    run = read_options(words[1:], _VALUED) if words[:1] in (("run",), ("r",)) else options
    call = call.inside(options.value("-C", "--cd") or run.value("-C", "--cd"))
    roots = (call.cwd, *ancestors(call.cwd)) if snapshot.is_dir(call.cwd) else ()
    tasks = {name: task for root in reversed(roots) for name, task in _tasks(snapshot, root).items()}
    is_built_in = run is options and (not words or words[0] in _BUILT_IN or not _named(tasks, words[0]))
    if is_built_in or run.has("-n", "--dry-run"):
        yield call.leaf()
        return
    for invocation in "\0".join(run.operands or ("default",)).split("\0:::\0"):
        name, *args = invocation.split("\0")
        for each in _named(tasks, name):
            yield from _run(call, each, tasks[each], [arg for arg in args if arg != "--"], snapshot)
        if not _named(tasks, name):
            path = next((task.path for task in tasks.values() if task.path.endswith(".toml")), "mise.toml")
            is_sure = bool(tasks) and name != "default" and all(_is_complete(snapshot, root) for root in roots)
            yield absent(call, "mise", name, path, tasks, is_sure=is_sure)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    nested = (parent(path) for path in files_named(snapshot, ("mise.toml", ".mise.toml")))
    for root in dict.fromkeys(("", *(folder for folder in nested if not folder.endswith(".config")))):
        for name, task in _tasks(snapshot, root).items():
            yield Target("mise", name, task.path, task.table.line, root, f"mise run {name}")


def _named(tasks: dict[str, _Task], pattern: str) -> list[str]:
    exact = [name for name, task in tasks.items() if pattern == name or pattern in task.aliases]
    return exact or [name for name in tasks if fnmatchcase(name, pattern) or name.rpartition(".")[0] == pattern]


def _configs(snapshot: Snapshot, root: str) -> list[str]:
    return [path for name in _CONFIGS if (path := join(root, name)) and snapshot.is_file(path)]


def _includes(snapshot: Snapshot, root: str) -> list[str]:
    listed = [
        name for path in _configs(snapshot, root) for name in snapshot.toml(path)["task_config"]["includes"].texts
    ]
    return [join(root, name) or name for name in listed or _FOLDERS]


def _is_complete(snapshot: Snapshot, root: str) -> bool:
    has_overlays = any(re.fullmatch(r"\.?mise\..+\.toml", name) for name in snapshot.children(root))
    is_readable = all(snapshot.exists(path) or path.endswith(_FOLDERS) for path in _includes(snapshot, root))
    return is_readable and not has_overlays and not any(map(snapshot.skip_reason, _configs(snapshot, root)))


@per_snapshot
def _tasks(snapshot: Snapshot, root: str) -> dict[str, _Task]:
    tasks: dict[str, _Task] = {}
    for place in _includes(snapshot, root):
        if place.endswith(".toml"):
            tasks |= {name: _Task(place, root, table) for name, table in snapshot.toml(place).items()}
        for path in snapshot.files_under(place):
            if snapshot.is_executable(path) and is_within(path, place):
                name = path[len(place) + 1 :].replace("/", ":").removesuffix(":_default")
                tasks[name.removesuffix(".sh")] = _Task(path, root, _header(path, snapshot.text(path) or ""))
    for path in _configs(snapshot, root):
        tasks |= {name: _Task(path, root, table) for name, table in snapshot.toml(path)["tasks"].items()}
    return tasks


def _header(path: str, text: str) -> Node:
    """A file task's `#MISE depends=["a"]` lines, as the table that would say the same."""
    table = {"file": Node(absolute(path))}
    for key, value in re.findall(r"^(?:#|//) ?\[?(?:MISE|mise)\]? +(\w+) *=(.*)", text[:4000], re.MULTILINE):
        strings = [Node(each) for each in re.findall(r"[\"']([^\"']*)[\"']", value)]
        table[key] = strings[0] if len(strings) == 1 else Node(strings)
    return Node(table)


def _run(call: Call, name: str, task: _Task, args: list[str], snapshot: Snapshot) -> Iterator[Step]:
    table = task.table
    cwd = moved(task.root, _filled(table["dir"].text.replace("{{cwd}}", absolute(call.cwd)), task, snapshot))
    inner = Call(call.words, cwd, (*call.env, *env_of(table["env"]), ("MISE_PROJECT_ROOT", absolute(task.root))))
    yield from _others(call, name, task, table["depends"])
    commands = list(table["run"] if table.is_mapping else table)
    for command in commands:
        text = _filled(command.text, task, snapshot)
        shell = text.split("\n")[0].split() if text.startswith("#!") else table["shell"].text.split() or ["sh", "-e"]
        if command.is_mapping:
            yield from _others(call, name, task, command["task"] or command["tasks"])
        elif not any(word.endswith("sh") for word in shell[:2]):
            yield call.leaf(Reason("opaque.task-not-shell"))
        else:
            text = with_args(text, args if command is commands[-1] else ())
            yield Shell(text, task.path, command.text_line, cwd, inner.env, Marks(), *shell_flags(shell))
    if table["file"]:
        yield inner.running(absolute(moved(task.root, table["file"].text)), *args)
    yield from _others(call, name, task, table["depends_post"])


def _others(call: Call, name: str, task: _Task, listed: Node) -> Iterator[Step]:
    for each in listed:
        words = (each.text or each["task"].text).split()
        marks = via(task.path, each.line, f"{name}: {' '.join(words)}")
        yield call._replace(cwd=task.root).running("mise", "run", *words, marks=marks)


def _filled(text: str, task: _Task, snapshot: Snapshot) -> str:
    def fill(found: re.Match[str]) -> str:
        action = found[1].strip()
        if action == "config_root":
            return absolute(task.root)
        known = action.startswith("vars.") and snapshot.toml(task.path)["vars"][action[5:]].text
        return known or "${VALUE}"

    return re.sub(r"\{%[^%]*%\}", "", re.sub(r"\{\{([^{}]*)\}\}", fill, text))
