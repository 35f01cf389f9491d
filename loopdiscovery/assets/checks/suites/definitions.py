"""Which runner a test file is written for, and where and how its suite is started, when no CI step says so."""

import re

from loopdiscovery.assets.checks.suites.index import TestFiles
from loopdiscovery.assets.checks.suites.languages import DART, JAVASCRIPT, JVM, RUBY
from loopdiscovery.assets.checks.suites.starters import plain_command
from loopdiscovery.model.places import Place
from loopdiscovery.repo.paths import under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.node.packages import manager_of
from loopdiscovery.tools.steps import per_snapshot

_IMPORTS = {
    "@playwright/test": "playwright test",
    "vitest": "vitest",
    "bun:test": "bun test",
    "node:test": "node --test",
    "@jest/globals": "jest",
}
_IMPORTED = re.compile(rf"""(?:from |require\()["']({"|".join(_IMPORTS)})["']""")
_PACKAGES = {"vitest": "vitest", "jest": "jest", "react-scripts": "jest", "mocha": "mocha", "ava": "ava"}


def runner_of(path: str, tests: TestFiles, *, may_read: bool) -> str:
    """Empty when the file does not say."""
    if tests.language is DART:
        return usual_runner(tests.snapshot, tests, tests.project_of(path))
    if tests.language is RUBY:
        return "rspec" if path.endswith("_spec.rb") else "minitest"
    if tests.language is not JAVASCRIPT or ".cy." in path:
        return "cypress run" * (".cy." in path)
    found = _IMPORTED.search(tests.source(path)) if may_read else None
    return _IMPORTS[found[1]] if found else ""


@per_snapshot
def usual_runner(snapshot: Snapshot, tests: TestFiles, project: str) -> str:
    manifest = tests.manifest_above(project)
    if tests.language is JVM:
        return "mvn" if manifest.endswith(".xml") else "sbt" if manifest.endswith(".sbt") else "gradle"
    if tests.language is DART and "flutter_test" in (snapshot.text(manifest) or ""):
        return "flutter test"
    if tests.language is not JAVASCRIPT:
        return tests.language.tool
    package = snapshot.json(under(project, "package.json"))
    scripts = " ".join(script.text for _, script in package["scripts"].items())
    named = (tool for tool in (*_PACKAGES.values(), *_IMPORTS.values()) if tool in scripts)
    installed = (tool for name, tool in _PACKAGES.items() if name in package["devDependencies"])
    above = usual_runner(snapshot, tests, tests.project_of(project)) if project else tests.language.tool
    return next(named, "") or next(installed, above)


def definition_of(tests: TestFiles, folder: str, tool: str, first_file: str) -> tuple[Place, str]:
    """The script that runs a suite or else its project's manifest, and the command if one is known."""
    manifest = tests.manifest_above(folder)
    if tests.language is JAVASCRIPT:
        scripts = [(name, each) for name, each in tests.snapshot.json(manifest)["scripts"].items() if "test" in name]
        own = [(name, each) for name, each in scripts if tool in each.text and "watch" not in name + each.text]
        for name, script in sorted(own, key=lambda each: len(each[0]))[:1]:
            return Place(manifest, script.line), f"{manager_of(tests.snapshot, folder)} run {name}"
    plain = (command for command, home in plain_command(tests, folder, tool, ()) if home == folder)
    return Place(manifest or first_file, 1), "" if tests.language is JAVASCRIPT else next(plain, "")
