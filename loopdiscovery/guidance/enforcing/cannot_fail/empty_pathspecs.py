"""A drift check, such as `git diff --exit-code -- PATH`, whose paths take in no tracked file."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.comments import comments_at
from loopdiscovery.guidance.enforcing.cannot_fail.suspect import Suspect, sign_of_purpose
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns, Run
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.snapshot import Snapshot

_OPTIONS = (
    "--exit-code --quiet -q -s --stat --name-only --name-status --color --no-ext-diff --ignore-space-at-eol --text -w "
    "--porcelain --short HEAD"
)
_PLAIN_PATH = re.compile(r"[\w.][\w./@ -]*")
# After these, Git may see other files than the repository's own.
_CHANGES_THE_INDEX = frozenset({"add", "clone", "init", "checkout", "switch", "worktree", "apply", "merge", "pull"})


def empty_pathspecs(live: list[Run], gate_runs: GateRuns) -> Iterator[Suspect]:
    snapshot = gate_runs.snapshot
    for run in live:
        leaf = run.leaf
        if leaf.tool != "git" or not run.is_ci or leaf.swallowed or not (specs := _specs(run)):
            continue
        if not _decides(run, snapshot) or _may_see_other_files(run, snapshot):
            continue
        causes = {_cause(spec, run, snapshot) for spec in specs}
        # `git status` also lists a new file, and without `--` Git refuses a path that is not there.
        if "" in causes or ("absent" in causes and ("status" in leaf.args or "--" not in leaf.args)):
            continue
        veto = sign_of_purpose(run, comments_at(snapshot, run.written_at, run.gate, run.step))
        verb = "status" if "status" in leaf.args else "diff"
        yield Suspect(run.written_at, f"git {verb}", f"cannot-fail.paths-{min(causes)}", {"paths": specs}, veto)


def _specs(run: Run) -> tuple[str, ...]:
    """Empty unless it compares the working tree, on paths that are all known."""
    verb, *args = [arg for arg in run.leaf.args if arg != "--no-pager"] or [""]
    words = [arg for arg in args if arg not in _OPTIONS.split()]
    is_marked = words[:1] == ["--"]
    specs = words[is_marked:]
    are_paths = is_marked or all("/" in spec and not spec.startswith(("origin/", "refs/")) for spec in specs)
    is_known = verb in ("diff", "diff-index", "status") and are_paths and all(map(_PLAIN_PATH.fullmatch, specs))
    return tuple(specs) if is_known else ()


def _decides(run: Run, snapshot: Snapshot) -> bool:
    """As against choosing whether to commit, or which steps to run."""
    place = run.written_at
    line = "".join((snapshot.text(place.path) or "").split("\n")[place.line - 1 : place.line])
    stands_alone = not re.search(r"\b(?:if|elif|while)\s|\|\||\bgit diff.*&&", line)
    return run.leaf.is_tested or (stands_alone and not {"--exit-code", "--quiet"}.isdisjoint(run.leaf.args))


def _may_see_other_files(run: Run, snapshot: Snapshot) -> bool:
    earlier = (each.leaf for each in run.sequence[: run.position])
    return (
        bool(run.leaf.cwd and not snapshot.is_dir(run.leaf.cwd))
        or any(leaf.tool == "git" and _CHANGES_THE_INDEX.intersection(leaf.args) for leaf in earlier)
        or bool(re.search(r"(?m)^\s+repository:", snapshot.text(run.gate.path) or ""))
    )


def _cause(spec: str, run: Run, snapshot: Snapshot) -> str:
    """Why it matches no tracked file; empty when it may."""
    path = join(run.leaf.cwd, spec)
    if not path or snapshot.exists(path) or path in snapshot.symlinks or snapshot.in_submodule(path):
        return ""
    if " " in spec:
        return "joined" if any(snapshot.exists(join(run.leaf.cwd, part) or "?") for part in spec.split()) else ""
    # The script may be in another folder than we think.
    tail = "/" + spec.strip("./")
    if any(f"/{other}".endswith(tail) for other in (*snapshot.files, *snapshot.folders)):
        return ""
    return "ignored" if snapshot.is_ignored(path) or snapshot.is_ignored(f"{path}/file") else "absent"
