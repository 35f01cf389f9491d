"""Print or install an Agent Skill that has your agent find loops, review leads, and apply a handoff you approve.

examples:
  loopdiscovery skill --install    put it where this repository's agents load it
  loopdiscovery skill              only print it
"""

import argparse
from importlib.resources import files

from loopdiscovery.cli.output import emit, warn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", metavar="PATH", help="the repository; default: .")
    parser.add_argument("--install", action="store_true", help="write it, and leave a copy that was edited alone")


def run(args: argparse.Namespace) -> int:
    text = files("loopdiscovery.cli").joinpath("agent-skill.md").read_text("utf-8")
    if not args.install:
        emit(text, "markdown")
        return 0
    from loopdiscovery.actions.skill import install_skill
    from loopdiscovery.output.wording import say

    for line in install_skill(args.path, text):
        warn(say(line))
    return 0
