"""What Turborepo and Nx share: a task in several packages, each after those that its `dependsOn` names."""

from collections.abc import Callable, Iterable

from loopdiscovery.tools.node.packages import Package


def with_prerequisites(
    wanted: Iterable[tuple[Package, str]], everyone: list[Package], depends_on: Callable[[Package, str], list[str]]
) -> list[tuple[Package, str]]:
    """Prerequisites come first. `^task` is that of a package's dependencies, and `name#task` that of one package."""
    by_name = {package.name: package for package in everyone}
    reached = {(package.path, task): (package, task) for package, task in wanted}
    rounds = [list(reached.values())]
    while rounds[-1]:
        found = []
        for package, task in rounds[-1]:
            for needed in depends_on(package, task):
                owner, _, name = needed.removeprefix("^").rpartition("#")
                names = package.dependencies if needed.startswith("^") else [owner] if owner else None
                for each in [package] if names is None else [by_name[key] for key in names if key in by_name]:
                    if (each.path, name) not in reached:
                        reached[each.path, name] = each, name
                        found.append((each, name))
        rounds.append(found)
    return [pair for found in reversed(rounds) for pair in found]
