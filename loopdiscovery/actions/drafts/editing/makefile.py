"""Additions to a Makefile."""

import re
from collections.abc import Sequence

from loopdiscovery.syntax.editing.document import Document


def add_target(document: Document, name: str, commands: Sequence[str], summary: str) -> None:
    """At the end, so that the default goal stays. It has a `##` line for `make help` if other targets do."""
    prefix = re.search(r"(?m)^\.RECIPEPREFIX *[:+]?= *(\S)", document.text)
    has_help = re.search(r"(?m)^[\w.-]++:[^\n#]*+## ", document.text)
    recipe = [(f"{prefix[1]} " if prefix else "\t") + command.replace("$", "$$") for command in commands]
    rule = f"{name}: ## {summary}" if has_help else f"{name}:"
    phony = _phony_lines(document)
    if len(phony) == 1 and _join(document, phony[0], name):
        document.append([rule, *recipe], set_apart=True)
    else:
        document.append([f".PHONY: {name}", rule, *recipe], set_apart=True)


def make_phony(document: Document, name: str) -> None:
    if not any(_join(document, number, name) for number in _phony_lines(document)[:1]):
        document.append([f".PHONY: {name}"], set_apart=True)


def _phony_lines(document: Document) -> list[int]:
    return [number for number, line in enumerate(document.lines, 1) if line.startswith(".PHONY:")]


def _join(document: Document, number: int, name: str) -> bool:
    if "#" in document[number] or document[number].endswith("\\"):
        return False
    document[number] = f"{document[number].rstrip()} {name}"
    return True
