"""The `{name}` and `{name:default}` of tox, hatch and PDM."""

import re

_MAX_NESTING = 3


def filled(text: str, values: dict[str, str]) -> str:
    """A name with no value and no default becomes an unknown variable of the shell."""

    def fill(found: re.Match[str]) -> str:
        name, colon, default = found[1].removeprefix("env:").partition(":")
        if name in values or colon:
            return values.get(name) or default
        return "$" + re.sub(r"\W", "_", name)

    for _ in range(_MAX_NESTING):
        text = re.sub(r"(?<!\$)\{([A-Za-z_/][^{}]*)\}", fill, text)
    return text
