"""The hosts whose transcripts can be read."""

from loopdiscovery.sources.sessions.hosts.claude_code import ClaudeCode
from loopdiscovery.sources.sessions.hosts.codex import Codex
from loopdiscovery.sources.sessions.hosts.copilot import Copilot
from loopdiscovery.sources.sessions.hosts.cursor import Cursor
from loopdiscovery.sources.sessions.hosts.gemini import Gemini
from loopdiscovery.sources.sessions.hosts.opencode import OpenCode
from loopdiscovery.sources.sessions.hosts.pi import Pi
from loopdiscovery.sources.sessions.hosts.reader import Reader

READERS: tuple[type[Reader], ...] = (ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode, Pi)
HOSTS = tuple(reader.host for reader in READERS)
