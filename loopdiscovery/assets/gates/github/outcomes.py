"""A failure that one step lets pass is not lost when a later step, or another job, acts on it."""

import re

from loopdiscovery.syntax.node import Node

_FAILS = re.compile(r"""\bexit\s+["']?[1-9$]|^\s*(?:false\b|test\s|\[)|\bsetFailed\b|\bthrow\s""", re.MULTILINE)
_EXPORTED = re.compile(r"""\b(\w+)=[^\n>]{0,200}>>\s*["']?\$\{?GITHUB_ENV""")


def is_acted_on(step: Node, later: list[Node], outputs: Node) -> bool:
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
