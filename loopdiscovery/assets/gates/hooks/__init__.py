"""Git hooks. A clone carries none, so each manager is wired only when something installs it."""
