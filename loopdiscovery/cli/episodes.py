"""Print Task Episodes, free of private text. As json, jsonl or yaml, they are what --records reads.

With no source named, this repository's sessions are found as with `--include sessions`.

examples:
  loopdiscovery episodes --since 30d
  loopdiscovery episodes --format jsonl > mine.jsonl
  loopdiscovery discover --records mine.jsonl --records theirs.jsonl
"""

import argparse

from loopdiscovery.cli.options import add_format, add_repository, add_scope, scope_arguments
from loopdiscovery.cli.output import emit, warn_about
from loopdiscovery.cli.progress import ProgressLine
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import new_scope
from loopdiscovery.model.words import Include


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    add_format(parser, "text", "json", "jsonl", "yaml")
    add_scope(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.guidance.survey import Survey
    from loopdiscovery.output.episodes import FORMATS
    from loopdiscovery.output.wording import worded
    from loopdiscovery.repo.opening import open_snapshot
    from loopdiscovery.sources.episodes.reading import all_episodes
    from loopdiscovery.sources.sessions.collect import episodes_in
    from loopdiscovery.sources.sessions.records import EpisodeList

    options = scope_arguments(args)
    rev = options.pop("rev")
    scope = new_scope(**options)
    if not scope.has_episodes:
        scope = replace(scope, include=scope.include | {Include.SESSIONS})
    with open_snapshot(args.path, rev) as snapshot:
        found = all_episodes(Survey(snapshot), scope, ProgressLine())
    notices, skipped = worded(found.notices), tuple(dict.fromkeys((*found.skipped, *snapshot.skipped)))
    episodes = episodes_in(snapshot.subfolder, found.episodes)
    warn_about(notices, skipped)
    report = EpisodeList(sessions=found.window, episodes=episodes, notices=notices, skipped=skipped)
    emit(FORMATS[args.format](report), args.format)
    return 0
