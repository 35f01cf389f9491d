import re

from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.assets.gates.gate import PathFilter
from loopdiscovery.assets.gates.regex_globs import globs_of
from loopdiscovery.model.places import Place

PATHS = ["src/a.py", "src/deep/er/a.pyi", "docs/src/b.md", "a.py", ".github/x.yml", "srcs/a.py"]
PIECES = st.lists(
    st.sampled_from(["src", "src/", "(docs|src)/", ".*", r"\.pyi?", "a", r"\.github/"]), min_size=1, max_size=3
)


@given(st.sampled_from(["", "^"]), PIECES, st.sampled_from(["", "$"]))
def test_globs_match_what_the_expression_finds(start, pieces, end):
    pattern = start + "".join(pieces) + end
    if globs := globs_of(pattern):
        admits = PathFilter(Place("x", 1), globs).admits
        assert list(filter(admits, PATHS)) == [path for path in PATHS if re.search(pattern, path)]


@given(st.text(r"ab/.*+?()|[]^$\{}", max_size=30))
def test_any_text_gives_globs_or_nothing(pattern):
    assert all("\0" not in glob for glob in globs_of(pattern))
