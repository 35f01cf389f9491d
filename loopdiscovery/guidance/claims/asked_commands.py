"""Which of the commands in a sentence it really asks for."""

import re

from msgspec import Struct

from loopdiscovery.guidance.claims.negation import is_negated
from loopdiscovery.guidance.claims.phrases import CODE, COMMAND, PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence, Span
from loopdiscovery.guidance.claims.terms import without_settings
from loopdiscovery.model.records import replace
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import classify
from loopdiscovery.tools.wrappers import unwrap

_LOOK_BACK = 70
_MENTIONED = Phrases(r"""
    (?:runs|calls|wraps|invokes|includes|executes|uses|same as|equivalent to|alias for|part of|see)(?: the)? $
    (?<!followed )by $
    (?:before|after|when|while|if|once)(?: you)?(?: run| running| using)? $
""")
_EXAMPLE = Phrases(r"(?:e\.g\.|for example|such as|like),?(?: run)? $")
_ALTERNATIVE = Phrases(r"(?:or|alternatively,?|otherwise,?)(?: <word>){0,3} $|<command> ?/ ?$")
_JOINED = re.compile(r"[ ,+/&→]*+(?:and |then |and then |or )?")
_RUN = Phrases(r"(?:re-?run|run|running|execute)(?: the)?:? $")
_KINDS_OF_TASK = (" commands", " targets", " tasks", " recipes")  # "the `make` targets" names none
_TASK_NAMES = ("build", "lint", "format", "fmt", "check", "typecheck", "test", "tests", "generate")
_UNKNOWN_PROGRAM = re.compile(r"[a-z][\w.-]*+(?: [\w./:=<>@*-]++)*+|[\w./-]+\.(?:py|[cm]?[jt]s|rb)")

_PLACEHOLDER = re.compile(r"<[\w ./|:-]++>|\{\{?[\w-]++\}|^\[[^\]]++\]$|path/to/|^\.\.\.$|…|^\$[A-Z_]++$")
_WORD = re.compile(r"(?:<[\w ./|:-]++>|\"[^\"]*+\"|'[^']*+'|\S)++")
_NEEDS_A_TASK = frozenset(
    {"run", "exec", "make", "just", "task", "npm", "pnpm", "yarn", "bun", "npx", "python", "python3", "node", "cargo"}
)
# Tasks that serve, prepare or ship. No Gate could stand in for them.
_NOT_A_CHECK = re.compile(
    r"(?<!build):dev$| (?:dev|start|tools|clean|up|down|push|open)$|^docker[ -]compose up"
    r"|^(?:cargo|npm|pnpm|yarn|bun|bundle|composer) (?:outdated|upgrade)\b| db:(?:seed|reset|drop|studio)$"
    r"|^(?:kind|k3d|minikube|kubectl) (?:delete|get|apply|logs|describe)\b| --open\b"
    r"|http\.server| (?:new|create|init|scaffold)(?![:-]changeset)\b| make:\w|(?:^| )(?:rails|ng|nest) (?:g|generate) "
    r"|(?:^|[ :/_-])(?:serve|server|watch|preview|setup|bootstrap|deploy|publish|release|destroy|teardown)(?:\.sh)?$"
)
_INSTALLS = re.compile(r"(?:npm ci|\S+ (?:run )?(?:install|i|deps)|(?:uv|make|pdm) sync)(?: -\S+)*")


class Asked(Struct, frozen=True):
    spans: tuple[Span, ...] = ()
    is_open: bool = False  # the reader chooses: between alternatives, or what to put for a placeholder
    idle: tuple[Span, ...] = ()  # asked for too, but they check and produce nothing


def asked_commands(sentence: Sentence, mark: str = COMMAND) -> Asked:
    """Leave out what is forbidden, explained, or second among alternatives. `mark` can select Skills instead."""
    spans: list[Span] = []
    is_open, last, last_kept = False, None, True
    for span in sentence.spans:
        before = sentence.words[max(0, span.at - _LOOK_BACK) : span.at]
        if span.mark != mark and not (mark == COMMAND and _is_run_by_name(span, before)):
            continue
        if " " not in span.text and sentence.words.startswith(_KINDS_OF_TASK, span.at + 1):
            continue
        in_brackets = before.rfind("(") > before.rfind(")")
        continues = last is not None and _JOINED.fullmatch(sentence.words, last.at + 1, span.at)
        if spans and (in_brackets or _ALTERNATIVE.search(before)) and not (continues and _is_list(before, last_kept)):
            kept, is_open = False, is_open or not in_brackets
        else:
            kept = last_kept if continues else is_wanted(before)
        if kept:
            spans.append(span)
            is_open = is_open or bool(_EXAMPLE.search(before))
        last, last_kept = span, kept
    return usable(spans, is_open) if mark == COMMAND else Asked(tuple(spans), is_open)


def usable(spans: list[Span], is_open: bool = False) -> Asked:
    """Take placeholders out of commands, and drop the commands that check and produce nothing."""
    kept, idle = [], []
    for span in spans:
        if (text := _without_placeholders(span.text)) and _does_work(text):
            kept.append(replace(span, text=text))
            is_open = is_open or span.text != text
        else:
            idle.append(span)
    return Asked(tuple(kept), is_open, tuple(idle))


def _activity_of(command: str) -> Activity:
    words = without_settings(command).split()
    program, *args = unwrap(words) or words or [""]
    return Activity.UNKNOWN if "/" in program else classify(program, args).activity


def is_catalogued(command: str) -> bool:
    return _activity_of(command) is not Activity.UNKNOWN


def installs(command: str) -> bool:
    return _INSTALLS.fullmatch(without_settings(command)) is not None


def _is_list(before: str, last_kept: bool) -> bool:
    return last_kept and not _ALTERNATIVE.search(before)


def is_wanted(before: str) -> bool:
    """Whether the words before a command neither forbid it nor merely mention it."""
    return not _MENTIONED.search(before) and not is_negated(before)


def _is_run_by_name(span: Span, before: str) -> bool:
    """A project's own program is in no catalogue, and only "run" shows it to be one."""
    if span.text.isalpha() and (before.endswith("the ") or span.text in _TASK_NAMES):
        return False
    return span.mark in (CODE, PATH) and bool(_RUN.search(before) and _UNKNOWN_PROGRAM.fullmatch(span.text))


def _without_placeholders(command: str) -> str:
    words = _WORD.findall(command)
    kept: list[str] = []
    for word in words:
        if not _PLACEHOLDER.search(word):
            kept.append(word)
        elif kept and (kept[-1] == "workspace" or (kept[-1].startswith("-") and not word.startswith("-"))):
            kept.pop()
        elif not kept or kept[-1] in _NEEDS_A_TASK:
            return ""
    if len(kept) == len(words):
        return command
    return " ".join(kept).removeprefix("cd && ")


def _does_work(command: str) -> bool:
    bare = without_settings(command)
    if bare.startswith("git diff"):
        return any(sign in bare for sign in ("--check", "--exit-code", "| grep"))
    activity = _activity_of(command)
    if (activity.is_static or activity is Activity.TEST) and "watch" not in bare:
        return True  # its last word is a folder, even one called `server` or `tools`
    return bool(bare) and not activity.is_chore and not _NOT_A_CHECK.search(bare)
