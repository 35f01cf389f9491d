"""Any report as JSON."""

import json

from loopdiscovery.model.encoding import to_json_value


def render_json(report: object) -> str:
    # ASCII, so that a name with bytes that are not UTF-8 cannot break the stream.
    return json.dumps(to_json_value(report), indent=2) + "\n"
