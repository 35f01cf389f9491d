"""Whether a Gate fails when a tool that it ran has changed files."""

import re

from msgspec import Struct

from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.repo.paths import basename, is_within, join
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.names import words_of

_COMPARING = ("diff", "diff-index", "diff-files", "status", "ls-files", "update-index")
_FAILS_BELOW = r"\bexit\s+[1-9]|\bfalse\s*(?:$|[;)}])|setFailed"
_LINES_TO_FAIL_IN = 20
_DIRTY_WORDS = frozenset({"dirty", "uncommitted", "porcelain", "unstaged"})
_HOOK_FRAMEWORKS = (".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml")


class Diff(Struct, frozen=True):
    run: Run
    paths: tuple[str, ...] = ()  # none for the whole tree

    def sees(self, path: str) -> bool:
        # In a pathspec, `*` also matches a slash.
        return not self.paths or any(
            is_within(path, spec) or is_within(spec, path) or glob_matches(spec.replace("*", "{*,*/**/*}", 1), path)
            for spec in self.paths
        )


def diffs_after(run: Run, gate_runs: GateRuns) -> list[Diff]:
    """pre-commit fails a hook that changes a file, and a Git hook that rewrites has done the duty itself."""
    if run.gate.is_git_hook or any(basename(hop.path) in _HOOK_FRAMEWORKS for hop in run.leaf.chain):
        return [Diff(run)]
    return [diff for later in run.later if (diff := _as_diff(later, gate_runs) or _own_comparison(later, run))]


def commits_after(run: Run) -> bool:
    return any(later.leaf.tool == "git" and {"commit", "push"} & set(later.leaf.args) for later in run.later)


def _as_diff(run: Run, gate_runs: GateRuns) -> Diff | None:
    leaf = run.leaf
    if leaf.tool == "git":
        verb = next((arg for arg in leaf.args if arg in _COMPARING), None)
        if verb and _decides(run, gate_runs):
            return Diff(run, _pathspec(run, leaf.args[leaf.args.index(verb) + 1 :], gate_runs))
        return None
    if leaf.swallowed:
        return None
    words = set(words_of(leaf.tool))
    if leaf.tool in ("diff", "cmp") or words & _DIRTY_WORDS or ("git" in words and words & {"status", "diff"}):
        return Diff(run)
    # A test driver or an uploader may call Git too, to find what a change touches.
    source = gate_runs.source(run.check) if run.check.activity in (Activity.LINT, Activity.GENERATE) else None
    return Diff(run) if source and source.asks_git_what_changed else None


def _own_comparison(run: Run, writer: Run) -> Diff | None:
    """The repository's own `tool check generated-docs`, called by the same command as the generator."""
    check = run.check
    compares = check.source and check.asks_to_check and check.activity is Activity.GENERATE
    return Diff(run) if compares and run.can_fail and run.leaf.chain[:1] == writer.leaf.chain[:1] else None


def _decides(run: Run, gate_runs: GateRuns) -> bool:
    leaf = run.leaf
    if any((".." in arg and not arg.startswith(".")) or arg.startswith("origin/") for arg in leaf.args):
        return False  # it compares commits, and not the working tree
    if not leaf.swallowed and (leaf.is_tested or "--exit-code" in leaf.args or "--quiet" in leaf.args):
        return True
    # Its output may be kept in a variable, and tested a few lines on.
    place = run.written_at
    lines = (gate_runs.snapshot.text(place.path) or "").split("\n")
    end = run.step.end_line if place.path == run.step.path else place.line + _LINES_TO_FAIL_IN
    is_kept = bool(lines[place.line - 1 :]) and re.search(r"=\"?\$+\(|=`", lines[place.line - 1])
    is_lost = leaf.swallowed and leaf.swallowed.word == "continue-on-error"
    return bool(is_kept and not is_lost and re.search(_FAILS_BELOW, "\n".join(lines[place.line - 1 : end]), re.M))


def _pathspec(run: Run, args: tuple[str, ...], gate_runs: GateRuns) -> tuple[str, ...]:
    specs = [arg for arg in args if not arg.startswith(("-", ":")) and arg != "HEAD"]
    paths = [join(run.leaf.cwd, spec) for spec in specs]
    if any("$" in spec for spec in specs) or "" in paths:
        return ()
    return tuple(path for path in paths if path and ("*" in path or gate_runs.snapshot.exists(path)))
