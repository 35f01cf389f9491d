"""From rows to a fleet, whether this run made them or earlier runs saved them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from statistics import median_low

import msgspec

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.fleet import Fault, Fleet, FleetRow, SharedFault
from loopdiscovery.syntax.given_file import read_given

MAX_SHARED = 3
_MOST_MEGABYTES = 256


def fleet_of(rows: Iterable[FleetRow], *, has_policy: bool) -> Fleet:
    ordered = sorted(rows, key=lambda row: (row.name.lower(), row.name))
    holders: dict[str, list[tuple[str, Fault]]] = defaultdict(list)
    for row in ordered:
        for fault in row.faults:
            holders[fault.signature].append((row.name, fault))
    # The dearest kind first, as for handoffs: dead links are everywhere, and would otherwise always lead.
    several = sorted(
        (found for found in holders.values() if len(found) > 1),
        key=lambda found: (median_low(fault.tier for _, fault in found), -len(found), found[0][1].signature),
    )
    shared = (
        SharedFault(signature=found[0][1].signature, title=found[0][1].title, repositories=tuple(dict(found)))
        for found in several[:MAX_SHARED]
    )
    return Fleet(repositories=tuple(ordered), shared=tuple(shared), has_policy=has_policy)


def merged(files: Iterable[str]) -> Fleet:
    """Of two rows with one name the later is kept, unless it is an error and the earlier is not."""
    shards = [_saved(name) for name in files]
    if len({shard.has_policy for shard in shards}) > 1:
        raise LoopDiscoveryError("--merge: only some of these files were made with --policy. Make them all alike.")
    rows: dict[str, FleetRow] = {}
    for row in (row for shard in shards for row in shard.repositories):
        if not (row.error and row.name in rows):
            rows[row.name] = row
    return fleet_of(rows.values(), has_policy=shards[0].has_policy)


def _saved(name: str) -> Fleet:
    text = read_given(name, "--merge", _MOST_MEGABYTES)
    try:
        fields = json.loads(text, object_hook=lambda given: {_snake_case(key): value for key, value in given.items()})
        if isinstance(fields, dict) and fields.get("schema_version", 1) != 1:
            raise LoopDiscoveryError(f"--merge {name}: it was written by a newer loopdiscovery. Upgrade to read it.")
        return msgspec.convert(fields, Fleet)
    except (ValueError, RecursionError) as error:
        raise LoopDiscoveryError(f"--merge {name}: not the JSON of `fleet`: {error}.") from error


@cache
def _snake_case(name: str) -> str:
    return re.sub("([A-Z])", r"_\1", name).lower()
