import os
import shlex
import subprocess
import sys

import yaml

from tests.check.repos import BROKEN_LINK, SETTINGS
from tests.support import PROJECT

ENVIRONMENT = {"PYTHONPATH": str(PROJECT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


def pytest_in(repo, *options):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "loopdiscovery.pytest_plugin", *options]
    return subprocess.run(command, cwd=repo, env=os.environ | ENVIRONMENT, capture_output=True, text=True).stdout


def test_the_plugin_costs_a_suite_nothing_until_it_is_used(healthy):
    tests = (
        "import sys\n"
        "def test_unused():\n    assert {name for name in sys.modules if name.startswith('loopdiscovery.')} == "
        "{'loopdiscovery.pytest_plugin', 'loopdiscovery.model', 'loopdiscovery.model.version'}\n"
        "def test_used(loopdiscovery_report):\n    assert loopdiscovery_report.examined.duties == 2\n"
        "    assert 'networkx' not in sys.modules\n"
    )
    assert " 2 passed in " in pytest_in(healthy({"test_it.py": tests}))


def test_the_plugin_makes_each_contract_a_test(healthy):
    contracts = '[[contracts.enforced]]\nduty = "make lint"\n[[contracts.reachable]]\npath = "gone.md"\n'
    output = pytest_in(healthy({SETTINGS: contracts, "pytest.ini": "[pytest]\nloopdiscovery = true\n"}))
    assert "loopdiscovery::enforced: make lint PASSED" in output
    assert "loopdiscovery::reachable: gone.md FAILED" in output
    assert "loopdiscovery::findings PASSED" in output


def test_the_pre_commit_hook_fails_on_a_fact(healthy, run, monkeypatch):
    [hook] = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    monkeypatch.chdir(healthy(BROKEN_LINK).path)
    assert run(*shlex.split(hook["entry"])[1:]).status == 1
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)


def test_the_action_annotates_summarises_and_takes_its_inputs_as_data(healthy, tmp_path):
    steps = yaml.safe_load((PROJECT / "action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    repo = healthy(commit=True)
    repo.write(BROKEN_LINK)
    inputs = {"CHECKED_PATH": ".", "BASE": "main", "FAIL_ON": "", "SARIF_FILE": "$(echo x) y.sarif"}
    runner = {"LOOPDISCOVERY": "installed", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
    script = f'installed() {{ {shlex.quote(sys.executable)} -m loopdiscovery "$@"; }}\n{steps[-1]["run"]}'
    environment = os.environ | ENVIRONMENT | inputs | runner
    done = subprocess.run(["bash", "-ec", script], cwd=repo, env=environment, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert done.stdout.startswith("::error file=docs/design.md,line=5")
    assert "check failed" in (tmp_path / "summary.md").read_text()
    assert (repo.path / inputs["SARIF_FILE"]).exists()
