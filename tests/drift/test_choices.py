"""What a command picks by name, held against the manifests."""

import pytest

CRATE = """\
[package]
name = "orchard"
[features]
frost = []
[dependencies]
serde = { version = "1", optional = true }
[[test]]
name = "listed"
path = "checks/all.rs"
"""
FILES = {
    "Cargo.toml": CRATE,
    "tests/pears.rs": "",
    "tests/fruit/main.rs": "mod plums;\n",
    "examples/graft.rs": "",
    "pyproject.toml": "[project.optional-dependencies]\nwet_soil = []\n[dependency-groups]\nlint = []\n",
    "compose.yaml": "services:\n  pump:\n    image: pump\n",
    "go.mod": "module orchard\n",
}


@pytest.mark.parametrize(
    ("dead", "live"),
    [
        ("cargo test --test quinces", "cargo test --test pears"),
        ("cargo test -p orchard --test quinces", "cargo test -p orchard --test listed"),
        ("cargo build --features frost,hail", "cargo build --features frost,serde"),
        ("cargo run --example prune", "cargo run --example graft -- --features hail"),
        ("cargo run --bin press", "cargo run --bin orchard"),
        ("uv sync --extra lint", "uv sync --extra wet-soil"),
        ("uv run --group docs mkdocs", "uv run --group lint ruff --group docs"),
        ("pip install -e '.[lint]'", "pip install -e '.[wet_soil]'"),
        ("docker compose exec well sh", "docker compose exec -u root pump sh"),
        ("go test ./src/roots/...", "go test ./src/trees/..."),
    ],
)
def test_a_name_that_no_manifest_defines(drift_in, dead, live):
    assert drift_in(FILES | {"AGENTS.md": f"- `{dead}`\n- `{live}`\n"}) == [("stale-command", dead, "")]


def test_a_test_target_that_became_a_module(report_on):
    findings = report_on(FILES | {"AGENTS.md": "Use `cargo test --test plums`."}).findings
    (found,) = (one for one in findings if one.rule == "stale-command")
    assert found.message == "`cargo test --test plums` fails: the project has no test target named `plums`"
    assert (found.severity, found.suggestion) == ("warning", "cargo test --test fruit plums::")


@pytest.mark.parametrize(
    "text",
    [
        "`cargo test --test test_file`",
        "`cargo test --test e2e_<name>`",
        "`cargo install ripgrep --features pcre2`",
        "`docker compose up -d / down`",
        "Never run `cargo test --features hail`.",
        "```sh\ngit clone https://example.com/a\ncargo build --features hail\n```",
        "`docker compose -f ../theirs.yml up well`",
    ],
)
def test_a_name_that_is_not_the_projects_to_define(drift_in, text):
    assert drift_in(FILES | {"AGENTS.md": text}) == []


def test_pip_only_warns_of_a_missing_extra(report_on):
    findings = report_on(FILES | {"AGENTS.md": "Use `pip install .[lint]`."}).findings
    (found,) = (one for one in findings if one.rule == "stale-command")
    assert found.message == "`pip install .[lint]` installs less than it should: the project has no extra named `lint`"


def test_names_that_cannot_all_be_known(drift_in):
    files = FILES | {"AGENTS.md": "- `pip install '.[docs]'`\n- `docker compose up well`\n"}
    assert len(drift_in(files)) == 2
    unknown = {"setup.py": "setup(extras_require=read())", "compose.yaml": "include: [a.yml]\nservices: {pump: {}}"}
    assert drift_in(files | unknown) == []


def test_go_tests_that_need_a_tag(drift_in):
    files = {"AGENTS.md": "Use `go test ./e2e/...`.", "go.mod": "module orchard\n"}
    found = drift_in(files | {"e2e/a_test.go": "//go:build slow\n\npackage e2e\n"})
    assert found == [("contradiction", "go test ./e2e/...", "go test -tags slow ./e2e/...")]
    assert drift_in(files | {"e2e/a_test.go": "//go:build linux\n\npackage e2e\n"}) == []
    assert drift_in(files | {"e2e/a_test.go": "//go:build slow\n\npackage e2e\n", "e2e/b_test.go": "package e2e"}) == []
