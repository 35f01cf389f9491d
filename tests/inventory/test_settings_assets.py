import json

import pytest

from loopdiscovery.assets.inventory.collect import LOCAL_FILES
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.opening import open_snapshot

CLAUDE, CODEX, CURSOR = ".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json"
GEMINI, COPILOT = ".gemini/settings.json", ".github/hooks/a.json"


def hook(event="PreToolUse", matcher="", command="echo hot", **fields):
    return {"hooks": {event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command, **fields}]}]}}


def flat(event, **fields):
    return {"version": 1, "hooks": {event: [fields]}}


def server(key="mcpServers", name="pantry", **fields):
    return {key: {name: fields or {"command": "pantry"}}}


def deny(*rules):
    return {"permissions": {"deny": rules}}


# The outcome is `wired`, `present`, or `dead`: present, and certain enough for a finding.
@pytest.mark.parametrize(
    ("path", "content", "outcome", "because"),
    [
        *(
            (CLAUDE, hook(matcher=m), "wired", "PreToolUse")
            for m in ("Edit, Write", "MultiEdit|Edit", "mcp__a__.*", "NewTool")
        ),
        (CLAUDE, hook(matcher="bash"), "dead", "case-sensitive"),
        (CLAUDE, hook(matcher="mcp__pantry"), "dead", "__.*"),
        (CLAUDE, hook(matcher="Edit(*.py)"), "dead", "matcher"),
        (CLAUDE, hook(matcher='tool == "Bash"'), "dead", "name alone"),
        (CLAUDE, hook(matcher=["Bash"]), "dead", "whole file"),
        (CLAUDE, hook("Stop", "bash"), "wired", "Stop"),
        (CLAUDE, hook("SessionStart", "Bash"), "present", "startup"),
        (CLAUDE, hook("preToolUse"), "dead", "spelled"),
        (CLAUDE, hook("OvenWarmed"), "present", "not known"),
        (CLAUDE, hook("Stop", **{"if": "Bash(git *)"}), "dead", "`if`"),
        (CLAUDE, hook("SessionStart", type="prompt"), "dead", "`prompt`"),
        (CLAUDE, {**hook(), "disableAllHooks": True}, "present", "disableAllHooks"),
        (CLAUDE, "// ours\n" + json.dumps(hook()), "dead", "comment"),
        (CLAUDE, json.dumps(hook())[:-1] + ",}", "dead", "trailing comma"),
        (CLAUDE, json.dumps(hook())[:-1], "dead", "not valid JSON"),
        (CLAUDE, hook()["hooks"], "dead", "top-level"),
        (CLAUDE, hook(command="python3 ${CLAUDE_PROJECT_DIR}/gone.py"), "dead", "exit 2"),
        (CLAUDE, hook(command="bash -c 'cd tools && ./gone.sh'"), "dead", "tools/gone.sh"),
        (CLAUDE, hook(command="[ -f gone.sh ] && bash gone.sh"), "present", "absent"),
        (CLAUDE, hook(command="tools/plain.sh"), "dead", "not executable"),
        (CLAUDE, hook(command="bash tools/plain.sh"), "wired", "relative"),
        (CLAUDE, hook(command="node_modules/.bin/oven"), "wired", "PreToolUse"),
        (CLAUDE, hook(command="${CLAUDE_PLUGIN_ROOT}/a.sh"), "dead", "plugin"),
        (".claude/hooks/hooks.json", hook(), "dead", "settings.json"),
        (".claude/hooks/guard.sh", "jq .tool_input", "dead", "names it"),
        (".claude/hooks/guard.sh", "# Optional\njq .tool_input", "present", "names it"),
        (CODEX, hook(matcher="Edit"), "wired", "Codex"),
        (CODEX, {"version": 1, **hook()}, "dead", "unknown key `version`"),
        (CODEX, {"description": "Ours", **hook()}, "wired", "Codex"),
        (CODEX, hook(type=None), "dead", "no `type`"),
        (CLAUDE, hook(command='echo "$TOOL_INPUT" | jq .command | grep -q rm && exit 2'), "dead", "never sets"),
        (CLAUDE, hook(command="ruff format $CLAUDE_FILE_PATHS"), "wired", "never sets"),
        (CLAUDE, hook(command='echo "${TOOL_INPUT:-$(cat)}" | grep -q rm && exit 2'), "wired", "lets it block"),
        (CLAUDE, hook(command='TOOL_NAME=Bash; test "$TOOL_NAME" && exit 2'), "wired", "lets it block"),
        (COPILOT, flat("preToolUse", exec="bash", args=["tools/plain.sh"]), "wired", "Copilot"),
        (COPILOT, flat("preToolUse", exec="bash", args=["tools/gone.sh"]), "dead", "no such file"),
        (COPILOT, flat("sessionStart", linux="echo", windows="echo"), "wired", "Copilot"),
        (GEMINI, hook("SessionStart", ".*"), "dead", "exact"),
        (GEMINI, hook("SessionStart", "*", "bash '$GEMINI_PROJECT_DIR/tools/plain.sh'"), "wired", "Gemini"),
        (GEMINI, hook("SessionEnd", type=None), "dead", "no `type`"),
        (CODEX, hook(type="prompt"), "dead", "skips"),
        (CODEX, hook(command="$CLAUDE_PROJECT_DIR/a.sh"), "present", "not known"),
        (CURSOR, flat("beforeShellExecution", command="echo", matcher="git push"), "wired", "Cursor"),
        (CURSOR, flat("preToolUse", command="echo", matcher="Bash"), "dead", "no tool"),
        (CURSOR, flat("stop", command="./hooks/a.sh"), "dead", "no such file"),
        (COPILOT, flat("preToolUse", bash="bash plain.sh", cwd="tools"), "wired", "Copilot"),
        (COPILOT, flat("preToolUse", powershell="echo"), "present", "Windows"),
        (GEMINI, "// ours\n" + json.dumps(hook("BeforeTool", "write_.*", timeout=5000)), "wired", "Gemini"),
        (GEMINI, hook(), "dead", "no event"),
        (GEMINI, hook("BeforeTool", "Write|Edit"), "dead", "no tool"),
        (GEMINI, hook("BeforeTool", timeout=30), "dead", "milliseconds"),
        (GEMINI, hook("SessionStart", "startup|resume"), "dead", "exact"),
        (".kiro/hooks/a.json", {"hooks": [{"trigger": "Stop", "action": {"command": "echo"}}]}, "wired", "cannot"),
        (".clinerules/hooks/pretooluse.sh", "echo", "wired", "Cline"),
        (".clinerules/hooks/guard.sh", "echo", "present", "named after"),
        (CLAUDE, deny("Edit(/gen/**)"), "wired", "refuses"),
        (CLAUDE, deny("Write(/gen/**)"), "dead", "Edit(/gen/**)"),
        (CLAUDE, deny("Bash(git:* push)"), "dead", "`:*`"),
        (".codex/rules/a.rules", 'prefix_rule(pattern=["rm"])', "present", "allows"),
        (".gemini/policies/a.toml", "[[rule]]", "dead", "policies"),
        ("opencode.json", {"permission": {"bash": {"rm *": "deny", "*": "allow"}}}, "present", "last"),
        ("opencode.json", {"permission": {"bash": {"*": "allow", "rm *": "deny"}}}, "wired", "refuses"),
        (".claude/scheduled_tasks.json", {"tasks": [{"cron": "0 9 * * *"}]}, "wired", "schedules"),
        (".codex/config.toml", '[mcp_servers]\na = {\n  command = "a",\n}\nb = =', "present", "TOML"),
        (".mcp.json", "{", "dead", "cannot read"),
        (".mcp.json", server(), "wired", "Claude Code"),
        (".mcp.json", server()["mcpServers"], "wired", "Copilot"),
        (".mcp.json", server("servers"), "dead", "mcpServers"),
        (".mcp.json", server(url="https://example.invalid"), "dead", "`type`"),
        (".mcp.json", server(name="workspace"), "dead", "reserved"),
        (CLAUDE, server(), "dead", ".mcp.json"),
        (".vscode/mcp.json", server(), "dead", "`servers`"),
        (".codex/config.toml", '[mcp_servers.a]\ncommand="a"\nenabled=false', "present", "off"),
    ],
)
def test_a_declaration_is_judged_by_its_host(take, path, content, outcome, because):
    taken = take({path: content, "tools/plain.sh": "echo hot\n"})
    assert taken.one(path)["configured"] == outcome.replace("dead", "present")
    assert because in taken.one(path)["reason"]
    assert bool(taken.findings) == (outcome == "dead")


