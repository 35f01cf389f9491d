"""Print settings that pin today's good state: the checks that CI runs, enforced duties, wired assets, reachable docs
and the size of what is always loaded.

Where there are settings already, print only the contracts that they lack. Nothing is written.

example:
  loopdiscovery init >> loopdiscovery.toml
"""

import argparse

from loopdiscovery.cli.options import add_repository
from loopdiscovery.cli.output import emit, warn


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)


def run(args: argparse.Namespace) -> int:
    from loopdiscovery.actions.check.contracts.registry import pin_contracts
    from loopdiscovery.actions.opening import surveyed
    from loopdiscovery.output.graph.formats import saved_graph
    from loopdiscovery.repo.settings.entry import SETTINGS_FILE
    from loopdiscovery.repo.settings.reader import find_settings
    from loopdiscovery.repo.settings.writing import settings_toml
    from loopdiscovery.syntax.plain_text import counted

    with surveyed(args.path, args.rev) as survey:
        contracts = pin_contracts(survey, saved_graph)
        file, table = find_settings(survey.snapshot) or (SETTINGS_FILE, None)
    is_new = file == SETTINGS_FILE and not table  # the shell has made an empty file by now
    emit(settings_toml(contracts, None if is_new else file), "toml")
    warn(f"{counted(len(contracts), 'contract')} to add to {file}" if contracts else "found nothing more to pin")
    return 0
