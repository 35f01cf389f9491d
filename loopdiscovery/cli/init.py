"""Print settings that pin today's good state: the checks that CI runs, enforced duties, wired assets, reachable docs
and the size of what is always loaded.

Where there are settings already, print only the contracts that they lack. Nothing is written.

examples:
  loopdiscovery init >> loopdiscovery.toml
  loopdiscovery init --workflow > .github/workflows/loopdiscovery.yml
"""

import argparse

from loopdiscovery.cli.options import add_repository
from loopdiscovery.cli.output import emit, warn


def configure(parser: argparse.ArgumentParser) -> None:
    add_repository(parser)
    parser.add_argument("--workflow", action="store_true", help="print a CI job that runs `check --base` instead")
    parser.add_argument(
        "--from", dest="source", metavar="REQUIREMENT", help="what that job installs; default: this copy"
    )


def run(args: argparse.Namespace) -> int:
    if args.workflow:
        return _print_workflow(args)
    from loopdiscovery.actions.check.contracts.registry import pin_contracts
    from loopdiscovery.actions.opening import surveyed
    from loopdiscovery.model.reasons import Reason
    from loopdiscovery.output.graph.formats import saved_graph
    from loopdiscovery.output.wording import say
    from loopdiscovery.repo.settings.entry import SETTINGS_FILE
    from loopdiscovery.repo.settings.reader import find_settings
    from loopdiscovery.repo.settings.writing import settings_toml
    from loopdiscovery.syntax.plain_text import counted

    with surveyed(args.path, args.rev) as survey:
        contracts = pin_contracts(survey, saved_graph)
        file, table = find_settings(survey.snapshot) or (SETTINGS_FILE, None)
    is_new = file == SETTINGS_FILE and not table  # the shell has made an empty file by now
    emit(settings_toml(contracts, None if is_new else file, lambda kind: say(Reason(f"install.about-{kind}"))), "toml")
    warn(f"{counted(len(contracts), 'contract')} to add to {file}" if contracts else "found nothing more to pin")
    return 0


def _print_workflow(args: argparse.Namespace) -> int:
    from loopdiscovery.output.workflow import PLACEHOLDER, own_requirement, workflow
    from loopdiscovery.repo.opening import open_snapshot

    with open_snapshot(args.path, args.rev) as snapshot:
        is_gitlab = snapshot.is_file(".gitlab-ci.yml") and not snapshot.is_dir(".github/workflows")
    requirement = args.source or own_requirement()
    emit(workflow(requirement, is_gitlab=is_gitlab), "yaml")
    if requirement == PLACEHOLDER:
        warn(f"this copy came from no Git URL that CI could reach: replace {PLACEHOLDER}, or give --from")
    if is_gitlab:
        warn("add this job to .gitlab-ci.yml")
    return 0
