"""Make a check that cannot fail able to, at the line that is at fault."""

import re
from collections.abc import Callable

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates import rewritten_files, swallowed
from loopdiscovery.assets.gates.github.summary_jobs import reads_results
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.editing import yaml

_A_NEED_FAILED = "contains(needs.*.result, 'failure') || contains(needs.*.result, 'cancelled')"
_PLAIN_VALUE = re.compile(r"""(\s*(?:- +)?[\w-]+: +)([^\s"'|>\[{&*!#].*: .*)""")


def mend(patch: Patch, finding: Finding, survey: Survey) -> None:
    assert isinstance(finding.message, Reason)
    _MENDS.get(finding.message.code, swallowed.for_finding)(patch, finding, survey)


def quote_value(patch: Patch, finding: Finding, survey: Survey) -> bool:
    """For a workflow that is no YAML because a value holds a colon and a space."""
    if not isinstance(finding.message, Reason) or finding.message.code != "gate.invalid-yaml":
        return False
    document = patch.edit(finding.path)
    line = _PLAIN_VALUE.fullmatch(document[finding.line].rstrip())
    if not line or " #" in line[2]:
        raise NoDraftError(Reason("draft.odd-yaml", place=Place(finding.path, finding.line)))
    document[finding.line] = line[1] + yaml.scalar(line[2])
    patch.notes.append(Reason("draft.workflow-starts"))
    return True


def _judge_needs(patch: Patch, finding: Finding, survey: Survey) -> None:
    job, document = survey.snapshot.yaml(finding.path)["jobs"][finding.target], patch.edit(finding.path)
    if not reads_results(job):
        yaml.add_items(document, list(job["steps"])[-1], [{"if": _A_NEED_FAILED, "run": "exit 1"}])
    else:
        patch.notes.append(Reason("draft.skipped-needs"))
    condition, needs = job["if"], job["needs"]
    if not condition and document[needs.line].lstrip().startswith("needs:"):
        document.insert_after(needs.line - 1, [f"{document.indent_of(needs.line)}if: always()"])
    elif not re.search(r"always\(|cancelled\(", condition.text):
        if not condition or condition.end_line != condition.line or "success(" in condition.text:
            raise NoDraftError(Reason("draft.odd-yaml", place=Place(finding.path, condition.line)))
        bare = condition.text.strip().removeprefix("${{").removesuffix("}}").strip()
        document[condition.line] = f"{document.indent_of(condition.line)}if: {yaml.scalar(f'always() && ({bare})')}"


def _judge_the_rest(patch: Patch, finding: Finding, survey: Survey) -> None:
    assert isinstance(finding.message, Reason)
    steps = list(survey.snapshot.yaml(finding.path)["jobs"][finding.target]["steps"])
    needs = finding.message.args["needs"]
    failed = " || ".join(f"needs.{need}.result == '{result}'" for need in needs for result in ("failure", "cancelled"))
    yaml.add_items(patch.edit(finding.path), steps[-1], [{"if": failed, "run": "exit 1"}])


def _choose_paths(patch: Patch, finding: Finding, survey: Survey) -> None:
    raise NoDraftError(Reason("cannot-fail.paths-no-draft"))


def _no_draft(patch: Patch, finding: Finding, survey: Survey) -> None:
    raise NoDraftError(Reason("draft.check-unknown", command=finding.target))


def _by_hand(patch: Patch, finding: Finding, survey: Survey) -> None:
    raise NoDraftError(Reason("cannot-fail.lost-exit-no-draft"))


_MENDS: dict[str, Callable[[Patch, Finding, Survey], None]] = {
    **dict.fromkeys(
        ("cannot-fail.rewrites", "cannot-fail.mends", "cannot-fail.only-prints"), rewritten_files.for_finding
    ),
    **dict.fromkeys(("cannot-fail.summary-skipped", "cannot-fail.summary-ignores"), _judge_needs),
    "cannot-fail.summary-omits": _judge_the_rest,
    **dict.fromkeys(
        ("cannot-fail.paths-joined", "cannot-fail.paths-absent", "cannot-fail.paths-ignored"), _choose_paths
    ),
    "cannot-fail.only-echoes": _no_draft,
    "cannot-fail.lost-exit": _by_hand,
}
