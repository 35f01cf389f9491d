"""A finding with what is needed to group it by cause, rank it and look it up in history."""

from enum import IntEnum

from msgspec import Struct

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import DutyType, FindingRule

REFERENCE_RULES = (FindingRule.BROKEN_LINK, FindingRule.STALE_PATH, FindingRule.STALE_COMMAND, FindingRule.STALE_SYMBOL)


class Exposure(IntEnum):
    """How surely an agent reads a file, surest first."""

    ALWAYS = 0  # a Rule that is loaded for every task
    SCOPED = 1  # a Rule for some folders or files
    ON_DEMAND = 2  # a Skill, command or subagent
    LINKED = 3  # one step from any of those
    FAR = 4


class Drift(Struct, frozen=True, kw_only=True):
    finding: Finding
    exposure: Exposure
    cause: str  # equal for findings that one change brought about: the topmost missing folder, or a task's name
    gone: str = ""  # the missing path, from the root
    base: str = ""  # the folder that the text names it from
    is_trivial: bool = False  # an agent gets where it was going all the same
    is_doubtful: bool = False  # neither history, nor a new home, nor its neighbours show that it should be there
    is_in_passing: bool = False  # one name among real ones, or in a comment: alone it sends nobody anywhere
    is_library: bool = False  # a dependency that the project has dropped
    is_marginal: bool = False  # a cut of few lines or for a lesser one of many hosts; a version one release behind
    is_unsupported: bool = False  # trivial only because no fact shows that it ever was there
    fails_when_obeyed: bool = False
    is_certain: bool = False  # its suggestion is shown by the repository, and may be applied; others are guesses
    has_ended: bool = False  # history shows that it was deleted, and no file that could be its heir
    mend_at: Place | None = None  # where the fault is, when the guide only leads to it
    harm: Reason | None = None  # for a contradiction, what comes of following the text
    unloaded: str = ""  # the guide that a mistyped import was to load
    copy_of: str = ""  # the file that this one repeats

    @property
    def is_link(self) -> bool:
        return self.finding.rule is FindingRule.BROKEN_LINK

    def undermines(self, statement: Statement) -> bool:
        """Whether this leaves a duty impossible to follow as it is written."""
        finding = self.finding
        if finding.path != statement.path or finding.rule not in REFERENCE_RULES or self.is_trivial:
            return False
        if any(command.line == finding.line and finding.target in command.text for command in statement.commands):
            return True
        is_about_paths = statement.type in (DutyType.CHANGE_COUPLED, DutyType.PROTECTED_PATH)
        names_it = is_about_paths or self.gone in statement.trigger_paths
        return bool(self.gone) and names_it and statement.line <= finding.line <= statement.end_line
