import pytest

GUIDE = {"AGENTS.md": "Run `make unit`.\n", "go.mod": "module orchard\n", "pkg/trees/pear/pear_test.go": ""}


@pytest.mark.parametrize("packages", ["./pkg/trees/...", "./pkg/...", "./pkg/tr...", "./pkg/.../pear"])
def test_a_wildcard_for_go_packages_is_no_missing_path(drift_in, packages):
    guide = f"Run `make unit`, or `go test {packages}`. The code is in `{packages}`.\n"
    assert not drift_in(GUIDE | {"AGENTS.md": guide, "Makefile": f"unit:\n\tgo test {packages}\n"})


def test_the_folder_above_a_wildcard_must_exist(drift_in):
    assert drift_in(GUIDE | {"Makefile": "unit:\n\tgo test ./pkg/vines/...\n"}) == [("stale-path", "make unit", "")]
