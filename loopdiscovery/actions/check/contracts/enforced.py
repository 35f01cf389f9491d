"""A duty stays stated, and a Gate or Hook keeps failing when it is skipped."""

from collections.abc import Iterator
from functools import cache

from loopdiscovery.actions.check.lookup import is_enforced, name_of, no_such_duty, verdict_on
from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.duties.supplied import is_named
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.settings.contracts import Enforced
from loopdiscovery.repo.settings.entry import RootPath
from loopdiscovery.repo.settings.records import covers


def problem(contract: Enforced, survey: Survey) -> Reason | None:
    stated = _stated(contract, survey)
    if not stated:
        return no_such_duty(contract.duty, contract.path, survey)
    for duty in stated:
        if not is_enforced(verdict := verdict_on(duty, survey)):
            fault_at = next((part.fault_at for part in verdict.parts if part.fault_at), None)
            stated_at = Place(duty.path, duty.line)
            return Reason(f"check.duty-{verdict.enforcement}", stated=stated_at, fault=fault_at, cause=verdict.reason)
    return None


def pin(survey: Survey) -> Iterator[Enforced]:
    holds_everywhere = cache(lambda name: not problem(Enforced(duty=name), survey))
    for duty in survey.single_duties:
        if is_enforced(verdict_on(duty, survey)):
            name = name_of(duty)
            yield Enforced(duty=name, path=None if holds_everywhere(name) else RootPath(duty.path))


def _stated(contract: Enforced, survey: Survey) -> list[Statement]:
    duties = survey.single_duties
    if contract.path is not None:
        real = survey.snapshot.resolve(contract.path) or contract.path
        duties = [duty for duty in duties if covers(real, duty.path)]
    return [duty for duty in duties if is_named(duty, contract.duty)]
