"""Runs every comparison whose name holds the first argument. Exits 1 when any differs."""

import sys
from collections import Counter

from conformance import collected_files, exit_statuses, toolbox
from conformance.result import Status
from loopdiscovery.tools.catalogue import PROGRAMS

COMPARISONS = (exit_statuses.compare, collected_files.compare)


def main(wanted: str = "") -> int:
    toolbox.install()
    counts, rows = Counter[Status](), set()
    for result in (result for compare in COMPARISONS for result in compare(wanted)):
        counts[result.status] += 1
        rows |= result.rows
        if result.status is not Status.AGREES:
            print(f"{result.status}: {result.name}: {result.detail}", flush=True)
    print(f"{len(rows)} of the catalogue's {len(set(PROGRAMS.values()))} programs were run")
    print(", ".join(f"{counts[status]} {status}" for status in Status))
    return 1 if counts[Status.DIFFERS] or not counts[Status.AGREES] else 0


sys.exit(main(*sys.argv[1:2]))
