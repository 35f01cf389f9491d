"""One command for a fixed sequence: a target in the repository's task runner, or a script."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from loopdiscovery.actions.drafts.arguments import spelled_out
from loopdiscovery.actions.drafts.editing import json, makefile, toml
from loopdiscovery.actions.drafts.editing.commands import Located, runnable
from loopdiscovery.actions.drafts.editing.markdown import add_beside, code
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.new_line import add_line
from loopdiscovery.actions.drafts.references import source_of
from loopdiscovery.guidance.claims.asked_commands import installs
from loopdiscovery.guidance.duties.runbooks import risk_of
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Decision
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.episodes.workload import folder_of
from loopdiscovery.sources.sessions.signatures.errands import (
    ERRANDS,
    FAILED_LOGS,
    REVIEW_THREADS,
    WAIT_FOR_CI,
    WORKTREE,
    Errand,
)
from loopdiscovery.sources.sessions.signatures.purposes import activity_of
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Context

_NAMES = ("check", "verify", "validate", "check-all")
_BY_COST = (Activity.FORMAT, Activity.LINT, Activity.TYPECHECK, Activity.TEST)
_PLAIN_COMMAND = re.compile(r"[\w ./:=,@+-]+")
_GH_SCRIPTS = {
    REVIEW_THREADS: """\
gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -F number="$1" -f query='
  query($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
    repository(owner: $owner, name: $name) {
      pullRequest(number: $number) {
        reviewThreads(first: 100, after: $endCursor) {
          pageInfo { hasNextPage endCursor }
          nodes { id isResolved path line comments(first: 50) { nodes { databaseId author { login } body } } }
        }
      }
    }
  }' --jq '.data.repository.pullRequest.reviewThreads.nodes[]'""",
    FAILED_LOGS: """\
branch=$(git branch --show-current)
run=$(gh run list --branch "$branch" --status failure --limit 1 --json databaseId --jq '.[0].databaseId')
gh run view "${run:?no failed run}" --log-failed | grep . && exit
# That can print nothing where a job's own log is still there.
for job in $(gh run view "$run" --json jobs --jq '.jobs[] | select(.conclusion == "failure") | .databaseId'); do
  gh api "repos/{owner}/{repo}/actions/jobs/$job/logs"
done""",
    WAIT_FOR_CI: """\
# A run takes a moment to appear after a push.
for _ in 1 2 3 4 5 6; do
  sleep 5
  runs=$(gh run list --commit "$(git rev-parse HEAD)" --json databaseId --jq '.[].databaseId')
  [ -z "$runs" ] || break
done
for run in ${runs:?no run for this commit}; do
  gh run watch "$run" --exit-status
done""",
}
_AddTask = Callable[[Document, str, Sequence[str], str], None]  # takes its name, commands and summary


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    loop = dossier.loop
    assert loop.proposed_owner is not None
    path = loop.proposed_owner.path
    if loop.decision is Decision.REPAIR:  # agents were refused permission to run it
        patch.make_executable(path)
    elif dossier.matches and (errand := ERRANDS.get(dossier.matches[-1].signal.signature.procedure)):
        if loop.decision is not Decision.CREATE:
            raise NoDraftError(Reason("draft.no-better-text", place=path))
        _script(patch, path, _errand_lines(errand, dossier))
        sentence = Reason(f"errand.line-{errand.name}", script=code(path))
        add_line(patch, GuideLines(survey).rule_file(loop.host or "").path, sentence, survey)
    elif not dossier.matches:
        _from_runbook(patch, path, loop.commands)
        runbook = loop.evidence[0]
        place = source_of(patch, Place(runbook.path or "", runbook.line or 1), survey)
        add_beside(patch.edit(place.path), place.line, patch.say(Reason("patch.runbook-script", script=code(path))))
    else:
        scope, steps = dossier.matches[-1].signal.signature.scope, _cheapest_first(loop.commands)
        in_ci = {step: _as_in_ci(step, folder_of(scope), survey) for step in steps}
        spelled = [in_ci[step] or spelled_out(step, scope, survey) for step in steps]
        commands, folder = [each.command for each in spelled], spelled[0].folder
        call = _add_task(patch, path, commands, folder, survey)
        where = folder and code(f"{folder}/")
        sentence = Reason("patch.one-command", call=code(call), folder=where, commands=tuple(map(code, steps)))
        add_line(patch, GuideLines(survey).rule_file(loop.host or "").path, sentence, survey)
        if any(step != command and not in_ci[step] for step, command in zip(steps, commands, strict=True)):
            patch.notes.append(Reason("draft.whole-project"))


def _cheapest_first(commands: Sequence[str]) -> list[str]:
    """A build or any other step keeps its place, since the checks after it may need it."""
    ordered: list[str] = []
    for can_move, group in groupby(commands, key=lambda command: activity_of(command) in _BY_COST):
        ordered += sorted(group, key=lambda command: _BY_COST.index(activity_of(command)) if can_move else 0)
    return ordered