def test_visual_studio_reads_servers_beside_a_solution(take):
    taken = take({".mcp.json": server("servers"), "Pantry.slnx": ""})
    assert (taken.one(".mcp.json")["configured"], list(taken.findings)) == ("wired", [])


@pytest.mark.parametrize(
    ("path", "settings", "can_block"),
    [
        (CLAUDE, hook(command="ruff check || exit 2"), True),
        (CLAUDE, hook(command="ruff check"), False),
        (CLAUDE, hook(command="ruff check", onFailure="block"), True),
        (CLAUDE, hook(command="make lint"), True),
        (CLAUDE, hook(command="make lint || true"), False),
        (CLAUDE, hook(command="exit 2", **{"async": True}), False),
        (CLAUDE, hook(command="exit 2", asyncRewake=True), False),
        (CLAUDE, hook("PostToolUse", command="exit 2"), False),
        (CLAUDE, hook("PermissionRequest", command="exit 2"), False),
        (CLAUDE, hook(command="python3 decide.py"), True),
        (CLAUDE, hook(command="python3 fail.py"), False),
        (CLAUDE, hook(command="some-guard"), None),
        (CLAUDE, hook(matcher="bash|" * 500, command="exit 2; " * 2000), None),
        (CODEX, hook(command="exit 2"), False),
        (CODEX, hook(command="""echo '{"permissionDecision": "ask"}'"""), False),
        (CLAUDE, hook(command="""echo '{"permissionDecision": "ask"}'"""), True),
        (CODEX, hook(command="echo no >&2; exit 2"), True),
        (COPILOT, flat("preToolUse", bash="ruff check"), True),
    ],
)
def test_being_wired_and_able_to_block_are_separate(take, path, settings, can_block):
    scripts = {"decide.py": 'print({"permissionDecision": "deny"})', "fail.py": "# not exit 2\nsys.exit(1)"}
    (found,) = take({path: settings, "Makefile": "lint:\n\truff check\n", **scripts}).inventory.hooks
    assert (found.asset.configured, found.asset.can_block) == ("wired", can_block)


