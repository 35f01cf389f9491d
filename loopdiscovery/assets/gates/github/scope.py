"""What a step inherits from its workflow, job, matrix leg and callers."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

from msgspec import Struct

from loopdiscovery.assets.gates.commands import folder_from, swallow_if
from loopdiscovery.assets.gates.github.expressions import UNKNOWN, Values, as_text, render, value_of
from loopdiscovery.model.places import Hop
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import is_within
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context, Swallow

_ACTION_PATH = re.compile(r"\$(?:GITHUB_ACTION_PATH\b|\{GITHUB_ACTION_PATH\})")


class Scope(Struct, frozen=True, kw_only=True):
    path: str
    values: Values
    env: tuple[tuple[str, str], ...] = ()
    shell: str = ""
    folder: str = ""
    checkout: str = ""  # the folder of the workspace that holds this repository
    action_folder: str = ""
    chain: tuple[Hop, ...] = ()
    swallowed: Swallow | None = None

    def with_values(self, values: Values) -> Scope:
        return replace(self, values={**self.values, **values}) if values else self

    def with_env(self, env: Node) -> Scope:
        if not env:
            return self
        given = {name: value_of(node.text, self.values) for name, node in env.items()}
        texts = {name: value if value is UNKNOWN else as_text(value) for name, value in given.items()}
        known = tuple((name, text) for name, text in {**dict(self.env), **texts}.items() if isinstance(text, str))
        values = {f"env.{name.lower()}": text for name, text in texts.items()}
        return replace(self, values={**self.values, **values}, env=known)

    def with_defaults(self, owner: Node) -> Scope:
        """The scope under the `env` and `defaults` of a workflow or job."""
        run = owner["defaults"]["run"]
        shell, folder = run["shell"].text or self.shell, run["working-directory"].text or self.folder
        return replace(self.with_env(owner["env"]), shell=shell, folder=folder)

    def tolerating(self, setting: Node) -> Scope:
        """The scope under a `continue-on-error`. One that cannot be evaluated is taken as off."""
        is_set = bool(setting) and as_text(value_of(setting.text, self.values)).lower() == "true"
        swallowed = swallow_if(is_set, self.path, setting, "continue-on-error")
        return replace(self, swallowed=swallowed) if swallowed else self

    def entering(self, path: str, uses: Node, inputs: Values) -> Scope:
        """The scope inside the action or workflow that `uses` calls."""
        kept = {name: value for name, value in self.values.items() if not name.startswith("inputs.")}
        chain = (*self.chain, Hop(self.path, uses.line, uses.text))
        return replace(self, path=path, values={**kept, **inputs}, shell="", folder="", chain=chain)

    def context(self, line: int, folder: str = "") -> Context:
        cwd = self.from_root(folder)
        return Context(path=self.path, line=line, cwd=cwd, env=self.env, chain=self.chain, swallowed=self.swallowed)

    def script(self, text: str, cwd: str) -> str:
        """A step's shell, with its expressions filled in."""
        script = render(text, self.values)
        if not self.action_folder:
            return script
        relative = "./" + posixpath.relpath(f"/{self.action_folder}", f"/{cwd}")
        return _ACTION_PATH.sub(lambda _: relative, script)

    def from_root(self, folder: str) -> str:
        """A folder of the workspace as a path from the repository's root."""
        if not folder:
            return ""
        written = render(folder, self.values).replace("${GITHUB_WORKSPACE}", ".")
        path = folder_from("", written.replace("${GITHUB_ACTION_PATH}", self.action_folder or "."))
        return path[len(self.checkout) :].lstrip("/") if is_within(path, self.checkout) else path


def read_inputs(declared: Node, given: Node, values: Values, read: Callable[[Node, Values], object]) -> Values:
    nodes = {name.lower(): spec["default"] for name, spec in declared.items()}
    nodes |= {name.lower(): node for name, node in given.items()}
    return {"inputs.*": None, **{f"inputs.{name}": read(node, values) for name, node in nodes.items()}}
