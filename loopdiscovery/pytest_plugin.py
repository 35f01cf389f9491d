"""The pytest plugin: a `loopdiscovery_report` fixture and, on request, one test for each contract.

pytest loads it into every suite that has the package installed, so it imports the product only when it is used.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from loopdiscovery.model.check import CheckReport

_NAME = "loopdiscovery"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup(_NAME)
    as_tests = "add a test for each loopdiscovery contract, and one for the other findings"
    group.addoption("--loopdiscovery", action="store_true", help=as_tests)
    group.addoption("--loopdiscovery-base", metavar="REV", help="report only what became worse since REV")
    parser.addini(_NAME, as_tests, type="bool", default=False)


@pytest.fixture(scope="session")
def loopdiscovery_report(pytestconfig: pytest.Config) -> CheckReport:
    """The result of `loopdiscovery check` for pytest's root folder."""
    return _report(pytestconfig)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Generator[None, Any, None]:
    """The ini option adds the tests to a run of the whole suite, and the flag to any run."""
    outcome = yield
    if isinstance(collector, pytest.Session):
        config = collector.config
        if config.getoption(_NAME) or (config.getini(_NAME) and not config.getoption("file_or_dir")):
            outcome.get_result().result.append(_Contracts.from_parent(collector, name=_NAME, nodeid=_NAME))


class _Contracts(pytest.Collector):
    def collect(self) -> Iterator[pytest.Item]:
        from loopdiscovery.model.errors import LoopDiscoveryError
        from loopdiscovery.model.words import FindingRule
        from loopdiscovery.output.check.phrases import advice
        from loopdiscovery.syntax.plain_text import printable

        try:
            report = _report(self.config)
        except LoopDiscoveryError as error:  # a failing test, so that the rest of the suite still runs
            yield _Verdict.from_parent(self, name="settings", problem=str(error))
            return
        problems: dict[str, list[str]] = {contract.title: [] for contract in report.contracts} | {"findings": []}
        for finding in report.failures:
            name = finding.target if finding.rule is FindingRule.BROKEN_CONTRACT else "findings"
            problems[name].append(printable(f"{finding.path}:{finding.line}: {finding.rule}: {advice(finding)}"))
        for name, lines in problems.items():
            yield _Verdict.from_parent(self, name=printable(name), problem="\n".join(lines))


class _Verdict(pytest.Item):
    def __init__(self, *, problem: str, **options: Any) -> None:
        super().__init__(**options)
        self._problem = problem

    def runtest(self) -> None:
        if self._problem:
            pytest.fail(self._problem, pytrace=False)

    def reportinfo(self) -> tuple[Any, None, str]:
        return self.path, None, f"[{_NAME}] {self.name}"  # pytest would show the dots of a bare name as `::`


@cache
def _report(config: pytest.Config) -> CheckReport:
    from loopdiscovery.api import check

    return check(config.rootpath, base=config.getoption("loopdiscovery_base"))
