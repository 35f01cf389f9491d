"""Task (`Taskfile.yml`): a task's `deps`, then its `cmds`."""

import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct, field

from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, files_named, first_file, located, moved, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, env_of, ignored, per_snapshot, via

PROGRAMS = ("task", "go-task")
MAX_INCLUDES = 200

_FILES = tuple(
    f"{stem}{dist}.{end}" for dist in ("", ".dist") for end in ("yml", "yaml") for stem in ("Taskfile", "taskfile")
)
_VALUED = "-d --dir -t --taskfile -o --output -C --concurrency --output-group-begin --output-group-end"
_MAX_VALUE_LENGTH = 4000


class _File(NamedTuple):
    path: str
    namespace: str  # with its colon
    cwd: str
    variables: tuple[Node, ...]


class _Tasks(Struct):
    root: str
    by_name: dict[str, tuple[Node, _File]] = field(default_factory=dict)
    is_complete: bool = True


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    cwd, named = call.inside(options.value("-d", "--dir")).cwd, options.value("-t", "--taskfile")
    path = _file_at(snapshot, cwd, named) if named else nearest_file(snapshot, cwd, _FILES)
    if options.has(
        "-l", "--list", "-a", "--list-all", "--version", "--help", "-n", "--dry", "--summary", "--init", "--status"
    ):
        yield call.leaf()
        return
    if path is None:
        yield call.leaf(Reason("opaque.no-taskfile"))
        return
    tasks = _read(snapshot, path)
    given = {name: value for name, equals, value in (word.partition("=") for word in options.operands) if equals}
    for name in [word for word in options.operands if "=" not in word] or ["default"]:
        fitting = (
            name if name in tasks.by_name else next((each for each in tasks.by_name if fnmatchcase(name, each)), "")
        )
        if fitting:
            yield from _task(call, snapshot, tasks, fitting, {"CLI_ARGS": shlex.join(options.rest)} | given)
        else:
            yield absent(call, "task", name, path, tasks.by_name, is_sure=tasks.is_complete and name != "default")


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path in files_named(snapshot, _FILES):
        for name, (task, file) in _read(snapshot, path).by_name.items():
            if not task["internal"].is_true and name.removeprefix(file.namespace) in snapshot.yaml(file.path)["tasks"]:
                yield Target("task", name, file.path, task.line, parent(path), f"task {name}")


def _file_at(snapshot: Snapshot, cwd: str, written: str) -> str | None:
    path = located(cwd, written)
    return None if path is None else path if snapshot.is_file(path) else first_file(snapshot, path, _FILES)


@per_snapshot
def _read(snapshot: Snapshot, root: str) -> _Tasks:
    tasks, files = _Tasks(root), [_File(root, "", parent(root), ())]
    for file in files:
        config = snapshot.yaml(file.path)
        tasks.is_complete &= config.is_mapping
        file = file._replace(variables=(*file.variables, config["env"], config["vars"]))
        for name, task in config["tasks"].items():
            for each in (name, *task["aliases"].texts):
                tasks.by_name[file.namespace + each] = task, file
            if name == "default" and file.namespace:
                tasks.by_name.setdefault(file.namespace[:-1], (task, file))
        for name, include in config["includes"].items():
            path = _file_at(snapshot, parent(file.path), include.text or include["taskfile"].text)
            if path is None or len(files) > MAX_INCLUDES:
                tasks.is_complete = False
                continue
            cwd = moved(parent(file.path), include["dir"].text) if include["dir"] else file.cwd
            for each in (name, *include["aliases"].texts):
                namespace = file.namespace + ("" if include["flatten"].is_true else f"{each}:")
                files.append(_File(path, namespace, cwd, (*file.variables, include["vars"])))
    return tasks


def _task(call: Call, snapshot: Snapshot, tasks: _Tasks, name: str, given: dict[str, str]) -> Iterator[Step]:
    task, file = tasks.by_name[name]
    if not _runs_on_linux(task):
        yield call.running("task", name).leaf(Reason("opaque.other-platform"))
        return
    values = {"ROOT_DIR": absolute(parent(tasks.root)), "TASKFILE_DIR": absolute(parent(file.path)), "TASK": name}
    values |= {"USER_WORKING_DIR": absolute(call.cwd), "TASK_EXE": "task", "exeExt": ""} | given
    for table in file.variables:
        values = _with_variables(values, table) | given
    values = _with_variables(values, task["vars"])
    cwd = moved(file.cwd, _filled(task["dir"].text, values))
    pipefail = "pipefail" in snapshot.yaml(file.path)["set"].texts + task["set"].texts
    commands = list(task["cmds"] or task["cmd"]) if task.is_mapping else list(task)
    commands = [*task["preconditions"], *filter(_runs_on_linux, commands)]
    for entry, is_dependency in [*((each, True) for each in task["deps"]), *((each, False) for each in commands)]:
        needed = _filled(entry["task"].text or (entry.text if is_dependency else ""), values)
        command = entry if entry.text else entry["cmd"] or entry["sh"]
        marks = via(file.path, entry.line, f"{name}: {needed}") if needed else Marks()
        if not is_dependency and (
            flag := next((n for n in (entry["ignore_error"], task["ignore_error"]) if n.is_true), None)
        ):
            marks = replace(ignored(file.path, flag.line, "ignore_error: true"), hops=marks.hops)
        if needed:
            passed = [f"{key}={_filled(value.text, values)}" for key, value in entry["vars"].items() if value.text]
            full = needed[1:] if needed.startswith(":") else file.namespace + needed
            rest = ("--", values["CLI_ARGS"]) if values["CLI_ARGS"] else ()
            yield call.running("task", "-t", absolute(tasks.root), full, *passed, *rest, marks=marks)
        elif command.text:
            env = call.env + env_of(task["env"])
            yield Shell(_filled(command.text, values), file.path, command.text_line, cwd, env, marks, True, pipefail)


def _runs_on_linux(entry: Node) -> bool:
    platforms = entry["platforms"].texts
    return not platforms or any(each.partition("/")[0] in ("linux", "amd64") for each in platforms)


def _with_variables(values: dict[str, str], table: Node) -> dict[str, str]:
    values = dict(values)
    for name, value in table.items():
        text = _filled(value.text, values)
        values[name] = text if isinstance(value.value, str) and len(text) < _MAX_VALUE_LENGTH else f"${{{name}}}"
    return values


def _filled(text: str, values: dict[str, str]) -> str:
    """Fills `{{.NAME}}` and its `default`. An `if` keeps its text, unless an `else` on the same line rivals it."""

    def fill(found: re.Match[str]) -> str:
        action = found[1].strip("- ")
        if re.match(r"if\b|else\b|end\b|range\b|with\b|/\*", action):
            return ""
        name, default = re.search(r"\.(\w+)|^\w+", action), re.search(r"default\s+[\"']([^\"']*)", action)
        key = (name[1] or name[0]) if name else "VALUE"
        return values.get(key) or (default[1] if default else "" if key in values else f"${{{key}}}")

    text = re.sub(r"\{\{-? ?if [^\n]{0,200}?\{\{-? ?else[^\n]{0,200}?end ?-?\}\}", "${VALUE}", text)
    return re.sub(r"\{\{([^{}]*)\}\}", fill, text)
