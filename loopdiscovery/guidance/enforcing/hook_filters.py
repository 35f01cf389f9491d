"""The files for which pre-commit, lefthook or lint-staged runs one of its hooks."""

import posixpath
from collections.abc import Iterator
from itertools import pairwise

from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.regex_globs import globs_of
from loopdiscovery.guidance.enforcing.gate_runs import Run
from loopdiscovery.model.places import Hop, Place
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.steps import read_config


def hook_filters(run: Run, snapshot: Snapshot) -> Iterator[PathFilter]:
    """A pattern that cannot be read filters nothing."""
    if not run.gate.is_git_hook and not run.check.activity.is_static:
        return  # CI gives it all files, and one match is enough to start work that takes no file names
    for before, hop in pairwise((Hop("", 0, ""), *run.leaf.chain)):
        if hop.path.endswith((".pre-commit-config.yaml", ".pre-commit-config.yml")):
            yield from _of_pre_commit(snapshot.yaml(hop.path), hop, run.check.activity)
        elif hop.path.endswith(("lefthook.yml", "lefthook.yaml")):
            yield from _of_lefthook(snapshot.yaml(hop.path), hop)
        elif "lint-staged" in before.text and not hop.path.endswith(("js", "ts")):
            yield from _of_lint_staged(read_config(snapshot, hop.path), hop)


def _of_pre_commit(config: Node, hop: Hop, activity: Activity) -> Iterator[PathFilter]:
    hook = next((hook for repo in config["repos"] for hook in repo["hooks"] if hook.line == hop.line), None)
    if (
        hook is None
        or parent(hop.path)
        or hook["always_run"].is_true
        or (activity.is_static and hook["pass_filenames"])
    ):
        return
    for owner in (hook, config):
        if globs := globs_of(owner["files"].text):
            yield PathFilter(Place(hop.path, owner["files"].line), globs)
        if globs := globs_of(owner["exclude"].text):
            yield PathFilter(Place(hop.path, owner["exclude"].line), ("**", *(f"!{glob}" for glob in globs)))


def _of_lefthook(config: Node, hop: Hop) -> Iterator[PathFilter]:
    """In its globs `*` also matches a slash."""
    jobs = (job for _, hook in config.items() for job in (*(job for _, job in hook["commands"].items()), *hook["jobs"]))
    job = next((job for job in jobs if job["run"].text_line == hop.line), None)
    if job is None or job["root"]:
        return
    if globs := _across_folders(job["glob"].texts):
        yield PathFilter(Place(hop.path, job["glob"].line), globs)
    if job["exclude"].is_list and (globs := _across_folders(job["exclude"].texts)):
        yield PathFilter(Place(hop.path, job["exclude"].line), ("**", *(f"!{glob}" for glob in globs)))


def _of_lint_staged(config: Node, hop: Hop) -> Iterator[PathFilter]:
    """A glob without a slash matches in every folder. Several may share a line, and so a hop."""
    table = config["lint-staged"] if hop.path.endswith("package.json") else config
    globs = [glob for glob, commands in table.items() if commands.line <= hop.line <= commands.end_line]
    if globs and not any("(" in glob or glob.startswith("!") for glob in globs):
        anywhere = (glob.removeprefix("./") if "/" in glob else f"**/{glob}" for glob in globs)
        yield PathFilter(hop.place, tuple(posixpath.join(parent(hop.path), glob) for glob in anywhere))


def _across_folders(globs: list[str]) -> tuple[str, ...]:
    plain = [glob.replace("**/", "*").replace("**", "*").replace("**", "*") for glob in globs]
    return (*globs, *plain, *(glob.replace("*", "*/**/*", 1) for glob in plain))
