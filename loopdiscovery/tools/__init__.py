"""From a command to the tools that it finally runs, by parsing only."""
