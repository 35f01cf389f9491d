"""A status that is lost in one shell may be made up for in the next: `test | tee log`, and later `! grep FAIL log`."""

from dataclasses import replace

from loopdiscovery.repo.paths import basename
from loopdiscovery.tools.command import Command, LostBy, Swallow
from loopdiscovery.tools.failures import TESTERS


def with_logs_read_back(leaves: list[Command]) -> list[Command]:
    tested: set[str] = set()  # the names of the files that are tested further on
    logs: list[str] = []  # what the nearest `tee` further on writes
    mended = []
    for leaf in reversed(leaves):
        outputs = [*leaf.writes, *(logs if _is_lost_in_a_pipe(leaf.swallowed) else ())]
        if leaf.swallowed and not tested.isdisjoint(map(basename, outputs)):
            leaf = replace(leaf, swallowed=None, is_tested=True)
        elif leaf.tool == "tee":
            logs = [arg for arg in leaf.args if not arg.startswith("-")]
        elif leaf.tool in TESTERS and not leaf.swallowed:
            tested.update(map(basename, leaf.args))
        mended.append(leaf)
    return mended[::-1]


def _is_lost_in_a_pipe(swallow: Swallow | None) -> bool:
    return swallow is not None and (swallow.kind, swallow.word) == (LostBy.PIPE, "tee")
