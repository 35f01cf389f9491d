"""Invented transcripts. Describe a session once, and write it in any host's format:

claude_code("s1", [Say("Fix the login"), Run("make lint", "E501", exit=1), Edit("app.py")], day=2)

Each builder returns the file's text. Sessions on different `day`s with the default branch are independent.
"""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

CWD = "/home/ada/orchard"
TOKENS = 100  # what each response costs


@dataclass
class Say:
    text: str


@dataclass
class Run:
    command: str
    output: str = ""
    exit: int = 0


@dataclass
class Edit:
    path: str


@dataclass
class Tool:
    """Any other call, in the host's own words. With `error`, it failed."""

    name: str
    input: dict
    error: str = ""


def skill(name, error=""):
    return Tool("Skill", {"skill": name}, error)


def blocked(command, reason="not allowed", hook=".claude/hooks/guard.sh"):
    return Tool("Bash", {"command": command}, f"PreToolUse:Bash hook error: [{hook}]: {reason}")


def moment(day, second=0):
    """Day 0 is 1 March 2026, at nine."""
    return datetime(2026, 3, 1, 9, tzinfo=UTC) + timedelta(days=day, seconds=second)


def jsonl(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def write_sessions(folder, *transcripts):
    """Write each text to a file of its own, and return the folder for `--sessions-from`."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(transcripts, len(list(folder.iterdir()))):
        (folder / f"t{number}.jsonl").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def _iso(at):
    return at.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _timed(name, steps, day):
    """Each step with an id, its start and its end. A list of plain calls is opened with a prompt of its own."""
    steps = [Run(step) if isinstance(step, str) else step for step in steps]
    if not any(isinstance(step, Say) for step in steps):
        steps.insert(0, Say(hashlib.sha256(name.encode()).hexdigest()[:8]))
    for index, step in enumerate(steps):
        step_id = hashlib.sha256(f"{name}/{index}".encode()).hexdigest()[:24]
        yield step, step_id, moment(day, 10 * index), moment(day, 10 * index + 2)


def _call(step, shell, edit, path_key):
    """The tool's name, its input, its output, and whether the host refused it."""
    if isinstance(step, Run):
        return shell, {"command": step.command}, step.output, False
    if isinstance(step, Edit):
        return edit, {path_key: step.path}, "done", False
    return step.name, step.input, step.error or "done", bool(step.error)


def claude_code(name, steps, *, day=0, branch="main", cwd=CWD, subagent_of=None, ids_of=None):
    """`ids_of` makes a fork: its rows have the ids that the same steps have in that session."""
    shared = {"sessionId": subagent_of or name, "cwd": str(cwd), "gitBranch": branch, "isSidechain": bool(subagent_of)}
    shared |= {"agentId": name} if subagent_of else {}
    rows = []

    def add(kind, uuid, at, content, **more):
        message = {"role": kind, "content": content, **more}
        rows.append({"type": kind, "uuid": uuid, "timestamp": _iso(at), **shared, "message": message})

    for step, step_id, start, end in _timed(ids_of or name, steps, day):
        if isinstance(step, Say):
            add("user", step_id, start, step.text)
            continue
        tool, given, output, failed = _call(step, "Bash", "Edit", "file_path")
        if isinstance(step, Run) and step.exit:
            output, failed = f"Exit code {step.exit}\n{output}", True
        use = {"type": "tool_use", "id": f"toolu_{step_id}", "name": tool, "input": given}
        add("assistant", step_id, start, [use], id=f"msg_{step_id}", usage={"output_tokens": TOKENS})
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": output, "is_error": failed}
        add("user", f"{step_id}r", end, [result])
    return jsonl(rows)


def codex(name, steps, *, day=0, branch="main", cwd=CWD, subagent_of=None, forked_from=None, remote=None):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": subagent_of}}} if subagent_of else "cli"
    git = {"branch": branch, "repository_url": remote}
    header = {"id": name, "cwd": str(cwd), "source": source, "git": git, "forked_from_id": forked_from}
    rows = [("session_meta", moment(day), header)]
    for number, (step, step_id, start, end) in enumerate(_timed(forked_from or name, steps, day)):
        if isinstance(step, Say):
            rows.append(("event_msg", start, {"type": "user_message", "message": step.text}))
            continue
        tool, given, output, _ = _call(step, "exec_command", "apply_patch", "input")
        if isinstance(step, Run):
            given = {"cmd": step.command}
            output = f"Wall time: 2 seconds\nProcess exited with code {step.exit}\nOutput:\n{output}"
        elif isinstance(step, Edit):
            given = {"input": f"*** Begin Patch\n*** Update File: {step.path}\n*** End Patch\n"}
            output = json.dumps({"output": "Success.", "metadata": {"exit_code": 0}})
        call = {"type": "function_call", "name": tool, "call_id": f"call_{step_id}", "arguments": json.dumps(given)}
        usage = {"total_token_usage": {"output_tokens": TOKENS * number}, "last_token_usage": {"output_tokens": TOKENS}}
        rows += [
            ("response_item", start, call),
            ("event_msg", start, {"type": "token_count", "info": usage}),
            ("response_item", end, {"type": "function_call_output", "call_id": call["call_id"], "output": output}),
        ]
    return jsonl({"timestamp": _iso(at), "type": kind, "payload": payload} for kind, at, payload in rows)


def opencode(name, steps, *, day=0, cwd=CWD, subagent_of=None):
    messages = []
    for step, step_id, start, end in _timed(name, steps, day):
        info = {"id": f"msg_{start:%M%S}{step_id}", "role": "user", "time": {"created": start.timestamp() * 1000}}
        if isinstance(step, Say):
            part = {"type": "text", "text": step.text}
        else:
            tool, given, output, failed = _call(step, "bash", "edit", "filePath")
            state = {"status": "error", "error": output} if failed else {"status": "completed", "output": output}
            state |= {"input": given, "time": {"start": start.timestamp() * 1000, "end": end.timestamp() * 1000}}
            state |= {"metadata": {"exit": step.exit}} if isinstance(step, Run) else {}
            info |= {"role": "assistant", "tokens": {"output": TOKENS}}
            part = {"type": "tool", "tool": tool, "callID": f"call_{step_id}", "state": state}
        messages.append({"info": info, "parts": [part]})
    info = {
        "id": name,
        "directory": str(cwd),
        "parentID": subagent_of,
        "time": {"created": moment(day).timestamp() * 1000},
    }
    return json.dumps({"info": info, "messages": messages}, indent=1)


def copilot(name, steps, *, day=0, branch="main", cwd=CWD):
    rows = [("session.start", moment(day), {"sessionId": name, "context": {"cwd": str(cwd), "branch": branch}})]
    for step, step_id, start, end in _timed(name, steps, day):
        if isinstance(step, Say):
            rows.append(("user.message", start, {"content": step.text}))
            continue
        tool, given, output, failed = _call(step, "bash", "edit", "path")
        output += f"<exited with exit code {step.exit}>" if isinstance(step, Run) else ""
        result = {"error": {"code": "denied", "message": output}} if failed else {"result": {"content": output}}
        rows += [
            ("tool.execution_start", start, {"toolCallId": step_id, "toolName": tool, "arguments": given}),
            ("tool.execution_complete", end, {"toolCallId": step_id, "success": not failed, **result}),
        ]
    return jsonl({"type": kind, "timestamp": _iso(at), "data": data} for kind, at, data in rows)


def gemini(name, steps, *, day=0, cwd=CWD):
    messages = []
    for step, step_id, start, end in _timed(name, steps, day):
        message = {"id": step_id, "timestamp": _iso(start)}
        if isinstance(step, Say):
            messages.append({**message, "type": "user", "content": [{"text": step.text}]})
            continue
        tool, given, output, failed = _call(step, "run_shell_command", "replace", "file_path")
        if isinstance(step, Run):
            output = f"Output: {output}\n" + (f"Exit Code: {step.exit}\n" if step.exit else "")
        call = {"id": step_id, "name": tool, "args": given, "status": "error" if failed else "success"}
        call |= {"timestamp": _iso(end), "result": [{"functionResponse": {"response": {"output": output}}}]}
        messages.append({**message, "type": "gemini", "tokens": {"output": TOKENS}, "toolCalls": [call]})
    header = {"sessionId": name, "projectHash": hashlib.sha256(str(cwd).encode()).hexdigest()}
    return json.dumps({**header, "startTime": _iso(moment(day)), "messages": messages}, indent=1)


def pi(name, steps, *, day=0, cwd=CWD, forked_from=None):
    header = {"type": "session", "id": name, "cwd": str(cwd), "timestamp": _iso(moment(day))}
    rows = [header | ({"parentSession": f"/sessions/2026-03-01_{forked_from}.jsonl"} if forked_from else {})]

    def add(row_id, at, **message):
        rows.append({"type": "message", "id": row_id, "timestamp": _iso(at), "message": message})

    for step, step_id, start, end in _timed(name, steps, day):
        if isinstance(step, Say):
            add(step_id, start, role="user", content=step.text)
            continue
        tool, given, output, failed = _call(step, "bash", "edit", "path")
        if isinstance(step, Run) and step.exit:
            output, failed = f"{output}\n\nCommand exited with code {step.exit}", True
        call = {"type": "toolCall", "id": step_id, "name": tool, "arguments": given}
        add(step_id, start, role="assistant", content=[call], usage={"output": TOKENS})
        add(f"{step_id}r", end, role="toolResult", toolCallId=step_id, content=[{"text": output}], isError=failed)
    return jsonl(rows)


BUILDERS = {
    "claude-code": claude_code,
    "codex": codex,
    "copilot": copilot,
    "gemini": gemini,
    "opencode": opencode,
    "pi": pi,
}
