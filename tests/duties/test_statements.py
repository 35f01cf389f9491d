import pytest
from hypothesis import given
from hypothesis import strategies as st

SKILL = ".claude/skills/prune/SKILL.md"


def skill(body, description="Prunes the trees."):
    return f"---\nname: prune\ndescription: {description}\n---\n\n{body}"


def commands(statements):
    return [command.text for statement in statements for command in statement.commands]


@pytest.mark.parametrize(
    "text",
    [
        "Run `make lint` before you commit.",
        "Before opening a pull request, make sure `make lint` passes.",
        "Prior to submitting, please run `make lint`.",
        "`make lint` must pass.",
        "All PRs must pass `make lint`.",
        "Every PR needs to pass `make lint`.",
        "Changes have to pass `make lint`.",
        "Don't open a PR until `make lint` is green.",
        "Never create a pull request without running `make lint`.",
        "**Always** run `make lint`.",
        "_Always_ run make lint before pushing.",
        "Never skip `make lint` before a push.",
        "Don't forget to run `make lint` when you're done.",
        "Never commit without running `make lint`.",
        "A task is not done until `make lint` passes.",
        "Run `make lint` after every change.",
        "After making changes, run `make lint` and fix whatever fails.",
        "Run `make lint` in the root after you have finished making changes; do not ask for approval.",
        "Lint your code with `make lint` before committing.",
        "Code must be linted (`make lint`) before it is merged.",
        "- `make lint` - checks style (run before committing)",
        "- `make lint`: checks style. Run it before every commit.",
        "- `make lint`: checks style. Required before merging.",
        "- **Before committing:** `make lint`",
        "- **Pre-commit**: run `make lint`",
        "- ✅ **Always do:** run `make lint`",
        "**Before committing.** Run `make lint`.",
        "> [!IMPORTANT]\n> Run `make lint` before pushing.",
        "## Before every commit\n\n1. `make lint`",
        "## Before you finish\n\nRun:\n\n```\n$ make lint\n```",
        "## Pre-push checklist\n\n### Style\n\n- [ ] `make lint` passes",
        "## Definition of Done\n\n- No warnings from `make lint`",
        "## Pull request guidelines\n\n- Run `make lint`.",
        "## Development workflow\n\n1. Make your change\n2. Run `make lint`",
        "Before committing, do the following.\n\n- Style: `make lint`",
        "- Before pushing:\n  - `make lint`",
        "1. Write the fix\n2. Run `make lint`\n3. Open a PR",
        "```sh\nmake test\n\n# Required before each commit\nmake lint\n\nmake gen\n```",
        "```sh\nmake lint  # run before committing\nmake test  # the suite\n```",
        "```sh\nmake lint  # always run this\nmake test\n```",
        "| Command | When |\n|---|---|\n| `make lint` | Before each commit |\n| `make gen` | Rarely |",
        "提交前必须运行 `make lint`。",
        "コミット前に `make lint` を実行してください。",
        "Ejecuta `make lint` antes de hacer commit.",
        "Vor jedem Commit `make lint` ausführen.",
    ],
)
def test_a_command_for_every_change(read, text):
    [statement] = read(text)
    assert (statement.type, commands([statement])) == ("run-command", ["make lint"])
    assert not statement.needs_judgement


@pytest.mark.parametrize(
    "text",
    [
        "After editing `proto/`, run `make gen`.",
        "Run `make gen` whenever `proto/` changes.",
        "If you add, rename or remove a message in `proto/`, you must run `make gen` before committing.",
        "If you touch `proto/`, regenerate the stubs with `make gen` and commit them.",
        "Changes to `proto/` require running `make gen`.",
        "Any change under `proto/` must be followed by `make gen`.",
        "Edit the files in `proto/`, then run `make gen`.",
        "- Stubs: `make gen` (if you modified `proto/`)",
        "Changed `proto/`? Run `make gen`.",
        "Run `make gen` when you change:\n\n- `proto/`",
        "### When changing `proto/`\n\n```bash\nmake gen\n```",
        "| If you change | Run |\n|---|---|\n| `proto/` | `make gen` |",
    ],
)
def test_a_command_for_some_changes(read, text):
    [statement] = read(text)
    assert (statement.type, commands([statement])) == ("change-coupled", ["make gen"])
    assert statement.trigger_paths == ("proto",)
    assert not statement.needs_judgement


