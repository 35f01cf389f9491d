"""From TOML to the settings' records. Nothing is guessed: what does not fit is an error at its line."""

from contextlib import suppress
from datetime import date
from typing import Any, TypeVar

from loopdiscovery.model.encoding import kebab_case
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import join
from loopdiscovery.repo.settings.entry import RootPath
from loopdiscovery.repo.settings.records import VERSION
from loopdiscovery.syntax.node import Node
from loopdiscovery.syntax.validation import InvalidFieldError, Steps, Validator, expected, line_at

_Entry = TypeVar("_Entry")


def settings_from(path: str, table: Node, record_type: type[_Entry]) -> _Entry:
    try:
        if "version" in table and table["version"].text != str(VERSION):
            raise InvalidFieldError(("version",), f"must be {VERSION} for this release. Upgrade loopdiscovery")
        return _SettingsValidator(path, table).record(record_type, table.plain(), ())
    except InvalidFieldError as error:
        raise LoopDiscoveryError(f"{path}:{error.line_in(table)}: {error}.") from error


class _SettingsValidator(Validator):
    """Adds paths and dates, and gives each entry its place."""

    def __init__(self, path: str, table: Node) -> None:
        super().__init__(refuses_unknown=True, exactly=kebab_case)
        self._path, self._table = path, table

    def build(self, record_type: type[_Entry], given: dict[str, object], steps: Steps) -> _Entry:
        try:
            return super().build(record_type, given | {"place": Place(self._path, line_at(self._table, steps))}, steps)
        except ValueError as error:
            raise InvalidFieldError(steps, f"cannot be used: {error}") from error

    def value(self, hint: Any, value: object, steps: Steps) -> object:
        if hint not in (str, RootPath, date):
            return super().value(hint, value, steps)
        text = str(super().value(str, value, steps))
        if not text.strip():
            raise InvalidFieldError(steps, "is empty")
        if hint is RootPath:
            if path := join("", text.replace("\\", "/").lstrip("/")):
                return path
            raise expected("a path below the repository's root", text, steps)
        if hint is date:
            with suppress(ValueError):
                return date.fromisoformat(text[:10])
            raise expected("a date such as 2027-03-31", text, steps)
        return text
