"""Whether a failure gets out of a script. Bash itself is the judge."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

LOST = [
    "check || true",
    "check || :",
    'check || echo "failed"',
    "check || { echo failed; exit 0; }",
    "warn() { echo $1; }\ncheck || warn failed",
    "check || status=1\necho $status",
    "set +e\ncheck\necho done",
    "set +e\ncheck\nstatus=$?\necho $status",
    "set +e\ncheck\nexit 0",
    "check | tee /dev/null",
    "check 2>&1 | tail -5",
    "check && echo fine\necho done",
    "check &\nwait",
    "if ! check; then echo warning; fi",
    'echo "$(check)"',
    "(check; echo after) || exit 1",
    "(check || exit 1) || true",
    "f() { check || return 1; }\nf || true",
    "sh -c 'check; echo done'",
]
KEPT = [
    "check",
    "check\necho done",
    "true && check\necho done",
    "check && echo fine",
    "check || exit 1\necho done",
    "check || { echo failed; exit 1; }\necho done",
    "check || (echo failed && false)",
    "die() { exit 2; }\ncheck || die",
    "check || status=1\necho done\nexit $status",
    'check || failed=1\nif [ -n "$failed" ]; then exit 1; fi',
    "set +e\ncheck\nif [ $? -ne 0 ]; then exit 1; fi",
    "set +e\ncheck\ncode=$?\necho done\nexit $code",
    "set +e\ncheck\nexit",
    "set +e\ntrap 'exit 1' ERR\ncheck\necho done",
    "set -euo pipefail\ncheck | tee /dev/null",
    "check | tee /dev/null\nexit ${PIPESTATUS[0]}",
    "(set +e; check; echo $? > code) | tee /dev/null\nexit $(cat code)",
    "check &\nwait $!",
    "out=$(check)\necho $out",
    "for try in 1 2; do check && exit 0; done\nexit 1",
    "if check; then exit 0; fi\nexit 1",
    "bash -ec 'check; echo done'",
]
TESTED = [
    "if ! check; then exit 1; fi",
    'test -z "$(check)"',
    'out=$(check || true)\nif [ -n "$out" ]; then exit 1; fi',
    "check | (! grep .)",
    "check > report.txt || true\n[ ! -s report.txt ]",
    "check | tee log\n! grep -q broken log",
]

needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")


@pytest.fixture
def bash_fails(tmp_path_factory):
    """Runs a script in which the program `check` prints a complaint and fails."""
    folder = tmp_path_factory.mktemp("bash")
    (folder / "check").write_text("#!/bin/sh\necho broken\nexit 1\n")
    (folder / "check").chmod(0o755)

    def fails(script):
        command = ["bash", "-ec", f'PATH="$PWD:$PATH"\n{script}']
        return subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL).returncode != 0

    return fails


def the_check(project, script):
    return next(leaf for leaf in project.leaves(script) if leaf.tool == "check")


@needs_bash
@pytest.mark.parametrize("script", LOST + KEPT + TESTED)
def test_a_failure_is_lost_exactly_when_bash_loses_it(project, bash_fails, script):
    assert bash_fails(script) == (script not in LOST)
    assert bool(the_check(project(), script).swallowed) == (script in LOST)


@pytest.mark.parametrize("script", [*TESTED, "check", "files=$(check)\nlint $files"])
def test_a_result_that_decides_the_script_is_marked(project, script):
    assert the_check(project(), script).is_tested == (script in TESTED)


SURROUNDINGS = [
    "{}\necho next",
    "set +e\n{}",
    "set -o pipefail\n{}",
    "{}\nexit 0",
    "{}\nexit $?",
    "{}\nexit ${{bad:-0}}",
    "( {}\n)",
    "{{ {}\n}} || true",
    "{{ {}\n}} || exit 1",
    "{{ {}\n}} || bad=1",
    "{{ {}\n}} && echo fine",
    "{{ {}\n}} | cat",
    "if {}\nthen echo fine; fi",
    "if {}\nthen echo fine; else exit 1; fi",
    "if true; then {}\nfi",
    "for each in 1; do {}\ndone",
    "out=$( {}\n)",
    "f{n}() {{ {}\n}}\nf{n}",
]


@needs_bash
@settings(max_examples=150)
@given(st.lists(st.sampled_from(SURROUNDINGS), max_size=4))
def test_no_failure_that_bash_reports_is_called_lost(project, bash_fails, surroundings):
    script = "check"
    for number, surrounding in enumerate(surroundings):
        script = surrounding.format(script, n=number)
    assert not (the_check(project(), script).swallowed and bash_fails(script)), script


def test_the_loss_is_placed_and_named(project):
    swallow = the_check(project(), "echo start\ncheck | tee out").swallowed
    assert (swallow.hop.line, swallow.kind, swallow.word) == (11, "pipe", "tee")


@pytest.mark.parametrize("script", ["check || other-check", 'check || echo "bad=1" >> $GITHUB_OUTPUT', "check | judge"])
def test_a_failure_that_something_else_may_act_on_is_not_called_lost(project, script):
    assert not the_check(project(), script).swallowed


def test_a_log_that_a_later_recipe_line_reads_keeps_the_failure(project):
    repo = project({"Makefile": "kept:\n\tcheck | tee log\n\t! grep FAIL log\nlost:\n\tcheck | tee log\n\tcat log\n"})
    assert not the_check(repo, "make kept").swallowed
    assert the_check(repo, "make lost").swallowed
