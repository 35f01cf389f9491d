"""Any report as JSON."""

import dataclasses
import json
from typing import Any

from loopdiscovery.model.encoding import ONLY_WITH_ALL, camel_case, to_json_value


def render_json(report: object) -> str:
    # ASCII, so that a name with bytes that are not UTF-8 cannot break the stream.
    return json.dumps(to_json_value(report), indent=2) + "\n"


def in_brief(report: Any) -> dict[str, object]:
    """A report without the fields that only `--all` shows."""
    fields = (field.name for field in dataclasses.fields(report) if field.metadata != ONLY_WITH_ALL)
    return {camel_case(name): getattr(report, name) for name in fields}