@pytest.mark.parametrize(
    "text",
    [
        "## Commands\n\n| Command | Does |\n|---|---|\n| `make lint` | Lints |",
        "## Commands\n\n```sh\nmake lint\nmake test\n```",
        "If CI fails after you change the schema, run `make gen`.",
        "## Troubleshooting\n\nAfter changing branches, run `make gen`.",
        "Never run `make lint` before committing.",
        "Do not run `make test` after every change.",
        "There is no need to run `make gen` after editing `proto/`.",
        "You can run `make lint` before committing.",
        "The pre-commit hook runs `make lint` before each commit.",
        "CI runs these on every pull request:\n\n- `make lint`",
        "`make gen` is run automatically when `proto/` changes.",
        "After cloning, run `make gen`.",
        "Always run `npm install` before you finish.",
        "Always run `pytest` with `-x`.",
        "Always use `uv run` for Python.",
        "Run `make <target>` before committing.",
        "To add a dependency, run `pnpm add <name>`.",
        "## Updating snapshots\n\nSnapshots live beside the tests.",
        "When adding a function, use `snake_case`.",
        "Write tests for new code.",
        "## When to add a tag\n\n- Tool: `make tag`",
        "1. Claim it: `make claim`\n2. Open a PR",
        "If you add a package, use `make new-package`.",
        "Cache the calls that don't modify `src/cli.py`.",
        "Do not edit comments that you did not write.",
        "Do not change the `version` field in `web/package.json`.",
        "Never modify state directly; see `src/cli.py`.",
        "Build with the nightly toolchain: `cargo +nightly build`.",
        "```markdown\nAlways run `make lint` before committing.\n```",
        "<!-- Always run `make lint` before committing. -->",
        "~~Always run `make lint` before committing.~~",
    ],
)
def test_look_alikes_are_no_duties(read, text):
    assert read(text) == []


@pytest.mark.parametrize(
    ("text", "required", "needs_judgement"),
    [
        ("Run `make lint`, `make test` and `make gen` before pushing.", ["make lint", "make test", "make gen"], False),
        ("Run `make lint` or `make test` before pushing.", ["make lint"], True),
        ("Run `make lint` (or `make fix` to mend it) before pushing.", ["make lint"], False),
        ("Run `make lint` (runs `ruff check` and `mypy`) before pushing.", ["make lint"], False),
        ("Before pushing, run `make test`, not `pytest`.", ["make test"], False),
        ("Before pushing, run `make test` instead of `pytest`.", ["make test"], False),
        ("Run `cargo test -p <crate>` before pushing.", ["cargo test"], True),
        ("Run `make test` before pushing a non-trivial change.", ["make test"], True),
        ("Run `./scripts/check.sh` before pushing.", ["./scripts/check.sh"], False),
        ("Run `prunelint` before pushing.", ["prunelint"], False),
        ("Before pushing:\n\n```sh\nuv sync\nmake \\\n  lint\n# or\nruff check\n\ngit push\n```", ["make lint"], False),
        ("After changing dependencies, run `uv sync`.", ["uv sync"], False),
    ],
)
def test_only_what_is_asked_for_is_required(read, text, required, needs_judgement):
    [statement] = read(text)
    assert (commands([statement]), statement.needs_judgement) == (required, needs_judgement)


@pytest.mark.parametrize(
    ("text", "activities"),
    [
        ("Run the tests and the linter before pushing.", ("test", "lint")),
        ("Make sure all tests pass before you open a PR.", ("test",)),
        ("Regenerate the stubs when the schema changes.", ("generate",)),
        ("Regenerate the stubs. If you change the schema, you must do this.", ("generate",)),
        ("Update the snapshots when you change the output.", ("test",)),
    ],
)
def test_work_that_names_no_command(read, text, activities):
    assert [statement.activities for statement in read(text)] == [activities]


@pytest.mark.parametrize(
    ("text", "sources", "targets"),
    [
        ("When you add a flag to `cli.py`, update `docs/flags.md`.", ("src/cli.py",), ("docs/flags.md",)),
        ("Update CHANGELOG.md whenever `*.proto` files change.", ("**/*.proto",), ("CHANGELOG.md",)),
        ("Keep `docs/flags.md` in sync with `src/cli.py`.", ("src/cli.py",), ("docs/flags.md",)),
        ("Every user-visible change needs a changeset.", (), ()),
        ("Add an entry to `CHANGELOG.md` for every user-facing change.", (), ("CHANGELOG.md",)),
        (
            "## Adding a flag\n\n1. Add it to `src/cli.py`\n2. List it in `flags.md`",
            (),
            ("src/cli.py", "docs/flags.md"),
        ),
    ],
)
def test_files_that_change_together(read, text, sources, targets):
    [statement] = read(text)
    assert (statement.type, statement.trigger_paths, statement.target_paths) == ("change-coupled", sources, targets)
    assert statement.needs_judgement == (not sources)


@pytest.mark.parametrize(
    "text",
    [
        "Never edit files in `gen/` by hand; change `proto/` instead.",
        "Do **not** manually modify or delete `gen/`.",
        "Don't hand-edit `gen/`.",
        "- `gen/` — stubs made from `proto/` (do not edit)",
        "`gen/` is generated from `proto/`. Never edit it directly.",
        "Files under `gen/` must not be edited.",
        "| Folder | Holds |\n|---|---|\n| `gen/` | Stubs. Do not edit. |\n| `src/` | Code |",
        "Do not edit the following:\n\n- `gen/`, which comes from `proto/`",
        "## Generated files (do not edit)\n\n- `gen/`",
        "## Never\n\n- Edit `gen/`",
        "```\norchard/\n├── src/   # code\n└── gen/   # generated, do not edit\n```",
    ],
)
def test_protected_paths(read, text):
    [statement] = read(text)
    assert (statement.type, statement.target_paths, statement.needs_judgement) == ("protected-path", ("gen",), False)


