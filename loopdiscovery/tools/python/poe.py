"""Poe the Poet."""

from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, first_file, moved, nearest_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.python.pyproject import tool_table, tool_tables
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, absent, ignored, read_config, with_args

PROGRAMS = ("poe", "poethepoet")

_FILES = ("poe_tasks.toml", "poe_tasks.yaml", "poe_tasks.yml", "poe_tasks.json")


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-C --directory --root -e --executor")
    if not options.operands or options.has("-d", "--dry-run"):
        yield call.leaf()
        return
    call, (name, *args) = call.inside(options.value("-C", "--directory", "--root")), options.operands
    path, config = tool_table(snapshot, call.cwd, "poe")
    if not config and (own := nearest_file(snapshot, call.cwd, _FILES)):
        path, config = own, _config(snapshot, own)
    tasks, is_complete = _tasks(snapshot, path, config)
    if name in tasks:
        home, task = tasks[name]
        yield from _run(call._replace(cwd=parent(path)), home, task, args, Marks())
    else:
        yield absent(call, "poe", name, path, tasks, is_sure=is_complete)


def targets(snapshot: Snapshot) -> Iterator[Target]:
    own = [(path, _config(snapshot, path)) for name in _FILES for path in snapshot.named(name)]
    for path, config in (*tool_tables(snapshot, "poe"), *own):
        for name, (home, task) in _tasks(snapshot, path, config)[0].items():
            yield Target("poe", name, home, task.line, parent(path), f"poe {name}")


def _config(snapshot: Snapshot, path: str) -> Node:
    config = read_config(snapshot, path)
    return config["tool"]["poe"] or config


def _tasks(snapshot: Snapshot, path: str, config: Node) -> tuple[dict[str, tuple[str, Node]], bool]:
    """Each task with its file, and whether that is all of them."""
    included = [first_file(snapshot, parent(path), [each.text or each["path"].text]) for each in config["include"]]
    configs = [*((each, _config(snapshot, each)) for each in included if each), (path, config)]
    tasks = {name: (home, task) for home, each in configs for name, task in each["tasks"].items()}
    is_open = any("include" in each for _, each in configs[:-1]) or "include_script" in config or "groups" in config
    return tasks, bool(tasks) and all(included) and not is_open


def _run(call: Call, path: str, task: Node, args: list[str], marks: Marks) -> Iterator[Step]:
    for needed in task["deps"]:
        yield _reference(call, path, needed, marks)
    cwd, env = moved(call.cwd, task["cwd"].text), (*call.env, ("POE_ROOT", absolute(call.cwd)))
    if task["ignore_fail"].is_true or task["ignore_fail"].text == "return_zero":
        marks = ignored(path, task["ignore_fail"].line, "ignore_fail")
    if task.is_list or task["sequence"] or task["parallel"]:
        for item in task["sequence"] or task["parallel"] or task:
            is_reference = item.text and task["default_item_type"].text in ("", "ref")
            yield from [_reference(call, path, item, marks)] if is_reference else _run(call, path, item, [], marks)
    elif task["ref"]:
        yield _reference(call, path, task["ref"], marks)
    elif task["shell"]:
        yield Shell(task["shell"].text, path, task["shell"].text_line, cwd, env, marks)
    elif (command := task["cmd"] or task).text:
        words = " ".join(
            line for line in command.text.replace("\\\n", " ").split("\n") if not line.strip().startswith("#")
        )
        yield Shell(with_args(words, args), path, command.text_line, cwd, env, marks)
    else:
        yield call.leaf(Reason("opaque.python-task"))


def _reference(call: Call, path: str, written: Node, marks: Marks) -> Step:
    return Shell(f"poe {written.text}", path, written.line, call.cwd, call.env, marks)
