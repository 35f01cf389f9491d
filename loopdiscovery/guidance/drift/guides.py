"""The guides and the docs that they lead to, with the means to hold them against the repository."""

from collections import defaultdict
from functools import cache, cached_property

from loopdiscovery.assets.docgraph.reach import Reach
from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.passages import Passage, passages_of
from loopdiscovery.guidance.drift.code_search import MOST_FILES, MOST_FILES_WITH_HISTORY, CodeSearch
from loopdiscovery.guidance.drift.drift import Exposure
from loopdiscovery.guidance.drift.locator import Locator
from loopdiscovery.guidance.drift.pages import Page, current_pages
from loopdiscovery.model.findings import Withheld
from loopdiscovery.repo.history import History
from loopdiscovery.repo.removals import Removals
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.command import Target
from loopdiscovery.tools.expander import Expander


class Guides:
    def __init__(
        self,
        snapshot: Snapshot,
        expander: Expander,
        gates: Gates,
        inventory: Inventory,
        reach: Reach,
        removals: Removals | None,
        history: History | None,
    ) -> None:
        self.snapshot = snapshot
        self.expander = expander
        self.gates = gates
        self.inventory = inventory
        self.removals = removals
        self.history = history
        self.code = CodeSearch(snapshot, MOST_FILES_WITH_HISTORY if history else MOST_FILES)
        self.locator = Locator(snapshot, removals)
        self.withheld: list[Withheld] = []  # each detector adds what it saw and excused
        self.pages = current_pages(snapshot, reach, self.withheld)
        passages = cache(lambda markdown: list(passages_of(markdown)))
        # Further out, docs are mostly for the product's users, and name the paths and commands of their projects.
        self.near_pages: list[tuple[Page, list[Passage]]] = [
            (page, passages(snapshot.markdown(page.path)))
            for page in self.pages
            if page.guide or (page.exposure is Exposure.LINKED and page.doc.edges)
        ]
        self.rules = [(page, own) for page, own in self.near_pages if page.is_rule]

    @cached_property
    def tasks(self) -> dict[tuple[str, str], list[Target]]:
        """By runner and name, outside templates and test inputs."""
        tasks = defaultdict(list)
        for task in self.expander.targets():
            if not is_specimen(task.path):
                tasks[task.runner, task.name].append(task)
        return dict(tasks)

    def holds(self, claim: Claim) -> bool:
        """Whether the text means it as a fact of this project. If not, it is noted as withheld."""
        if claim.stance is not Stance.ASSERTS:
            self.withheld.append(claim.withheld(claim.excuse))
        return claim.stance is Stance.ASSERTS
