"""SARIF 2.1.0, for code scanning."""

import re
from urllib.parse import quote

from loopdiscovery.model.check import CheckFinding, CheckReport
from loopdiscovery.model.findings import default_severity
from loopdiscovery.model.version import VERSION
from loopdiscovery.model.words import FindingRule
from loopdiscovery.output.check import phrases
from loopdiscovery.output.check.rules import RULES
from loopdiscovery.output.json import render_json
from loopdiscovery.syntax.plain_text import printable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def check_sarif(report: CheckReport) -> str:
    notices = [
        *(f"{label}: {text}" for label, text in phrases.summary_fields(report)),
        *report.notices,
        *(f"skipped {file.path}: {file.reason}" for file in report.skipped),
    ]
    invocation = {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "note", "message": _message(notice)} for notice in notices],
    }
    run = {
        "tool": {"driver": {"name": "loopdiscovery", "version": VERSION, "rules": list(map(_rule, RULES))}},
        "invocations": [invocation],
        "results": list(map(_result, report.findings)),
    }
    return render_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: FindingRule) -> dict[str, object]:
    text = RULES[rule]
    return {
        "id": rule,
        "shortDescription": {"text": text.summary},
        "fullDescription": {"text": text.meaning},
        "help": {"text": text.remedy},
        "defaultConfiguration": {"level": default_severity(rule)},
    }


def _result(finding: CheckFinding) -> dict[str, object]:
    file = {"uri": quote(finding.path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        "message": _message(phrases.advice(finding)),
        "locations": [{"physicalLocation": {"artifactLocation": file, "region": {"startLine": finding.line}}}],
        "partialFingerprints": {"loopdiscovery/v1": finding.fingerprint},
    }


def _message(text: str) -> dict[str, str]:
    """In SARIF, brackets would make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)))}
