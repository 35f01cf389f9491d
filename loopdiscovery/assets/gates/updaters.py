"""Dependabot and Renovate: automation that updates dependencies."""

from collections.abc import Iterator

from loopdiscovery.assets.gates.gate import Gate
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.node import Node
from loopdiscovery.tools.expander import Expander

UPDATERS = ("dependabot", "renovate")

_DEPENDABOT = (".github/dependabot.yml", ".github/dependabot.yaml")
_STRAY_DEPENDABOT = tuple(
    f"{folder}dependabot.{suffix}" for folder in ("", ".github/workflows/") for suffix in ("yml", "yaml")
)
_RENOVATE = (
    *(f"{folder}renovate.{suffix}" for folder in ("", ".github/", ".gitlab/") for suffix in ("json", "jsonc", "json5")),
    *(f".renovaterc{suffix}" for suffix in ("", ".json", ".jsonc", ".json5")),
)


def read_dependabot(snapshot: Snapshot, _: Expander) -> Iterator[Gate | Finding]:
    in_place = [path for path in _DEPENDABOT if snapshot.is_file(path)]
    for path in in_place:
        updates = [each for each in snapshot.yaml(path)["updates"] if each["open-pull-requests-limit"].text != "0"]
        schedules = _intervals(updates)
        ecosystems = tuple(update["package-ecosystem"].text for update in updates)
        reason = (
            Reason("gate.dependabot", ecosystems=ecosystems, schedules=schedules)
            if updates
            else Reason("gate.no-updates")
        )
        yield _updater("dependabot", path, bool(updates), reason, schedules)
    for path in _STRAY_DEPENDABOT:
        if not in_place and (updates := list(snapshot.yaml(path)["updates"])):
            reason = Reason("gate.stray-dependabot", path=_DEPENDABOT[0])
            yield _updater("dependabot", path, False, reason, _intervals(updates))
            message = Reason("gate.so-never-runs", cause=reason)
            yield new_finding(FindingRule.UNWIRED_ASSET, path, 1, path, message, _DEPENDABOT[0])


def read_renovate(snapshot: Snapshot, _: Expander) -> Iterator[Gate]:
    for path in filter(snapshot.is_file, _RENOVATE):
        # JSON5 is not parsed; all that would be learnt from it is the schedule.
        config = Node() if path.endswith("5") else snapshot.json(path)
        is_on = not config["enabled"].is_false
        reason = Reason("gate.renovate") if is_on else Reason("gate.disabled")
        yield _updater("renovate", path, is_on, reason, tuple(config["schedule"].texts))


def _intervals(updates: list[Node]) -> tuple[str, ...]:
    schedules = (update["schedule"] for update in updates if update["schedule"])
    return tuple(dict.fromkeys((schedule["cronjob"] or schedule["interval"]).text for schedule in schedules))


def _updater(system: str, path: str, wired: bool, reason: Reason, schedules: tuple[str, ...]) -> Gate:
    return Gate(
        system=system,
        path=path,
        line=1,
        name=system,
        title=system.capitalize(),
        steps=(),
        wired=wired,
        reason=reason,
        on_change=False,
        schedules=schedules or (Reason("gate.own-schedule", bot=system.capitalize()),),
    )
