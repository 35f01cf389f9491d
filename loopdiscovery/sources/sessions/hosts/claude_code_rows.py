"""The fields of Claude Code's rows that its reader uses."""

from msgspec import Raw, field

from loopdiscovery.sources.sessions.hosts.rows import NULL, CamelFields, Fields
from loopdiscovery.syntax.times import Time


class Input(Fields):
    command: str = ""
    file_path: str = ""
    notebook_path: str = ""
    skill: str = ""
    subagent_type: str = ""


class Block(Fields):
    type: str = ""
    text: str = ""
    id: str = ""
    name: str = ""
    input: Input | None = None
    tool_use_id: str = ""
    content: Raw = NULL
    is_error: bool | None = None


class Usage(Fields):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    output_tokens: int = 0


class Message(Fields):
    id: str = ""
    content: str | list[Block] = ""
    usage: Usage | None = None


class Outcome(CamelFields):
    background_task_id: str | None = None
    return_code_interpretation: str | None = None
    interrupted: bool = False


class Origin(Fields):
    kind: str = "human"


class Objection(CamelFields):
    blocking_error: str = ""


class Attachment(CamelFields):
    type: str = ""
    hook_name: str = ""
    command: str = ""
    stderr: str = ""
    duration_ms: int | None = None
    blocking_error: Objection | None = None
    prompt: Raw = NULL
    command_mode: str = "prompt"
    origin: Origin | None = None


class Handler(CamelFields):
    command: str = ""
    prompt_text: str = ""
    duration_ms: int | None = None


class Progress(Fields):
    message: "Row | str | None" = None


class Row(CamelFields):
    type: str = ""
    uuid: str = ""
    session_id: str = ""
    agent_id: str = ""
    cwd: str | None = None
    git_branch: str | None = None
    timestamp: Time = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    prompt_source: str = ""
    origin: Origin | None = None
    message: Message = field(default_factory=Message)
    tool_use_result: Outcome | str | list[Raw] | None = None
    attachment: Attachment | None = None
    data: Progress | None = None
    hook_errors: tuple[str, ...] = ()
    hook_infos: tuple[Handler, ...] = ()
