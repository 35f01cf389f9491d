"""The faults that the snapshot's lenient JSON reader forgives and a host does not."""

import json
import re

from loopdiscovery.assets.inventory.layout import Spot
from loopdiscovery.assets.inventory.loading import Loading, void_file
from loopdiscovery.model.reasons import Reason

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL)


def json_fault(spot: Spot, *, allows_comments: bool = False) -> Loading | None:
    text = spot.text
    if allows_comments:
        text = _STRING_OR_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    try:
        json.loads(text or "{}")
    except json.JSONDecodeError as error:
        return void_file(_cause(text, error), error.lineno)
    except (RecursionError, ValueError):
        return None  # past this parser's limits, which says nothing of the host's
    return None


def _cause(text: str, error: json.JSONDecodeError) -> Reason:
    if text.startswith(("//", "/*"), error.pos):
        return Reason("inventory.json-comment")
    closes_after_a_comma = text.startswith(("]", "}"), error.pos) and text[: error.pos].rstrip().endswith(",")
    if closes_after_a_comma or "trailing comma" in error.msg:  # Python says so itself from 3.13
        return Reason("inventory.json-trailing-comma")
    return Reason("inventory.json-invalid")
