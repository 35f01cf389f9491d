"""The hosts whose transcripts can be read."""

from loopdiscovery.episodes.hosts.claude_code import ClaudeCode
from loopdiscovery.episodes.hosts.codex import Codex
from loopdiscovery.episodes.hosts.copilot import Copilot
from loopdiscovery.episodes.hosts.gemini import Gemini
from loopdiscovery.episodes.hosts.opencode import OpenCode
from loopdiscovery.episodes.hosts.pi import Pi
from loopdiscovery.episodes.hosts.reader import Reader

READERS: tuple[type[Reader], ...] = (ClaudeCode, Codex, Copilot, Gemini, OpenCode, Pi)
HOSTS = tuple(reader.host for reader in READERS)
