"""Say what a finding means and how to mend it. Without NAME, list every rule with its default severity.

example:
  loopdiscovery rules unwired-asset
"""

import argparse
from dataclasses import asdict

from loopdiscovery.cli.options import add_format
from loopdiscovery.cli.output import emit
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.findings import default_severity
from loopdiscovery.model.words import FindingRule
from loopdiscovery.output.check.rules import RULES
from loopdiscovery.syntax.plain_text import did_you_mean


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a rule, such as broken-link")
    add_format(parser, "text", "json")


def run(args: argparse.Namespace) -> int:
    chosen = None if args.name is None else _rule(args.name)
    if args.format == "json":
        from loopdiscovery.output.json import render_json

        names = [chosen] if chosen else RULES
        rules = [{"name": name, "severity": default_severity(name), **asdict(RULES[name])} for name in names]
        emit(render_json({"schemaVersion": 1, "rules": rules}), "json")
    else:
        from loopdiscovery.output.check.text import rule_text, rules_text

        emit(rule_text(chosen) if chosen else rules_text())
    return 0


def _rule(name: str) -> FindingRule:
    if name.lower() not in RULES:
        remedy = did_you_mean(name, RULES) or "`loopdiscovery rules` lists them."
        raise LoopDiscoveryError(f"`{name}` is not a rule. {remedy}")
    return FindingRule(name.lower())
