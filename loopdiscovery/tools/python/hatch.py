"""`hatch run env:script`, and `hatch fmt` where the project has replaced its scripts."""

import shlex
from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import first_file
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.python.placeholders import filled
from loopdiscovery.tools.python.pyproject import tool_table, tool_tables
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, dash_prefixed, with_args

PROGRAMS = ("hatch",)
_ANALYSIS = "hatch-static-analysis"  # https://hatch.pypa.io/latest/how-to/static-analysis/behavior


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "-e --env")
    words = [word for word in options.operands if not word.startswith("+")]
    if words[:1] == ["fmt"] and (scripts_run := _fmt_scripts(call, snapshot)):
        paths = [word for word in words[1:] if not word.startswith("-")]
        yield from (call.running("hatch", "run", f"{_ANALYSIS}:{script}", *paths) for script in scripts_run)
        return
    if words[:1] != ["run"] or not words[1:]:
        yield call.leaf(Reason("opaque.hatch-chooses") if words[:1] in (["test"], ["fmt"]) else None)
        return
    (env, _, name), args = words[1].rpartition(":"), words[2:]
    env = env or options.value("-e", "--env") or "default"
    path, envs = _environments(snapshot, *tool_table(snapshot, call.cwd, "hatch"))
    scripts = dict(envs[envs[env]["template"].text or "default"]["scripts"].items()) | dict(
        envs[env]["scripts"].items()
    )
    if name not in scripts:
        yield call.running(name, *args)
    for command in scripts.get(name, ()):
        text = command.text.removeprefix("- ")
        marks = Marks() if text == command.text else dash_prefixed(path, command.line, command.text, "hatch")
        text = filled(text, {"args": shlex.join(args), "root": "."}) if "{" in text else with_args(text, args)
        if text.partition(" ")[0] in scripts.keys() - {name}:
            text = f"hatch run {env}:{text}"
        yield Shell(text, path, command.line, parent(path), call.env, marks)


def _fmt_scripts(call: Call, snapshot: Snapshot) -> list[str]:
    only = {"lint": {"-l", "--linter"}, "format": {"-f", "--formatter"}}
    kinds = [kind for kind, flags in only.items() if not flags.isdisjoint(call.args)] or list(only)
    names = [f"{kind}-{'check' if '--check' in call.args else 'fix'}" for kind in kinds]
    _, envs = _environments(snapshot, *tool_table(snapshot, call.cwd, "hatch"))
    return names if all(name in envs[_ANALYSIS]["scripts"] for name in names) else []


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for path, envs in (_environments(snapshot, *each) for each in tool_tables(snapshot, "hatch")):
        for env, table in envs.items():
            for name, script in table["scripts"].items():
                full = name if env == "default" else f"{env}:{name}"
                yield Target("hatch", full, path, script.line, parent(path), f"hatch run {full}")


def _environments(snapshot: Snapshot, path: str, table: Node) -> tuple[str, Node]:
    own = first_file(snapshot, parent(path), ["hatch.toml"])
    return (own, snapshot.toml(own)["envs"]) if own and snapshot.toml(own)["envs"] else (path, table["envs"])
