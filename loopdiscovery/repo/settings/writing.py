"""Contracts as the TOML that would declare them."""

from collections.abc import Iterable
from dataclasses import fields

import tomlkit

from loopdiscovery.model.encoding import kebab_case
from loopdiscovery.repo.settings.contracts import Contract
from loopdiscovery.repo.settings.entry import PYPROJECT
from loopdiscovery.repo.settings.records import VERSION


def settings_toml(contracts: Iterable[Contract], existing_file: str | None) -> str:
    """A whole settings file or, where there is one already, tables to add at its end."""
    prefix = "tool.loopdiscovery." if existing_file == PYPROJECT else ""
    head = "" if existing_file else f"# What `loopdiscovery check` holds this repository to.\nversion = {VERSION}\n"
    return head + "".join(f"\n{_table(contract, prefix)}" for contract in contracts)


def _table(contract: Contract, prefix: str) -> str:
    values = ((field.name, getattr(contract, field.name)) for field in fields(contract) if not field.metadata)
    pairs = tomlkit.dumps({kebab_case(name): value for name, value in values if value})
    return f"[[{prefix}contracts.{contract.kind}]]\n{pairs}"
