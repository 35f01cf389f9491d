"""The sessions of one Task Episode, folded together. A task holds private text, and never reaches an output."""

from dataclasses import dataclass

from loopdiscovery.sources.sessions.session import Call, Prompt


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    id: str  # opaque, and the same wherever its first session is read
    host: str
    started: float | None = None  # seconds since the epoch
    ended: float | None = None
    branch: str | None = None
    cwd: str | None = None
    guide: str = ""  # the Rules that its last session had loaded, where the host records them
    sessions: int = 1  # how many top-level sessions it folds
    calls: tuple[Call, ...] = ()  # each once, session by session, with those of subagents where they happened
    prompts: tuple[Prompt, ...] = ()  # `next_call` is an index into `calls`
    tokens: int | None = None  # also of the responses that made no call
    records_every_call: bool = True
