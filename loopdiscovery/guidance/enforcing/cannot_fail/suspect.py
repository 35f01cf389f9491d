"""A run that cannot fail, and what may excuse it."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, is_within, join
from loopdiscovery.tools.command import Command

_ADVISORY_NAME = re.compile(
    r"(?i)advis|non.?(?:blocking|fatal|gating|critical)|informat|optional|experiment|report|summar|annotat|comment"
    r"|warn|\bsoft\b|best.?effort|allow\w*.{0,4}fail|nightly|canary|\bbeta\b|unstable|flak|quarantin|bench|load.?test|baseline"
    r"|coverage|metric|\bstats\b|auto.?fix|debug|diagnos|preview|\bwarm"
)
_ADVISORY_REMARK = re.compile(
    r"(?i)\b(?:not|never|without|[a-z]{2,5}n'?t)\b.{0,30}(?:fail|block|gat[ei]|break|enforc|requir)"
    r"|ignor|for now|temporar|\buntil\b|\btodo\b|\bknown\b|pre-?existing|expected|intention|on purpose|deliberate"
    r"|continu|may fail|can fail|even if|skipp|tolerat"
)
_PLAIN_NAME = re.compile(r"\.?\w[\w.-]*")

ANOTHER_RUN = Reason("withheld.another-run-can-fail")


class Suspect(NamedTuple):
    place: Place  # at fault
    target: str
    code: str  # of its message, which also names the targets of all at its place as `tools`
    facts: dict[str, object]
    veto: Reason | None


def sign_of_purpose(run: Run, remark: str) -> Reason | None:
    """`remark` is what the comments beside it say."""
    gate, step, leaf = run.gate, run.step, run.leaf
    # A step without a name goes by its command, whose words say nothing of its purpose.
    step_name = "" if leaf.chain and leaf.chain[0].text[:20] in step.name else step.name
    if step.is_advisory:
        return Reason("withheld.step-is-advisory")
    if _ADVISORY_NAME.search(f"{basename(gate.path)} {gate.title} {gate.name} {step_name} {remark}"):
        return Reason("withheld.named-as-advisory")
    return Reason("withheld.comment-allows-failure") if _ADVISORY_REMARK.search(remark) else None


def overlap(one: Command, other: Command) -> bool:
    """False only when two runs of a tool plainly look at different folders."""
    return any(is_within(a, b) or is_within(b, a) for a in _folders(one) for b in _folders(other))


def _folders(leaf: Command) -> list[str]:
    operands = (arg for before, arg in pairwise(("", *leaf.args)) if "/" in arg and "-" not in (before[:1], arg[0]))
    paths = [join(leaf.cwd, operand) or "" for operand in operands] or [leaf.cwd]
    return ["/".join(takewhile(_PLAIN_NAME.fullmatch, path.split("/"))) for path in paths]