def test_a_generated_guide_protects_itself_and_names_its_generator(read):
    [statement] = read("This file is generated. Do not edit it. To regenerate, run `make gen`.", "web/AGENTS.md")
    assert (statement.target_paths, commands([statement])) == (("web/AGENTS.md",), ["make gen"])


def test_a_protection_with_an_exception_needs_judgement(read):
    assert read("Do not edit `CHANGELOG.md` unless asked.")[0].needs_judgement


def test_words_joined_by_a_slash_are_not_a_script(read):
    [statement] = read("Run `make gen` if you modified the tools/toolsets")
    assert statement.trigger == "if you modified the tools/toolsets"


def test_cadence(read):
    [statement] = read("Run `npm audit` every week.")
    assert (statement.type, statement.trigger) == ("cadence", "every week")


def test_a_description_or_a_label_is_no_schedule(read):
    assert read(skill("Count them.", "Counts the pears every Monday."), SKILL) == []
    assert read("**Daily:** `make lint` • `make test`") == []


def test_one_sentence_may_hold_two_duties(read):
    first, second = read("Run `make lint` before committing, and `make gen` after changing `src/cli.py`.")
    assert (commands([first]), first.trigger_paths) == (["make lint"], ())
    assert (commands([second]), second.trigger_paths) == (["make gen"], ("src/cli.py",))


@pytest.mark.parametrize(
    ("purpose", "waiting"), [(" to check the style", ["make gen"]), ("", ["make lint", "make gen"])]
)
def test_a_condition_at_the_end_binds_only_a_list_of_commands(read, purpose, waiting):
    statements = read(f"Run `make lint`{purpose}, and `make gen` if `src/cli.py` changed.")
    assert commands([one for one in statements if one.trigger_paths]) == waiting


def test_a_duty_can_name_a_skill(read):
    [statement] = read("Run `/prune` before you finish.", files={SKILL: skill("Cut.")})
    assert statement.skill == "prune"


def test_a_skills_own_steps_are_no_duties_but_its_checks_are(read):
    steps = "## Adding a tree\n\n1. Run `make gen`\n2. Do not edit `src/cli.py`\n\nRun `make test` before committing."
    [statement] = read(skill(steps), SKILL)
    assert (commands([statement]), statement.needs_judgement) == (["make test"], True)


@pytest.mark.parametrize(
    ("text", "path", "cwd"),
    [
        ("Run `npm run types` before pushing.", "web/AGENTS.md", "web"),
        ("Run `make lint` before pushing.", "web/AGENTS.md", ""),
        ("Run `npm run types` from `web/` before pushing.", "AGENTS.md", "web"),
        ("## The site (`web`)\n\nRun `npm run types` before pushing.", "AGENTS.md", "web"),
        ("Before pushing:\n\n```sh\ncd web\nnpm run types\n```", "AGENTS.md", "web"),
    ],
)
def test_where_commands_run(read, text, path, cwd):
    assert [statement.cwd for statement in read(text, path)] == [cwd]


def test_the_report_gives_each_statement_its_own_lines(make_repo, run):
    text = (
        "Pears are green.\nRun `make\nlint` before you\ncommit. Plums\nare not.\n\nBefore a PR:\n\n```\npytest\n```\n"
    )
    repo = make_repo({"AGENTS.md": "\ufeff" + text.replace("\n", "\r\n")}, commit=False)
    duties = run("discover", repo, "--all", "--format", "json").json["duties"]
    assert [(duty["line"], duty["endLine"], duty["commands"]) for duty in duties] == [
        (2, 4, ["make lint"]),
        (7, 10, ["pytest"]),
    ]


def test_deep_nesting_and_long_lines_are_survived(read):
    text = "- " * 2000 + "x\n\n" + "when you `a` " * 20_000 + "\n\nAlways run `make lint`."
    assert commands(read(text)) == ["make lint"]


PIECES = ["## ", "- ", "1. ", "\n", "\n\n", "```\n", "`", "**", "| ", ": ", ". ", "İ", "\ue000", "# ", "`gen/` ", "cd "]
WORDS = ["before committing ", "run ", "`make lint` ", "never edit ", "when you change ", "update ", "from ", "or "]


@given(st.lists(st.sampled_from(PIECES + WORDS), max_size=30).map("".join))
def test_statements_stay_inside_their_file(read, text):
    for statement in read(text):
        assert 1 <= statement.line <= statement.end_line <= text.count("\n") + 1
        assert all(statement.line <= command.line <= statement.end_line for command in statement.commands)
