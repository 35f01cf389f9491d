"""Every example in the manual works as it is written."""

import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

import loopdiscovery
from loopdiscovery.cli import COMMANDS, build_parser
from loopdiscovery.sources import registry
from tests.docs.manual import PAGES, fences

SHELL = [fence for fence in fences("sh") if re.search("^loopdiscovery", fence.text, re.MULTILINE)]
INVENTED_ID = re.compile(r"\b(f3c91a|c41f0a|e90b17|b7c01e55a9d2)\b")


def with_real_ids(text, run):
    if not INVENTED_ID.search(text):
        return text
    report = run("discover", "--include", "sessions", "--all", "--format", "json").json
    packet = run("review", "export", "--include", "sessions").json["template"]["packet"]
    first, second = (lead["id"] for lead in report["leads"])
    real = {"f3c91a": report["handoffs"][0]["id"], "c41f0a": first, "e90b17": second, "b7c01e55a9d2": f'"{packet}"'}
    return INVENTED_ID.sub(lambda match: real[match[0]], text)


@pytest.mark.parametrize("fence", SHELL, ids=str)
def test_shell_examples(fence, orchard, shell, run):
    if "decisions.yaml" in fence.text:
        (decisions,) = fences("yaml", fence.page)
        Path("decisions.yaml").write_text(with_real_ids(decisions.text, run))
    Path("theirs.jsonl").write_text('{"id": "T-1", "host": "codex"}\n')
    for line in with_real_ids(fence.text, run).splitlines():
        if "pulls fetch" not in line:  # tests/pulls gives it a server
            shell(line)


def test_no_command_escapes_in_a_fence_without_a_language():
    assert [str(fence) for fence in fences("") if re.match(r"(\$ )?loopdiscovery", fence.text)] == []


def assert_shown(fence, run, monkeypatch):
    """The fence's command prints what follows it, where a line of `...` stands for one or more others."""
    prompt, _, shown = fence.text.partition("\n")
    monkeypatch.setenv("COLUMNS", "80")
    printed = run(*([] if prompt == "$ make run" else prompt.split()[2:])).out
    pattern = r"(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    assert re.fullmatch(pattern, printed), f"{fence} should show:\n{printed}"


@pytest.mark.parametrize("fence", fences("console"), ids=str)
def test_shown_output_is_what_the_bundled_example_gives(fence, make_repo, run, monkeypatch):
    monkeypatch.chdir(make_repo(fixture="orchard", commit=False).path)
    assert_shown(fence, run, monkeypatch)


def test_the_readme_leads_to_a_guard_that_catches_a_dropped_test_step(orchard, shell, run, monkeypatch):
    (steps,) = (fence for fence in SHELL if fence.page == "README.md")
    for line in steps.text.splitlines():
        shell(line)
    orchard.commit()
    workflow = Path(".github/workflows/ci.yml")
    assert "|| true" not in workflow.read_text()
    assert run("check", "--base", "HEAD").status == 0

    workflow.write_text(workflow.read_text().replace("      - run: make test\n", ""))
    assert run("check", "--base", "HEAD").status == 1
    assert_shown(*fences("console guarded"), run, monkeypatch)


@pytest.mark.parametrize("fence", fences("python", "docs/api.md"), ids=str)
def test_python_examples(fence, orchard, capsys):
    orchard.git("update-ref", "refs/remotes/origin/main", "HEAD")
    exec(compile(fence.text, str(fence), "exec"), {})
    printed = capsys.readouterr().out
    assert printed
    assert "not checked" not in printed


def test_the_pytest_example_passes_until_a_path_is_stale(orchard):
    (fence,), names = fences("python", "docs/ci.md"), {}
    exec(fence.text, names)
    example = names["test_agents_meet_no_stale_path"]
    example(loopdiscovery.check())
    orchard.write({"AGENTS.md": "The seasons are in `orchard/years.py`.\n"})
    with pytest.raises(AssertionError):
        example(loopdiscovery.check())


@pytest.mark.parametrize("fence", fences("toml"), ids=str)
def test_settings_examples(fence, make_repo, run):
    result = run("check", make_repo({"loopdiscovery.toml": fence.text}, commit=False))
    assert result.status in (0, 1), result.err


@pytest.mark.parametrize("fence", fences("yaml", "docs/stores.md"), ids=str)
def test_record_examples(fence, orchard, run):
    Path("records.yaml").write_text(fence.text)
    result = run("episodes", "--records", "records.yaml", "--format", "jsonl")
    assert (result.json["signals"] != [], result.err) == (True, "")


def test_the_suppression_example(make_repo, run):
    (fence,) = fences("markdown", "docs/ci.md")
    undated = re.sub(r"until \d{4}", "until 2999", fence.text)
    report = run("check", make_repo({"AGENTS.md": undated}, commit=False), "--format", "json").json
    assert (report["findings"], report["leftOut"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(command, run):
    examples = re.findall(
        r"loopdiscovery (\w.*?)(?:  | [|>]|$)", run(command, "--help").out.partition("example")[2], re.M
    )
    assert examples
    for words in map(shlex.split, examples):
        assert build_parser(words[:1]).parse_args(words).run


def test_options_in_prose_exist(run):
    """Such as `check --base` and `review skip ID --reason TEXT`."""
    spans = re.findall(rf"`(?:loopdiscovery )?({'|'.join(COMMANDS)})( [a-z-]+)?([^`\n]*)`", "\n".join(PAGES.values()))
    for command, action, rest in spans:
        has_actions = command in ("review", "ledger", "feedback", "memory") and not action.startswith(" -")
        if options := re.findall(r"--[a-z-]+", action + rest):
            usage = run(command, *(action.split() if has_actions else ()), "--help").out
            assert [option for option in options if option not in usage] == [], command + action + rest


def test_the_toy_source_of_the_architecture_page_gives_a_handoff(run, make_repo, monkeypatch):
    module = ModuleType("loopdiscovery.sources.long_todo")
    exec(PAGES["docs/architecture.md"].partition("```python\n")[2].partition("```")[0], vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setattr(registry, "SOURCES", (*registry.SOURCES, registry.Source("long_todo")))
    assert "1 TODO.md keeps growing" in run("discover", make_repo({"TODO.md": "- prune\n" * 101}, commit=False)).words
