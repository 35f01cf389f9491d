"""Whether a Hook that runs can also stop anything. Most hosts let every failure pass but one exit status."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, Signal
from loopdiscovery.assets.inventory.hooks.empty_input import stops_short
from loopdiscovery.assets.inventory.hooks.invocation import Invocation
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command

_COMMENT = r"(?m)^[ \t]*+(?:#|//|\*\s).*+"
_EXIT = r"(?:\bexit|SystemExit|\bexitCode ?=)[ (]{1,3}"
_MARKS = {
    Signal.EXIT_2: rf"{_EXIT}2\b",
    Signal.FAILURE: rf"{_EXIT}[1-9]",
    Signal.DECISION: r"""(?:[dD]ecision|permission|behavior)\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:deny|block|\$)"""
    r"""|["'](?:deny|block)\\?["']|continue\\?["']?[ \t]*:[ \t]*[fF]alse|followup_message""",
    Signal.QUESTION: r"""["']ask\\?["']""",
    Signal.STDERR: r">&2|stderr|console\.error",
    Signal.MESSAGE: r"\b(?:echo|printf?|cat|console\.|stderr|stdout)",
    Signal.UNKNOWN: rf"{_EXIT}\"?[$A-Za-z_]",
}
_MAY_READ_STDIN = (
    r"(?i:stdin)|/dev/fd/0|<&0|\binput\(|readFileSync\(0|\bread\s|\bcat\s*(?:-\s*)?(?:[)|`>]|2>|(?m:$))"
    r"|(?<!\| )(?<!\|)\bjq\s(?![^\n]*<<<)|(?m:^\s*(?:source|\.)\s)"
)
_REFUSAL = (
    r"""(?i)\b(?:echo|print|console\.|stderr)[^\n]{0,80}?(?<![-\w])(?<!not )"""
    r"(?:block(?:ed|ing|(?=:))|denied|forbidden|refus\w+|not allowed)\b"
    rf"(?:[^\n]{{0,300}}\n){{0,4}}?[^\n]{{0,300}}?{_EXIT}1\b"
)
_EXITS_2_ON_FAILURE = ("make", "gmake")
_MAY_EXIT_2 = ("tsc",)


def can_block(handler: Handler, dialect: Dialect, invocation: Invocation) -> bool | None:
    if handler.event in dialect.passive.split() or any(handler.node[key].is_true for key in dialect.background_keys):
        return False
    if handler.event in dialect.unconfirmed.split() or handler.type not in ("command", "prompt", "agent"):
        return None
    if handler.type != "command":
        return True
    signals = set(_signals(handler.spot.snapshot, invocation))
    if dialect.blocks(handler, signals):
        return True
    return None if Signal.UNKNOWN in signals else False


def unset_input(handler: Handler, dialect: Dialect, invocation: Invocation) -> str:
    """The variable from which a Hook expects its event, if the host never sets it and the Hook has no other input."""
    code = _code(handler.spot.snapshot, invocation) if dialect.unset_variables else ""
    read = re.search(rf"""(?:\$\{{?|env(?:iron)?(?:\.get)?[.(\[]["']?)({dialect.unset_variables})\b""", code)
    if not read or re.search(rf"\b{read[1]}\s*=(?!=)|{_MAY_READ_STDIN}", code):
        return ""
    return read[1]


def is_idle_without_input(handler: Handler, dialect: Dialect, invocation: Invocation) -> bool:
    if not all(path.endswith((".sh", ".bash")) for path in invocation.scripts):
        return False
    scripts = (handler.spot.snapshot.text(path) or "" for path in invocation.scripts)
    return stops_short([invocation.text, *scripts], dialect.unset_variables)


def refuses_in_vain(handler: Handler, dialect: Dialect, invocation: Invocation) -> bool:
    """For a Hook that is not seen to block: it runs before a tool, says that it blocks the call, and exits 1."""
    if handler.event not in dialect.before_tool.split() or any(handler.node[key] for key in dialect.background_keys):
        return False
    return re.search(_REFUSAL, _code(handler.spot.snapshot, invocation)) is not None


def _code(snapshot: Snapshot, invocation: Invocation) -> str:
    texts = [invocation.text, *(snapshot.text(path) or "" for path in invocation.scripts)]
    return re.sub(_COMMENT, "", "\n".join(texts))


def _signals(snapshot: Snapshot, invocation: Invocation) -> Iterator[Signal]:
    code = _code(snapshot, invocation)
    found = {signal for signal, mark in _MARKS.items() if re.search(mark, code)}
    for leaf in invocation.leaves:
        found.update(_of_leaf(leaf, is_read=leaf.tool in invocation.scripts and Signal.FAILURE in found))
    if re.search(r"(?:\|\||;) ?(?:true|exit 0|:)$", invocation.text.strip()):
        found -= {Signal.EXIT_2, Signal.FAILURE}
    yield from found


def _of_leaf(leaf: Command, *, is_read: bool) -> Iterator[Signal]:
    """`is_read` says that the leaf is a script whose own exits were seen."""
    activity = leaf.activity
    if leaf.tool in _MAY_EXIT_2 or (not is_read and (leaf.opaque or activity is Activity.UNKNOWN)):
        yield Signal.UNKNOWN
    if activity is not Activity.PLUMBING and not is_read:
        yield from (Signal.MESSAGE, Signal.STDERR)
        if not leaf.swallowed:
            yield Signal.FAILURE
            if any(hop.text.partition(" ")[0] in _EXITS_2_ON_FAILURE for hop in leaf.chain[:2]):
                yield Signal.EXIT_2
