"""What to tell the user about a group of findings, and how much mending it is worth."""

from dataclasses import dataclass
from posixpath import commonpath

from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.guidance.enforcing.cannot_fail import may_be_on_purpose
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.words import AssetKind, FindingRule
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.syntax.plain_text import counted, listed, shorten


@dataclass(frozen=True, slots=True, kw_only=True)
class Repair:
    title: str
    gap: str
    action: str
    acceptance: str
    worth: int  # on the scale of `Dossier`


_BY_EXPOSURE = {  # what a defect there is worth, and when agents meet it
    Exposure.ALWAYS: (54, " in every task"),
    Exposure.SCOPED: (44, " whenever it applies"),
    Exposure.ON_DEMAND: (34, " whenever it is called"),
    Exposure.LINKED: (18, ", one step from their instructions"),
    Exposure.FAR: (6, ", far from their instructions"),
}
_FAILS_WHEN_OBEYED = 10
_TRIVIAL = -28
_MOST_FOR_NUMBER = 8
_UNWIRED = {AssetKind.GATE: 62, AssetKind.HOOK: 60, AssetKind.RULE: 52, AssetKind.AUTOMATION: 50}
_UNWIRED_ON_DEMAND = 42
_TO_WIRE = {
    AssetKind.GATE: "Make it run on a change",
    AssetKind.HOOK: "Correct the hook so that it can fire",
    AssetKind.AUTOMATION: "Give it a trigger that can start it",
    AssetKind.MCP: "Correct its entry so that the host can start it",
}
_TO_LOAD = "Correct it so that its host loads it"
_SCANNER_ONLY_REPORTS = 22
_CANNOT_FAIL = 56  # under a Gate that a duty relies on, since nothing asks for this check


def drift_repair(drifts: list[Drift]) -> Repair:
    if drifts[0].copy_of:
        return _of_copies(drifts)
    if drifts[0].finding.rule is FindingRule.CONTRADICTION:
        return _of_bad_advice(drifts)
    return _of_references(drifts)


def unwired_repair(findings: list[Finding], kind: AssetKind) -> Repair:
    first, is_one = findings[0], len(findings) == 1
    if first.target == "lint-staged" and basename(first.path) == "pre-commit":
        title, action = f"{_place(first)} skips the root's lint-staged checks", "Also run lint-staged from the root"
    elif is_one:
        title = f"The {kind.label} at {_place(first)} is not wired, so it has no effect"
        action = (
            f"Move it to {first.suggestion}" if first.suggestion else f"{_TO_WIRE.get(kind, _TO_LOAD)}, or delete it"
        )
    else:
        home = commonpath([finding.path for finding in findings]) or "the root"
        title = f"{counted(len(findings), kind.label)} in {home} are not wired, so they have no effect"
        start = f"move {first.path} to {first.suggestion}" if first.suggestion else f"start at {_place(first)}"
        action = f"Correct or delete each; {start}"
    return Repair(
        title=title,
        gap=first.message,
        action=action,
        acceptance=f"`loopdiscovery inventory` shows {'it' if is_one else 'each'} as wired, or not at all",
        worth=_UNWIRED.get(kind, _UNWIRED_ON_DEMAND) + min(len(findings) - 1, 3),
    )


def cannot_fail_repair(findings: list[Finding]) -> Repair:
    first = findings[0]
    tools = [f"`{finding.target}`" for finding in findings]
    is_on_purpose = all(may_be_on_purpose(each) for each in findings)
    return Repair(
        title=f"{first.path} runs {listed(tools)} and passes whatever the result",
        gap=first.message,
        action=f"Let the failure through at {listed(map(_place, findings))}, or name the step as advisory",
        acceptance=f"a change that {listed(tools, conjunction='or')} flags fails the Gate",
        worth=(_SCANNER_ONLY_REPORTS if is_on_purpose else _CANNOT_FAIL) + min(len(findings) - 1, 3),
    )


