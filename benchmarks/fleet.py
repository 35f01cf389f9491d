"""Time `fleet` beside a shell loop of `discover`, over many repositories: `python benchmarks/fleet.py FOLDER`."""

import argparse
from pathlib import Path

from timing import PRODUCT, Command, measure

from loopdiscovery.repo.many import repositories_in


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--most", type=int, default=100, help="how many repositories; default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--warm", action="store_true", help="leave out the round that only warms the file cache")
    args = parser.parse_args()
    paths = [str(path) for path in repositories_in(args.folder.resolve())][: args.most]
    if not paths:
        parser.error(f"{args.folder} holds no repository")
    loop = 'for path; do "$0" discover "$path" --format json; done'
    commands = {
        "fleet": Command([PRODUCT, "fleet", *paths, "--format", "json"], args.folder),
        "shell loop": Command(["sh", "-c", loop, PRODUCT, *paths], args.folder, (0, 2)),
    }
    costs = measure(commands, args.runs, is_warm=args.warm)
    print(f"{len(paths)} repositories: medians of {args.runs}")
    for name, cost in costs.items():
        print(f"  {name:<12}{cost}{cost.seconds / costs['shell loop'].seconds:7.2f} x the loop")


if __name__ == "__main__":
    main()
