"""`lefthook run`: a hook's `commands`, `scripts` and `jobs`."""

import re
from collections.abc import Iterator

from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.folders import first_file, moved
from loopdiscovery.tools.options import read_options
from loopdiscovery.tools.steps import Call, Marks, Shell, Step, env_of, read_config

PROGRAMS = ("lefthook",)
CONFIGS = tuple(
    f"{stem}.{suffix}"
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
    for suffix in ("yml", "yaml", "toml", "json", "jsonc")
)


def follow(call: Call, snapshot: Snapshot) -> Iterator[Step]:
    options = read_options(call.args, "--command --commands --job --jobs --file --files --tag", anywhere=True)
    if options.operands[:1] != ("run",) or not options.operands[1:]:
        yield call.leaf()
        return
    path, event = first_file(snapshot, "", CONFIGS), options.operands[1]
    config = read_config(snapshot, path or "")
    if not path or not config or config["extends"] or config["remotes"]:
        yield call.leaf(Reason("opaque.config-partly-read"))
    wanted = ",".join(options.values("--command", "--commands", "--job", "--jobs")).split(",")
    hook, scripts = config[event], f"{config['source_dir'].text or '.lefthook'}/{event}"
    files = [
        (name, Node({"script": Node(name, job.line), **dict(job.items())})) for name, job in hook["scripts"].items()
    ]
    for name, job in (*files, *hook["commands"].items(), *((job["name"].text, job) for job in hook["jobs"])):
        if wanted == [""] or name in wanted:
            yield from _job(call._replace(cwd=""), path or "", job, config, scripts, _fails_on_changes(hook))


def _fails_on_changes(hook: Node) -> bool:
    return hook["fail_on_changes"].text in ("always", "true", "ci")


def _job(call: Call, path: str, job: Node, config: Node, scripts: str, is_tested: bool) -> Iterator[Step]:
    if job["skip"].is_true:
        return
    call = call._replace(cwd=moved(call.cwd, job["root"].text), env=call.env + env_of(job["env"]))
    for inner in job["group"]["jobs"]:
        yield from _job(call, path, inner, config, scripts, is_tested)
    marks = Marks(is_conditional=bool(job["only"]), is_tested=is_tested)
    if script := job["script"]:
        yield Shell(f"{job['runner'].text} ./{scripts}/{script.text}", path, script.line, "", call.env, marks)
    elif run := job["run"]:
        text = re.sub(r"\{(\w+)\}", lambda found: config["templates"][found[1]].text or found[0], run.text)
        text = re.sub(r"""["']?\{(?:(?:staged_|push_|all_)?files|\d)\}["']?""", "", text)
        yield Shell(text, path, run.text_line, call.cwd, call.env, marks)
