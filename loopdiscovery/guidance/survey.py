"""All that a repository's files show. Each stage runs once, and only when something asks for it."""

from collections import defaultdict
from functools import cached_property

from loopdiscovery.assets.checks.definitions import find_definitions, named_by_guides
from loopdiscovery.assets.checks.suites.compare import find_suites
from loopdiscovery.assets.checks.suites.report import finding_of, suite_row
from loopdiscovery.assets.checks.suites.suite import Gap, Suite
from loopdiscovery.assets.docgraph.reach import Reach, crawl, note_linked_assets
from loopdiscovery.assets.docgraph.reader import DocReader
from loopdiscovery.assets.survey import AssetSurvey
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.registry import find_drift
from loopdiscovery.guidance.duties.reader import read_statements
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.supplied import one_by_one, with_supplied
from loopdiscovery.guidance.enforcing.bundled_types import type_checks_for_bundles
from loopdiscovery.guidance.enforcing.cannot_fail.findings import find_gates_that_cannot_fail
from loopdiscovery.guidance.enforcing.defined_checks import DefinedCheck, covered_files, judge_definitions, row_of
from loopdiscovery.guidance.enforcing.enforcer import Enforcer
from loopdiscovery.guidance.enforcing.gradle_checks import gradle_checks
from loopdiscovery.guidance.enforcing.held_checks import is_only_for_releases, judges_a_change, other_suites
from loopdiscovery.guidance.enforcing.unrun_checks import Unrun, find_unrun_checks, rival_of
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.checks import Check
from loopdiscovery.model.findings import Finding, Withheld, new_finding, withhold
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState, FindingRule
from loopdiscovery.repo.history import History
from loopdiscovery.repo.path_index import PathIndex
from loopdiscovery.repo.removals import Removals, removals_in
from loopdiscovery.repo.snapshot import Snapshot


