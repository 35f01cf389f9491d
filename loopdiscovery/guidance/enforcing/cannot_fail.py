"""`gate-cannot-fail`: a Gate runs a real check and loses its failure.

People also do this on purpose, and the files do not always say so. Any sign of purpose, or of something else that
acts on the result, keeps us silent.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile

from loopdiscovery.assets.gates.gate import Gate, Gates, Step
from loopdiscovery.model.findings import Finding, Withheld, new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, is_within, join
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.classifier import is_scanner
from loopdiscovery.tools.command import Command, LostBy, Swallow

_ADVISORY_NAME = re.compile(
    r"(?i)advis|non.?(?:blocking|fatal|gating|critical)|informat|optional|experiment|report|summar|annotat|comment"
    r"|warn|\bsoft\b|best.?effort|allow\w*.{0,4}fail|nightly|canary|\bbeta\b|unstable|flak|quarantin|bench|baseline"
    r"|coverage|metric|\bstats\b|auto.?fix|debug|diagnos|preview|\bwarm"
)
_ADVISORY_REMARK = re.compile(
    r"(?i)\b(?:not|never|without|[a-z]{2,5}n'?t)\b.{0,30}(?:fail|block|gat[ei]|break|enforc|requir)"
    r"|ignor|for now|temporar|\buntil\b|\btodo\b|\bknown\b|pre-?existing|expected|intention|on purpose|deliberate"
    r"|continu|may fail|can fail|even if|skipp|tolerat"
)
_REPORT_FORMAT = re.compile(r"(?i)sarif|json|junit|checkstyle|\bxml\b|html|--statistics|--exit-zero|--list|--collect")
_SETTINGS = ("continue-on-error", "allow_failure", "soft_fail")
_PLAIN_NAME = re.compile(r"\.?\w[\w.-]*")
_READS_RESULTS = frozenset({"grep", "diff", "cmp", "test", "[", "[[", "jq", "awk"})


def find_gates_that_cannot_fail(gates: Gates, withheld: list[Withheld]) -> list[Finding]:
    live = [gate for gate in gates.gates if gate.wired and gate.on_change]
    lost: defaultdict[Swallow, list[tuple[Gate, str, Command]]] = defaultdict(list)
    for gate in live:
        for swallow, leaf, veto in _lost_checks(gate, gates):
            if veto:
                withheld.append(withhold(swallow.hop.path, swallow.hop.line, leaf.use.key, veto))
            else:
                lost[swallow].append((gate, leaf.use.key, leaf))
    kept = _kept_checks(live if lost else [])
    findings: dict[str, Finding] = {}
    for swallow, runs in sorted(lost.items(), key=lambda entry: entry[0].hop):
        # Where one job of a tool is set to fail and another is not, someone chose between them.
        is_setting = swallow.kind is LostBy.SETTING and swallow.word in _SETTINGS
        keys = []
        for _, key, leaf in runs:
            if any(is_setting or _overlap(leaf, each) for each in kept[key]):
                why = Reason("withheld.another-run-can-fail")
                withheld.append(withhold(swallow.hop.path, swallow.hop.line, key, why))
            else:
                keys.append(key)
        if keys:
            finding = _finding(swallow, runs[0][0], sorted(keys, key=is_scanner))
            findings.setdefault(finding.id, finding)
    return list(findings.values())


def may_be_on_purpose(finding: Finding) -> bool:
    """Projects often let a scanner only report, but nobody chooses a pipe for that."""
    assert isinstance(finding.message, Reason)
    return is_scanner(finding.target) and finding.message.args["how"].code != "loss.pipe"


def _lost_checks(gate: Gate, gates: Gates) -> Iterator[tuple[Swallow, Command, Reason | None]]:
    """Each check whose failure is lost, with any sign that this does no harm."""
    runs = [(step, leaf) for step in gate.steps for leaf in step.leaves]
    for index, (step, leaf) in enumerate(runs):
        if leaf.swallowed and leaf.use.checks:
            remark = gates.comments.get(leaf.swallowed.hop.place, "")
            veto = _sign_of_purpose(gate, step, leaf, remark) or _other_judge(leaf, step, runs[index:])
            yield leaf.swallowed, leaf, veto


def _other_judge(leaf: Command, step: Step, rest: list[tuple[Step, Command]]) -> Reason | None:
    # As in `found=$(lint || true); test -z "$found"`. A loss further up the chain is still a loss.
    if leaf.is_tested and leaf.swallowed and leaf.swallowed.hop.place == leaf.chain[-1].place:
        return Reason("withheld.output-is-tested")
    if leaf.activity is Activity.BUILD and _is_judged_by_product(leaf, step):
        return Reason("withheld.build-is-used-later")
    return Reason("withheld.result-is-read-later") if _is_judged_later(leaf, [run[1] for run in rest]) else None


def _is_judged_by_product(build: Command, step: Step) -> bool:
    """The step goes on to look for, or to run, what was built."""
    later = step.leaves[step.leaves.index(build) + 1 :]
    return any((leaf.is_tested or leaf.opaque) and not leaf.swallowed for leaf in later)


def _sign_of_purpose(gate: Gate, step: Step, leaf: Command, remark: str) -> Reason | None:
    # A step without a name goes by its command, whose words say nothing of its purpose.
    step_name = "" if leaf.chain and leaf.chain[0].text[:20] in step.name else step.name
    names = f"{basename(gate.path)} {gate.title} {gate.name} {step_name} {remark}"
    if step.is_advisory:
        return Reason("withheld.step-is-advisory")
    if _REPORT_FORMAT.search(" ".join(leaf.args)) and leaf.swallowed and leaf.swallowed.kind is not LostBy.PIPE:
        return Reason("withheld.writes-a-report")
    if _ADVISORY_NAME.search(names):
        return Reason("withheld.named-as-advisory")
    return Reason("withheld.comment-allows-failure") if _ADVISORY_REMARK.search(remark) else None


def _is_judged_later(check: Command, rest: list[Command]) -> bool:
    """Whether what follows reads the check's output, or compares or commits the files that it may have mended."""
    tees = (leaf for leaf in rest[1:2] if leaf.tool == "tee")
    outputs = {basename(path) for path in (*check.writes, *(arg for tee in tees for arg in tee.args if arg[:1] != "-"))}
    for leaf in rest[1:]:
        if leaf.tool == "git" and {"diff", "commit", "status"}.intersection(leaf.args[:1]):
            return True
        is_reader = leaf.opaque or leaf.is_tested or leaf.tool in _READS_RESULTS
        if is_reader and (outputs.intersection(map(basename, leaf.args)) or (outputs and leaf.opaque)):
            return True
    return False


