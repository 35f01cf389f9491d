"""The findings that a team has accepted for now. An entry has no line number, so it survives edits around it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from loopdiscovery.model.encoding import to_json_value
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.ids import short_id
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.stores.atomic import discard_drafts, write_atomically
from loopdiscovery.syntax.decoding import conflict_line
from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import Node, ParseError

BASELINE = ".loopdiscovery/baseline.json"
_VERSION = 1
_KEYS = ("rule", "path", "target", "checksum")
_REMEDY = "Restore the file, or delete it and run `loopdiscovery check --write-baseline`."


@dataclass(frozen=True, slots=True, order=True)
class Accepted:
    """One finding. Equal findings of one file have an entry each. `checksum` shows an entry that was edited by hand."""

    path: str
    rule: str
    target: str
    checksum: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Baseline:
    """The contents of `.loopdiscovery/baseline.json`."""

    schema_version: int
    findings: tuple[Accepted, ...]


def read_baseline(snapshot: Snapshot) -> list[tuple[Accepted, int]]:
    """Each entry, and its line."""
    if not snapshot.exists(BASELINE) and BASELINE not in snapshot.symlinks:
        return []
    text = snapshot.text(BASELINE)
    if text is None:
        raise LoopDiscoveryError(f"{BASELINE}: {snapshot.skip_reason(BASELINE) or 'it is not a file'}. {_REMEDY}")
    if line := conflict_line(text):
        raise LoopDiscoveryError(f"{BASELINE}:{line}: an unresolved merge conflict. Resolve it, or take either side.")
    try:
        return _entries(parse_jsonc(text))
    except ParseError as error:
        raise LoopDiscoveryError(f"{BASELINE}:{error.line}: {error.problem}. {_REMEDY}") from error


def write_baseline(root: Path, findings: Iterable[Finding]) -> None:
    """The caller has read the old one, so one that cannot be understood is never replaced."""
    file = root / BASELINE
    if not file.resolve().is_relative_to(root):
        raise LoopDiscoveryError(f"{BASELINE} leads out of the repository through a symlink, so it was not written.")
    entries = sorted(_accepted(finding.path, finding.rule.value, finding.target) for finding in findings)
    baseline = Baseline(schema_version=_VERSION, findings=tuple(entries))
    discard_drafts(file)
    write_atomically(file, json.dumps(to_json_value(baseline), indent=2) + "\n")


def _entries(document: Node) -> list[tuple[Accepted, int]]:
    version = document["schemaVersion"]
    if version.text.isdecimal() and version.text.lstrip("0") not in ("", str(_VERSION)):
        raise LoopDiscoveryError(
            f"{BASELINE}:{version.line}: a newer loopdiscovery wrote it, in format {version.text}. Upgrade to read it."
        )
    _require_keys(document, ("schemaVersion", "findings"))
    if version.text != str(_VERSION) or not document["findings"].is_list:
        raise ParseError(f"`schemaVersion` must be {_VERSION}, and `findings` a list", version.line)
    return [(_entry(node), node.line) for node in document["findings"]]


def _entry(node: Node) -> Accepted:
    _require_keys(node, _KEYS)
    entry = _accepted(node["path"].text, node["rule"].text, node["target"].text)
    if entry.checksum != node["checksum"].text:
        raise ParseError("this entry was edited by hand, as its checksum shows", node.line)
    return entry


def _require_keys(node: Node, keys: tuple[str, ...]) -> None:
    for key, item in node.items():
        if key not in keys:
            raise ParseError(f"`{key[:40]}` is not a key of a baseline", item.line)
    for key in keys:
        if key not in node:
            raise ParseError(f"`{key}` is missing", node.line)


def _accepted(path: str, rule: str, target: str) -> Accepted:
    return Accepted(path, rule, target, short_id(rule, path, target))
