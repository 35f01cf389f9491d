import json

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from loopdiscovery.sources.sessions.session import Refuser
from tests.transcripts import (
    BUILDERS,
    CWD,
    TOKENS,
    Edit,
    Run,
    Say,
    Tool,
    blocked,
    claude_code,
    codex,
    copilot,
    gemini,
    jsonl,
    moment,
    pi,
)

MISSING = "bash: ruff: command not found"
STEPS = [Say("Tidy the imports"), Run("ruff check", MISSING, exit=127), Edit("app.py"), Run("make test", "ok")]
CALLS = [("shell", "ruff check", True), ("edit", "app.py", False), ("shell", "make test", False)]


def calls_of(gathered):
    (task,) = gathered.tasks
    return [(call.kind, call.subject, call.failed) for call in task.calls]


def prompts_of(gathered):
    return [prompt.text for task in gathered.tasks for prompt in task.prompts]


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()] if text.endswith("\n") else [json.loads(text)]


@pytest.mark.parametrize("host", BUILDERS)
def test_every_host_gives_the_same_task(gather, host):
    gathered = gather(BUILDERS[host]("s1", STEPS))
    (task,) = gathered.tasks
    assert (task.host, task.started, calls_of(gathered)) == (host, moment(0).timestamp(), CALLS)
    assert prompts_of(gathered) == ["Tidy the imports"]
    assert (task.calls[0].exit_code, task.calls[0].output.strip(), task.calls[0].duration_ms) == (127, MISSING, 2000)
    assert task.tokens == (None if host == "copilot" else 3 * TOKENS)
    assert gathered.notices == gathered.skipped == ()


SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "\n".join(json.dumps(row, indent=2) for row in rows_of(text)),
    "array": lambda text: json.dumps(rows_of(text), indent=2),
    "zstd frames": lambda text: zstandard.compress(text[:90].encode()) + zstandard.compress(text[90:].encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("host", ["codex", "opencode"])
def test_how_a_file_was_saved_changes_nothing(gather, host, saving):
    text = BUILDERS[host]("s1", STEPS)
    assert gather(SAVINGS[saving](text)) == gather(text)


@pytest.mark.parametrize("host", BUILDERS)
def test_a_cut_off_file_keeps_what_came_before(gather, host):
    text = BUILDERS[host]("s1", STEPS)
    gathered = gather(text[: text.rindex("make test")])
    assert calls_of(gathered)[:2] == CALLS[:2]
    assert "1 transcript row" in gathered.notices[0]


def test_unknown_and_broken_rows_are_counted(gather):
    gathered = gather('{"type": "hologram"}\n[1]\n' + claude_code("s1", STEPS) + "\0\0 not json\n" + "[" * 9999)
    assert calls_of(gathered) == CALLS
    assert "4 transcript rows" in gathered.notices[0]


@pytest.mark.parametrize("damage", [b"\\ud83d", b"\xff"])
def test_a_broken_character_loses_no_row(gather, damage):
    assert calls_of(gather(claude_code("s1", STEPS).encode().replace(b"not found", b"not found" + damage))) == CALLS


@pytest.mark.parametrize(
    "spelling",
    [
        "2026-03-01 09:00:00",
        "2026-03-01T11:00+02:00",
        "2026/03/01 09:00 UTC",
        "Sun, 01 Mar 2026 09:00:00 GMT",
        1772355600000,
        "1772355600",
    ],
)
def test_dates_in_any_spelling(gather, spelling):
    rows = [row | {"timestamp": spelling} for row in rows_of(claude_code("s1", STEPS))]
    assert gather(jsonl(rows)).window.from_ == "2026-03-01T09:00:00Z"


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("host", BUILDERS)
@given(data=st.data(), wrong=st.sampled_from([None, 7, -1, 1e300, 10**30, True, "", "x\0", [], [[1]], {}, {"a": 1}]))
def test_a_wrong_type_anywhere_spares_the_other_rows(gather, host, data, wrong):
    rows = rows_of(BUILDERS[host]("s1", STEPS))
    places = list(places_in(rows))
    holder, key = places[data.draw(st.integers(len(places) // 2, len(places) - 1))]
    holder[key] = wrong
    assert calls_of(gather(jsonl(rows)))[0][:2] == CALLS[0][:2]


def test_a_wrong_type_spares_the_rest_of_its_row(gather):
    rows = [row | {"gitBranch": 3, "isMeta": "no", "toolUseResult": 1} for row in rows_of(claude_code("s1", STEPS))]
    assert calls_of(gather(jsonl(rows))) == CALLS


def test_claude_code_prompts_are_only_what_was_typed(gather):
    said = [
        "<command-name>/clear</command-name>",
        "<local-command-stdout>ok</local-command-stdout>",
        "<ide_opened_file>a.py</ide_opened_file>Rename it",
        "[Request interrupted by user]",
        "<command-message>x</command-message><command-name>/ship</command-name><command-args>now</command-args>",
    ]
    rows = rows_of(claude_code("s1", [*map(Say, said), Say("summary"), Say("body"), Say("notice")]))
    rows[-3]["isCompactSummary"], rows[-2]["isMeta"], rows[-1]["origin"] = True, True, {"kind": "task-notification"}
    rows.append({"type": "attachment", "attachment": {"type": "queued_command", "prompt": "And the docs"}})
    gathered = gather(jsonl(rows))
    assert prompts_of(gathered) == ["Rename it", "/ship now", "And the docs"]
    assert calls_of(gathered) == [("skill", "ship", False)]


def test_claude_code_says_who_refused(gather):
    steps = [
        Say("Go"),
        blocked("rm -r x"),
        Tool("Bash", {"command": "a"}, "The user doesn't want to proceed with this tool use."),
        Tool("Bash", {"command": "b"}, "Permission to use Bash with command b has been denied."),
        Run("c", "Permission to use the printer", exit=1),
        Say("Stop hook feedback:\n[./check.sh]: tests fail"),
    ]
    refusers = [call.refused_by for call in gather(claude_code("s1", steps)).tasks[0].calls]
    assert refusers == [Refuser.HOOK, Refuser.USER, Refuser.DENY_RULE, None, Refuser.HOOK]


def test_claude_code_counts_a_split_response_once(gather):
    rows = rows_of(claude_code("s1", ["make a", "make b"]))
    rows[1]["message"] |= {"id": "m", "usage": {"output_tokens": 3}}
    rows[3]["message"] |= {"id": "m", "usage": {"output_tokens": 41, "cache_read_input_tokens": 9000}}
    assert [call.tokens for call in gather(jsonl(rows)).tasks[0].calls] == [20, 21]


def test_claude_code_leaves_a_background_outcome_unknown(gather):
    rows = rows_of(claude_code("s1", ["make serve"]))
    rows[-1]["toolUseResult"] = {"backgroundTaskId": "b1"}
    assert calls_of(gather(jsonl(rows))) == [("shell", "make serve", None)]


def codex_rows(*items):
    kinds = {"item_completed": "event_msg"}
    return codex("s1", [Say("Go")]) + jsonl(
        {"type": kinds.get(item["type"], "response_item"), "payload": item} for item in items
    )


def test_codex_before_the_envelope(gather):
    def user(text):
        return {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}

    rows = [
        {"id": "s1", "timestamp": "2025-08-01T09:00:00Z", "instructions": None, "git": {"branch": "main"}},
        {"record_type": "state"},
        user(f"<environment_context>\n<cwd>{CWD}</cwd>\n</environment_context>"),
        user("Go"),
        {"type": "function_call", "name": "shell", "call_id": "c", "arguments": '{"command": ["bash", "-lc", "make"]}'},
        {"type": "function_call_output", "call_id": "c", "output": '{"output": "no", "metadata": {"exit_code": 2}}'},
    ]
    gathered = gather(jsonl(rows))
    assert (calls_of(gathered), prompts_of(gathered), gathered.tasks[0].cwd) == ([("shell", "make", True)], ["Go"], CWD)
    assert gathered.notices == ()


def test_codex_completed_items(gather):
    items = [
        {"type": "UserMessage", "content": [{"type": "text", "text": "Again"}]},
        {"type": "CommandExecution", "id": "c", "command": ["/bin/zsh", "-lc", "make"], "exit_code": 2},
        {"type": "FileChange", "id": "d", "changes": {"a.py": {}}, "status": "completed"},
    ]
    call = {"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": '{"cmd": "make"}'}
    gathered = gather(codex_rows(call, *({"type": "item_completed", "item": item} for item in items)))
    assert calls_of(gathered) == [("shell", "make", True), ("edit", "a.py", False)]
    assert prompts_of(gathered) == ["Go", "Again"]


def test_codex_credits_a_slow_exit_to_its_command(gather):
    text = codex_rows(
        {
            "type": "function_call",
            "name": "exec_command",
            "call_id": "c",
            "arguments": '{"cmd": "make", "workdir": "ui"}',
        },
        {"type": "function_call_output", "call_id": "c", "output": "Process running with session ID 7\nOutput:\n"},
        {"type": "function_call", "name": "write_stdin", "call_id": "d", "arguments": '{"session_id": 7}'},
        {"type": "function_call_output", "call_id": "d", "output": "Process exited with code 2\nOutput:\nno"},
    )
    (call,) = gather(text).tasks[0].calls
    assert (call.subject, call.exit_code, call.cwd) == ("make", 2, f"{CWD}/ui")


@pytest.mark.parametrize(("argument", "subjects"), [('"make \\"a\\""', ['make "a"']), ("`make ${target}`", [])])
def test_codex_scripts_give_only_literal_commands(gather, argument, subjects):
    script = f"await tools.exec_command({{cmd: {argument}}})"
    (task,) = gather(codex_rows({"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": script})).tasks
    assert ([call.subject for call in task.calls], task.records_every_call) == (subjects, bool(subjects))


def test_codex_sandbox_dump_gives_the_commands_own_error(gather):
    stream = r"StreamOutput { text: \"open /x: operation not permitted\\n\", truncated_after_lines: None }"
    text = codex_rows(
        {"type": "function_call", "name": "exec_command", "call_id": "c", "arguments": '{"cmd": "go build"}'},
        {"type": "function_call_output", "call_id": "c", "output": f"exec_command failed: Sandbox(Denied {{ {stream}"},
    )
    (call,) = gather(text).tasks[0].calls
    assert call.refused_by is Refuser.SANDBOX
    assert call.output.strip().endswith("open /x: operation not permitted")


@pytest.mark.parametrize(("reason", "refuser"), [("no pushes", Refuser.HOOK), ("(hook errored)", None)])
def test_a_crashed_copilot_hook_is_no_block(gather, reason, refuser):
    text = copilot("s1", [Tool("bash", {"command": "git push"}, f"Denied by preToolUse hook {reason}")])
    assert gather(text).tasks[0].calls[0].refused_by is refuser


def test_gemini_rows_revise_and_rewind(gather):
    document = json.loads(gemini("s1", STEPS))
    prompt, check, edit, test = document.pop("messages")
    pending = check | {"toolCalls": [check["toolCalls"][0] | {"status": "executing", "result": None}]}
    rows = [document, prompt, prompt, pending, check, {"$set": {"summary": "x"}}, edit, {"$rewindTo": edit["id"]}, test]
    gathered = gather(jsonl(rows))
    assert (calls_of(gathered), prompts_of(gathered)) == ([CALLS[0], CALLS[2]], ["Tidy the imports"])


def test_pi_typed_skill(gather):
    gathered = gather(pi("s1", [Say('<skill name="ship" location="x">\nbody\n</skill>\n\nnow')]))
    assert (calls_of(gathered), prompts_of(gathered)) == ([("skill", "ship", False)], ["/ship now"])


@pytest.mark.parametrize(("kind", "blocks"), [("hook_blocking_error", 1), ("hook_non_blocking_error", 0)])
def test_claude_code_hook_that_blocks_after_a_call(gather, kind, blocks):
    note = {"type": kind, "hookName": "PostToolUse:Edit", "blockingError": {"blockingError": "[./lint.sh]: E501"}}
    text = claude_code("s1", [Edit("a.py")]) + jsonl([{"type": "attachment", "uuid": "u", "attachment": note}])
    assert [call.refused_by for call in gather(text).tasks[0].calls].count(Refuser.HOOK) == blocks
