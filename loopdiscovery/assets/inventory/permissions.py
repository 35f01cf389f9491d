"""Deny rules written as `Tool(pattern)` in a list. Each is a Gate."""

from collections.abc import Callable, Iterator, Mapping

from msgspec import Struct

from loopdiscovery.assets.inventory.layout import Layout, Spot
from loopdiscovery.assets.inventory.loading import Loading, wired
from loopdiscovery.assets.inventory.sighting import Judge, Sighting, placed
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.syntax.node import Node

REFUSES = wired(Reason("inventory.refuses"))
ASKS = wired(Reason("inventory.asks"))


def root_glob(pattern: str) -> str:
    """As in a `.gitignore`, a pattern without a slash matches at any depth."""
    glob = pattern.removeprefix("./").lstrip("/")
    if not glob.strip("*"):
        return "**"
    glob = glob if "/" in pattern.rstrip("/") else f"**/{glob}"
    return glob + "**" if glob.endswith("/") else glob


class Permission(Struct, frozen=True):
    tool: str
    pattern: str
    siblings: list[str]  # the rules of the same list, as written


class DenyList(Struct, frozen=True):
    place: str
    keys: tuple[str, ...]
    actions: Mapping[str, str]  # what denying each tool denies: `run`, or `edit` and `read` with a space between
    veto: Callable[[Permission], Loading | None] = lambda rule: None
    file_fault: Judge = lambda spot: None
    effect: Loading = REFUSES
    glob: Callable[[str], str] = root_glob

    def __call__(self, layout: Layout) -> Iterator[Sighting]:
        for spot in layout.find(self.place):
            rules = spot.data if spot.is_ours else Node()
            for key in self.keys:
                rules = rules[key]
            fault, siblings = self.file_fault(spot) if rules else None, rules.texts
            for node in (node for node in rules if node.text):
                tool, _, pattern = node.text.strip().partition("(")
                rule = Permission(tool, pattern.removesuffix(")").strip(), siblings)
                denies = self._denied(rule) if self.effect is REFUSES else ()
                loading = fault or self.veto(rule) or self.effect
                yield deny_rule(spot, f"{self.keys[-1]} {node.text}", node.line, loading, denies)

    def _denied(self, rule: Permission) -> tuple[tuple[str, str], ...]:
        action = self.actions.get(rule.tool)
        if action == "run":
            return ((action, command_start(rule.pattern)),)
        if action is None or rule.pattern.startswith(("//", "~", "../", "!")):
            return ()
        return tuple((each, self.glob(rule.pattern)) for each in action.split())


def deny_rule(spot: Spot, name: str, line: int, loading: Loading, denies: tuple[tuple[str, str], ...]) -> Sighting:
    loading = placed(spot, loading)
    return Sighting(AssetKind.GATE, spot, name, loading, line, entry=name, can_block=loading.is_wired, denies=denies)


def command_start(pattern: str) -> str:
    return pattern.removesuffix(":*").rstrip("* ")
