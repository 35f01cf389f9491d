"""MCP servers, one asset for each entry of a host's file."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, dead, off, wired
from loopdiscovery.assets.inventory.sighting import Sighting, placed
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import basename
from loopdiscovery.syntax.node import Node

_KEYS = ("mcpServers", "servers", "mcp_servers", "mcp")
_ADDRESSES = ("command", "url", "httpUrl", "serverUrl", "tcp")


def _no_veto(spot: Spot, name: str, server: Node) -> Loading | None:
    return None


class Servers(Struct, frozen=True):
    place: str
    key: str
    veto: Callable[[Spot, str, Node], Loading | None] = _no_veto
    takes_bare_map: bool = False
    is_confirmed: bool = True  # the vendor documents the file and its key

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for spot in layout.find(self.place):
            if not spot.is_ours or (not spot.data and layout.snapshot.skip_reason(spot.path)):
                yield from self._unread(spot)
                continue
            for key, name, server in self._entries(spot.data):
                loading = placed(spot, self._judged(spot, key, name, server))
                yield Sighting(AssetKind.MCP, spot, name, loading, server.line, entry=name)

    def _entries(self, data: Node) -> Iterator[tuple[str, str, Node]]:
        maps = [(key, data[key]) for key in _KEYS if key in data]
        if not maps and self.takes_bare_map:
            maps = [(self.key, data)]
        for key, servers in maps:
            for name, server in servers.items():
                if any(address in server for address in _ADDRESSES):
                    yield key, name, server

    def _judged(self, spot: Spot, key: str, name: str, server: Node) -> Loading:
        if key != self.key:
            reason = Reason("inventory.server-wrong-key", wanted=self.key, key=key)
            is_sure = self.is_confirmed and name not in spot.data[self.key]
            return dead(reason, file_line=spot.data[key].line) if is_sure else off(reason)
        if server["enabled"].is_false or server["disabled"].is_true:
            return off(Reason("inventory.server-disabled"))
        return self.veto(spot, name, server) or wired(Reason("inventory.server-starts"))

    def _unread(self, spot: Spot) -> Iterator[Sighting]:
        if "mcp" in basename(spot.path) or (spot.is_ours and self.key in spot.text):
            reason = Reason("inventory.unread", problem=spot.snapshot.skip_reason(spot.path))
            is_sure = self.is_confirmed and spot.is_surely_malformed
            loading = dead(reason, file_line=1) if is_sure else off(reason)
            yield Sighting(AssetKind.MCP, spot, basename(spot.path), placed(spot, loading))
