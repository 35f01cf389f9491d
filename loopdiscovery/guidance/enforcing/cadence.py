"""The verdict on a duty to do something at intervals: does a schedule do it?"""

import re
from collections.abc import Sequence

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.demands import Demand
from loopdiscovery.guidance.enforcing.gate_runs import GateRuns
from loopdiscovery.guidance.enforcing.reasons import short_path
from loopdiscovery.guidance.enforcing.scope import overlaps
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, Enforcement, EvidenceState
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.tools.names import mentions, wording_key

_UPDATES_DEPENDENCIES = r"(?i)\b(?:updat|upgrad|bump)\w*\b.{0,40}\b(?:dependenc|deps\b|packages)"


def judge_cadence(statement: Statement, asked: Sequence[Demand], gate_runs: GateRuns) -> Verdict:
    skill = _skill(statement)
    work = " + ".join(demand.key for demand in asked) or skill
    key = f"schedule {work or wording_key(statement.text)}"
    doing = _gates_that_do(asked, skill, gate_runs)
    places = [Place(gate.path, gate.line) for gate in doing if gate.wired and gate.schedules]
    if not places and re.search(_UPDATES_DEPENDENCIES, statement.text):
        bots = (asset for asset in gate_runs.inventory.assets if re.search("dependabot|renovate", asset.path))
        places = [Place(bot.path, bot.line) for bot in bots if bot.configured is EvidenceState.WIRED]
    if places:
        return Verdict(
            enforcement=Enforcement.ENFORCED,
            key=key,
            reason=Reason("verdict.scheduled", path=short_path(places[0].path)),
            enforced_by=tuple(dict.fromkeys(places)),
            enforcer=AssetKind.AUTOMATION,
        )
    return Verdict(
        enforcement=Enforcement.UNENFORCED,
        key=key,
        reason=Reason("verdict.job-has-no-schedule", path=short_path(doing[0].path))
        if doing
        else Reason("verdict.no-schedule"),
        enforcer=AssetKind.AUTOMATION,
        extend_at=Place(doing[0].path, doing[0].line) if doing else None,
        is_checkable=bool(work),
    )


def _skill(statement: Statement) -> str:
    """The Skill that it names, or stands in."""
    own = basename(parent(statement.path)) if statement.guide.kind is AssetKind.SKILL else ""
    return (statement.skill or own).lstrip("$/")


def _gates_that_do(asked: Sequence[Demand], skill: str, gate_runs: GateRuns) -> list[Gate]:
    pairs = ((check, run) for demand in asked for check in demand.checks for run in gate_runs.running(check.key))
    running = [run.gate for check, run in pairs if run.is_ci and overlaps(check, run.check, gate_runs.snapshot)]
    jobs = (gate for gate in gate_runs.gates.gates if skill and not gate.is_git_hook)
    return running + [gate for gate in jobs if mentions(gate_runs.snapshot.text(gate.path) or "", skill)]
