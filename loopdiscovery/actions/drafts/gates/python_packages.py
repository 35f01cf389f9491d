"""What `pip` must install for a Python tool or script: the versions, plugins and lists that the project declares."""

import re
import shlex
import sys
from collections.abc import Iterator

from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, join, parent, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing.yaml import Fields
from loopdiscovery.tools.command import Command
from loopdiscovery.tools.folders import nearest_file

PROJECT = "site-packages/"  # the project's own requirements, needed and provided like a program
_IMPORT_THE_PROJECT = frozenset({PROJECT, "pytest", "mypy", "pyright", "pylint"})
TOOLS = (_IMPORT_THE_PROJECT - {PROJECT}) | frozenset(
    {"ruff", "black", "isort", "flake8", "bandit", "codespell", "tox", "nox", "pre-commit"}
)
_REQUIREMENT = re.compile(r"([A-Za-z][\w.-]*)(?:\[[\w, -]+\])? *(?:[<>=~!]=? *[\w.*]+[, ]*)*")
_IMPORT = re.compile(r"(?m)^(?:import|from) (\w+)")
_FOR_DEVELOPMENT = re.compile(r"dev|test")


def is_imported_by(leaf: Command, snapshot: Snapshot) -> bool:
    """Whether a script, or what `unittest` finds, imports more than Python and the repository have."""
    paths = [leaf.tool] if leaf.tool.endswith(".py") else []
    if leaf.tool == "unittest":
        folders = [path for arg in leaf.args if (path := join(leaf.cwd, arg)) and snapshot.is_dir(path)] or [leaf.cwd]
        paths = [path for folder in folders for path in snapshot.files_under(folder) if path.endswith(".py")]
    seen = set(sys.stdlib_module_names)
    for path in paths:
        for name in sorted(set(_IMPORT.findall(snapshot.text(path) or "")) - seen):
            seen.add(name)
            homes = [under(folder, name) for folder in (parent(path), leaf.cwd)]
            own = [one for home in homes for one in snapshot.files_under(home) if one.endswith(".py")]
            if not (own := own or snapshot.named(f"{name}.py")):
                return True
            paths += own
    return False


def installed_by(leaf: Command, snapshot: Snapshot) -> list[str]:
    if not leaf.tool.startswith("pip") or not any(
        arg in ("-r", "-e", "--group") or arg[:1] == "." for arg in leaf.args
    ):
        return []
    lists = _lists(_home(leaf.cwd, snapshot), snapshot).values()
    return [PROJECT, *sorted(TOOLS & {name for own in lists for name in own})]


def install_steps(tools: set[str], folder: str, snapshot: Snapshot) -> Iterator[Fields]:
    home = _home(folder, snapshot)
    lists, project = _lists(home, snapshot), snapshot.toml(under(home, "pyproject.toml"))
    wanted = sorted(tools - {PROJECT})
    words: list[str] = []
    if tools & _IMPORT_THE_PROJECT:
        words += ["-r", "requirements.txt"] * ("requirements.txt" in lists)
        words += ["-e", "."] * bool(project["project"] and (project["build-system"] or not words))
        has_others = any(map(snapshot.named, ("setup.py", "Pipfile", "environment.yml")))
        if project["tool"]["poetry"] or (not words and (PROJECT in tools or has_others)):
            raise NoDraftError(Reason("draft.python-packages", folder=home))
        having = [name for name, own in lists.items() if not tools.isdisjoint(own)]
        for name in having[:1] or list(filter(_FOR_DEVELOPMENT.search, lists))[:1]:  # with its plugins and stubs
            if name.endswith(".txt"):
                words += ["-r", name] * (name not in words)
            else:
                words += lists[name].values()
            wanted = [tool for tool in wanted if tool not in lists[name]]
    declared = {name: text for own in reversed(lists.values()) for name, text in own.items()}
    for tool in wanted:
        plugins = (text for name, text in declared.items() if name.startswith(f"{tool}-") and tool == "flake8")
        words += (declared.get(tool, tool), *plugins)
    yield {
        "run": shlex.join(["pip", "install", *words]),
        **({"working-directory": home} if tools & _IMPORT_THE_PROJECT else {}),
    }


def _home(folder: str, snapshot: Snapshot) -> str:
    return parent(nearest_file(snapshot, folder, ("pyproject.toml", "requirements.txt")) or "")


def _lists(home: str, snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """Each file, extra and group, with its requirements by name."""
    project = snapshot.toml(under(home, "pyproject.toml"))
    groups = (*project["project"]["optional-dependencies"].items(), *project["dependency-groups"].items())
    paths = (
        *(under(home, name) for name in snapshot.children(home)),
        *snapshot.files_under(under(home, "requirements")),
    )
    texts = {name: group.texts for name, group in groups}
    for path in paths:
        name = path[len(under(home, "")) :]
        if "requirements" in name and basename(name).endswith(".txt"):
            texts[name] = [line.partition("#")[0].strip(" \\") for line in (snapshot.text(path) or "").splitlines()]
    found = {name: filter(None, map(_REQUIREMENT.fullmatch, lines)) for name, lines in texts.items()}
    return {name: {one[1].lower(): one[0] for one in own} for name, own in found.items()}
