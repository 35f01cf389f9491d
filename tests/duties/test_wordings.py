"""The many ways to say one duty, and the look-alikes of each."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Run `make lint` as a final check.",
        "At the end, run `make lint`.",
        "When your work is complete, run `make lint`.",
        "When you are ready to commit, run `make lint`.",
        "Before proposing changes, run `make lint`.",
        "Verify your changes with `make lint`.",
        "Run `make lint` on all changed files.",
        "Make sure to run `make lint`.",
        "Run `make lint` and commit the result.",
        "CI will reject PRs that fail `make lint`.",
        "`make lint` is the expected final verification step.",
        "For core changes, `make lint` is the lint gate.",
        "To tidy up, run `make lint`. This is needed whenever routes change.",
        "When fixing bugs, agents MUST:\n\n- Run at least: `make lint`",
        "Always run:\n\n- `make lint`",
        "You must run the following and they must all pass:\n\n```bash\nmake lint\n```",
        "## Verifying changes\n\n1. Run `make lint`",
    ],
)
def test_a_required_command_is_read(read, text):
    assert [command.text for statement in read(text) for command in statement.commands] == ["make lint"]


@pytest.mark.parametrize(
    "text",
    [
        "Do not make changes to `gen/`.",
        "Never write to `gen/`.",
        "Leave `gen/` alone.",
        "Treat `gen/` as read-only.",
        "Files under `gen/` must not be changed manually.",
        "Don't edit generated files: `gen/` (from the protos).",
        "`gen/` is auto-generated. Edit `proto/pears.proto` instead.",
        "`gen/` is rebuilt often, so manual edits will be overwritten.",
        "## Do Not Edit\n\n**Generated files:**\n\n- `gen/`",
    ],
)
def test_a_protected_path_is_read(read, text):
    assert [(statement.type, statement.target_paths) for statement in read(text)] == [("protected-path", ("gen",))]


@pytest.mark.parametrize(
    "text",
    [
        "`docs/flags.md` must be kept in sync with `src/cli.py`.",
        "When making changes that affect users, create a section in `docs/flags.md`.",
    ],
)
def test_a_companion_file_is_read(read, text):
    assert [statement.target_paths for statement in read(text)] == [("docs/flags.md",)]


@pytest.mark.parametrize(
    "text",
    [
        "You can verify your changes with `make lint`.",
        "Make sure to run `make lint` from the root.",
        "If the import fails, make sure to run `make gen`.",
        "When done, run the following `make` targets.",
        "When done, run `kind delete clusters orchard`.",
        "CI will run `make lint` before merging.",
        "`gen/` is large. Edit `proto/pears.proto` instead.",
        "## Layout\n\n**Generated files:**\n\n- `gen/`",
        "## Updating dependencies\n\n```bash\ncargo outdated\n```",
        "## Workflow\n\n1. Implement the smallest change that makes the test pass.",
    ],
)
def test_a_look_alike_is_no_duty(read, text):
    assert read(text) == []


def test_a_protected_path_starts_at_the_folder_in_its_heading(read):
    (statement,) = read("## Web (`web/`)\n\n- `made/` - Do not edit by hand.", files={"web/made/types.ts": ""})
    assert statement.target_paths == ("web/made",)
