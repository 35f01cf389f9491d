"""Shared assets that one host misses, where the project plainly set out to give them to it. Each is a warning."""

from collections import defaultdict
from collections.abc import Iterator

from loopdiscovery.assets.inventory.hosts.registry import HOSTS, home_of
from loopdiscovery.assets.inventory.merge import Item
from loopdiscovery.assets.references.imports import find_imports
from loopdiscovery.model.findings import Finding, new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, FindingRule, Origin, Severity
from loopdiscovery.repo.paths import basename, parent
from loopdiscovery.repo.snapshot import Snapshot

_LINKED_FOR_EACH_LEFT_OUT = 3  # with fewer links, someone may have picked them
_MAX_STUB_LINES = 5  # of prose; a longer file is a guide of its own, which may refer to another


def find_left_out(snapshot: Snapshot, items: list[Item]) -> Iterator[Finding]:
    ours = [item for item in items if item.origin is Origin.PROJECT]
    for finding in (*_without_a_link(snapshot, ours), *_only_mentioned(snapshot, ours)):
        yield replace(finding, severity=Severity.WARNING)


def _without_a_link(snapshot: Snapshot, items: list[Item]) -> Iterator[Finding]:
    """A host's folder links to nearly all the assets of a shared folder, one by one."""
    by_entry = {item.path.removesuffix("/SKILL.md"): item for item in items if not item.deciding.entry}
    linked: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for link in snapshot.symlinks:
        real = snapshot.resolve(link) or ""
        if real in by_entry and real.startswith(".") and link.startswith(".") and not home_of(real):
            linked[parent(link), parent(real)].add(real)
    for (folder, shared), entries in sorted(linked.items()):
        if not (host := home_of(folder)):
            continue
        there = {name.partition(".")[0] for name in snapshot.children(folder)}
        others = [entry for entry in by_entry if parent(entry) == shared and entry not in entries]
        missed = [entry for entry in others if basename(entry).partition(".")[0] not in there]
        for entry in missed if len(missed) * _LINKED_FOR_EACH_LEFT_OUT <= len(entries) else ():
            item, link = by_entry[entry], f"{folder}/{basename(entry)}"
            is_loaded = host in item.by_host and item.by_host[host].loading.is_wired
            is_for_a_host = any(other.partition("-")[0] in basename(entry).split("-") for other in HOSTS)
            has_twin = any(_is_twin(other, item, host) for other in items)
            if not (is_loaded or is_for_a_host or has_twin or snapshot.is_ignored(link)):
                target = "../" * link.count("/") + entry
                facts = {"host": HOSTS[host].name, "folder": folder, "count": len(entries), "shared": shared}
                message = Reason("inventory.not-linked", **facts, link=link, target=target)
                yield new_finding(FindingRule.UNWIRED_ASSET, item.path, 1, link, message)


def _is_twin(other: Item, item: Item, host: str) -> bool:
    """The host has it in another form, such as a command."""
    return other.deciding.name == item.deciding.name and home_of(other.path) == host


def _only_mentioned(snapshot: Snapshot, items: list[Item]) -> Iterator[Finding]:
    """A CLAUDE.md that says little more than "see AGENTS.md", and so keeps that from loading."""
    guide = next((item for item in items if item.path == "AGENTS.md" and item.deciding.kind is AssetKind.RULE), None)
    found = guide.by_host.get("claude-code") if guide else None
    if not found or found.loading.reason.code != "inventory.replaced-unimported":
        return
    stub = snapshot.resolve(found.loading.reason.args["other"]) or ""
    prose = _prose(snapshot, stub)
    mentions = [number for number, line in prose.items() if "AGENTS.md" in line]
    if not mentions or not len(prose) <= _MAX_STUB_LINES < len(_prose(snapshot, "AGENTS.md")):
        return
    # A mistyped import is a broken link, and a Hook may print the guide when a session starts.
    hooks = (item.deciding.firing for item in items if item.deciding.firing)
    is_printed = any(
        "AGENTS.md" in text for one in hooks for text in (one.command, *map(snapshot.text, one.scripts)) if text
    )
    if not is_printed and not find_imports(snapshot.markdown(stub)):
        message = Reason("inventory.stub-only", path=stub, line="@" + "../" * stub.count("/") + "AGENTS.md")
        yield new_finding(FindingRule.UNWIRED_ASSET, stub, mentions[0], "AGENTS.md", message)


def _prose(snapshot: Snapshot, path: str) -> dict[int, str]:
    lines = enumerate((snapshot.text(path) or "").split("\n"), 1)
    return {number: line for number, line in lines if line.strip() and not line.startswith("#")}
