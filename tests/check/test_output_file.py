import pytest

from tests.check.repos import BROKEN_LINK


@pytest.mark.parametrize(
    ("name", "options", "format_name"),
    [("out.SARIF", [], "sarif"), ("out.txt", [], "text"), ("out.log", ["--format", "github"], "github")],
)
def test_the_file_holds_what_would_be_printed(healthy, run, tmp_path, name, options, format_name):
    repo, file = healthy(BROKEN_LINK), tmp_path / name
    result = run("check", repo, "--output", file, *options)
    assert (result.status, result.out) == (1, "")
    assert file.read_text(encoding="utf-8") == run("check", repo, "--format", format_name).out


def test_an_unknown_suffix_is_refused_before_anything_is_written(healthy, run, tmp_path):
    repo = healthy(BROKEN_LINK)
    result = run("check", repo, "--write-baseline", "--output", tmp_path / "out.log")
    assert result.status == 2
    assert "does not tell the format" in result.err
    assert not (repo.path / ".loopdiscovery").exists()
