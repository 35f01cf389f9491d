"""A plugin is often built and tested inside its host's checkout, and its guide then gives the host's commands."""

import re

from loopdiscovery.guidance.claims.outline import introducers
from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.steps import per_snapshot

_CHECKS_OUT = re.compile(r"(?m)^ ++repository: [\"']?[\w.-]++/([\w.-]++)")
_A_CHECKOUT = re.compile(r"(?i)\b(?:from|in|inside|within) (?:an?|the|your) `?([\w.-]++)`? (?:checkout|clone)\b")


def is_for_another_checkout(snapshot: Snapshot, passage: Passage) -> bool:
    """CI checks out another repository, and runs the same command, or the text says to run it in that one."""
    words = " ".join(block.text for block in (passage.block, *introducers(passage.block)))
    places = {name.lower() for name in _A_CHECKOUT.findall(words)}
    same = re.compile(rf"(?m)(?<!\S){re.escape(passage.text)}[ \t]*$")
    return any(
        same.search(text) or any(places & {name, name.partition("-")[0]} for name in names)
        for text, names in _workflows_abroad(snapshot)
    )


@per_snapshot
def _workflows_abroad(snapshot: Snapshot) -> list[tuple[str, list[str]]]:
    """The text of each workflow that checks out other repositories, with their names."""
    texts = (snapshot.text(path) or "" for path in snapshot.files_under(".github/workflows"))
    return [(text, names) for text in texts if (names := _CHECKS_OUT.findall(text.lower()))]
