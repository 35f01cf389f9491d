import pytest

import loopdiscovery

PROJECT = {
    "Makefile": "lint:\n\t./scripts/water.sh\ntests:\n\t./scripts/water.sh\n",
    "package.json": '{"scripts": {"build": "true", "typecheck": "true"}}',
    "packages/web/package.json": '{"scripts": {"storybook": "storybook dev"}}',
    "packages/web/src/views/list.ts": "",
    "packages/web/src/views/grid.ts": "",
    "src/trees/pear.py": "",
    "src/trees/apple.py": "",
    "src/soil/loam.py": "",
    "scripts/water.sh": "#!/bin/sh\n",
    "docs/Pruning.md": "# Pruning\n",
    ".gitignore": "src/tables/\n",
}


@pytest.fixture
def report_on(make_repo):
    """What `discover` says of a small project with these files added."""
    return lambda files, **options: loopdiscovery.discover(make_repo(PROJECT | files, commit=False, **options))


@pytest.fixture
def drift_in(report_on):
    def found(files, **options):
        findings = report_on(files, **options).findings
        return [(one.rule, one.target, one.suggestion) for one in findings if one.rule != "unenforced-duty"]

    return found
