"""Whether a Hook still does anything when the variables that it expects are empty."""

import re

from loopdiscovery.syntax.shell import DECLARERS, parse_shell
from loopdiscovery.syntax.shell_tree import Case, Command, Group, If, Pipeline, Script, Stage, commands_in, text_of
from loopdiscovery.tools.shell.branches import combined

_VARIABLE = re.compile(r"\$\{(\w+)(?::?-)?\}|\$(\w+)")
_FILTERS = ("echo", "printf", "jq", "grep", "sed", "cut", "tr", "head")
_IDLE = ("", "set", "cd", "true", ":", "exit", "test", *DECLARERS)
_SHELL = re.compile(r"[/\w.-]*(?:ba|z)?sh")


def stops_short(texts: list[str], unset: str) -> bool:
    """`texts` are the command and the scripts that it names. `unset` is a regex for the variables."""
    script = parse_shell(texts[-1]) if len(texts) < 3 else None
    if not script:
        return False
    if texts[1:]:  # the command must do nothing but start the script
        outer = commands_in(parse_shell(texts[0]) or ())
        if len(outer) != 1 or len(outer[0].words) > 1 + bool(_SHELL.fullmatch(outer[0].name)):
            return False
    walk = _Walk(unset)
    walk.script(script)
    return walk.has_tested and not walk.has_worked


class _Walk:
    """Follows only the branches that empty input takes. Each method gives the status, or None when it is unknown."""

    def __init__(self, unset: str) -> None:
        self._unset, self._empty = unset, set[str]()
        self._has_left, self._doubts = False, 0
        self.has_tested = self.has_worked = False

    def script(self, script: Script, *, is_sure: bool = True) -> bool | None:
        truth: bool | None = None
        self._doubts += not is_sure
        for statement in script:
            for pipeline in statement.pipelines:
                if self._has_left or (pipeline.joiner, truth) in (("&&", False), ("||", True)):
                    continue
                may_not_run = bool(pipeline.joiner) and truth is None
                self._doubts += may_not_run
                own = self._pipeline(pipeline)
                self._doubts -= may_not_run
                truth = combined(truth, pipeline.joiner, None if own is None else own != pipeline.is_negated)
        self._doubts -= not is_sure
        return truth

    def _pipeline(self, pipeline: Pipeline) -> bool | None:
        last = pipeline.stages[-1]
        if pipeline.stages[1:] and self._filters_nothing(pipeline.commands):
            is_search = isinstance(last, Command) and last.name == "grep"
            if is_search and not any(re.search(r"^-\w*v|\^\$", word) for word in pipeline.commands[-1].texts):
                self.has_tested = True
                return False
            return None
        truths = [self._stage(stage) for stage in pipeline.stages]
        return truths[-1]

    def _stage(self, stage: Stage) -> bool | None:
        if isinstance(stage, Command):
            return self._command(stage)
        if isinstance(stage, Group) and not stage.is_subshell:
            return self.script(stage.body)
        if isinstance(stage, If):
            truth = self.script(stage.condition)
            self.script(() if truth is False else stage.then, is_sure=truth is not None)
            self.script(() if truth else stage.otherwise, is_sure=truth is not None)
        elif isinstance(stage, Case) and self._is_empty(text_of(stage.subject)):
            self.has_tested = True
            taken = (body for patterns, body in stage.arms if any(not text_of(one).strip("*") for one in patterns))
            self.script(next(taken, ()))
        else:
            self.has_worked = True
        return None

    def _command(self, command: Command) -> bool | None:
        _, *inner = Pipeline((command,)).commands
        for each in command.assignments:
            is_empty = self._filters_nothing(inner) if inner else all(map(self._is_empty, map(text_of, each.values)))
            (self._empty.add if is_empty and not each.appends else self._empty.discard)(each.name)
        self.has_worked |= command.name not in _IDLE or bool(inner and not command.assignments)
        self.has_worked |= any(each.name not in (*_FILTERS, "dirname", "cd", "pwd", "git") for each in inner)
        self._has_left |= command.name == "exit" and not self._doubts
        return self._test(command.texts[1:]) if command.name == "test" else None

    def _test(self, words: tuple[str, ...]) -> bool | None:
        for joiner in ("||", "&&"):
            if joiner in words and "(" not in words and len(words) < 50:
                at = words.index(joiner)
                return combined(self._test(words[:at]), joiner, self._test(words[at + 1 :]))
        match words:
            case ["-z" | "-n" | "-f" | "-e" as kind, text] if self._is_empty(text):
                self.has_tested = True
                return kind == "-z"
            case [text, "=" | "==" | "!=" | "=~" as kind, other] if self._is_empty(text):
                if re.search(r"\w\w", other) and not re.search(r"\$[\w{(]|\^\$", other):
                    self.has_tested = True
                    return kind == "!="
        return None

    def _filters_nothing(self, commands: list[Command]) -> bool:
        """As in `echo "$UNSET" | jq -r .path`."""
        is_fed = commands[0].name in ("echo", "printf") and self._is_empty(commands[0].texts[-1])
        return is_fed and all(each.name in _FILTERS for each in commands)

    def _is_empty(self, text: str) -> bool:
        name = (found[1] or found[2]) if (found := _VARIABLE.fullmatch(text)) else ""
        return name in self._empty or re.fullmatch(self._unset, name) is not None
