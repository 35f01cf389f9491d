import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.model.reviews import Outcome, Review
from loopdiscovery.stores.reviews import REVIEWS

ENTRY = "- id: a11111\n  decision: skip\n  reason: old\n"
VALID = "schemaVersion: 1\nreviews:\n" + ENTRY
DUTY = {"CLAUDE.md": "Always run `make lint` before committing.\n"}


def skip(name, reason="new"):
    return Review(id=name, decision=Outcome.SKIP, reason=reason)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID + "<<<<<<< ours\n=======\n>>>>>>> theirs\n", ":6: a merge conflict"),
        (VALID + "  reason: again\n", ":6: `reason` is given twice"),
        (VALID + ENTRY, ":6: the id `a11111` is given twice, first on line 3"),
        (VALID + "  resaon: x\n", ":6: `resaon` is not a known field (`reason`?)"),
        (VALID + "extra: 1\n", ":6: `extra` is not a known field"),
        (VALID + "---\n" + VALID, ":7: a second YAML document"),
        (VALID.replace("old", "[a]"), ":5: `reason` must be text, not a list"),
        (VALID.replace("skip", "false-positive"), ":4: `decision` must be confirm or skip for a loop"),
        (VALID.replace(": 1", ": 2") + "  later: field\n", ":1: it has format version 2"),
        (ENTRY, ":1: it must have `schemaVersion: 1`"),
        (VALID + "  owner: [\n", ":7: not valid YAML"),
        ("\0", ": a binary file"),
    ],
)
def test_a_broken_store_is_named_and_kept(desk, text, message):
    desk.repo.write({REVIEWS.path: text, **DUTY})
    for words in (("skip", "--reason", "x", "1"), ("undo", "a11111"), ("list",)):
        result = desk.command("review", *words)
        assert (result.status, REVIEWS.path + message in result.err) == (2, True), result.err
    assert desk.store.read_text() == text
    report = desk.report()
    assert (len(report["handoffs"]), [each["path"] for each in report["skipped"]]) == (1, [REVIEWS.path])


def test_a_change_touches_only_its_own_lines(desk):
    text = (
        "\ufeff# top\nschemaVersion: 1\nreviews:\n  # first\n  - id: a11111  # why\n    decision: skip\n"
        "    reason: 'old # text'  # since May\n\n"
        "  - decision: skip\n    id: b22222\n    reason: |\n      two\n      lines\n# end\n"
    )
    desk.repo.write({REVIEWS.path: text.replace("\n", "\r\n")})
    REVIEWS.change(desk.repo.path, lambda stored: [*stored, skip("a11111"), skip("c33333")])
    added = "  - id: c33333\n    about: loop\n    decision: skip\n    by: person\n    reason: new\n"
    expected = text.replace("'old # text'  #", "new\n    #").replace("# end", added + "# end")
    changed = desk.store.read_bytes().decode()
    assert changed == expected.replace("\n", "\r\n")


def test_a_store_that_git_ignores_is_still_read(desk):
    desk.repo.write({".gitignore": ".loopdiscovery/\n", **DUTY})
    desk.review("skip", "--reason", "x", "1")
    assert desk.report()["handoffs"] == []


def test_a_symlink_out_of_the_repository_is_not_written_through(desk, tmp_path):
    (tmp_path / "outside").mkdir()
    desk.repo.write(DUTY, symlinks={".loopdiscovery": tmp_path / "outside"})
    assert "symlink" in desk.command("review", "skip", "--reason", "x", "1").err
    assert not list((tmp_path / "outside").iterdir())


def test_writers_at_once_lose_nothing_and_leave_nothing(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda n: REVIEWS.change(tmp_path, lambda stored: [*stored, skip(f"a{n}")]), range(12)))
    assert len(REVIEWS.read_from_disk(tmp_path)) == 12
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["reviews.yaml"]


LAYOUTS = [
    "# keep\n",
    "schemaVersion:\t1\t# keep",
    "reviews: [] # keep\nschemaVersion: 1\n",
    "schemaVersion: 1\nreviews:\n-\n  id: a # keep\n  decision: skip\n  reason: >\n    folded\n",
    "schemaVersion: 1\nreviews:\n- {id: a, decision: skip, reason: x} # keep\n",
    '{"schemaVersion": 1, "reviews": [{"id": "a", "decision": "skip", "reason": "x"}]} # keep\n',
    "schemaVersion: 1\nreviews:\n- &one\n  id: a\n  decision: skip # keep\n  reason: x\n- <<: *one\n  id: b\n",
]


@given(st.sampled_from(LAYOUTS), st.lists(st.dictionaries(st.sampled_from("abc"), st.text(max_size=9)), max_size=3))
def test_any_change_to_any_layout_reads_back_with_its_comments(layout, states):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        (root / ".loopdiscovery").mkdir()
        (root / REVIEWS.path).write_text(layout)
        for state in states:
            wanted = [skip(name, f"x{reason}") for name, reason in state.items()]
            REVIEWS.change(root, lambda _, wanted=wanted: wanted)
            assert set(REVIEWS.read_from_disk(root)) == set(wanted)
            assert "# keep" in (root / REVIEWS.path).read_text()
