"""JSON Schemas of a stored event and of the summary."""

import msgspec

from loopdiscovery.model.schema import Schema
from loopdiscovery.stores.feedback.rates import RATES, Rate
from loopdiscovery.stores.feedback.reading import Event
from loopdiscovery.stores.feedback.vocabulary import Cause, Outcome

_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
_COUNT = {"type": "integer", "minimum": 0}
_TOTALS = ("schema_version", "task_denominator", "insufficient_evidence", "tasks_without_start", "damaged_lines")


def event_schema() -> Schema:
    return _DIALECT | msgspec.json.schema(Event)


def summary_schema() -> Schema:
    """Also that of an export, which has two more fields."""
    schema = _record(
        **dict.fromkeys(_TOTALS, _COUNT),
        **dict.fromkeys(("outcomes", "inferred_outcomes", "manual_verdicts"), _counts_by(list(Outcome))),
        **{name: {"type": ["number", "null"]} for name in RATES},
        rates=_record(**dict.fromkeys(RATES, _record(**dict.fromkeys(Rate._fields, _COUNT)))),
        negative_cause_counts=_counts_by(list(Cause)),
        priority_causes={"type": "array", "items": _record(cause={"enum": list(Cause)}, count=_COUNT)},
    )
    schema["properties"] |= {"export_scope": {"type": "string"}, "central_aggregation_opt_in": {"type": "boolean"}}
    return _DIALECT | schema


def _record(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields)}


def _counts_by(words: list[str]) -> Schema:
    return {"type": "object", "propertyNames": {"enum": words}, "additionalProperties": _COUNT}