def _as_in_ci(command: str, folder: str, survey: Survey) -> Located | None:
    """The one way in which CI writes a tool's command, so that what passes here passes there."""
    leaves = survey.expander.expand(runnable(command), Context(path="", line=1, cwd=folder))
    if len(leaves) != 1 or len(leaves[0].chain) > 1 or not leaves[0].activity.is_check:
        return None
    wanted = (leaves[0].use.key, leaves[0].mode, folder)
    gates = (gate for gate in survey.gates.gates if gate.wired and gate.on_change and not gate.is_git_hook)
    runs = (leaf for gate in gates for leaf in gate.leaves if leaf.chain and not leaf.swallowed)
    forms = {leaf.chain[-1].text for leaf in runs if (leaf.use.key, leaf.mode, leaf.cwd) == wanted}
    form = forms.pop() if len(forms) == 1 else ""
    is_alike = form.partition(" ")[0] == command.partition(" ")[0] and _PLAIN_COMMAND.fullmatch(form)
    return Located(form, folder) if is_alike else None


def _errand_lines(errand: Errand, dossier: Dossier) -> list[str]:
    if errand is not WORKTREE:
        return _GH_SCRIPTS[errand].split("\n")
    set_up = [command for command in dossier.matches[-1].signal.commands if not command.startswith("git ")]
    set_up.sort(key=lambda command: not installs(command))
    return ['git worktree add -b "$2" "$1"', 'cd "$1"', *set_up]


def _add_task(patch: Patch, path: str, commands: Sequence[str], folder: str, survey: Survey) -> str:
    """Returns the command that runs it."""
    siblings = [target for target in survey.expander.targets() if target.path == path]
    if not siblings:
        _script(patch, path, commands)
        return path.removeprefix(f"{folder}/")
    name = next((name for name in _NAMES if name not in {target.name for target in siblings}), None)
    if name is None or siblings[0].runner not in _RUNNERS:
        raise NoDraftError(Reason("draft.other-runner", path=path, command=" && ".join(commands)))
    _RUNNERS[siblings[0].runner](patch.edit(path), name, commands, patch.say(Reason("patch.task-summary")))
    return siblings[0].command.removesuffix(siblings[0].name) + name


def _from_runbook(patch: Patch, path: str, commands: Sequence[str]) -> None:
    if versioned := next((command for command in commands if re.search(r"\d\.\d|(?i:version\b\W*$)", command)), None):
        raise NoDraftError(Reason("draft.one-release", command=versioned))
    first_risk = next(index for index, command in enumerate(commands) if risk_of(command))
    lines = [runnable(command) for command in commands]
    question = patch.say(Reason("patch.confirm"))
    confirm = (f'read -r -p "{question} " answer', '[ "$answer" = y ] || exit 1')
    _script(patch, path, [*lines[:first_risk], *confirm, *lines[first_risk:]])
    patch.notes.append(Reason("draft.commands-only"))


def _script(patch: Patch, path: str, lines: Sequence[str]) -> None:
    patch.create(path, "\n".join(["#!/usr/bin/env bash", "set -euo pipefail", 'cd "$(dirname "$0")/.."', "", *lines]))
    patch.make_executable(path)


def _just(document: Document, name: str, commands: Sequence[str], summary: str) -> None:
    indent = next(filter(None, map(document.indent_of, range(1, len(document.lines) + 1))), "    ")
    document.append([f"# {summary}", f"{name}:", *(indent + command for command in commands)], set_apart=True)


def _mise(document: Document, name: str, commands: Sequence[str], summary: str) -> None:
    if not document.path.endswith(".toml"):
        raise NoDraftError(Reason("draft.single-task", path=document.path))
    if toml.has_table(document, "tasks"):
        toml.add_keys(document, "tasks", {name: list(commands)})
    else:
        toml.add_keys(document, f"tasks.{name}", {"description": summary, "run": list(commands)})


def _taskfile(document: Document, name: str, commands: Sequence[str], summary: str) -> None:
    task: yaml.Fields = {"desc": summary, "cmds": [{"cmd": command} for command in commands]}
    yaml.add_keys(document, yaml.read(document)["tasks"], {name: task})


def _poe(document: Document, name: str, commands: Sequence[str], summary: str) -> None:
    toml.add_keys(document, f"tool.poe.tasks.{name}", {"help": summary, "shell": " && ".join(commands)})


def _in_json(key: str) -> _AddTask:
    return lambda document, name, commands, _: json.add(document, (key,), {name: " && ".join(commands)})


_RUNNERS: dict[str, _AddTask] = {
    "make": makefile.add_target,
    "npm": _in_json("scripts"),
    "composer": _in_json("scripts"),
    "deno": _in_json("tasks"),
    "just": _just,
    "mise": _mise,
    "task": _taskfile,
    "poe": _poe,
}
