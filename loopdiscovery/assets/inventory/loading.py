"""Whether one host loads one asset. A reason continues a sentence that starts with the host's name."""

from enum import IntEnum

from msgspec import Struct

from loopdiscovery.model.reasons import Reason


class Status(IntEnum):
    """From worst to best. All but the last are `present`."""

    DEAD = 0  # surely meant to load, and surely cannot
    OFF = 1  # not loaded, perhaps on purpose, or only by a second-hand account
    CONDITIONAL = 2  # it depends on what a checkout cannot show
    WIRED = 3


class Loading(Struct, frozen=True):
    status: Status
    reason: Reason
    always: bool = False  # for every task in the folder that it governs
    globs: tuple[str, ...] = ()
    move_to: str = ""  # the path at which it would load
    file_line: int = 0  # the line of a fault that takes the whole file with it
    warns: bool = False  # it is not dead, and yet surely falls short of what was meant

    @property
    def is_wired(self) -> bool:
        return self.status is Status.WIRED


def wired(reason: Reason, *, always: bool = False, globs: tuple[str, ...] = ()) -> Loading:
    return Loading(Status.WIRED, reason, always, globs)


def conditional(reason: Reason) -> Loading:
    return Loading(Status.CONDITIONAL, reason)


def off(reason: Reason) -> Loading:
    return Loading(Status.OFF, reason)


def dead(reason: Reason, *, move_to: str = "", file_line: int = 0) -> Loading:
    return Loading(Status.DEAD, reason, move_to=move_to, file_line=file_line)


def void_file(cause: Reason, line: int) -> Loading:
    return dead(Reason("inventory.void-file", cause=cause, line=str(line)), file_line=line)
