import json

import pytest

import loopdiscovery

SETTINGS = ".claude/settings.json"
SKILL = "---\nname: {0}\ndescription: How to {0}\n---\nDo {0} well.\n"
GUIDE = "".join(f"Knead loaf {number}.\n" for number in range(9))


@pytest.fixture
def titles(make_repo):
    def call(files, **options):
        loops = loopdiscovery.discover(make_repo(files, commit=False, **options)).handoffs
        return " | ".join(loop.title for loop in loops)

    return call


def hook(event, command):
    return {SETTINGS: json.dumps({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})}


@pytest.mark.parametrize(
    ("command", "is_idle"),
    [
        ('[ -n "$CLAUDE_FILE_PATH" ] && prettier -w "$CLAUDE_FILE_PATH" || true', True),
        ('f=$(echo "$TOOL_INPUT" | jq -r .file_path); [ -z "$f" ] && exit 0; black "$f"', True),
        ('case "$CLAUDE_FILE_PATH" in *.py) black .;; esac', True),
        ('echo "$CLAUDE_TOOL_INPUT" | grep -q rm && echo no && exit 1 || exit 0', True),
        ('if [ -n "$CLAUDE_FILE_PATH" ]; then black "$CLAUDE_FILE_PATH"; else black .; fi', False),
        ('[ -n "$CLAUDE_FILE_PATH" ] && black "$CLAUDE_FILE_PATH"; mypy', False),
        ("black . $CLAUDE_FILE_PATHS", False),
    ],
)
def test_a_hook_that_hangs_on_a_variable_that_is_never_set(titles, command, is_idle):
    assert ("does nothing" in titles(hook("PostToolUse", command))) is is_idle


@pytest.mark.parametrize(
    ("ending", "is_vain"),
    [("echo Blocked >&2; exit 1", True), ("echo Blocked >&2; exit 2", False), ("echo Careful >&2; exit 1", False)],
)
def test_a_guard_that_exits_1(titles, ending, is_vain):
    command = f"if jq -r .tool_input.command | grep -q rm; then {ending}; fi"
    assert ("lets it through" in titles(hook("PreToolUse", command))) is is_vain


def test_skills_under_a_wrong_name(titles):
    assert "on Linux" in titles({".claude/skills/knead/skill.md": SKILL.format("knead")})
    flat = {".claude/skills/knead.md": "# Knead\n\nPush and fold.\n"}
    assert "never loads" in titles(flat)
    assert not titles(flat | {"CLAUDE.md": "See .claude/skills/knead.md\n"})


@pytest.mark.parametrize(("linked", "is_found"), [(3, True), (4, False), (1, False)])
def test_the_one_skill_without_a_link(titles, linked, is_found):
    names = ("knead", "prove", "shape", "bake")
    files = {f".agents/skills/{name}/SKILL.md": SKILL.format(name) for name in names}
    links = {f".claude/skills/{name}": f"../../.agents/skills/{name}" for name in names[:linked]}
    assert ("Claude Code misses" in titles(files, symlinks=links)) is is_found


@pytest.mark.parametrize(
    ("text", "is_found"),
    [("Follow ./AGENTS.md\n", True), ("@AGENTS.md\n", False), ("Be brief.\n", False), (GUIDE + "AGENTS.md\n", False)],
)
def test_a_stub_that_only_mentions_the_guide(titles, text, is_found):
    assert ("only mentions it" in titles({"AGENTS.md": GUIDE, "CLAUDE.md": text})) is is_found


@pytest.mark.parametrize(("lines", "tier"), [(330, 5), (400, 2)])
def test_a_cut_ranks_by_what_it_takes(make_repo, lines, tier):
    repo = make_repo({"AGENTS.md": ("a" * 99 + "\n") * lines}, commit=False)
    assert [loop.tier for loop in loopdiscovery.discover(repo).handoffs] == [tier]
