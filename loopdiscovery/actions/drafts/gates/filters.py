"""Widen a path filter to the files that a duty covers."""

import re
from collections.abc import Iterator

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.editing import yaml
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.globs import is_glob
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.yaml import parse_yaml


def widen(patch: Patch, part: Part, survey: Survey) -> None:
    """Every copy of the list is widened, as for `push` and `pull_request`."""
    assert part.fault_at is not None and part.gate is not None
    document = patch.edit(part.fault_at.path)
    lists = list(_lists(document))
    own = next((node for node in lists if node.line == part.fault_at.line), None)
    if own is None:
        raise NoDraftError(Reason("draft.odd-filter", place=part.fault_at))
    everything = "**/*" if part.gate.system == "gitlab-ci" else "**"
    globs = [glob for path in part.missed for glob in _globs(path, everything, part, survey.snapshot)]
    if any("{{" in glob for glob in globs):
        raise NoDraftError(Reason("draft.template-path"))
    copies = {list(node)[-1].line: node for node in lists if node.plain() == own.plain()}
    for node in copies.values():
        if "ignore" in document[node.line].partition(":")[0]:
            _stop_ignoring(document, node, globs)
        else:
            yaml.add_texts(document, node, [glob for glob in dict.fromkeys(globs) if glob not in node.texts])


def _lists(document: Document) -> Iterator[Node]:
    """Also those in the YAML that an action takes as its `filters` input."""
    for node in yaml.walk(yaml.read(document)):
        inner = node["filters"]
        nested = yaml.walk(parse_yaml(inner.text, inner.text_line)) if ":" in inner.text else ()
        yield from (each for each in (node, *nested) if each.is_list and each.texts)


def _globs(path: str, everything: str, part: Part, snapshot: Snapshot) -> list[str]:
    if not isinstance(path, Reason):  # which stands for all that the tool reads, when the duty names no path
        if snapshot.is_dir(path):
            return [f"{path.rstrip('/')}/{everything}"]
        if snapshot.is_file(path) or is_glob(path):
            return [path]
    suffixes = part.leaf.use.entry.suffixes.split()
    return [f"**/*{suffix}" for suffix in suffixes if any(file.endswith(suffix) for file in snapshot.files)]


def _stop_ignoring(document: Document, node: Node, globs: list[str]) -> None:
    items = [item for item in node if item.text in globs and re.match(r"\s*- ", document[item.line])]
    if not items:
        raise NoDraftError(Reason("draft.wide-ignore", place=Place(document.path, node.line)))
    for item in items:
        document.delete(item.line)
    if len(items) == len(node.texts):
        document.delete(node.line)
