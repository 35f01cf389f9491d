"""One step of a workflow or composite action, expanded to its leaves."""

import posixpath
import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import REMOTE_ACTION, as_pipeline, opaque_leaf
from loopdiscovery.assets.gates.github.expressions import UNKNOWN, Values, as_text, holds, render, value_of
from loopdiscovery.assets.gates.github.scope import Scope, read_inputs
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.catalogue import GITHUB_ACTIONS, names_in
from loopdiscovery.tools.catalogue.entry import Action
from loopdiscovery.tools.command import Command, Context, LostBy, Swallow
from loopdiscovery.tools.expander import Expander
from loopdiscovery.tools.names import word_set

_FAILS = re.compile(r"""\bexit\s+["']?[1-9$]|^\s*(?:false\b|test\s|\[)|\bsetFailed\b|\bthrow\s""", re.MULTILINE)
_EXPORTED = re.compile(r"""\b(\w+)=[^\n>]{0,200}>>\s*["']?\$\{?GITHUB_ENV""")
MAX_NESTING = 10  # GitHub's own limit, for actions and for workflows

_MAX_ACTION_STEPS = 20_000
_POSIX_SHELLS = ("bash", "sh", "zsh", "dash", "msys2", "wsl-bash")
_COMMAND_INPUTS = ("args", "arguments", "cmd", "command", "commands", "run")
_WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
_STARTS_PROGRAMS = re.compile(r"subprocess|child_process|\bsystem\(|\bspawn")
_SCRIPT_MAY_CHECK = re.compile(r"\bexec\.|child_process|\bsetFailed\b")
# By convention, actions named like `setup-node`, `rust-cache` or `login-action` check nothing.
_CHORE_WORDS = word_set(
    "setup install installer cache login auth credentials upload download comment labeler labels notify"
)


def steps_of(job: Node) -> list[Node]:
    """With the steps of each `parallel:` group in its place."""
    return [inner for step in job["steps"] for inner in (step["parallel"] if step["parallel"].is_list else [step])]


class StepReader:
    def __init__(self, snapshot: Snapshot, expander: Expander) -> None:
        self._snapshot = snapshot
        self._expander = expander
        self._expanded: dict[tuple[str, Context], tuple[Command, ...]] = {}
        self._action_steps = 0

    def leaves(self, step: Node, later: list[Node], outputs: Node, scope: Scope) -> tuple[Command, ...]:
        inner = scope.with_env(step["env"]).tolerating(step["continue-on-error"])
        leaves = self._run(step, inner) if "run" in step else self._uses(step, inner)
        if any(leaf.swallowed != scope.swallowed for leaf in leaves) and _is_acted_on(step, later, outputs):
            return tuple(replace(leaf, swallowed=scope.swallowed) for leaf in leaves)
        return leaves

    def _run(self, step: Node, scope: Scope) -> tuple[Command, ...]:
        shell = render(step["shell"].text or scope.shell, scope.values)
        context = scope.context(step["run"].text_line, step["working-directory"].text or scope.folder)
        if (flags := _shell_flags(shell)) is None:
            leaf = opaque_leaf(f"inline {shell.split()[0]}", Reason("opaque.other-language"), context)
            return (as_pipeline(leaf) if _STARTS_PROGRAMS.search(step["run"].text) else leaf,)
        return self._expand(step["run"].text, scope, replace(context, errexit=flags[0], pipefail=flags[1]))

    def _uses(self, step: Node, scope: Scope) -> tuple[Command, ...]:
        uses = step["uses"].text.strip()
        name = uses.partition("@")[0].lower().removeprefix("https://").removeprefix("github.com/")
        if uses.startswith((".", "$/")):
            return tuple(self._local_action(step, scope))
        if name in GITHUB_ACTIONS:
            return self._known_action(GITHUB_ACTIONS[name], step, scope)
        is_chore = name == "actions/github-script" and not _SCRIPT_MAY_CHECK.search(step["with"]["script"].text)
        if not uses or is_chore or _runs_no_check(name):
            return ()
        given = (node.text for key, node in step["with"].items() if key.lower() in _COMMAND_INPUTS)
        args = tuple(word for text in given for word in render(text, scope.values).split())
        return (opaque_leaf(uses.partition("@")[0], REMOTE_ACTION, scope.context(step["uses"].line), args),)

    def _known_action(self, action: Action, step: Node, scope: Scope) -> tuple[Command, ...]:
        given = {name.lower(): node for name, node in step["with"].items()}
        inputs = {f"inputs.{name}": render(node.text, scope.values) for name, node in given.items()}
        values = {"inputs.*": None, "ref": step["uses"].text.strip().partition("@")[2], **inputs}
        if holds(action.runs_if, values) is False:
            return ()
        hop = Hop(scope.path, step["uses"].line, step["uses"].text.partition("@")[0])
        scope = replace(scope, chain=(*scope.chain, hop))
        if holds(action.fails_if, values) is False:
            scope = replace(scope, swallowed=Swallow(hop, LostBy.REPORTING_ACTION))
        command, line = render(action.command, values), hop.line
        if action.script_input in given:
            line = given[action.script_input].text_line
        else:
            command = " ".join(command.split())
        return self._expand(command, scope, scope.context(line, render(action.folder, values)))

    def _local_action(self, step: Node, scope: Scope) -> Iterator[Command]:
        uses = step["uses"]
        folder = scope.from_root(uses.text.removeprefix("$/"))
        files = (self._snapshot.resolve(posixpath.join(folder, name)) for name in ("action.yml", "action.yaml"))
        path = next(filter(None, files), "")
        action = self._snapshot.yaml(path)
        steps = steps_of(action["runs"])
        self._action_steps += len(steps)
        is_looping = len(scope.chain) > MAX_NESTING or any(hop.path == path for hop in scope.chain)
        is_cut = is_looping or self._action_steps > _MAX_ACTION_STEPS or self._snapshot.skip_reason(path)
        if is_cut or not steps:
            leaf = opaque_leaf(folder or uses.text, Reason("opaque.action"), scope.context(uses.line))
            yield as_pipeline(leaf) if is_cut else leaf
            return
        inputs = read_inputs(action["inputs"], step["with"], scope.values, _text_input)
        inner = replace(scope.entering(path, uses, inputs), action_folder=folder)
        for index, inner_step in enumerate(steps):
            if holds(inner_step["if"].text, inner.values) is not False:
                yield from self.leaves(inner_step, steps[index + 1 :], action["outputs"], inner)

    def _expand(self, script: str, scope: Scope, context: Context) -> tuple[Command, ...]:
        key = (scope.script(script, context.cwd), context)
        if key not in self._expanded:
            self._expanded[key] = self._expander.expand(*key)
        return self._expanded[key]


