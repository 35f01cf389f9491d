"""The first stages of a Survey. `graph` needs no more, and so imports none of the rest."""

from functools import cached_property

from loopdiscovery.assets.gates.gate import Gates
from loopdiscovery.assets.gates.registry import find_gates
from loopdiscovery.assets.inventory.collect import take_inventory
from loopdiscovery.assets.inventory.records import Inventory
from loopdiscovery.repo.settings.reader import read_settings
from loopdiscovery.repo.settings.records import Settings
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander


class AssetSurvey:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.snapshot)

    @cached_property
    def expander(self) -> Expander:
        return Expander(self.snapshot)

    @cached_property
    def gates(self) -> Gates:
        return find_gates(self.snapshot, self.expander, self.settings.excludes)

    @cached_property
    def inventory(self) -> Inventory:
        return take_inventory(self.snapshot, self.expander, self.gates, self.settings)
