"""Hooks that a file declares, one asset for each handler."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from loopdiscovery.assets.inventory.hooks.blocking import can_block, is_idle_without_input, refuses_in_vain, unset_input
from loopdiscovery.assets.inventory.hooks.dialect import Dialect, Handler, handlers_in
from loopdiscovery.assets.inventory.hooks.invocation import read_invocation
from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, Status, dead, off, wired
from loopdiscovery.assets.inventory.sighting import Firing, Judge, Sighting, placed
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.plain_text import shorten

_SWITCHES = ("disabled", "enabled", "notifications", "state")  # keys that hosts keep among the events
_RUNS = {True: "inventory.hook-blocks", False: "inventory.hook-cannot-block", None: "inventory.hook-may-block"}


class HookFile(Struct, frozen=True):
    """A file, or a folder of JSON files, with a `hooks` key."""

    place: str
    dialect: Dialect
    file_fault: Judge = lambda spot: None

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for found in layout.find(self.place):
            is_folder = layout.snapshot.is_dir(found.path)
            for spot in found.walk() if is_folder else [found]:
                if not is_folder or (spot.path.endswith(".json") and "/" not in spot.inner):
                    yield from self._read(spot)

    def _read(self, spot: Spot) -> Iterator[Sighting]:
        if not spot.is_ours or (not spot.data and spot.snapshot.skip_reason(spot.path)):
            yield from self._unread(spot)
            return
        events, fault = spot.data["hooks"], self.file_fault(spot)
        unwrapped = {event: node for event, node in spot.data.items() if event in self.dialect.events}
        if unwrapped and not events:
            events = Node(unwrapped)
            fault = dead(Reason("inventory.events-unwrapped"), file_line=spot.data.line)
        handlers = (handler for handler in handlers_in(spot, events) if handler.event not in _SWITCHES)
        yield from sight_handlers(handlers, self.dialect, fault)

    def _unread(self, spot: Spot) -> Iterator[Sighting]:
        if "hooks" in spot.path or "hooks" in spot.text:
            reason = Reason("inventory.unread", problem=spot.snapshot.skip_reason(spot.path))
            is_sure = self.dialect.is_confirmed and spot.is_surely_malformed
            loading = (self.file_fault(spot) or dead(reason, file_line=1)) if is_sure else off(reason)
            yield Sighting(AssetKind.HOOK, spot, basename(spot.path), placed(spot, loading))


def sight_handlers(
    handlers: Iterable[Handler], dialect: Dialect, fault: Loading | None = None, plugin_root: str | None = None
) -> Iterator[Sighting]:
    for number, handler in enumerate(handlers):
        invocation = read_invocation(handler, dialect, plugin_root)
        loading = fault or dialect.fault(handler) or invocation.fault
        blocks = False if loading else can_block(handler, dialect, invocation)
        if loading is None and (variable := unset_input(handler, dialect, invocation)):
            blind = Reason("inventory.input-unset", variable=variable)
            is_useless = blocks or is_idle_without_input(handler, dialect, invocation)
            loading, blocks = dead(blind) if is_useless else wired(blind), False
        if loading is None and not blocks and refuses_in_vain(handler, dialect, invocation):
            loading = replace(wired(Reason("inventory.exits-1")), warns=True)
        if loading is None:
            loading = wired(Reason(_RUNS[blocks], event=handler.event, caveat=invocation.caveat))
        elif loading.status is Status.DEAD and not dialect.is_confirmed:
            loading = replace(loading, status=Status.OFF)
        elif loading.status is Status.CONDITIONAL:
            blocks = None
        firing = Firing(
            event=handler.event,
            matcher=handler.matcher,
            command=handler.command.text,
            scripts=invocation.scripts,
            leaves=invocation.leaves,
            guards_edits=dialect.guards_edits(handler),
        )
        name = shorten(
            f"{handler.event}: {basename(''.join(invocation.scripts[:1])) or firing.command or handler.type}"
        )
        loading, line = placed(handler.spot, loading), handler.command.line
        yield Sighting(AssetKind.HOOK, handler.spot, name, loading, line, str(number), can_block=blocks, firing=firing)