def _runs_no_check(name: str) -> bool:
    words = set(re.split(r"[/_.-]", name.partition("/")[2]))
    is_named_for_a_chore = bool(words & _CHORE_WORDS) and words.isdisjoint(("test", "check", "lint", "run"))
    return is_named_for_a_chore or name in names_in("actions-without-a-check")


def _text_input(node: Node, values: Values) -> object:
    value = value_of(node.text, values)
    return value if value is UNKNOWN else as_text(value)


def _shell_flags(shell: str) -> tuple[bool, bool] | None:
    """Whether `errexit` and `pipefail` are on. None for a shell whose scripts we cannot read."""
    program, *options = shell.split() or [""]
    program = posixpath.basename(program)
    if program in _POSIX_SHELLS and options:
        return any(re.fullmatch(r"-[a-df-z]*e[a-z]*|errexit", word) for word in options), "pipefail" in options
    if program in ("", "sh"):
        return True, False
    # Commands read alike in the Windows shells and in wrappers such as `nix develop -c bash` or
    # `micromamba-shell`. Their rules for failure differ, so none is taken as lost.
    is_readable = program in (*_POSIX_SHELLS, *_WINDOWS_SHELLS) or "$" in program or {"bash", "sh"} & set(options)
    return (True, True) if is_readable or program.endswith("-shell") else None


def _is_acted_on(step: Node, later: list[Node], outputs: Node) -> bool:
    """Whether a later step may fail on this one's outcome or on what it wrote down, or `outputs` pass that on."""
    script = step["run"].text
    signals = [f"steps.{step['id'].text}.", "toJSON(steps)", "steps.*."] if step["id"].text else []
    if "GITHUB_ENV" in script:
        signals += _EXPORTED.findall(script)
    if not signals:
        return False
    readers = [outputs, *(other for other in later if _can_fail(other))]
    return any(signal in text for text in (str(reader.plain()) for reader in readers) for signal in signals)


def _can_fail(step: Node) -> bool:
    script = step["run"].text or step["with"]["script"].text
    return not step["continue-on-error"].is_true and bool(_FAILS.search(script))
