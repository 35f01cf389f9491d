"""Why something is so, as a code and its arguments. Logic tests the code; only `output` has the words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

UNWORDED = "\N{OBJECT REPLACEMENT CHARACTER}"  # shows where one reached an output without its words


class Reason(str):
    """`Reason("gate.opt-in", hook=name)` is worded by the entry `opt-in` of `output/wording/gate.toml`.

    An argument is a name, a number, a place, another Reason, or a tuple of those. It is a `str` so that it can stand
    in a public record's text field until the report is worded; its own characters are no sentence.
    """

    __slots__ = ("args", "code")
    code: str
    args: dict[str, Any]

    def __new__(cls, code: str, /, **args: object) -> Self:
        reason = super().__new__(cls, f"{UNWORDED}{code} {args}")
        reason.code, reason.args = code, args
        return reason

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.args


Say = Callable[[str], str]  # `output` lends its words to code that writes a sentence into a file
