"""Contracts as the TOML that would declare them."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from itertools import groupby

import tomlkit

from loopdiscovery.model.encoding import kebab_case
from loopdiscovery.repo.settings.contracts import Contract
from loopdiscovery.repo.settings.entry import PYPROJECT
from loopdiscovery.repo.settings.records import VERSION


def settings_toml(contracts: Iterable[Contract], existing_file: str | None, comment: Callable[[str], str]) -> str:
    """A whole settings file or, where there is one already, tables to add at its end. Each kind gets a `comment`."""
    prefix = "tool.loopdiscovery." if existing_file == PYPROJECT else ""
    head = "" if existing_file else f"# What `loopdiscovery check` holds this repository to.\nversion = {VERSION}\n"
    kinds = groupby(contracts, key=lambda contract: contract.kind)
    tables = (f"\n# {comment(kind)}\n" + "\n".join(_table(one, prefix) for one in group) for kind, group in kinds)
    return head + "".join(tables)


def _table(contract: Contract, prefix: str) -> str:
    values = ((field.name, getattr(contract, field.name)) for field in fields(contract) if not field.metadata)
    pairs = tomlkit.dumps({kebab_case(name): value for name, value in values if value})
    return f"[[{prefix}contracts.{contract.kind}]]\n{pairs}"
