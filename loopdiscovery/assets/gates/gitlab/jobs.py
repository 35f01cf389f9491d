"""GitLab's jobs as Gates."""

import re
from collections.abc import Iterator

from loopdiscovery.assets.gates.commands import (
    command_step,
    folder_after,
    swallow_if,
    unreadable_gate,
    unseen_step,
    variables,
)
from loopdiscovery.assets.gates.gate import Gate, PathFilter, Step
from loopdiscovery.assets.gates.gitlab.config import MAIN_FILE, Config, Job, Written, setting
from loopdiscovery.assets.gates.gitlab.rules import PIPELINES, SCHEDULED, Admission, Pipeline, admit
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Context
from loopdiscovery.tools.expander import Expander

_SYSTEM = "gitlab-ci"
_PROJECT_DIR = re.compile(r"\$\{?CI_PROJECT_DIR\b")


def read_gitlab(snapshot: Snapshot, expander: Expander) -> Iterator[Gate]:
    if not snapshot.is_file(MAIN_FILE):
        return
    config = Config(snapshot)
    if unreadable := unreadable_gate(snapshot, _SYSTEM, MAIN_FILE):
        yield unreadable
    pipelines = [pipeline for pipeline in PIPELINES if admit(config, config.settings("workflow"), pipeline)]
    for name, definition, job in config.jobs():
        yield _gate(config, expander, name, definition, job, pipelines)
    for path, include in config.unfollowed:
        name = include.text or next((value.text for _, value in include.items() if value.text), "include")
        step = unseen_step(name, Reason("opaque.include"), Context(path=path, line=include.line))
        yield Gate(
            system=_SYSTEM,
            path=path,
            line=include.line,
            name=name,
            steps=(step,),
            reason=Reason("gate.includes", name=name),
        )


def _gate(
    config: Config, expander: Expander, name: str, definition: Written, job: Job, pipelines: list[Pipeline]
) -> Gate:
    admitted = [admission for pipeline in pipelines if (admission := admit(config, job, pipeline))]
    changes = [admission for admission in admitted if admission.pipeline.is_change and not admission.is_optional]
    is_scheduled = not changes and any(each.pipeline is SCHEDULED and not each.is_optional for each in admitted)
    labels = (Reason("gate.request") if each.is_optional else each.pipeline.label for each in changes or admitted[:1])
    context = Context(path=definition.path, line=definition.node.line, pipefail=True, env=_env(config, job))
    allowances = [admission.allow_failure for admission in changes or admitted]
    if allowances and all(each and each.node.is_true for each in allowances) and (first := allowances[0]):
        context = replace(context, swallowed=swallow_if(True, first.path, first.node, "allow_failure"))
    return Gate(
        system=_SYSTEM,
        path=definition.path,
        line=definition.node.line,
        name=name,
        steps=tuple(_steps(config, expander, job, context)),
        wired=bool(admitted),
        reason=Reason("gate.runs-on", events=tuple(labels)) if admitted else Reason("gate.no-pipeline"),
        on_change=bool(changes),
        schedules=(Reason("gate.server-schedule"),) if is_scheduled and _names_schedules(config, job) else (),
        filters=_filters(changes),
        callers=() if definition.path == MAIN_FILE else (MAIN_FILE,),
    )


def _steps(config: Config, expander: Expander, job: Job, context: Context) -> Iterator[Step]:
    """`after_script` is left out: it runs whatever happened, and its own failure is ignored."""
    for key, why in (("extends", Reason("opaque.template")), ("trigger", Reason("opaque.another-pipeline"))):
        if key in job:
            yield unseen_step(key, why, replace(context, path=job[key].path, line=job[key].node.line))
    for path, command in (*config.items(job, "before_script"), *config.items(job, "script")):
        context = replace(context, path=path, line=command.line)
        if command.text:
            yield command_step(expander, command, context)
            cwd = folder_after(command.text, context.cwd)
            context = replace(context, cwd=_PROJECT_DIR.split(cwd)[-1].lstrip("}/"))
        elif command:
            yield unseen_step("!reference", Reason("opaque.reference"), context)
    for path, step in config.items(job, "run"):
        own = replace(context, path=path, line=step.line)
        if step["script"].text:
            yield command_step(expander, step["script"], own, step["name"].text)
        else:
            yield unseen_step(step["name"].text or "run", Reason("opaque.reference"), own)


def _env(config: Config, job: Job) -> tuple[tuple[str, str], ...]:
    shared = {name: node.text or node["value"].text for name, (_, node) in config.settings("variables").items()}
    return tuple({**shared, **dict(variables(setting(job, "variables")))}.items())


def _names_schedules(config: Config, job: Job) -> bool:
    return "schedule" in str([node.plain() for _, node in (*config.rules(job), *config.items(job, "only"))])


def _filters(changes: list[Admission]) -> tuple[PathFilter, ...]:
    filters = [admission.filter for admission in changes if admission.filter]
    if not filters or len(filters) < len(changes):
        return ()
    return (PathFilter(filters[0].place, tuple(dict.fromkeys(glob for each in filters for glob in each.globs))),)
