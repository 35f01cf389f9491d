"""tox: the `commands` of each chosen environment. Any name may be an environment, so none is ever missing."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import ancestors, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.folders import absolute, files_named, is_known, moved
from loopdiscovery.tools.names import word_set
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.python.placeholders import filled
from loopdiscovery.tools.python.pyproject import tool_table
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, dash_prefixed, ignored, per_snapshot

PROGRAMS = ("tox",)
MAX_ENVIRONMENTS = 100

_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")
_BASE = "testenv"
_VALUED = (
    "-e -c -f -m -x --override --installpkg --workdir --root --runner --result-json --hashseed --colored --skip-env"
)
_RUNS_NO_COMMAND = word_set("--notest -n --pkg-only -b -l -a --version list config devenv depends")


class _Config(NamedTuple):
    path: str
    default: list[str]
    sections: dict[str, Node]  # `testenv` and `testenv:name`; each value is a list of lines


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    folders = (call.cwd, *ancestors(call.cwd)) if snapshot.is_dir(call.cwd) else ()
    config = next(filter(None, (_config(snapshot, folder) for folder in folders)), None)
    if options.has(*_RUNS_NO_COMMAND) or any(word in _RUNS_NO_COMMAND for word in options.operands[:1]):
        yield call.leaf()
        return
    env = dict(call.env)
    names = _names(",".join(options.values("-e")) or env.get("TOXENV", "")) or (config.default if config else [])
    if config and "ALL" in names:
        names = [*config.default, *(name.partition(":")[2] for name in config.sections if name.startswith(f"{_BASE}:"))]
    # It is a regular expression, of which only plain alternatives are read.
    skipped = (options.value("--skip-env") or env.get("TOX_SKIP_ENV", "")).strip("^()").removesuffix(".*")
    if skipped and re.fullmatch(r"[\w|-]+", skipped):
        names, skipped = [name for name in names if not name.startswith(tuple(skipped.split("|")))], ""
    if not config or not names or skipped or not all(map(is_known, names)) or options.has("-c", "-f", "-m"):
        yield call.leaf(Reason("opaque.tox-environments"))
        return
    steps = [step for name in names for step in _commands(call, config, name, options.rest)]
    yield from dict.fromkeys(steps) or [call.leaf(Reason("opaque.tox-commands"))]


def targets(snapshot: Snapshot) -> Iterator[Target]:
    for folder in dict.fromkeys(map(parent, files_named(snapshot, _FILES))):
        if config := _config(snapshot, folder):
            for section, table in config.sections.items():
                if name := section.removeprefix(f"{_BASE}:") if section.startswith(f"{_BASE}:") else "":
                    yield Target("tox", name, config.path, table.line, folder, f"tox -e {name}")


@per_snapshot
def _config(snapshot: Snapshot, folder: str) -> _Config | None:
    for path in (join(folder, name) or "" for name in _FILES):
        text = snapshot.text(path) or ""
        if not path.endswith(".toml") and "[testenv" in text:
            return _from_ini(path, text, 1)
        if path.endswith(".toml") and text:
            table = snapshot.toml(path) if path.endswith("tox.toml") else tool_table(snapshot, folder, "tox")[1]
            if legacy := table["legacy_tox_ini"]:
                return _from_ini(path, legacy.text, legacy.text_line)
            if table:
                return _from_toml(path, table)
    return None


def _from_ini(path: str, text: str, first_line: int) -> _Config:
    """Read by hand, because configparser keeps no line numbers."""
    sections: dict[str, Node] = {}
    section: dict[str, Node] = {}
    lines: list[Node] = []
    for number, line in enumerate(text.split("\n"), first_line):
        if line.startswith("["):
            section, (kind, colon, names) = {}, line.strip().strip("[]").partition(":")
            sections |= {kind + colon + name: Node(section, number) for name in _names(names) or [""]}
            continue
        if key := re.match(r"(\w+)\s*=", line):
            lines, line = [], line[key.end() :]
            section[key[1].replace("_", "")] = Node(lines, number)
        if lines and lines[-1].text.endswith("\\"):
            lines[-1].value = lines[-1].text[:-1] + line.strip()
        elif line.strip() and not line.strip().startswith(("#", ";")):
            lines.append(Node(line.strip(), number))
    core = sections.get("tox") or sections.get("tox:tox") or Node()
    return _Config(path, _names(",".join(core["envlist"].texts)), sections)


def _from_toml(path: str, table: Node) -> _Config:
    def word(node: Node) -> str:
        is_posargs = node["replace"].text == "posargs"
        return (
            f"{{posargs:{' '.join(node['default'].texts)}}}"
            if is_posargs
            else re.sub(r"^.* .*$", lambda found: shlex.quote(found[0]), node.text)
        )

    def section(env: Node) -> Node:
        lines = {
            key.replace("_", ""): Node([Node(each.text or " ".join(map(word, each)), each.line) for each in value])
            for key, value in env.items()
        }
        return Node(lines, env.line)

    sections = {f"{_BASE}:{name}": section(env) for name, env in table["env"].items()}
    return _Config(path, table["env_list"].texts, {_BASE: section(table["env_run_base"]), **sections})


def _names(written: str) -> list[str]:
    """`py{311,312}-unit, lint` to its three names."""
    names = [name.replace(" ", "") for name in re.findall(r"(?:\{[^{}]*\}|[^,{])+", written[:2000]) if name.strip()]
    for _ in range(4):
        groups = [(name, re.search(r"(?<![${])\{([^{}]*)\}", name)) for name in names[:MAX_ENVIRONMENTS]]
        names = [
            name.replace(group[0], part, 1) if group else name
            for name, group in groups
            for part in (group[1].split(",") if group else [""])
        ]
    return names[:MAX_ENVIRONMENTS]


def _setting(config: _Config, name: str, key: str) -> list[Node]:
    """The lines that apply to an environment, with references to other sections filled in."""
    own = config.sections.get(f"{_BASE}:{name}", Node())
    lines = []
    for line in own[key] if key in own else config.sections.get(_BASE, Node())[key]:
        reference = re.fullmatch(r"\{\[(.+)\](\w+)\}", line.text)
        lines += list(config.sections.get(reference[1], Node())[reference[2].replace("_", "")]) if reference else [line]
    conditions = ((re.match(r"([\w!{},.-]+):\s+", line.text), line) for line in lines)
    return [
        Node(line.text[condition.end() :], line.line) if condition else line
        for condition, line in conditions
        if not condition or any(_has_factors(name, each) for each in _names(condition[1]))
    ]


def _has_factors(name: str, condition: str) -> bool:
    return all((factor.lstrip("!") in name.split("-")) != factor.startswith("!") for factor in condition.split("-"))


def _commands(call: Call, config: _Config, name: str, args: tuple[str, ...]) -> Iterator[Shell]:
    root = absolute(parent(config.path))
    values = {"posargs": shlex.join(args), "/": "/", "toxinidir": root, "tox_root": root}
    values |= {"envpython": "python", "env_python": "python", "envbindir": "/bin", "env_bin_dir": "/bin"}
    cwd = moved(parent(config.path), filled("".join(line.text for line in _setting(config, name, "changedir")), values))
    outcome = next((line for line in _setting(config, name, "ignoreoutcome") if line.is_true), None)
    for line in (each for key in ("commandspre", "commands", "commandspost") for each in _setting(config, name, key)):
        marks = ignored(config.path, outcome.line, "ignore_outcome") if outcome else Marks()
        if line.text.startswith("-"):
            marks = dash_prefixed(config.path, line.line, line.text, "tox")
        yield Shell(filled(line.text.lstrip("-! "), values), config.path, line.line, cwd, call.env, marks)
