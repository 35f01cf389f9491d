"""Print the JSON Schema of an output or an input.

example:
  loopdiscovery schema discover > discover.schema.json
"""

import argparse
from importlib import import_module

from loopdiscovery.cli.output import emit
from loopdiscovery.model.schema import json_schema
from loopdiscovery.output.json import render_json

_OUTPUTS = {
    "candidate": "model.candidates.Candidate",
    "check": "model.check.CheckReport",
    "discover": "model.reports.Discovery",
    "episode-list": "sources.sessions.records.EpisodeList",
    "explain": "model.reports.Explanation",
    "fleet": "model.fleet.Fleet",
    "gates": "model.reports.CheckList",
    "graph": "model.graph.DocGraph",
    "inventory": "model.reports.AssetList",
    "ledger": "model.ledger.LedgerReport",
    "memory": "stores.memory.entry.MemoryReport",
    "packet": "model.reviews.Packet",
}
_INPUTS = {
    "decisions": "model.reviews.Decisions",
    "reviews": "model.reviews.ReviewFile",
    "baseline": "stores.baseline.Baseline",
    "episodes": "sources.sessions.episode.Episode",
    "records": "sources.sessions.episode.Episode",
    "settings": "repo.settings.records.Settings",
    "policy": "repo.settings.policy.Policy",
    "ledger-file": "model.ledger.Ledger",
}
# Feedback keeps its own format's names, so its schemas are not derived like the rest.
_FEEDBACK = ("feedback", "feedback-event")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", choices=[*_OUTPUTS, *_INPUTS, *_FEEDBACK], help="one of %(choices)s")


def run(args: argparse.Namespace) -> int:
    if args.name in _FEEDBACK:
        from loopdiscovery.stores.feedback.schemas import event_schema, summary_schema

        emit(render_json(summary_schema() if args.name == "feedback" else event_schema()), "json")
        return 0
    module, _, name = (_OUTPUTS | _INPUTS)[args.name].rpartition(".")
    record_type = getattr(import_module(f"loopdiscovery.{module}"), name)
    emit(
        render_json(
            json_schema(record_type, is_input=args.name in _INPUTS, is_toml=args.name in ("settings", "policy"))
        ),
        "json",
    )
    return 0
