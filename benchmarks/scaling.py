"""Time an invented monorepo at two sizes: `.venv/bin/python benchmarks/scaling.py`. Exits 1 if a cost outgrows it.

Everything grows with the packages: code, docs that agents can reach, Rules, Skills, duties, tasks, Gates and defects.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import PRODUCT, Command, measure

GROWTH = 10
FILES_IN_A_PACKAGE = 250
DOCS_IN_A_PACKAGE = 100
COMMANDS = ("discover", "inventory", "graph", "check")
_PROSE = "Each crate is weighed at the gate, and its weight is written on the lid before it goes to the cellar.\n\n" * 8


def root_files(packages: int) -> Iterator[tuple[str, str]]:
    yield "package.json", json.dumps({"workspaces": ["packages/*"], "scripts": {"lint": "npm run lint --workspaces"}})
    index = "".join(f"- [Part {number}](packages/part{number}/README.md)\n" for number in range(packages))
    yield "AGENTS.md", f"# Orchard\n\nRun `npm run lint` before each commit.\n\n{index}"


def package_files(number: int) -> Iterator[tuple[str, str]]:
    name = f"part{number}"
    folder = f"packages/{name}"
    scripts = {"lint": "eslint src && prettier --check src", "test": "vitest run", "types": "tsc --noEmit"}
    yield f"{folder}/package.json", json.dumps({"name": name, "scripts": scripts}, indent=2)
    duty = "Always run `npm test` and `npm run types` before you commit."
    yield (
        f"{folder}/AGENTS.md",
        f"# {name}\n\n{duty}\n\nStart at `src/gone{number}.ts`, and see [the docs](README.md).\n",
    )
    skill = f"---\nname: {name}\ndescription: Use when changing {name}.\n---\nRead `{folder}/src/unit0.ts`.\n"
    yield f".claude/skills/{name}/SKILL.md", skill
    job = {"runs-on": "ubuntu-latest", "steps": [{"run": "npm run lint && npm test", "working-directory": folder}]}
    workflow = {"on": {"pull_request": {"paths": [f"{folder}/**"]}}, "jobs": {"test": job}}
    yield f".github/workflows/{name}.yml", json.dumps(workflow, indent=2)
    yield f"{folder}/README.md", f"# {name}\n\n[Begin](docs/page0.md)\n"
    pages = DOCS_IN_A_PACKAGE - 3
    for page in range(pages):  # a binary tree, whose first leaf has a broken link
        links = "".join(f"[More](page{child}.md#use)\n" for child in (2 * page + 1, 2 * page + 2) if child <= pages)
        yield f"{folder}/docs/page{page}.md", f"# Page {page}\n\n{_PROSE}## Use\n\n`src/unit{page}.ts`\n{links}"
    for unit in range(FILES_IN_A_PACKAGE - DOCS_IN_A_PACKAGE - 2):
        yield f"{folder}/src/unit{unit}.ts", f"export const weight = {unit};\n"


def write_repository(root: Path, packages: int) -> None:
    for files in (root_files(packages), *map(package_files, range(packages))):
        for path, text in files:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
    for words in (["init", "--quiet"], ["add", "--all"]):
        subprocess.run(["git", *words], cwd=root, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000, help="in the larger repository; default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    packages = args.files // FILES_IN_A_PACKAGE // GROWTH
    if packages < 1 or args.runs < 1:
        parser.error(f"give at least {FILES_IN_A_PACKAGE * GROWTH} files and 1 run")
    outgrown = False
    with tempfile.TemporaryDirectory() as name:
        sizes = {f"{count * FILES_IN_A_PACKAGE:,} files": count for count in (packages, packages * GROWTH)}
        for label, count in sizes.items():
            write_repository(Path(name, label), count)
        for command in COMMANDS:
            statuses = (0, 1) if command == "check" else (0,)
            runs = {label: Command([PRODUCT, command], Path(name, label), statuses) for label in sizes}
            costs = measure(runs, args.runs)
            for label, cost in costs.items():
                print(f"{command:<12}{label:>14}{cost}")
            seconds, cpu, memory = (large / small for small, large in zip(*costs.values(), strict=True))
            print(f"{'growth':>26}{seconds:8.1f} x {cpu:8.1f} x     {memory:6.1f} x", flush=True)
            outgrown |= max(seconds, cpu, memory) > GROWTH
    return int(outgrown)


if __name__ == "__main__":
    sys.exit(main())