def test_a_void_file_is_one_finding_and_denies_nothing(take):
    taken = take({CLAUDE: {**hook(matcher=["Bash"]), **deny("Edit(a)", "Edit(b)")}})
    assert (len(taken.at(CLAUDE)), taken.findings, taken.inventory.denials) == (3, [(CLAUDE, "")], ())


def test_denials_are_given_from_the_root(take):
    rules = 'prefix_rule(pattern=["git", ["push", "reset"]], decision="forbidden")'
    files = {
        CLAUDE: deny(
            "Edit(/gen/)", "Edit(out/**)", "Edit(/a/**)", "Edit(!b)", "Read(.env)", "Read(//etc/a)", "Bash(rm -rf:*)"
        ),
        ".codex/rules/a.rules": rules,
    }
    assert [(denial.action, denial.pattern) for denial in take(files).inventory.denials] == [
        *(("edit", "gen/**"), ("edit", "**/out/**"), ("edit", "a/**"), ("read", "**/.env"), ("edit", "**/.env")),
        *(("run", "rm -rf"), ("run", "git push"), ("run", "git reset")),
    ]


def test_a_script_is_wired_when_something_calls_it(take):
    files = {CLAUDE: hook(matcher="Write", command="bash .claude/hooks/a.sh"), ".claude/hooks/a.sh": "jq .tool_input"}
    taken = take({**files, "Makefile": "bake:\n\techo\n", "AGENTS.md": "Run `python tools/b.py`.", "tools/b.py": ""})
    scripts = {asset["path"]: asset["configured"] for asset in taken.assets if asset["kind"] == "script"}
    assert scripts == {".claude/hooks/a.sh": "wired", "Makefile": "present", "tools/b.py": "wired"}
    assert [(found.script, found.guards_edits) for found in taken.inventory.hooks] == [(".claude/hooks/a.sh", True)]
    assert taken.findings == []


def test_a_script_that_personal_settings_may_register_is_no_finding(take):
    assert take({".claude/hooks/a.sh": "jq .tool_input", ".gitignore": "settings.local.json"}).findings == []


def test_personal_files_show_on_request_and_are_never_the_teams(make_repo, run):
    personal = ".claude/settings.local.json"
    repo = make_repo({".gitignore": personal, personal: json.dumps({**hook(), **deny("Edit(a)")})}, commit=False)
    assert run("inventory", repo, "--format", "json").json["assets"] == []
    assets = run("inventory", repo, "--include", "local", "--format", "json").json["assets"]
    assert [asset["origin"] for asset in assets] == ["local", "local"]
    with open_snapshot(repo, local=LOCAL_FILES) as snapshot:
        inventory = Survey(snapshot).inventory
    assert (inventory.hooks, inventory.denials) == ((), ())
