"""Agents keep a way to a doc."""

from collections.abc import Iterator

from loopdiscovery.actions.check.lookup import no_such_file
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.settings.contracts import Reachable
from loopdiscovery.repo.settings.entry import RootPath
from loopdiscovery.repo.settings.records import covers


def problem(contract: Reachable, survey: Survey) -> Reason | None:
    snapshot = survey.snapshot
    real = snapshot.resolve(contract.path)
    paths = [real] if real else [path for path in snapshot.files if covers(contract.path, path)]
    for path in paths:
        route = survey.reach.routes.get(path)
        if route is None:
            return Reason("check.unreachable", path=path)
        if contract.max_depth is not None and len(route) > contract.max_depth:
            return Reason(
                "check.too-deep", path=path, steps=len(route), start=route[0].source, limit=contract.max_depth
            )
    return None if paths else no_such_file(contract.path, survey)


def pin(survey: Survey) -> Iterator[Reachable]:
    """Only what a Rule points at itself. What lies further on is too much to list, and changes too often."""
    for path, doc in survey.reach.docs.items():
        if doc.depth == 1 and doc.start.kind is AssetKind.RULE:
            yield Reachable(path=RootPath(path))
