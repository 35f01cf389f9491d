"""`gate-cannot-fail`: a Gate seems to run a check, and passes whatever the code is like.

People also do this on purpose. Any sign of that, or of something else that acts on the result, keeps us silent.
"""

from collections import defaultdict
from itertools import chain

from loopdiscovery.guidance.enforcing.cannot_fail.empty_globs import empty_globs
from loopdiscovery.guidance.enforcing.cannot_fail.empty_pathspecs import empty_pathspecs
from loopdiscovery.guidance.enforcing.cannot_fail.lost_exits import lost_exits
from loopdiscovery.guidance.enforcing.cannot_fail.lost_failures import lost_failures
from loopdiscovery.guidance.enforcing.cannot_fail.suspect import Suspect
from loopdiscovery.guidance.enforcing.cannot_fail.uncompared import uncompared_runs
from loopdiscovery.guidance.enforcing.gate_runs import AGENT_HOOK, GateRuns
from loopdiscovery.model.findings import Finding, Withheld, new_finding, withhold
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.tools.catalogue import PROGRAMS
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import is_scanner
from loopdiscovery.tools.names import activity_of


def find_gates_that_cannot_fail(gate_runs: GateRuns, withheld: list[Withheld]) -> list[Finding]:
    live = [run for run in gate_runs.runs if run.is_live and run.gate.system != AGENT_HOOK]
    at_fault: defaultdict[tuple[Place, str], list[Suspect]] = defaultdict(list)
    finders = (lost_failures, lost_exits, uncompared_runs, empty_globs, empty_pathspecs)
    for suspect in chain.from_iterable(find(live, gate_runs) for find in finders):
        if suspect.veto:
            withheld.append(withhold(suspect.place.path, suspect.place.line, suspect.target, suspect.veto))
        else:
            at_fault[suspect.place, suspect.code].append(suspect)
    findings = (_finding(alike) for _, alike in sorted(at_fault.items(), reverse=True, key=lambda entry: entry[0]))
    return list({finding.id: finding for finding in findings}.values())


def may_be_on_purpose(finding: Finding) -> bool:
    """Projects often let a scanner only report, or use CI's own setting to make a linter advisory.

    Nobody chooses a pipe for that, and tests that cannot fail are worth a word whoever chose it.
    """
    assert isinstance(finding.message, Reason)
    how: str = finding.message.args.get("how", finding.message).code
    if is_scanner(finding.target):
        return how != "loss.pipe"
    return how == "loss.setting" and all(_activity(tool).is_static for tool in finding.message.args["tools"])


def _activity(tool: str) -> Activity:
    return PROGRAMS[tool].activity if tool in PROGRAMS else activity_of(tool)


def _finding(alike: list[Suspect]) -> Finding:
    first = alike[0]
    tools = tuple(sorted(dict.fromkeys(each.target for each in alike), key=is_scanner))
    message = Reason(first.code, **first.facts, tools=tools)
    return new_finding(FindingRule.GATE_CANNOT_FAIL, first.place.path, first.place.line, tools[0], message)
