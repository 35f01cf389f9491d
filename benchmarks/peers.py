"""Time the product beside its peers, on working trees: `make bench REPOS="path ..."`.

The peers do other jobs on the same files, so a ratio tells what a run feels like and not which tool is better.
"""

import argparse
import sys
from collections.abc import Mapping
from pathlib import Path

from timing import PRODUCT, Command, measure

OURS = ("discover", "discover --format json", "inventory", "graph", "graph --format json")
PEERS = {  # the arguments, and the statuses with which it reports on the files
    "skillsaw": ("lint . --format json --no-custom-rules --no-plugins", (0, 1)),
    "agnix": ("--format json .", (0, 1)),
    "lychee": ("--offline --hidden --extensions md .", (0, 2)),
}
COMPARED_WITH = {
    "discover": ("skillsaw", "agnix"),
    "graph": ("lychee",),
    "--help": ("python",),
    "--version": ("python",),
}


def start_up() -> dict[str, Command]:
    commands = {option: Command([PRODUCT, option], Path()) for option in ("--help", "--version")}
    return commands | {"python": Command([sys.executable, "-c", "pass"], Path())}


def on_repository(folder: Path, peers: Path, without: list[str]) -> dict[str, Command]:
    commands = {words: Command([PRODUCT, *words.split()], folder) for words in OURS}
    for name, (words, statuses) in PEERS.items():
        commands[name] = Command([str(peers / name), *words.split()], folder, statuses)
    return {name: command for name, command in commands.items() if name not in without}


def report(title: str, commands: Mapping[str, Command], runs: int) -> None:
    print(f"{title}: medians of {runs}", flush=True)
    costs = measure(commands, runs)
    for name, cost in costs.items():
        others = (other for other in COMPARED_WITH.get(name.split()[0], ()) if other in costs)
        ratios = (f"{cost.seconds / costs[other].seconds:7.2f} x {other}" for other in others)
        print(f"  {name:<24}{cost}{''.join(ratios)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--peers", type=Path, required=True, metavar="FOLDER", help="where the peers' programs are")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    parser.add_argument("--without", action="append", default=[], choices=PEERS, help="a peer to leave out")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be 1 or more")
    for path in (*args.repositories, *(args.peers / name for name in PEERS)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    report("Start-up", start_up(), 5 * args.runs)  # short runs vary more
    for folder in args.repositories:
        report(folder.resolve().name, on_repository(folder, args.peers.resolve(), args.without), args.runs)


if __name__ == "__main__":
    main()
