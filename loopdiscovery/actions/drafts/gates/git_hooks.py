"""Checks for a Git hook. They run on a contributor's machine, which has the project's tools."""

import re
import shlex
from collections.abc import Sequence

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.check import Check
from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.editing import yaml


def add_entries(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """For pre-commit and prek: local hooks, beside any that there are."""
    _refuse_unless_editable(checks, gate)
    if gate.system == "pre-commit.ci":
        raise NoDraftError(Reason("draft.pre-commit-ci"))
    document = patch.edit(gate.path)
    repos = list(yaml.read(document)["repos"])
    hooks: list[yaml.Fields] = [
        {
            "id": _slug(check),
            "name": patch.say(check.title),
            "entry": f"sh -c {shlex.quote(check.from_root)}"
            if re.search(r"[$&|;*(<>]|^\w+=", check.from_root)
            else check.command,
            "language": "system",
            "pass_filenames": False,
        }
        for check in checks
    ]
    if local := [repo for repo in repos if repo["repo"].text == "local" and repo["hooks"]]:
        yaml.add_items(document, list(local[-1]["hooks"])[-1], hooks)
    elif repos:
        yaml.add_items(document, repos[-1], [{"repo": "local", "hooks": hooks}])


def add_jobs(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """For lefthook."""
    _refuse_unless_editable(checks, gate)
    document = patch.edit(gate.path)
    hook = yaml.read(document)[gate.name]
    if hook["jobs"]:
        yaml.add_items(
            document, list(hook["jobs"])[-1], [{"name": _slug(each), "run": each.from_root} for each in checks]
        )
    else:
        yaml.add_keys(document, hook["commands"], {_slug(check): {"run": check.from_root} for check in checks})


def add_lines(patch: Patch, checks: Sequence[Check], gate: Gate, after: int, survey: Survey) -> None:
    """For a hook that is a shell script. They go first, where no `exit` skips them and they hide no other status."""
    document = patch.edit(gate.path)
    if not gate.steps or gate.path.endswith(".json") or re.match(r"#!(?!.*sh\b)", document[1]):
        raise NoDraftError(Reason("draft.not-a-script", path=gate.path))
    opening = re.compile(r"#|set -|(?:\.|source|export) |\s*$")
    first = next((number for number, line in enumerate(document.lines, 1) if not opening.match(line)), 1)
    while first > 1 and document[first - 1].startswith("# "):
        first -= 1
    stops = gate.system == "husky" or re.search(r"(?m)^set -\w*e", document.text)
    lines = (
        check.from_root if stops and "&&" not in check.command else f"{check.from_root} || exit 1" for check in checks
    )
    document.insert_after(first - 1, lines)


def _refuse_unless_editable(checks: Sequence[Check], gate: Gate) -> None:
    if not gate.path.endswith((".yaml", ".yml")):
        raise NoDraftError(Reason("draft.hook-not-yaml", path=gate.path, command=checks[0].from_root))
    if any("git diff" in check.command for check in checks):
        raise NoDraftError(Reason("draft.diff-in-hook"))


def _slug(check: Check) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", f"{check.label} {check.folder}".lower()))