def _of_references(drifts: list[Drift]) -> Repair:
    findings = [drift.finding for drift in drifts if drifts[0].is_trivial or not drift.is_trivial]
    first = findings[0]
    targets = list(dict.fromkeys(map(_quoted, findings)))
    paths = list(dict.fromkeys(finding.path for finding in findings))
    are_commands = all(finding.rule is FindingRule.STALE_COMMAND for finding in findings)
    own = dict.fromkeys(_quoted(finding) for finding in findings if finding.path == first.path)
    title = _told(drifts[0], f"{'tells agents to run' if are_commands else 'sends agents to'} {listed(own, 2)}")
    if len(targets) == 1:
        action = (
            f"Change it to `{first.suggestion}`" if first.suggestion else "Name what replaced it, or delete the line"
        )
        gap = first.message + (f"; it is also named at {_places(findings[1:], first.path)}" if findings[1:] else "")
    else:
        known = next((finding for finding in findings if finding.suggestion), None)
        action = "Correct or delete each" + (f"; {_quoted(known)} probably means `{known.suggestion}`" if known else "")
        is_one_folder = len({drift.cause for drift in drifts}) == 1 and drifts[0].gone not in ("", drifts[0].cause)
        gap = f"`{drifts[0].cause}` is gone, so " * is_one_folder
        gap += f"{len(findings)} references lead nowhere, at {_places(findings, first.path)}"
    acceptance = f"`loopdiscovery check` finds no dead reference in {listed(paths, 2)}"
    return Repair(title=title, gap=gap, action=action, acceptance=acceptance, worth=_worth(drifts))


def _of_bad_advice(drifts: list[Drift]) -> Repair:
    first, *others = (drift.finding for drift in drifts)
    action = f"Change it to `{first.suggestion}`" if first.suggestion else "Name what the project uses instead"
    return Repair(
        title=_told(drifts[0], f"tells agents to use {_quoted(first)}"),
        gap=f"{first.message}; {drifts[0].harm}",
        action=action + (f", and likewise at {listed(map(_place, others), 2)}" if others else ""),
        acceptance=f"`loopdiscovery check` finds no contradiction in {first.path}",
        worth=_worth(drifts),
    )


def _of_copies(drifts: list[Drift]) -> Repair:
    first, original = drifts[0].finding, drifts[0].copy_of
    has_drifted = first.rule is FindingRule.CONTRADICTION
    more = f" (and {counted(len(drifts) - 1, 'more copy', 'more copies')})" if drifts[1:] else ""
    keep = f"Merge the differences into {original}, then replace" if has_drifted else "Replace"
    return Repair(
        title=f"{first.path} {'has drifted from' if has_drifted else 'repeats'} {original}{more}",
        gap=first.message,
        action=f"{keep} the copy with a symlink or an import",
        acceptance="one edit reaches every host",
        worth=_worth(drifts) - 4,  # each host still gets guidance that was once right
    )


def _worth(drifts: list[Drift]) -> int:
    def alone(drift: Drift) -> int:
        fails = drift.fails_when_obeyed
        return _BY_EXPOSURE[drift.exposure][0] + _FAILS_WHEN_OBEYED * fails + _TRIVIAL * drift.is_trivial

    others = sum(not drift.is_trivial for drift in drifts[1:])
    return max(max(map(alone, drifts)), 5) + min(others, _MOST_FOR_NUMBER)


def _told(drift: Drift, what: str) -> str:
    path = drift.finding.path
    name = path if basename(path).partition(".")[0].isupper() else basename(path)  # many folders have an AGENTS.md
    name = f"The Skill {basename(parent(path))}" if path.endswith("/SKILL.md") else name
    return f"{name} {what}{_BY_EXPOSURE[drift.exposure][1]}"


def _places(findings: list[Finding], home: str) -> str:
    places = (f"line {finding.line}" if finding.path == home else _place(finding) for finding in findings)
    return listed(dict.fromkeys(places), 3)


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}"


def _quoted(finding: Finding) -> str:
    return f"`{shorten(finding.target, 60)}`"
