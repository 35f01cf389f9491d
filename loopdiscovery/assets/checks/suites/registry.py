"""The test runners whose choice of files is followed. Adding one is a module in `runners/` and a line here."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple

from loopdiscovery.assets.checks.suites.collection import Answer
from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import (
    DART,
    DOTNET,
    ELIXIR,
    GO,
    JAVASCRIPT,
    JVM,
    PHP,
    PYTHON,
    RUBY,
    RUST,
    SWIFT,
    Language,
)
from loopdiscovery.tools.command import Command


class Runner(NamedTuple):
    module: str  # has `collect(run, tests)`, which gives nothing for a command line that runs no tests
    language: Language
    tool: str
    programs: str

    def collect(self, run: Command, tests: TestFiles) -> Iterable[Answer]:
        answers: Iterable[Answer] = import_module(f"{__package__}.runners.{self.module}").collect(run, tests)
        return answers


RUNNERS = (
    Runner("pytest", PYTHON, "pytest", "pytest py.test"),
    Runner("unittest", PYTHON, "unittest", "unittest manage.py django-admin django"),
    Runner("vitest", JAVASCRIPT, "vitest", "vitest vp"),
    Runner("jest", JAVASCRIPT, "jest", "jest react-scripts craco"),
    Runner("bun", JAVASCRIPT, "bun test", "bun"),
    Runner("node", JAVASCRIPT, "node --test", "node tsx"),
    Runner("playwright", JAVASCRIPT, "playwright test", "playwright"),
    Runner("mocha", JAVASCRIPT, "mocha", "mocha _mocha ts-mocha ava tap tape uvu jasmine borp deno"),
    Runner("go", GO, "go test", "go gotestsum ginkgo richgo gotest"),
    Runner("cargo", RUST, "cargo test", "cargo cross"),
    Runner("rspec", RUBY, "rspec", "rspec parallel_rspec turbo_tests"),
    Runner("rails", RUBY, "minitest", "rails"),
    Runner("rake", RUBY, "minitest", "rake"),
    Runner("gradle", JVM, "gradle", "gradle"),
    Runner("maven", JVM, "mvn", "mvn mvnd"),
    Runner("phpunit", PHP, "phpunit", "phpunit simple-phpunit pest paratest artisan"),
    Runner("dotnet", DOTNET, "dotnet test", "dotnet"),
    Runner("swift", SWIFT, "swift test", "swift xcodebuild"),
    Runner("mix", ELIXIR, "mix test", "mix"),
    Runner("dart", DART, "dart test", "dart flutter very_good"),
)
BY_PROGRAM = {program: runner for runner in RUNNERS for program in runner.programs.split()}
