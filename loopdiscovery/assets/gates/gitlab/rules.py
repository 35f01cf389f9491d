"""In which pipelines a GitLab job runs: `rules`, `only`, `except` and `when`."""

import re
from typing import NamedTuple

from loopdiscovery.assets.gates.branches import has_everyday_branch
from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.github.expressions import Values, holds
from loopdiscovery.assets.gates.gitlab.config import Config, Job, Written, setting
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.node import Node

_TERM = re.compile(r"""\$\{?(\w++)\}?+(\s*+[=!]~\s*+(?:/(?:\\.|[^/\\])*+/\w*|\$\w+))?|"([^"]*+)"|'[^']*+'""")
_KEYWORDS = frozenset(
    {"api", "chat", "external", "merge_requests", "pipelines", "schedules", "tags", "triggers", "web"}
)


class Pipeline(NamedTuple):
    label: Reason
    keywords: tuple[str, ...]  # as `only` and `except` name it
    values: Values
    is_change: bool = False


def _variables(source: str, branch: str | None, ref: str, request: str | None = None) -> Values:
    return {
        "ci_pipeline_source": source,
        "ci_commit_branch": branch,
        "ci_commit_ref_name": ref,
        "ci_default_branch": "main",
        "ci_commit_tag": None,
        "ci_merge_request_id": request,
        "ci_merge_request_iid": request,
    }


SCHEDULED = Pipeline(
    Reason("gate.schedules"), ("schedules", "branches"), {"ci_pipeline_source": "schedule", "ci_commit_tag": None}
)
_OTHER = Pipeline(Reason("gate.tags-or-request"), tuple(sorted(_KEYWORDS - {"schedules"})), {})
PIPELINES = (
    Pipeline(
        Reason("gate.merge-requests"), ("merge_requests",), _variables("merge_request_event", None, "topic", "1"), True
    ),
    *(
        Pipeline(Reason("gate.pushes"), ("branches", "pushes"), _variables("push", branch, branch), True)
        for branch in ("topic", "main", "master", "develop")
    ),
    SCHEDULED,
    _OTHER,
)


class Admission(NamedTuple):
    """How a job joins a pipeline."""

    pipeline: Pipeline
    filter: PathFilter | None
    allow_failure: Written | None
    is_optional: bool  # someone has to start it, and nothing waits for that


def admit(config: Config, job: Job, pipeline: Pipeline) -> Admission | None:
    allowed = job.get("allow_failure")
    if "rules" not in job:
        if setting(job, "when").text in ("never", "on_failure") or not _passes_only_and_except(job, pipeline):
            return None
        is_optional = setting(job, "when").text == "manual" and not setting(job, "allow_failure").is_false
        changes = [Written(job["only"].path, setting(job, "only")["changes"])] if "only" in job else []
        return Admission(pipeline, _filter(changes), allowed, is_optional)
    if not (rules := _admitting(config.rules(job), pipeline)):
        return None
    path, first = rules[0]
    allowed = Written(path, first["allow_failure"]) if first["allow_failure"] else allowed
    is_manual = (first["when"] or setting(job, "when")).text == "manual"
    is_optional = is_manual and allowed is not None and allowed.node.is_true
    return Admission(pipeline, _filter([Written(path, rule["changes"]) for path, rule in rules]), allowed, is_optional)


def _admitting(rules: list[Written], pipeline: Pipeline) -> list[Written]:
    """The rules that may add the job, up to the first that surely decides."""
    admitting = []
    for rule in rules:
        matches = None if rule.node["if"].is_list else _holds(rule.node["if"].text, pipeline)
        if matches is not False and rule.node["when"].text != "never":
            admitting.append(rule)
        if matches and not (rule.node["changes"] or rule.node["exists"] or rule.node.is_list):
            break
    return admitting


def _holds(condition: str, pipeline: Pipeline) -> bool | None:
    """GitLab's expressions are GitHub's, but for their spelling and their regular expressions."""

    def respelled(term: re.Match[str]) -> str:
        if term[1]:
            return "unknown" if term[2] and pipeline.values.get(term[1].lower(), "") is not None else _name(term)
        return term[0] if term[3] is None else "'" + term[3].replace("'", "''") + "'"

    return holds(_TERM.sub(respelled, condition), pipeline.values)


def _name(term: re.Match[str]) -> str:
    """A variable, or the result of matching one that is not set."""
    return str("!~" in term[2][:20]).lower() if term[2] else term[1]


def _passes_only_and_except(job: Job, pipeline: Pipeline) -> bool:
    only, excepted = _refs(setting(job, "only")), _refs(setting(job, "except"))
    if any(ref in pipeline.keywords for ref in excepted):
        return False
    conditions = setting(job, "only")["variables"].texts
    if conditions and all(_holds(condition, pipeline) is False for condition in conditions):
        return False
    names = [ref for ref in only if ref not in _KEYWORDS]
    is_named = bool(names) if pipeline is _OTHER else "branches" in pipeline.keywords and has_everyday_branch(names)
    return not only or is_named or any(ref in pipeline.keywords for ref in only)


def _refs(rule: Node) -> list[str]:
    return [ref.partition("@")[0] for ref in (rule["refs"] if rule.is_mapping else rule).texts]


def _filter(changes: list[Written]) -> PathFilter | None:
    """The files that satisfy any of the `changes`; None when one of them is absent, and so asks for nothing."""
    lists = [(node["paths"] if node.is_mapping else node) for _, node in changes]
    globs = tuple(glob for each in lists for glob in each.texts)
    if not globs or not all(lists) or any(each.tag for each in lists) or any("$" in glob for glob in globs):
        return None
    return PathFilter(Place(changes[0].path, changes[0].node.line), globs)
