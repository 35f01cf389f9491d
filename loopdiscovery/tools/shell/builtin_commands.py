"""The shell's own commands, which change its state and run no tool."""

import re
from collections.abc import Sequence

from loopdiscovery.syntax.shell import DECLARERS
from loopdiscovery.syntax.shell_tree import Command
from loopdiscovery.tools.shell.variables import State

_INERT = {
    "echo",
    "printf",
    "true",
    ":",
    "wait",
    "umask",
    "ulimit",
    "shopt",
    "hash",
    "alias",
    "type",
    "which",
    "pwd",
    "test",
}
_READERS = ("read", "mapfile", "readarray", "getopts", "let", "unset")


def run_builtin(command: Command, words: tuple[str, ...], state: State) -> bool:
    """False when the command is not one of them."""
    name, *args = words or ("",)
    if name in ("", *DECLARERS):
        _declare(command, name, args, state)
    elif name in ("cd", "pushd", "popd"):
        _move(name, args, state)
    elif name == "set":
        set_options(args, state)
    elif name == "shift":
        count = int(args[0]) if args and re.fullmatch(r"[0-9]", args[0]) else 1
        state.args = state.args and state.args[count:]
    elif name == "trap":
        state.errexit |= "ERR" in args  # the handler may well exit
    elif name in ("exit", "return", "break", "continue"):
        state.leaving = name
    elif name in _READERS:
        for variable in re.findall(r"\w+", " ".join(args)):
            state.values.pop(variable, None)
    else:
        only_redirects = name == "exec" and all(re.fullmatch(r"\{\w+\}", arg) for arg in args)  # `exec {fd}>lock`
        return name in _INERT or only_redirects or words[:2] == ("command", "-v")
    return True


def set_options(args: Sequence[str], state: State) -> None:
    if "--" in args:
        state.args = tuple(args[args.index("--") + 1 :])
    state.errexit, state.pipefail = shell_flags(args, state.errexit, state.pipefail)


def shell_flags(args: Sequence[str], errexit: bool = False, pipefail: bool = False) -> tuple[bool, bool]:
    """`errexit` and `pipefail` after options such as `-euo pipefail` or `+e`."""
    for previous, word in zip(("", *args), args, strict=False):
        if word == "--":
            break
        if re.fullmatch(r"[-+][a-zA-Z]+", word) and "e" in word:
            errexit = word[0] == "-"
        elif word == "errexit":
            errexit = previous.startswith("-")
        elif word == "pipefail":
            pipefail = previous.startswith("-")
    return errexit, pipefail


def _declare(command: Command, name: str, args: list[str], state: State) -> None:
    for assignment in command.assignments:
        state.assign(assignment)
    if name == "export":
        for variable in (*(assignment.name for assignment in command.assignments), *args):
            state.export(variable)


def _move(name: str, args: list[str], state: State) -> None:
    operands = [arg for arg in args if not arg.startswith("-")]
    if name != "popd" and args != ["-"]:
        state.change_folder(operands[0] if operands else "~")
    elif state.left_folders:
        state.cwd, state.left_folders = state.left_folders[-1], state.left_folders[:-1]
