"""Flags that make a tool fail on more, or on less, than it does without them."""

import re

from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.guidance.enforcing.tool_runs import ToolRun
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.snapshot import Snapshot

# For each tool: the flag, its spellings, and the files in which a project may set the same. From each tool's --help.
_STRICTER = {
    "go test": ("-race", r"-race\b(?!=false)", ()),
    "cargo clippy": (
        "-D warnings",
        r"""(?:-D ?|--deny[ =])(?:warnings|clippy::all)|(?:warnings|all)\W.{0,20}["']deny|WARNINGS\W+deny""",
        ("Cargo.toml", ".cargo/config.toml"),
    ),
    "eslint": ("--max-warnings 0", r"--max-warnings", ()),
}
_ONLY_FIXABLE = {"ruff check": "--diff"}
_SETS_RUSTFLAGS = "setup-rust-toolchain"  # this action denies warnings unless it is told otherwise


def flags_of(check: ToolRun) -> tuple[str, ...]:
    return tuple(arg.partition("=")[0] for arg in check.leaf.args if arg.startswith("-"))


def muting_flags(wanted: ToolRun, run: Run) -> tuple[str, ...]:
    """Those with which the run, unlike the check, fails only on faults that the tool could fix."""
    flag = _ONLY_FIXABLE.get(wanted.key, "")
    return (flag,) if flag in run.leaf.args and flag not in wanted.leaf.args else ()


def lacking_flags(wanted: ToolRun, run: Run, snapshot: Snapshot) -> tuple[str, ...]:
    """Those that the check has and the run surely does not."""
    if wanted.key not in _STRICTER or run.check.key != wanted.key:
        return ()
    flag, spellings, files = _STRICTER[wanted.key]
    if not re.search(spellings, str(wanted.leaf)) or any("$" in arg for arg in run.leaf.args):
        return ()
    paths = [run.gate.path, *(join(folder, name) or "" for folder in (run.leaf.cwd, "") for name in files)]
    text = "\n".join([str(run.leaf), str(run.leaf.env), *(snapshot.text(path) or "" for path in paths)])
    is_set = re.search(spellings, text) or (bool(files) and _SETS_RUSTFLAGS in text)
    return () if is_set else (flag,)
