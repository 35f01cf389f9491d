"""`lefthook run`: a hook's `commands`, `scripts` and `jobs`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import LostBy, Swallow
from loopdiscovery.tools.folders import first_file, moved
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, env_of, lost_here, read_config

PROGRAMS = ("lefthook",)
CONFIGS = tuple(
    f"{stem}.{suffix}"
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
    for suffix in ("yml", "yaml", "toml", "json", "jsonc")
)

_VALUED = "--command --commands --job --jobs --file --files --tag --colors --exclude"


class _Run(NamedTuple):
    path: str
    config: Node
    event: str
    excluded: frozenset[str]  # tags and names
    is_tested: bool
    unless_staged: Swallow | None


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, _VALUED, anywhere=True)
    if options.operands[:1] != ("run",) or not options.operands[1:]:
        yield call.leaf()
        return
    path, event = first_file(snapshot, "", CONFIGS), options.operands[1]
    config = read_config(snapshot, path or "")
    if not path or not config or config["extends"] or config["remotes"]:
        yield call.leaf(Reason("opaque.config-partly-read"))
    wanted = ",".join(options.values("--command", "--commands", "--job", "--jobs")).split(",")
    hook, tags = config[event], options.values("--tag")
    has_files = options.has("--all-files", "--file", "--files", "--files-from-stdin", "--force", "-f")
    run = _Run(
        path or "",
        config,
        event,
        frozenset({*hook["exclude_tags"].texts, *dict(call.env).get("LEFTHOOK_EXCLUDE", "").split(",")} - {""}),
        hook["fail_on_changes"].text in ("always", "true", "ci") or options.has("--fail-on-changes"),
        None if has_files or "$" in "".join(call.args) else lost_here(call, LostBy.NOTHING_STAGED, "lefthook"),
    )
    files = [
        (name, Node({"script": Node(name, job.line), **dict(job.items())})) for name, job in hook["scripts"].items()
    ]
    for name, job in (*files, *hook["commands"].items(), *((job["name"].text, job) for job in hook["jobs"])):
        is_tagged = not tags or bool(job["group"]) or not _tags(job).isdisjoint(tags)
        if (wanted == [""] or name in wanted) and is_tagged and name not in run.excluded:
            yield from _job(call._replace(cwd=""), job, run)


def _tags(job: Node) -> set[str]:
    return set(" ".join(job["tags"].texts).split())


def _job(call: Call, job: Node, run: _Run) -> Iterator[Step]:
    if job["skip"].is_true or not run.excluded.isdisjoint(_tags(job)):
        return
    call = call._replace(cwd=moved(call.cwd, job["root"].text), env=call.env + env_of(job["env"]))
    for inner in job["group"]["jobs"]:
        yield from _job(call, inner, run)
    command = job["run"]
    has_own_files = bool(job["files"] or run.config[run.event]["files"]) or "{all_files}" in command.text
    on_staged = "{staged_files}" in command.text or (run.event == "pre-commit" and bool(command) and not has_own_files)
    marks = Marks(
        is_conditional=bool(job["only"]),
        is_tested=run.is_tested,
        unless_staged=run.unless_staged if on_staged else None,
    )
    if script := job["script"]:
        scripts = f"{run.config['source_dir'].text or '.lefthook'}/{run.event}"
        yield Shell(f"{job['runner'].text} ./{scripts}/{script.text}", run.path, script.line, "", call.env, marks)
    elif command:
        text = re.sub(r"\{(\w+)\}", lambda found: run.config["templates"][found[1]].text or found[0], command.text)
        text = re.sub(r"""["']?\{(?:(?:staged_|push_|all_)?files|\d)\}["']?""", "", text)
        yield Shell(text, run.path, command.text_line, call.cwd, call.env, marks)
