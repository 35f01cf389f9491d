"""Whether a duty is enforced, with the proof."""

from enum import StrEnum
from itertools import pairwise

from msgspec import Struct

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Enforcement
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command


class Shortfall(StrEnum):
    """How a part of a duty escapes its Gates."""

    NOT_RUN = "not-run"
    SWALLOWED = "swallowed"
    NOT_COMPARED = "not-compared"  # run in a mode that rewrites files, with no diff after it
    NARROW_DIFF = "narrow-diff"
    NARROW_SCOPE = "narrow-scope"  # run on fewer packages or paths
    LAXER = "laxer"  # run without a flag that makes it fail on more, such as `-race`
    MUTED = "muted"  # run with a flag that makes it fail only on what it could fix
    FILTERED = "filtered"
    UNWIRED = "unwired"
    NOT_ON_CHANGE = "not-on-change"
    UNKNOWN = "unknown"


NEVER_STARTED = (Shortfall.NOT_RUN, Shortfall.NOT_ON_CHANGE)


class Part(Struct, frozen=True, kw_only=True):
    """One tool that a duty comes down to."""

    leaf: Command
    key: str  # equal for the same check, however it is spelled or reached: "ruff format", "go test"
    enforcement: Enforcement
    activity: Activity = Activity.UNKNOWN
    shortfall: Shortfall | None = None
    gate: Gate | None = None  # the one that runs it, or comes nearest
    gate_leaf: Command | None = None
    fault_at: Place | None = None  # the line that swallows, filters or narrows
    check_command: str = ""  # shell that fails if this part was skipped; empty when none is known
    # The paths that a narrow diff, a narrow scope or a filter leaves out. A Reason stands for all that a tool reads.
    missed: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()  # what a laxer run lacks

    @property
    def starts_its_hook(self) -> str:
        """The command by which the duty itself runs a Git hook that nothing installs, and so needs none installed."""
        is_idle = self.shortfall is Shortfall.UNWIRED and self.gate and self.gate.is_git_hook
        hops = pairwise(self.leaf.chain) if is_idle else ()
        return next((call.text for call, hop in hops if self.gate and hop.path == self.gate.path), "")


class Verdict(Struct, frozen=True, kw_only=True):
    enforcement: Enforcement
    key: str  # equal for restatements of one duty; readable, and free of line numbers
    whole_key: str = ""  # for a list of commands, the key of them all, which outlasts the closing of a gap
    reason: Reason
    enforced_by: tuple[Place, ...] = ()
    enforcer: AssetKind = AssetKind.GATE  # or a Hook; for a cadence, an Automation
    parts: tuple[Part, ...] = ()
    extend_at: Place | None = None  # the existing step, hook or job that should take what is missing
    missing_proof: tuple[Reason, ...] = ()
    is_checkable: bool = True  # False when no machine could tell that it was skipped
