"""The guides and the docs that they lead to, with the means to hold them against the repository."""

from functools import cached_property

from loopdiscovery.assets.docgraph.reach import Reach
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.claims.passages import Passage, passages_of
from loopdiscovery.guidance.drift.drift import Exposure
from loopdiscovery.guidance.drift.locator import Locator
from loopdiscovery.guidance.drift.pages import Page, current_pages
from loopdiscovery.model.findings import Withheld
from loopdiscovery.repo.history import History
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander


class Guides:
    def __init__(
        self, snapshot: Snapshot, expander: Expander, inventory: Inventory, reach: Reach, history: History | None
    ) -> None:
        self.snapshot = snapshot
        self.expander = expander
        self.inventory = inventory
        self.locator = Locator(snapshot, history)
        self.withheld: list[Withheld] = []  # each detector adds what it saw and excused
        self.pages = current_pages(snapshot, reach, self.withheld)
        # Further out, docs are mostly for the product's users, and name the paths and commands of their projects.
        self.near_pages: list[tuple[Page, list[Passage]]] = [
            (page, list(passages_of(snapshot.markdown(page.path))))
            for page in self.pages
            if page.guide or (page.exposure is Exposure.LINKED and page.doc.edges)
        ]

    @cached_property
    def tasks(self) -> set[tuple[str, str]]:
        """The runner and name of each task, outside templates and test inputs."""
        return {(task.runner, task.name) for task in self.expander.targets() if not is_specimen(task.path)}
