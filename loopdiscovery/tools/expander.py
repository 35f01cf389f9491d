"""From shell text to the tools that it finally runs."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache

from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.shell import MAX_SCRIPT_LENGTH
from loopdiscovery.syntax.spelling import near_spellings
from loopdiscovery.tools.command import Command, Context, LostBy, Missing, Swallow, Target
from loopdiscovery.tools.programs import follow_program
from loopdiscovery.tools.registry import TASK_RUNNERS
from loopdiscovery.tools.shell.failure_flow import MAX_HOP_LENGTH
from loopdiscovery.tools.shell.failure_handling import TESTERS
from loopdiscovery.tools.shell.script import calls_in
from loopdiscovery.tools.steps import Call, Marks, Shell, Step

MAX_DEPTH = 30
MAX_STEPS = 10_000  # from one written command
MAX_STEPS_IN_ALL = 400_000

_NO_MARKS = Marks()
_CHARACTERS_IN_A_STEP = 100
_ONLY_ECHOES = re.compile(r"""\s*+(?:(?:echo (?:'[^']*'|"[^"$]*"|[^"'$`;&|<>\n])*+|true|exit 0)\s*+(?:&&|;)?\s*+)++""")
PAST_THE_LIMIT = Reason("opaque.too-long")
UNREADABLE = Reason("opaque.not-shell")


class Expander:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._known: dict[Call, tuple[Command, ...]] = {}
        self._calls_in = cache(lambda shell: calls_in(shell, snapshot))
        self._targets: tuple[Target, ...] | None = None
        self._open: list[Call] = []
        self._steps = 0
        self._earlier_steps = 0
        self._cuts = 0

    def expand(self, text: str, context: Context) -> tuple[Command, ...]:
        """The leaves in the order that they run. Shell built-ins that cannot fail a check give none."""
        self._earlier_steps, self._steps = self._earlier_steps + self._steps, 0
        first_line = Hop(context.path, context.line, text.strip()[:MAX_HOP_LENGTH].partition("\n")[0])
        caller = Call(("sh",), context.cwd, marks=Marks((first_line,)))
        leaves = _with_logs_read_back(self._script(_shell(text, context), caller))
        return tuple(_marked(leaves, Marks(context.chain, context.swallowed)))

    def missing(self, text: str, context: Context) -> tuple[Missing, ...]:
        """The tasks that `text` itself names and that surely do not exist in the folder where it runs."""
        found = []
        for call in self._calls_in(_shell(text, context)) or ():
            hop = call.marks.hops[-1]
            for each in self._missing(call):
                others = (
                    other.cwd for other in self.targets() if (other.runner, other.name) == (each.runner, each.name)
                )
                close = tuple(near_spellings(each.name, each.close))
                found.append(replace(each, close=close, elsewhere=tuple(others), line=hop.line, command=hop.text))
        return tuple(dict.fromkeys(found))

    def targets(self) -> tuple[Target, ...]:
        """Every named task, by file and line."""
        if self._targets is None:
            found = (target for runner in TASK_RUNNERS for target in runner.targets(self._snapshot))
            self._targets = tuple(sorted(found, key=lambda target: (target.path, target.line, target.name)))
        return self._targets

    def _missing(self, call: Call, depth: int = 0) -> Iterator[Missing]:
        for step in follow_program(call, self._snapshot):
            if isinstance(step, Missing):
                yield step
            elif isinstance(step, Call) and not step.marks.hops and depth < 3:
                yield from self._missing(step, depth + 1)

    def _script(self, shell: Shell, caller: Call) -> list[Command]:
        if self._is_spent():
            return _marked(_marked([caller.leaf(PAST_THE_LIMIT)], caller.marks), shell.marks)
        self._steps += 1 + min(len(shell.text), MAX_SCRIPT_LENGTH) // _CHARACTERS_IN_A_STEP
        calls = self._calls_in(shell._replace(marks=_NO_MARKS))
        if calls is None:
            return _marked(_marked([caller.leaf(UNREADABLE)], caller.marks), shell.marks)
        return _marked((leaf for call in calls for leaf in self._step(call, caller)), shell.marks)

    def _step(self, step: Step, caller: Call) -> list[Command]:
        match step:
            case Command():
                return [step]
            case Missing():
                return [caller.leaf(Reason("opaque.missing-task", path=step.path, task=step.name))]
            case Shell():
                return self._script(step, caller)
        return _marked(self._call(Call(step.words, step.cwd, step.env)), step.marks)

    def _call(self, call: Call) -> tuple[Command, ...]:
        self._steps += 1 + len(self._known.get(call, ()))
        if call in self._open or len(self._open) >= MAX_DEPTH or self._is_spent():
            self._cuts += 1
            return (call.leaf(Reason("opaque.calls-itself") if call in self._open else PAST_THE_LIMIT),)
        if call in self._known:
            return self._known[call]
        cuts = self._cuts
        self._open.append(call)
        try:
            leaves = tuple(self._followed(call))
        finally:
            self._open.pop()
        if cuts == self._cuts:  # a result that was cut short depends on where it was asked from
            self._known[call] = leaves
        return leaves

    def _followed(self, call: Call) -> Iterator[Command]:
        seen: set[Hashable] = set()
        steps = list(follow_program(call, self._snapshot))
        if placeholder := _placeholder(call, steps):
            yield placeholder
            return
        for step in steps:
            if self._is_spent():
                yield call.leaf(PAST_THE_LIMIT)
                return
            leaves = self._step(step, call)
            if isinstance(step, Call) and step.marks.hops:  # a task that two others depend on runs once
                leaves = [leaf for leaf in leaves if _identity(leaf) not in seen]
                seen.update(map(_identity, leaves))
            yield from leaves

    def _is_spent(self) -> bool:
        is_spent = self._steps > min(MAX_STEPS, MAX_STEPS_IN_ALL - self._earlier_steps)
        self._cuts += is_spent
        return is_spent


def _placeholder(call: Call, steps: list[Step]) -> Command | None:
    """The one leaf of a task that only prints, such as `"lint": "echo skipped"`."""
    first = steps[0] if steps else None
    if not isinstance(first, Shell) or not first.path or first.args is not None:
        return None
    if not all(
        isinstance(step, Shell) and step.path == first.path and _ONLY_ECHOES.fullmatch(step.text) for step in steps
    ):
        return None
    hop = Hop(first.path, first.line, first.text.strip()[:MAX_HOP_LENGTH])
    return Command(
        tool="echo", cwd=first.cwd, chain=(hop,), swallowed=Swallow(hop, LostBy.ONLY_ECHOES, " ".join(call.words))
    )


def _identity(leaf: Command) -> Hashable:
    return leaf.tool, leaf.args, leaf.cwd, leaf.chain[-1], leaf.swallowed, leaf.is_tested, leaf.is_conditional


def _shell(text: str, context: Context) -> Shell:
    return Shell(text, context.path, context.line, context.cwd, context.env, Marks(), context.errexit, context.pipefail)


def _marked(leaves: Iterable[Command], marks: Marks) -> list[Command]:
    if marks == _NO_MARKS:
        return list(leaves)
    return [_with_marks(leaf, marks) for leaf in leaves]


def _with_marks(leaf: Command, marks: Marks) -> Command:
    chain, swallowed, unless_staged = leaf.chain, leaf.swallowed, leaf.unless_staged
    if marks.hops and marks.hops[-1].path:  # text given to `sh -c` is written where its caller is
        path, line = marks.hops[-1].path, marks.hops[-1].line
        chain = tuple([hop if hop.path else Hop(path, line, hop.text) for hop in chain])
        if swallowed and not swallowed.hop.path:
            swallowed = replace(swallowed, hop=Hop(path, line, swallowed.hop.text))
        if unless_staged and not unless_staged.hop.path:
            unless_staged = replace(unless_staged, hop=marks.hops[-1])
    return Command(
        tool=leaf.tool,
        args=leaf.args,
        cwd=leaf.cwd,
        env=leaf.env,
        chain=marks.hops + chain,
        swallowed=swallowed or marks.swallowed,
        unless_staged=unless_staged or marks.unless_staged,
        opaque=leaf.opaque,
        is_tested=leaf.is_tested or marks.is_tested,
        is_conditional=leaf.is_conditional or marks.is_conditional,
        writes=leaf.writes or marks.writes,
    )


def _with_logs_read_back(leaves: list[Command]) -> list[Command]:
    """A lost status may be made up for in the next shell: `test | tee log`, and later `! grep FAIL log`."""
    tested: set[str] = set()  # the names of the files that are tested further on
    logs: list[str] = []  # what the nearest `tee` further on writes
    mended = []
    for leaf in reversed(leaves):
        outputs = [*leaf.writes, *(logs if _is_lost_in_a_pipe(leaf.swallowed) else ())]
        if leaf.swallowed and not tested.isdisjoint(map(basename, outputs)):
            leaf = replace(leaf, swallowed=None, is_tested=True)
        elif leaf.tool == "tee":
            logs = [arg for arg in leaf.args if not arg.startswith("-")]
        elif leaf.tool in TESTERS and not leaf.swallowed:
            tested.update(map(basename, leaf.args))
        mended.append(leaf)
    return mended[::-1]


def _is_lost_in_a_pipe(swallow: Swallow | None) -> bool:
    return swallow is not None and (swallow.kind, swallow.word) == (LostBy.PIPE, "tee")
