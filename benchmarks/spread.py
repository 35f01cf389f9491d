"""Hold the slowest `discover` against the median, over many repositories: `python benchmarks/spread.py PATH...`."""

import argparse
from pathlib import Path
from statistics import median

from timing import PRODUCT, Command, measure

SHOWN = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", metavar="PATH")
    parser.add_argument("--runs", type=int, default=1, help="default: %(default)s")
    args = parser.parse_args()
    commands = {path: Command([PRODUCT, "discover", path], Path()) for path in args.repositories}
    costs = measure(commands, args.runs, is_warm=True)  # the time of the CPU hardly depends on the file cache
    middle = median(cost.cpu_seconds for cost in costs.values())
    print(f"{len(costs)} repositories: the median takes {middle:.2f} s of CPU")
    for path in sorted(costs, key=lambda path: -costs[path].cpu_seconds)[:SHOWN]:
        print(f"  {costs[path]}{costs[path].cpu_seconds / middle:7.2f} x the median  {path}")


if __name__ == "__main__":
    main()
