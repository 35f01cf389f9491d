import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loopdiscovery.assets.references.imports import find_imports
from loopdiscovery.syntax.markdown import Markdown

KEYS = ["hooks", "PreToolUse", "matcher", "command", "type", "args", "cwd", "mcpServers", "permissions", "deny"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.text("ab(|*[$/.' \\", max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=25)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=4))
def test_settings_of_any_shape_give_assets_with_reasons(take, handler):
    content = {**handler, "hooks": {"PreToolUse": [{"matcher": handler.get("matcher"), "hooks": [handler]}]}}
    files = (".claude/settings.json", ".cursor/hooks.json", ".github/hooks/a.json", ".mcp.json", "opencode.json")
    taken = take(dict.fromkeys(files, content))
    assert taken.at(".claude/settings.json", "hook")
    assert all(asset["reason"] for asset in taken.assets)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("# A\n\nRead @docs/a.md, then\n- **@b.md**\n", [(3, "docs/a.md"), (4, "b.md")]),
        ("@my\\ notes.md#top", [(1, "my\\ notes.md#top")]),
        ("---\nby: me @a.md\n---\nme@example.invalid `see @a.md`\n\n```\n@a.md\n```\n<!-- @a.md -->", []),
    ],
)
def test_imports_are_read_from_prose_alone(text, found):
    assert [(each.line, each.target) for each in find_imports(Markdown(text))] == found


@given(st.text("@a./` \n*-#", max_size=60))
def test_an_import_lies_within_its_file(text):
    assert all(each.target and 1 <= each.line <= text.count("\n") + 1 for each in find_imports(Markdown(text)))
