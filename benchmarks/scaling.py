"""Time an invented monorepo at two sizes: `.venv/bin/python benchmarks/scaling.py`. Exits 1 if a cost outgrows it.

Everything grows with the packages: code, docs that agents can reach, Rules, Skills, duties, tasks, Gates and defects;
commits, pull requests, transcripts and the repositories of a fleet.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from timing import PRODUCT, Command, measure
from transcripts import WORDS, write_sessions

GROWTH = 10
FILES_IN_A_PACKAGE = 250
DOCS_IN_A_PACKAGE = 100
COMMITS_IN_A_PACKAGE = 7
PULLS_IN_A_PACKAGE = 5
PACKAGES_FOR_A_MEMBER = 4  # of the fleet
START = 1_767_225_600  # of the history, in seconds
COMMITTER = "Benchmark <benchmark@example.com>"
STEP = "Run npm run lint && npm test"
COMMANDS = {
    **{name: name for name in ("discover", "inventory", "gates", "graph", "check", "init")},
    "explain": "explain 1",
    "history": "discover --include history",
    "pulls": "discover --pulls-from ../pulls",
    "episodes": "episodes --sessions-from ../sessions",
    "fleet": "fleet ../fleet",
}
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


def write_files(root: Path, files: Iterable[tuple[str, str]]) -> None:
    for path, text in files:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def commits(packages: int) -> Iterator[tuple[str, Iterable[tuple[str, str]]]]:
    yield "Begin", root_files(packages)
    for number in range(packages):
        yield f"Add part{number}", package_files(number)
        for weight in range(COMMITS_IN_A_PACKAGE - 1):
            subject = "Fix formatting" if weight % 3 else f"Weigh part{number} again"
            yield subject, [(f"packages/part{number}/src/unit0.ts", f"export const weight = {weight + 1};\n")]


def write_repository(root: Path, packages: int) -> None:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", root], check=True)
    # Through a file, since the peak memory of this process would count as that of every command that it starts.
    with tempfile.TemporaryFile("w+") as stream:
        for number, (subject, files) in enumerate(commits(packages)):
            stream.write(f"commit refs/heads/main\ncommitter {COMMITTER} {START + 600 * number} +0000\n{data(subject)}")
            stream.writelines(f"M 100644 inline {path}\n{data(text)}" for path, text in files)
        stream.seek(0)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=root, stdin=stream, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=root, check=True)


def pull_requests(packages: int) -> Iterator[tuple[str, str]]:
    """Each has a request of a reviewer, and a lint step that fails on the first push and passes on the second."""
    for number in range(1, packages * PULLS_IN_A_PACKAGE + 1):
        name, chance = f"part{number % packages}", random.Random(number)
        times = [datetime.fromtimestamp(START + 3600 * number + 600 * step, UTC).isoformat() for step in range(3)]
        runs = [
            {
                "head_sha": f"{2 * number + push:040x}",
                "created_at": times[push],
                "path": f".github/workflows/{name}.yml",
                "status": "completed",
                "conclusion": result,
                "jobs": [{"name": "test", "conclusion": result, "steps": [{"name": STEP, "conclusion": result}]}],
            }
            for push, result in enumerate(("failure", "success"))
        ]
        bodies = ("Please add a test for this.", f"Please use {' '.join(chance.sample(WORDS, 8))} here.")
        comments = [{"user": {"login": "reviewer"}, "body": body, "created_at": times[1]} for body in bodies]
        pull = {"number": number, "created_at": times[0], "merged_at": times[2], "user": {"login": "author"}}
        yield f"{number}.json", json.dumps({"pull": pull, "comments": comments, "events": [], "runs": runs})


def write_inputs(folder: Path, packages: int) -> None:
    write_repository(folder / "repository", packages)
    write_files(folder / "pulls", pull_requests(packages))
    write_sessions(folder / "sessions", packages)
    for number in range(packages // PACKAGES_FOR_A_MEMBER):
        write_repository(folder / "fleet" / f"member{number}", 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commands", nargs="*", metavar="COMMAND", help=f"default: {', '.join(COMMANDS)}")
    parser.add_argument("--files", type=int, default=100_000, help="in the larger repository; default: %(default)s")
    parser.add_argument("--runs", type=int, default=3, help="default: %(default)s")
    args = parser.parse_args()
    packages = args.files // FILES_IN_A_PACKAGE // GROWTH
    if packages < PACKAGES_FOR_A_MEMBER or args.runs < 1:
        parser.error(f"give at least {FILES_IN_A_PACKAGE * PACKAGES_FOR_A_MEMBER * GROWTH} files and 1 run")
    if unknown := set(args.commands) - set(COMMANDS):
        parser.error(f"{min(unknown)} is none of {', '.join(COMMANDS)}")
    outgrown = False
    with tempfile.TemporaryDirectory() as name:
        sizes = {f"{count * FILES_IN_A_PACKAGE:,} files": count for count in (packages, packages * GROWTH)}
        for label, count in sizes.items():
            write_inputs(Path(name, label), count)
        for command in args.commands or COMMANDS:
            words, statuses = [PRODUCT, *COMMANDS[command].split()], (0, 1) if command == "check" else (0,)
            runs = {label: Command(words, Path(name, label, "repository"), statuses) for label in sizes}
            costs = measure(runs, args.runs, is_warm=True)
            for label, cost in costs.items():
                print(f"{command:<12}{label:>14}{cost}")
            seconds, cpu, memory = (large / small for small, large in zip(*costs.values(), strict=True))
            print(f"{'growth':>26}{seconds:8.1f} x {cpu:8.1f} x     {memory:6.1f} x", flush=True)
            outgrown |= max(seconds, cpu, memory) > GROWTH
    return int(outgrown)


if __name__ == "__main__":
    sys.exit(main())
