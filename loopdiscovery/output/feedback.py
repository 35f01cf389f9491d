"""What the `feedback` commands print."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from loopdiscovery.stores.feedback.doctor import Checkup, Remark
from loopdiscovery.stores.feedback.hosts import SETTINGS, hook_settings
from loopdiscovery.syntax.plain_text import counted

_REMARKS_SHOWN = 50


def summary_text(summary: Mapping[str, Any]) -> str:
    rows = {
        "tasks started": f"{summary['task_denominator']:,}",
        "without evidence": f"{summary['insufficient_evidence']:,}",
        "inferred outcomes": _tally(summary["inferred_outcomes"]),
        "manual verdicts": _tally(summary["manual_verdicts"]),
    }
    for name, rate in summary["rates"].items():
        value = "-" if summary[name] is None else f"{summary[name]:.2f}"
        rows[name.replace("_", " ")] = f"{value}  {rate['numerator']:,} / {rate['denominator']:,}"
    rows["recurring causes"] = _tally({one["cause"]: one["count"] for one in summary["priority_causes"]})
    return "".join(f"{label:<26}{text}\n" for label, text in rows.items())


def checkup_text(checkup: Checkup) -> str:
    verdict = counted(len(checkup.faults), "damaged line") if checkup.faults else "no damage"
    lines = [f"{counted(checkup.events, 'valid event')}, {verdict}"]
    lines += _remarks(checkup.faults, "") + _remarks(checkup.notes, "note: ")
    if checkup.faults:
        lines.append("Damaged lines are left out of every figure. `feedback delete --damaged` removes them.")
    return "".join(f"{line}\n" for line in lines)


def settings_text(hosts: Sequence[str], command: str) -> str:
    parts = ["Automatic recording is approved; `loopdiscovery feedback disable` withdraws that."]
    for host in hosts:
        parts.append(
            f"For {host}, merge into {SETTINGS[host][0]}:\n{json.dumps(hook_settings(host, command), indent=2)}"
        )
    if "codex" in hosts:
        parts.append("Codex asks you to trust a new hook. Where it withholds exit statuses, only starts are recorded.")
    return "\n\n".join(parts) + "\n"


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{word} {count:,}" for word, count in counts.items()) or "none"


def _remarks(remarks: Sequence[Remark], prefix: str) -> list[str]:
    lines = [prefix + (f"line {one.line}: " if one.line else "") + one.message for one in remarks[:_REMARKS_SHOWN]]
    hidden = len(remarks) - len(lines)
    return [*lines, f"{prefix}and {hidden:,} more; --format json lists them"] if hidden else lines
