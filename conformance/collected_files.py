"""The test files that we say a command collects, against those that the real runner runs.

Every test in these repositories prints the path of its file, so no runner's listing needs a parser of its own.
"""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from conformance import toolbox
from conformance.result import Result, Status
from loopdiscovery.assets.checks.suites.collector import taken_by
from loopdiscovery.repo.opening import open_snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_LAYOUTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def compare(wanted: str) -> Iterator[Result]:
    for runner, layout in _LAYOUTS.items():
        commands = [command for command in layout["commands"] if wanted in f"collected {runner}: {command}"]
        if commands and not toolbox.has(layout["needs"]):
            yield Result(Status.NOT_RUN, f"collected {runner}", f"{layout['needs']} is not installed")
        elif commands:
            tests = {path: layout["test"].replace("@@", f"ran<{path}>") for path in layout["tests"]}
            tests = {path: layout.get("above", {}).get(path, "") + text for path, text in tests.items()}
            with toolbox.repository(tests | layout.get("files", {})) as root:
                yield from (_compared(f"collected {runner}: {command}", command, root) for command in commands)


def _compared(name: str, command: str, root: Path) -> Result:
    with open_snapshot(root, "HEAD") as snapshot:
        leaves = Expander(snapshot).expand(command, Context(path="", line=1))
        ours = {path for leaf in leaves for path in taken_by(leaf, snapshot)}
    done = toolbox.run(command, root)
    real = set(re.findall(r"ran<([^>]+)>", done.stdout + done.stderr))
    if ours == real and (real or done.returncode == 0):
        return Result(Status.AGREES, name)
    detail = f"only we say {sorted(ours - real)}, only it ran {sorted(real - ours)}; exit {done.returncode}"
    return Result(Status.DIFFERS, name, detail)
