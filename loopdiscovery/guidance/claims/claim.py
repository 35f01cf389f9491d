"""What one sentence, list item or fence of a guide says about one subject."""

from enum import StrEnum

from msgspec import Struct

from loopdiscovery.model.findings import Withheld, withhold
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason


class Stance(StrEnum):
    ASSERTS = "asserts"  # it exists, here and now
    REQUIRES = "requires"
    FORBIDS = "forbids"
    EXAMPLE = "example"
    CREATES = "creates"
    ELSEWHERE = "elsewhere"  # in another project, or on another machine
    ABSENT = "absent"  # gone, planned, or there only sometimes
    OUTDATED = "outdated"
    ALTERNATIVE = "alternative"
    OPTIONAL = "optional"
    REMEDY = "remedy"  # for when something fails
    SET_UP = "set-up"  # done once
    AUTOMATIC = "automatic"  # a machine does it
    NARROWED = "narrowed"  # a way to run only a part
    ASIDE = "aside"  # under a title such as "Troubleshooting"


class Claim(Struct, frozen=True):
    place: Place
    subject: str  # a path, a command, a symbol, a version or a kind of work, as written
    stance: Stance
    trigger: str = ""  # when it applies, in its own words
    is_inherited: bool = False  # its stance comes from a heading or a lead-in, and not from its own sentence

    @property
    def may_be_missing(self) -> bool:
        """The text shows that its subject need not exist. An example leaves that open."""
        return self.stance not in (Stance.ASSERTS, Stance.EXAMPLE)

    @property
    def excuse(self) -> Reason:
        """Its stance, as the reason for reporting neither drift nor a duty."""
        return Reason(f"withheld.said-{self.stance}")

    def withheld(self, why: Reason) -> Withheld:
        return withhold(self.place.path, self.place.line, self.subject, why)
