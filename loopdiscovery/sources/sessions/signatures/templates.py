"""One command to its template: the program with its subcommand or script. No other word of it is kept."""

import re
from collections.abc import Sequence
from functools import lru_cache

from loopdiscovery.sources.sessions.signatures import words as known
from loopdiscovery.sources.sessions.signatures.spellings import as_spelled
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_common
from loopdiscovery.syntax.redaction import is_plain_name, placeholder
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import ToolUse
from loopdiscovery.tools.names import RUN_WORDS
from loopdiscovery.tools.options import read_options

_VALUED = f"{known.FOLDER_OPTIONS} {known.OTHER_VALUED_OPTIONS}"
_MOST_SUBCOMMANDS = 2
_MOST_TASKS = 4
_PROGRAMS_WITH_SUBCOMMANDS = ("gh", "git")
_USUAL_SUBCOMMANDS = ((), ("test",), ("check",), ("build",), ("generate",), ("fmt",), ("lint",), ("install",))
_SCRIPT_FILE = re.compile(r"[\w./\\-]+\.(?:[cm]?[jt]sx?|py|sh|rb|pl|php|ps1)")


@lru_cache(maxsize=4096)
def is_known_program(word: str) -> bool:
    if word in known.COMMON_WORDS:
        return word == "docker"
    is_listed = word in known.TASK_RUNNERS or word in known.SCRIPT_RUNNERS or word in known.INTERPRETERS
    return is_listed or any(as_spelled(word, args).activity is not Activity.UNKNOWN for args in _USUAL_SUBCOMMANDS)


def is_public_program(program: str, vocabulary: Vocabulary) -> bool:
    return is_known_program(program) or program in known.PLUMBING or "/" in program or vocabulary.knows(program)


def templates_of(words: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """One for each task that the command names. None for plumbing, and for a script that is not the repository's."""
    program, *args = words
    name = program.removeprefix("./")
    operands = read_options(args, _VALUED, anywhere=True).operands
    use = as_spelled(name, args)
    if (name, *args[:1]) == ("node", "--run") and args[1:]:
        return [f"node --run {task_name(args[1], vocabulary)}"]
    if name in known.TASK_RUNNERS:
        tasks = [task for task in operands if "=" not in task]
        return _tasks(program, tasks[1:] if tasks[:1] == ["run"] and name in ("nx", "turbo") else tasks, vocabulary)
    if name in known.SCRIPT_RUNNERS and use.activity is Activity.UNKNOWN and operands:
        return _package_script(name, operands, vocabulary)
    if (name in known.INTERPRETERS and use.activity is Activity.UNKNOWN) or (name, *operands[:1]) == ("go", "run"):
        return _interpreted(name, args, vocabulary)
    if "/" in program:
        script = vocabulary.script(program)
        return [_with_subcommands(f"./{script}", operands, vocabulary)] if script else []
    if (
        use.activity is Activity.PLUMBING
        and name not in _PROGRAMS_WITH_SUBCOMMANDS
        and not use.key.startswith("docker")
    ):
        return []
    if use.activity in (Activity.UNKNOWN, Activity.PLUMBING, Activity.INSTALL, Activity.SHIP):
        command = _with_subcommands(name, operands, vocabulary)
        return [command] if is_plain_name(name) and command not in _PROGRAMS_WITH_SUBCOMMANDS else []
    return [_catalogued(use, args)]


def _catalogued(use: ToolUse, args: Sequence[str]) -> str:
    """The tool's key, and the flag that turns it from checking to rewriting or back."""
    selectors = f"{use.entry.write} {use.entry.check} {use.entry.report}".split()
    flag = next((flag for flag in selectors if flag in args), "") if use.mode is not use.entry.mode else ""
    return f"{use.key} {flag}".strip()


def _tasks(program: str, tasks: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """Only `make` and its like take several tasks: for the others, what follows the first is its arguments."""
    takes_several = program.removeprefix("./") in ("make", "gmake", "gradle", "gradlew", "mvn", "mvnw")
    further = [task for task in tasks[1:_MOST_TASKS] if takes_several and is_common(task)]
    return [f"{program} {task_name(task, vocabulary)}" for task in [*tasks[:1], *further]] or [program]


def _package_script(runner: str, operands: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    if operands[0] == "workspace":
        operands = operands[2:] or operands
    verb = [operands[0]] if operands[0] in (*RUN_WORDS, "exec") and operands[1:] else []
    script, *args = operands[len(verb) :]
    if _SCRIPT_FILE.fullmatch(script) or "/" in script:
        return _interpreted(runner, [script, *args], vocabulary)
    if verb == ["exec"] or (not verb and script not in known.TASK_RUNNERS and is_known_program(script)):
        return [f"{runner} exec {inner}" for inner in templates_of([script, *args], vocabulary)]
    return [" ".join([runner, *verb, task_name(script, vocabulary)])]


def _interpreted(program: str, args: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    options = read_options(args[1:] if program == "go" else args, "-c -e -p -r --eval --import --require -Command")
    if options.has("-c", "-e", "-p", "--eval", "-Command") or not options.operands:
        return []
    script = vocabulary.script(options.operands[0])
    if not script:
        return []
    launch = f"go run ./{script}" if program == "go" else f"{program} {script}"
    return [_with_subcommands(launch, options.operands[1:], vocabulary)]


def _with_subcommands(program: str, operands: Sequence[str], vocabulary: Vocabulary) -> str:
    """An operand may be a value, so it is kept only when it is an everyday verb, or a guide writes it in that place."""
    command = program
    for operand in operands[: 1 if program == "git" else _MOST_SUBCOMMANDS]:
        written = f"{program.rpartition(' ')[2].removeprefix('./') if '/' in program else program} {operand}"
        is_documented = command == program and is_plain_name(operand) and vocabulary.says(written)
        if not (is_common(operand) or is_documented) or (command != program and vocabulary.snapshot.exists(operand)):
            break
        command += f" {operand}"
    return command


def task_name(word: str, vocabulary: Vocabulary) -> str:
    is_safe = is_common(word) or ("/" not in word and vocabulary.knows(word)) or vocabulary.has_task_file(word)
    return word if is_safe else placeholder("task", word)
