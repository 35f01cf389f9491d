"""A transcript in the same terms for every host. These records hold private text, and never reach an output."""

from dataclasses import dataclass, field
from enum import StrEnum

PROMPT_HOOK = "a prompt"  # in place of the command, for a Hook that asks a model


class CallKind(StrEnum):
    SHELL = "shell"
    EDIT = "edit"
    READ = "read"
    SKILL = "skill"  # a Skill or slash command, called by the agent or typed by the user
    SUBAGENT = "subagent"
    HOOK = "hook"  # no call of the agent's: a Hook that crashed, with its command as the subject
    OTHER = "other"


class Refuser(StrEnum):
    HOOK = "hook"
    DENY_RULE = "deny-rule"
    USER = "user"
    SANDBOX = "sandbox"


@dataclass(slots=True, kw_only=True)
class Call:
    """A tool call and its result. None means that the host did not record it."""

    id: str  # the host's own, which copies of a session share
    kind: CallKind
    tool: str
    subject: str = ""  # the shell text, the file's path or the Skill's name
    more_files: tuple[str, ...] = ()  # the other files of a patch
    cwd: str | None = None
    output: str = ""  # the start and end of it, for shell calls and failures
    complaints: tuple[str, ...] | None = None  # the lines in which a program says what is wrong; None until condensed
    exit_code: int | None = None
    failed: bool | None = None
    refused_by: Refuser | None = None
    at: float | None = None  # seconds since the epoch
    duration_ms: int | None = None
    tokens: int | None = None  # its share of what the response that made it wrote, and the reading of its result


@dataclass(slots=True, kw_only=True)
class Prompt:
    """What a person typed, without anything that the host injected."""

    text: str
    at: float | None = None
    next_call: int = 0  # how many calls came before it


@dataclass(slots=True, kw_only=True)
class Session:
    id: str
    host: str
    cwd: str | None = None
    remote: str | None = None  # the repository's URL
    branch: str | None = None  # the one that it started on
    started: float | None = None
    ended: float | None = None
    parent: str | None = None  # the session that it is a subagent of
    continues: str | None = None  # the session that it was forked, resumed or handed a plan from
    guide: str = ""  # the Rules that the host loaded, where it records them
    prompts: list[Prompt] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    other_tokens: dict[str, int] = field(default_factory=dict)  # those that no call cost, by response
    records_every_call: bool = True
    is_outline: bool = False  # it has no results, and gives way to a copy that has
    unknown_rows: int = 0
    is_damaged: bool = False  # a row is cut off, or is no JSON
