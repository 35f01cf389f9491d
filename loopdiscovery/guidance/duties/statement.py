"""A duty as it is written, before anything is known about its enforcement."""

from msgspec import Struct

from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.model.places import Hop
from loopdiscovery.model.words import DutyType

LONGEST_RANGE = 15  # lines; a longer range no longer shows where a duty is


class Statement(Struct, frozen=True, kw_only=True):
    guide: Guide
    line: int
    end_line: int
    type: DutyType
    text: str  # the sentence, on one line
    trigger: str = ""  # in its own words, as "before committing"; a Reason where it has none
    commands: tuple[Hop, ...] = ()  # as written, each with its line
    cwd: str = ""  # where the commands are meant to be run
    activities: tuple[str, ...] = ()  # with no command named: `test`, `lint`, `format`, `typecheck`, `build`, ...
    skill: str | None = None  # the Skill that it says to use
    trigger_paths: tuple[str, ...] = ()  # files, folders or globs, from the root, whose change sets it off
    target_paths: tuple[str, ...] = ()  # what must be updated or, for a protected path, must not be edited
    needs_judgement: bool = False  # only a reader can tell when it applies: "for user-visible changes"
    is_emphatic: bool = False  # "must", "always", "never"

    @property
    def path(self) -> str:
        return self.guide.path

    @property
    def subject(self) -> str:
        """What it is about, as written."""
        commands = " && ".join(command.text for command in self.commands)
        return commands or ", ".join(self.target_paths or self.activities) or self.text
