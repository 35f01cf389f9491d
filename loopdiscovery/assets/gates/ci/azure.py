"""Azure Pipelines: script steps, through stages, jobs and the repository's own templates."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.ci.system import CiFile, CiSystem
from loopdiscovery.assets.gates.commands import command_step, folder_from, opaque_step, swallow_if, unseen_step
from loopdiscovery.assets.gates.gate import Gate, Step
from loopdiscovery.assets.gates.github.expressions import render
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import basename, join, parent
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.command import Context

_MAX_NESTING = 5
_SHELLS = ("script", "bash", "pwsh", "powershell")
_CHORE_TASKS = ("Use", "Publish", "Download", "Cache", "NodeTool", "GoTool", "CopyFiles", "ArchiveFiles")
_HOME = re.compile(r"(?i)\.?(?:build|ci|eng|devops|ado|vsts|az\w*(?:[-_]\w+)?|pipelines?)")
_ASKS_FOR_AGENTS = re.compile(rb"(?m)^ *(?:pool|vmImage):")
_MOST_FILES = 100
_MACRO = re.compile(r"\$\(([A-Za-z]\w*+(?:\.\w++)++)\)")


def _read(file: CiFile) -> Iterator[Gate]:
    root = file.root
    steps = list(_steps(file, root, Context(path=file.path, line=1), {file.path}))
    on_change = not (root["trigger"].text == root["pr"].text == "none")
    crons = [cron for entry in root["schedules"] for cron in entry["cron"].texts]
    if steps:
        yield file.gate(file.path, root, steps, on_change=on_change, schedules=crons)


def _steps(file: CiFile, node: Node, context: Context, seen: set[str]) -> Iterator[Step]:
    if node["enabled"].is_false or node["condition"].is_false:
        return
    swallowed = swallow_if(node["continueOnError"].is_true, context.path, node["continueOnError"], "continueOnError")
    context = replace(context, line=node.line, swallowed=swallowed or context.swallowed)
    if script := next((node[key] for key in _SHELLS if node[key].text), node["inputs"]["script"]):
        text = _MACRO.sub(lambda macro: "${" + macro[1].replace(".", "_") + "}", render(script.text, {}))
        cwd = folder_from("", (node["workingDirectory"] or node["inputs"]["workingDirectory"]).text)
        command = Node(text, node.line, text_line=script.text_line, end_line=node.end_line)
        yield command_step(file.expander, command, replace(context, cwd=cwd), node["displayName"].text)
    elif template := node["template"].text:
        yield from _template(file, template, context, seen)
    elif task := node["task"].text:
        if not task.startswith(_CHORE_TASKS):
            yield opaque_step(task, Reason("opaque.azure-task"), context)
    else:
        inner = [value for key, value in node.items() if key not in ("variables", "parameters", "resources")]
        for child in node if node.is_list else inner:
            yield from _steps(file, child, context, seen)


def _template(file: CiFile, written: str, context: Context, seen: set[str]) -> Iterator[Step]:
    local = written.removesuffix("@self")
    path = join("" if local.startswith("/") else parent(context.path), local.lstrip("/")) or ""
    if not file.snapshot.yaml(path) or len(context.chain) >= _MAX_NESTING:
        yield unseen_step(written, Reason("opaque.template"), context)
    elif path not in seen:
        seen.add(path)
        chain = (*context.chain, Hop(context.path, context.line, written))
        if file.snapshot.yaml(path)["parameters"]:
            yield unseen_step(written, Reason("opaque.template-parameters"), context)
        yield from _steps(file, file.snapshot.yaml(path), replace(context, path=path, chain=chain), seen)


def _unnamed_pipelines(snapshot: Snapshot) -> Iterator[str]:
    """A pipeline's file may have any name. It asks for a pool of agents, and no other file takes it as a template."""
    folders = [name for name in snapshot.children("") if _HOME.fullmatch(name)]
    inside = (path for folder in folders for path in snapshot.files_under(folder))
    paths = [path for path in (*snapshot.children(""), *inside) if path.endswith((".yml", ".yaml"))][:_MOST_FILES]
    texts = {path: snapshot.peek(path) for path in paths}
    asking = [path for path, text in texts.items() if _ASKS_FOR_AGENTS.search(text)]
    for path in asking:
        used = re.compile(rb"template: *(?:\S*/)?" + re.escape(basename(path).encode(errors="replace")))
        is_a_pipeline = any(snapshot.yaml(path)[key] for key in ("stages", "jobs", "steps", "extends"))
        if is_a_pipeline and not any(used.search(text) for other, text in texts.items() if other != path):
            yield path


AZURE = CiSystem(
    "azure-pipelines",
    ("azure-pipelines*.{yml,yaml}", ".azure-pipelines*.{yml,yaml}", ".azure-pipelines/*.{yml,yaml}"),
    _read,
    _unnamed_pipelines,
)
