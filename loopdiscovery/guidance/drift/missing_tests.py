"""`stale-command`: a Rule runs one pytest test by name, and its file has no such test.

Many such names are invented. One that shares a word with a real test of the file was meant to be real.
"""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.claims.cited_paths import is_made_up
from loopdiscovery.guidance.claims.stances import task_claim
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule, Severity
from loopdiscovery.repo.paths import under

_NODE = re.compile(r"(?<![^\s\"'])([\w./-]++)(?<=\.py)::(?:Test\w++::)?(test_\w++)(?![^\s\"'\[])")
_INHERITS_TESTS = re.compile(r"(?m)^class \w++\((?!(?:unittest\.)?TestCase\))|import \*")
_STANDS_IN = re.compile(r"_(?:func|function|method|case|something|feature)$")


def detect(guides: Guides) -> Iterator[Drift]:
    for page, passages in guides.rules:
        for passage in passages:
            if "::" not in passage.text or "pytest " not in passage.text or not (node := _NODE.search(passage.text)):
                continue
            path, name = under(page.scope, node[1]), node[2]
            text = guides.snapshot.text(path) if guides.snapshot.is_file(path) else None
            if not text or re.search(rf"\b{name}\b", text) or _INHERITS_TESTS.search(text):
                continue
            words = {word for test in re.findall(r"def test_(\w++)", text) for word in test.split("_") if word[3:]}
            if is_made_up(name) or _STANDS_IN.search(name) or words.isdisjoint(name.split("_")):
                continue
            if guides.holds(task_claim(page.path, passage)):
                message = Reason("drift.no-such-task", command=passage.text, path=path, name=name)
                finding = new_finding(FindingRule.STALE_COMMAND, page.path, passage.line_of(name), node[0], message)
                finding = replace(finding, severity=Severity.WARNING)
                yield Drift(finding=finding, exposure=page.exposure, cause=f"test {name}")
