"""`weakened-contract`: a change passes more easily because it changed what is checked."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from loopdiscovery.actions.check.audit import Audit
from loopdiscovery.actions.check.change.moves import Moves
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FailOn, FindingRule
from loopdiscovery.repo.settings.contracts import Contract, Enforced, Graph, Reachable, Wired
from loopdiscovery.repo.settings.entry import RootPath
from loopdiscovery.repo.settings.reader import find_settings
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.stores.baseline import BASELINE
from loopdiscovery.syntax.node import Node

_Weakening = tuple[Place, str, Reason]  # where, what it is about, and what happened


def weakened_contracts(base: Audit, head: Audit, moves: Moves) -> Iterator[Finding]:
    old, new = base.survey.settings, head.survey.settings
    path, table = find_settings(head.survey.snapshot) or (old.place.path, Node())
    for at, target, message in (
        *_contracts(old, new, moves),
        *_options(old, new, path, table),
        *_claims(old, new, moves),
        *_suppressions(base, head, moves),
        *_baseline(base, head, moves),
    ):
        yield new_finding(FindingRule.WEAKENED_CONTRACT, at.path, at.line, target, message)


def _contracts(old: Settings, new: Settings, moves: Moves) -> Iterator[_Weakening]:
    for contract in old.contracts.all:
        forms = (contract, _moved(contract, moves))
        heirs = [(heir, form) for heir in new.contracts.all for form in forms if heir.title == form.title]
        if not heirs:
            at = moves.place(contract.place) or contract.place
            yield at, contract.title, Reason("change.contract-removed", title=contract.title)
        elif not any(heir.implies(form) for heir, form in heirs):
            yield heirs[0][0].place, contract.title, Reason("change.contract-loosened", title=contract.title)


def _moved(contract: Contract, moves: Moves) -> Contract:
    """A contract may follow its file."""
    if isinstance(contract, Graph | Reachable | Wired | Enforced) and contract.path:
        return replace(contract, path=RootPath(moves.path(contract.path)))
    return contract


def _options(old: Settings, new: Settings, path: str, table: Node) -> Iterator[_Weakening]:
    for item in table["exclude"]:
        if item.text not in old.exclude and not item.text.startswith("!"):
            yield Place(path, item.line), item.text, Reason("change.excludes", pattern=item.text)
    for pattern in old.exclude:
        if pattern.startswith("!") and pattern not in new.exclude and new.exclude:
            yield Place(path, table["exclude"].line), pattern, Reason("change.exception-removed", pattern=pattern)
    if new.fail_on.rank > old.fail_on.rank:
        yield Place(path, table["fail-on"].line), "fail-on", Reason("change.fail-on", old=old.fail_on, new=new.fail_on)
    for rule in FindingRule:
        before, after = old.severity_of(rule), new.severity_of(rule)
        if before and (after is None or FailOn(after).rank < FailOn(before).rank):
            at = Place(path, table["severity"][rule].line)
            yield at, rule.value, Reason("change.severity", rule=rule, old=before, new=after or "off")


def _claims(old: Settings, new: Settings, moves: Moves) -> Iterator[_Weakening]:
    """What the settings vouch for is taken on trust, so a reviewer should see it."""
    for known in new.gates:
        if known not in old.gates:
            yield known.place, known.duty, Reason("change.vouches-gate", step=known.step, duty=known.duty)
    for extra in new.assets:
        if extra not in old.assets:
            yield extra.place, extra.path, Reason("change.vouches-asset", path=extra.path)
    for duty in old.duties:
        if duty.subject not in (other.subject for other in new.duties):
            yield moves.place(duty.place) or duty.place, duty.subject, Reason("change.duty-removed", duty=duty.subject)


def _suppressions(base: Audit, head: Audit, moves: Moves) -> Iterator[_Weakening]:
    before = [replace(one, path=one.path and moves.path(one.path)) for one in base.waivers if not one.fault]
    for waiver in (waiver for waiver in head.waivers if not waiver.why_void(head.today)):
        subject = replace(waiver, path=waiver.path and moves.path(waiver.path)).subject
        alike = (one for one in before if one.subject == subject and bool(one.lines) == bool(waiver.lines))
        if (old := min(alike, key=lambda one: one.expires != waiver.expires, default=None)) is None:
            yield waiver.place, waiver.subject, Reason("change.suppresses", rule=waiver.rule)
            continue
        before.remove(old)
        if (waiver.expires or date.max) > (old.expires or date.max):
            yield waiver.place, waiver.subject, Reason("change.prolongs", rule=waiver.rule, date=old.expires)


def _baseline(base: Audit, head: Audit, moves: Moves) -> Iterator[_Weakening]:
    room = Counter((entry.rule, moves.path(entry.path), entry.target) for entry, _ in base.baseline)
    added = []
    for entry, line in head.baseline:
        room[key := (entry.rule, moves.path(entry.path), entry.target)] -= 1
        added += [(entry, line)] if room[key] < 0 else []
    if added:
        paths = tuple(entry.path for entry, _ in added)
        yield (
            Place(BASELINE, added[0][1]),
            "baseline",
            Reason("change.baseline-grows", findings=len(added), paths=paths),
        )
