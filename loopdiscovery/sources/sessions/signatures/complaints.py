"""The lines of an output in which a program says what is wrong, told by their shape, and the template of such a line.

A template is made by masking, from one line alone. A miner that learns its masks from many lines, as drain3 does, gives
templates that depend on the other lines and their order, and a loop's id would then change with every new session.
"""

import re
from collections.abc import Callable, Container
from itertools import islice

from loopdiscovery.sources.sessions.signatures.outputs import (
    is_verdict,
    lines_holding,
    never_ran,
    without_colours,
    without_task_name,
)
from loopdiscovery.syntax.redaction import may_be_secret, redact

NO_SUCH_FILE = "no such file"
MASK = "…"

_MOST_COMPLAINTS = 3
_SHORT_OUTPUT = 3  # lines
_EDGE = 300  # characters
_MOST_WORDS = 12
_FEWEST_WORDS = 3
_CUES = ("error", "fatal", "exception", "err_")
_LABEL = r"\W{0,4}(?:[\w./-]{1,40}: |[A-Z][a-z]{2,15} (?=error: ))?(?:(?:error|Error|fatal):|\[?(?:ERROR|FATAL)\]?:?) +"
_STATEMENT = re.compile(rf"{_LABEL}|\W{{0,2}}ERR_[A-Z_]+\W|(?:\w+\.)*[A-Z]\w+(?:Error|Exception)(?: \[\w+\])?: ")
_POSITION = re.compile(r"\.\w{1,5}(?::\d+[:\s]|\(\d+,\d+\))")  # a fault in the code has one
_OUTAGE = re.compile(r"timed out|could not (?:resolve|read from remote)|error connecting|network is", re.IGNORECASE)
_ABSENT = re.compile(r"no such file|(?:file|path) (?:does not exist|not found)|ENOENT", re.IGNORECASE)
_ABSENT_PATH = re.compile(
    r"^\w{2,8}: (?:cannot access |can't read )?['\u2018]?([^\s:'\u2019]{1,300})['\u2019]?: (?:IO error .*)?No such",
    re.M,
)
_QUOTED = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|\u2018[^\u2019]*\u2019|\{.*|\([^)]*\)|<[^>]*>""")
_WORD = re.compile(r"[a-z]{1,16}(?:[-'][a-z]{1,12})?|JSON|HTTP|TTY|API|URL|PATH|E[A-Z]{4,11}|ERR(?:_[A-Z]{2,12}){1,8}")
_SETTING = re.compile(r"\b[A-Z]{2,20}_[A-Z_]{2,40}\b")
_KIND_OF_ERROR = re.compile(r"(?:[A-Z][a-z]{1,12}){1,4}(?:Error|Exception)")
_BEFORE_A_NAME = re.compile(
    r"account|author|branch|bucket|customer|database|host|key|login|named?|org|owner|pass\w*|project|repo\w*|role"
    r"|secret|token|user\w*"
)


def complaints_in(output: str, *, has_failed: bool, has_verdict: bool) -> tuple[str, ...]:
    """Programs log errors and carry on. Where nothing shows a failure, only an output's first or last words count."""
    if never_ran(output):
        return ()
    output = without_colours(output).strip()
    lines = [line for line in lines_holding(output, _CUES) if _STATEMENT.match(line)]
    if not has_failed and not has_verdict:
        edges = (*output[:_EDGE].split("\n")[:_SHORT_OUTPUT], output[-_EDGE:].rpartition("\n")[2])
        lines = [line for line in lines if line in (without_task_name(edge.strip()) for edge in edges)]
    elif not lines and not has_verdict and 0 < len(output) < _EDGE and output.count("\n") < _SHORT_OUTPUT:
        lines = [output.partition("\n")[0].strip()]
    own = (line for line in lines if not (is_verdict(line) or _POSITION.search(line) or _OUTAGE.search(line)))
    return tuple(islice(own, _MOST_COMPLAINTS))


def is_labelled(line: str) -> bool:
    return _STATEMENT.match(line) is not None


def says_no_such_file(output: str) -> bool:
    return _ABSENT.search(output, 0, _EDGE) is not None


def absent_paths(output: str) -> tuple[str, ...]:
    """Those that a search or a listing was given in vain."""
    return tuple(dict.fromkeys(_ABSENT_PATH.findall(output)))[:_MOST_COMPLAINTS] if "No such file" in output else ()


def template_of(line: str, private: Container[str], is_known: Callable[[str], bool]) -> str:
    """Only a line's plain words, and none that is in `private`. Empty when too few are left to tell errors apart.

    Where they are too few, the names of settings that the repository itself writes down are kept too.
    """
    return _masked(line, private, ()) or _masked(line, private, set(filter(is_known, _SETTING.findall(line))))


def _masked(line: str, private: Container[str], settings: Container[str]) -> str:
    words = _QUOTED.sub(f" {MASK} ", redact(re.sub(f"^{_LABEL}", "", line))).split()
    kept: list[str] = []
    previous = ""
    for written in words:
        word, opens = written.strip("[].,:;!?"), not previous or previous.endswith((":", ".", "]"))
        is_plain = _WORD.fullmatch(word) or (opens and word.istitle() and _WORD.fullmatch(word.lower()))
        is_a_name = word.lower() in private or (len(word) > 3 and _BEFORE_A_NAME.fullmatch(previous.lower().strip(":")))
        if (
            word in settings
            or _KIND_OF_ERROR.fullmatch(word)
            or (is_plain and not is_a_name and not may_be_secret(word))
        ):
            kept.append(word + (written[-1] if written[-1] in ":,." else ""))
        elif word and kept[-1:] != [MASK]:
            kept.append(MASK)
        previous = written
    kept = kept[:_MOST_WORDS]
    return " ".join(kept).rstrip(":,.") if len(kept) - kept.count(MASK) >= _FEWEST_WORDS else ""