def _kept_checks(live: list[Gate]) -> defaultdict[str, list[Command]]:
    """The runs that can fail, by the tools whose work they do."""
    kept = defaultdict(list)
    for leaf in (leaf for gate in live for leaf in gate.leaves if not leaf.swallowed):
        if (use := leaf.use).checks:
            for key in (use.key, *use.covers):
                kept[key].append(leaf)
    return kept


def _overlap(one: Command, other: Command) -> bool:
    """False only when two runs of a tool plainly look at different folders."""
    return any(is_within(a, b) or is_within(b, a) for a in _folders(one) for b in _folders(other))


def _folders(leaf: Command) -> list[str]:
    operands = (arg for before, arg in pairwise(("", *leaf.args)) if "/" in arg and "-" not in (before[:1], arg[0]))
    paths = [join(leaf.cwd, operand) or "" for operand in operands] or [leaf.cwd]
    return ["/".join(takewhile(_PLAIN_NAME.fullmatch, path.split("/"))) for path in paths]


def _finding(swallow: Swallow, gate: Gate, keys: list[str]) -> Finding:
    message = Reason(
        "verdict.hook-cannot-fail" if gate.is_git_hook else "verdict.job-cannot-fail",
        name=gate.name,
        tools=tuple(dict.fromkeys(keys)),
        how=swallow.how,
    )
    return new_finding(FindingRule.GATE_CANNOT_FAIL, swallow.hop.path, swallow.hop.line, keys[0], message)
