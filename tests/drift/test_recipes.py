import pytest

GUIDE = {"AGENTS.md": "Run `make unit`.\n", "go.mod": "module orchard\n", "pkg/trees/pear/pear_test.go": ""}


@pytest.mark.parametrize("packages", ["./pkg/trees/...", "./pkg/...", "./pkg/tr...", "./pkg/.../pear"])
def test_a_wildcard_for_go_packages_is_no_missing_path(drift_in, packages):
    guide = f"Run `make unit`, or `go test {packages}`. The code is in `{packages}`.\n"
    assert not drift_in(GUIDE | {"AGENTS.md": guide, "Makefile": f"unit:\n\tgo test {packages}\n"})


def test_the_folder_above_a_wildcard_must_exist(drift_in):
    assert drift_in(GUIDE | {"Makefile": "unit:\n\tgo test ./pkg/vines/...\n"}) == [("stale-path", "make unit", "")]


@pytest.mark.parametrize(("step", "count"), [("make unit", 0), ("make unit || true", 1), ("go vet ./...", 1)])
def test_a_recipe_that_every_change_gets_past_does_not_fail(drift_in, step, count):
    workflow = f"on: pull_request\njobs:\n  a:\n    runs-on: x\n    steps:\n    - run: {step}\n"
    files = {"Makefile": "unit:\n\tgo test ./pkg/vines\n", ".github/workflows/ci.yml": workflow}
    assert drift_in(GUIDE | files).count(("stale-path", "make unit", "")) == count


def test_an_ellipsis_shows_where_to_add_a_package(drift_in):
    assert not drift_in(GUIDE | {"AGENTS.md": "Create a package in `pkg/vines/...`.\n"})
    assert drift_in(GUIDE | {"AGENTS.md": "Create a package in `pkg/vines/`.\n"})