class Survey(AssetSurvey):
    def __init__(self, snapshot: Snapshot, history: History | None = None) -> None:
        super().__init__(snapshot)
        self.history = history  # None unless the user included it
        self.withheld: list[Withheld] = []  # each stage adds what it saw and chose not to report

    @cached_property
    def assets(self) -> tuple[Asset, ...]:
        return note_linked_assets(self.inventory, self._docs)

    @cached_property
    def assets_by_path(self) -> PathIndex[Asset]:
        return PathIndex((asset, (asset.path, *asset.aliases)) for asset in self.assets)

    @cached_property
    def reach(self) -> Reach:
        return crawl(self._docs)

    @cached_property
    def removals(self) -> Removals | None:
        """What became of the paths that are gone. `check --base` sets it from its own change."""
        return removals_in(self.history, self.snapshot) if self.history else None

    @cached_property
    def drifts(self) -> list[Drift]:
        guides = Guides(
            self.snapshot, self.expander, self.gates, self.inventory, self.reach, self.removals, self.history
        )
        drifts = find_drift(guides)
        self._keep(guides.withheld)
        return drifts

    @cached_property
    def statements(self) -> list[Statement]:
        withheld: list[Withheld] = []
        read = read_statements(self.snapshot, self.inventory, withheld)
        self._keep(withheld)
        return with_supplied(read, self.snapshot, self.inventory, self.settings)

    @cached_property
    def single_duties(self) -> list[Statement]:
        """A checklist gives one for each of its commands."""
        return [duty for statement in self.statements for duty in one_by_one(statement)]

    @cached_property
    def enforcer(self) -> Enforcer:
        return Enforcer(self.snapshot, self.expander, self.gates, self.inventory, self.settings)

    @cached_property
    def verdicts(self) -> dict[Statement, Verdict]:
        return {statement: self.enforcer.judge(statement) for statement in self.statements}

    @cached_property
    def suites(self) -> list[Suite]:
        return find_suites(self.snapshot, self.gates, self.expander, self.settings.excludes)

    @cached_property
    def test_gaps(self) -> list[Gap]:
        """Where there is no CI at all, that is the fault."""
        return [] if self.has_no_ci else [gap for suite in self.suites for gap in suite.gaps]

    @cached_property
    def suite_checks(self) -> list[Check]:
        return list(map(suite_row, self.suites))

    @cached_property
    def defined_checks(self) -> list[DefinedCheck]:
        """Every check but the test suites."""
        _ = self.verdicts  # first, since duties and checks draw on one allowance of commands to follow
        rules = [guide.path for guide in self.inventory.guides if guide.kind is AssetKind.RULE and guide.always_for]
        named = named_by_guides(rules, self.snapshot, self.expander)
        bundled = type_checks_for_bundles(self.enforcer.gate_runs, self.expander)
        plugins = gradle_checks(rules, self.enforcer.gate_runs, self.expander)
        definitions = (*find_definitions(self.snapshot, self.expander), *named, *bundled, *plugins)
        kept = (one for one in definitions if not self.settings.excludes(one.place.path))
        return judge_definitions(kept, self.enforcer.gate_runs, self.enforcer.unread)

    def checks(self, *, with_files: bool = True) -> list[Check]:
        """Listing their files is most of the work, and a count of verdicts can do without."""
        current = (one for one in self.defined_checks if not rival_of(one, self.enforcer.gate_runs))
        suites = [*self.suite_checks, *other_suites(self.suite_checks, self.enforcer.gate_runs)]
        rows = [*suites, *(row_of(one, covered_files(one, self.snapshot) if with_files else []) for one in current)]
        return sorted(rows, key=lambda check: (check.folder, check.activity, check.tool))

    @cached_property
    def has_no_ci(self) -> bool:
        is_checking = any(map(judges_a_change, self.enforcer.gate_runs.only_ci.runs))
        testing = (run.gate for suite in self.suites for run in suite.runs)
        return not is_checking and all(is_only_for_releases(gate, self.snapshot) for gate in testing)

    @cached_property
    def unrun_checks(self) -> list[Unrun]:
        withheld: list[Withheld] = []
        required = (part for verdict in self._unenforced_duties.values() for part in verdict.parts if part.shortfall)
        found = find_unrun_checks(self.defined_checks, required, self.enforcer.gate_runs, withheld)
        self._keep(withheld)
        return found

    @cached_property
    def findings(self) -> list[Finding]:
        withheld: list[Withheld] = []
        found = [*self.inventory.findings, *find_gates_that_cannot_fail(self.enforcer.gate_runs, withheld)]
        duties = {verdict.key: (one, verdict) for one, verdict in reversed(self._unenforced_duties.items())}
        for statement, verdict in duties.values():  # one for each duty, at its first statement
            place = (statement.path, statement.line, statement.subject)
            found.append(new_finding(FindingRule.UNENFORCED_DUTY, *place, verdict.reason))
        found += (unrun.finding for unrun in self.unrun_checks)
        self._keep(withheld)
        found += map(finding_of, self.test_gaps)
        found += (drift.finding for drift in self.drifts)
        kept = dict.fromkeys(finding for finding in found if not self.settings.excludes(finding.path))
        return sorted(kept, key=lambda finding: (finding.path, finding.line, finding.rule, finding.target))

    def configured(self, path: str) -> EvidenceState:
        """The state of a file that guides or checks work. One that is no asset itself is reached from one."""
        states = {asset.configured for asset in self.inventory.assets if asset.path == path}
        return EvidenceState.PRESENT if states == {EvidenceState.PRESENT} else EvidenceState.WIRED

    @cached_property
    def _docs(self) -> DocReader:
        return DocReader(self.snapshot, self.inventory)

    def _keep(self, withheld: list[Withheld]) -> None:
        self.withheld += (each for each in dict.fromkeys(withheld) if not self.settings.excludes(each.path))

    @cached_property
    def _unenforced_duties(self) -> dict[Statement, Verdict]:
        drifts_in = defaultdict(list)
        for drift in self.drifts:
            drifts_in[drift.finding.path].append(drift)
        gaps = {statement: verdict for statement, verdict in self.verdicts.items() if verdict.enforcement.is_gap}
        vetoes = {one: veto for one in gaps if (veto := _veto(one, gaps[one], drifts_in[one.path]))}
        self._keep([withhold(one.path, one.line, one.subject, veto) for one, veto in vetoes.items()])
        return {statement: verdict for statement, verdict in gaps.items() if statement not in vetoes}


def _veto(statement: Statement, verdict: Verdict, drifts: list[Drift]) -> Reason | None:
    if any(drift.undermines(statement) for drift in drifts):
        return Reason("withheld.rule-is-stale")
    if not verdict.is_checkable:
        return Reason("withheld.rule-not-checkable")
    return Reason("withheld.rule-needs-judgement") if statement.needs_judgement else None
