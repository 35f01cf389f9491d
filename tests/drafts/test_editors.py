"""What the editors and the diff hold for any input."""

import json
import subprocess
import tomllib

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from loopdiscovery.actions.drafts.editing import json as json_editor
from loopdiscovery.actions.drafts.editing import toml as toml_editor
from loopdiscovery.actions.drafts.editing.diff import Version, git_diff
from loopdiscovery.syntax.editing.document import Document
from loopdiscovery.syntax.editing.yaml import scalar

TEXT = st.text("ab :#'\"\\{}[]-!*&,.é\n\t\x1b\x85", max_size=12) | st.sampled_from(["no", "1.10", "~", ".inf", ""])
SAVED = st.lists(st.sampled_from(["a", " ", "\n", "\r\n", "\x0c", "é", "\ufeff", "-- "]), max_size=12).map("".join)


@given(SAVED)
def test_an_unedited_document_is_the_same_text(saved):
    assert str(Document("f", saved)) == saved


@given(TEXT, st.sampled_from(["", "'", '"']))
def test_a_yaml_scalar_reads_back(text, quote):
    assert yaml.safe_load(f"- key: {scalar(text, quote)}") == [{"key": text}]


@given(TEXT)
def test_a_toml_value_reads_back(text):
    assert tomllib.loads(toml_editor.pairs({"key": text})) == {"key": text}


@given(st.dictionaries(st.sampled_from("abc"), st.lists(TEXT, max_size=2)), TEXT, st.sampled_from([None, 2, "\t"]))
def test_json_gains_the_item_and_keeps_its_layout(lists, item, indent):
    document = Document("f", json.dumps({"top": lists}, indent=indent, ensure_ascii=False))
    json_editor.add(document, ("top", "a"), [item])
    expected = {"top": {**lists, "a": [*lists.get("a", []), item]}}
    assert json.loads(str(document)) == expected
    assert indent is None or str(document) == json.dumps(expected, indent=indent, ensure_ascii=False)


def test_json_keeps_its_comments():
    document = Document("f", '{\n  "a": 1 // one ]\n  /* "b": [] */\n}\n')
    json_editor.add(document, (), {"b": 2})
    assert str(document) == '{\n  "a": 1, // one ]\n  "b": 2\n  /* "b": [] */\n}\n'


@settings(max_examples=25)
@given(SAVED, SAVED, st.sampled_from(["plain", "a b", "é x", 'q"\\', "t\tb"]), st.booleans(), st.booleans())
def test_git_takes_any_diff(tmp_path_factory, old, new, name, is_moved, is_executable):
    folder = tmp_path_factory.mktemp("diff")
    (folder / name).write_bytes(f"x{old}".encode())
    after = Version(f"sub/{name}" if is_moved else name, is_executable, f"y{new}")
    patch = git_diff(Version(name, False, f"x{old}"), after)
    subprocess.run(["git", "apply"], cwd=folder, input=patch.encode(), check=True, capture_output=True)
    assert (folder / after.path).read_bytes().decode() == after.text
    assert bool((folder / after.path).stat().st_mode & 0o100) == is_executable
