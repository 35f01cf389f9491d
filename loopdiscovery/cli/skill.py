"""Print an Agent Skill that has your agent find loops, review leads, and apply one handoff with your approval.

example:
  mkdir -p .claude/skills/loopdiscovery
  loopdiscovery skill > .claude/skills/loopdiscovery/SKILL.md
"""

import argparse
from importlib.resources import files

from loopdiscovery.cli.output import emit


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no option."""


def run(args: argparse.Namespace) -> int:
    emit(files("loopdiscovery.cli").joinpath("agent-skill.md").read_text("utf-8"), "markdown")
    return 0
