"""Tells a program's options from its operands."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Options(NamedTuple):
    given: tuple[tuple[str, str], ...]  # each option and its value
    operands: tuple[str, ...]
    rest: tuple[str, ...]  # what follows `--`

    def has(self, *names: str) -> bool:
        return any(name in names for name, _ in self.given)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.given if name in names]

    def value(self, *names: str) -> str:
        return next(reversed(self.values(*names)), "")


def read_options(words: Sequence[str], valued: str = "", *, anywhere: bool = False) -> Options:
    """`valued` names the options that take a value. Unless `anywhere`, the first operand ends the options."""
    takes_value = valued.split()
    given: list[tuple[str, str]] = []
    operands: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if not word.startswith("-") or word == "-":
            operands += [word] if anywhere else [word, *remaining]
        elif word in takes_value:
            given.append((word, next(remaining, "")))
        elif word[:2] in takes_value:
            given.append((word[:2], word[2:].removeprefix("=")))
        elif re.fullmatch(r"-[a-zA-Z]{2,4}", word) and f"-{word[-1]}" in takes_value:  # `-ve lint`
            given += [*((f"-{letter}", "") for letter in word[1:-1]), (f"-{word[-1]}", next(remaining, ""))]
        else:
            name, _, value = word.partition("=")
            given.append((name, value))
    return Options(tuple(given), tuple(operands), tuple(remaining))
