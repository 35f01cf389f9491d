"""Plants a fault, runs a command on it, and compares what happens with what loopdiscovery says of that CI step.

A case is a table in `cases/*.toml`:

    needs       the programs that it runs
    file        the file that holds the fault, with its `faulty` and its `sound` text
    files       other files of the repository
    commands    each is tried in a checkout of its own
"""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from subprocess import CompletedProcess
from typing import Any

from conformance import toolbox
from conformance.result import Result, Status
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.tools.catalogue import PROGRAMS
from loopdiscovery.tools.command import Command

_WORKFLOW = ".github/workflows/step.yml"
_FAILS, _MENDS, _PASSES = "fails", "mends the file and passes", "passes"


def compare(wanted: str) -> Iterator[Result]:
    for path in sorted((Path(__file__).parent / "cases").glob("*.toml")):
        for title, case in tomllib.loads(path.read_text("utf-8")).items():
            missing = [program for program in case["needs"].split() if not toolbox.has(program)]
            for command in case["commands"]:
                if wanted not in (name := f"{path.stem}/{title}: {command}"):
                    continue
                if missing:
                    yield Result(Status.NOT_RUN, name, f"{missing[0]} is not installed")
                else:
                    yield _compared(name, case, command)


def _compared(name: str, case: dict[str, Any], command: str) -> Result:
    file, files = case["file"], case.get("files", {})
    with toolbox.repository({**files, file: case["faulty"]}) as root:
        leaves = _leaves_of(command, root)
        run = toolbox.run(command, root)
        is_mended = (root / file).read_text("utf-8") != case["faulty"]
    seen = _FAILS if run.returncode else _MENDS if is_mended else _PASSES
    if seen != (expected := _expected(leaves)):
        return Result(Status.DIFFERS, name, f"it {seen}, and we say that it {expected}\n{_ending(run)}")
    if seen == _FAILS:  # a misspelt flag fails too
        with toolbox.repository({**files, file: case["sound"]}) as root:
            if (run := toolbox.run(command, root)).returncode:
                return Result(Status.DIFFERS, name, f"it fails without the fault too\n{_ending(run)}")
    return Result(
        Status.AGREES, name, rows=frozenset(leaf.use.entry.names for leaf in leaves if leaf.use.key in PROGRAMS)
    )


def _leaves_of(command: str, root: Path) -> list[Command]:
    job = {"runs-on": "ubuntu-latest", "steps": [{"run": command}]}
    workflow = root / _WORKFLOW
    workflow.parent.mkdir(parents=True, exist_ok=True)
    workflow.write_text(json.dumps({"on": "push", "jobs": {"step": job}}), "utf-8")
    with open_snapshot(root) as snapshot:
        leaves = [leaf for gate in Survey(snapshot).gates.gates if gate.path == _WORKFLOW for leaf in gate.leaves]
    workflow.unlink()
    return leaves


def _expected(leaves: list[Command]) -> str:
    working = [leaf for leaf in leaves if not leaf.use.is_chore]
    # What is not followed, such as a task of nox, is taken to be able to fail.
    if any((leaf.use.checks or leaf.is_tested or leaf.opaque) and not leaf.swallowed for leaf in working):
        return _FAILS
    return _MENDS if any(leaf.use.rewrites for leaf in working) else _PASSES


def _ending(run: CompletedProcess[str]) -> str:
    return "\n".join(f"      {line}" for line in (run.stdout + run.stderr).strip().splitlines()[-4:])
