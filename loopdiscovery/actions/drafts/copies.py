"""Replace a hand-kept copy of a Rule with an import of it."""

import posixpath

from loopdiscovery.actions.drafts import references
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.paths import basename, parent

_CAN_IMPORT = {host.rule_file for host in HOSTS.values() if host.imports and host.rule_file in host.homes}


def import_original(patch: Patch, finding: Finding, survey: Survey) -> None:
    if basename(finding.path) not in _CAN_IMPORT or " " in finding.target:
        raise NoDraftError(Reason("draft.no-import", path=finding.path))
    document = patch.edit(finding.path)
    document[1] = "@" + posixpath.relpath(f"/{finding.target}", f"/{parent(finding.path)}")
    for number in range(2, len(document.lines) + 1):
        document.delete(number)


def reconcile(patch: Patch, finding: Finding, survey: Survey) -> None:
    """A contradiction is either with another guide, or with the lock file, which settles it."""
    if survey.snapshot.is_file(finding.target):
        raise NoDraftError(Reason("draft.which-is-right", path=finding.path, other=finding.target))
    references.correct(patch, finding, survey)
