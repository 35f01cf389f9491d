"""The text that a host loads on every task stays small."""

from collections.abc import Iterator

from loopdiscovery.assets.docgraph.always_loaded import always_loaded
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.settings.contracts import Size

_HEADROOM = 1.25
_ROUNDED_TO = 1000


def problem(contract: Size, survey: Survey) -> Reason | None:
    loads = [load for load in always_loaded(survey.snapshot, survey.inventory) if contract.host in (None, load.host)]
    if not loads:
        return Reason("check.nothing-loaded", host=contract.host)
    for load in loads:
        for used, allowed, code in (
            (load.bytes, contract.max_bytes, "check.over-bytes"),
            (load.lines, contract.max_lines, "check.over-lines"),
        ):
            if allowed is not None and used > allowed:
                largest = max(load.files, key=lambda file: file.bytes).path
                return Reason(code, host=load.host, used=used, limit=allowed, largest=largest)
    return None


def pin(survey: Survey) -> Iterator[Size]:
    if loads := always_loaded(survey.snapshot, survey.inventory):
        most = max(load.bytes for load in loads)
        yield Size(max_bytes=(int(most * _HEADROOM) // _ROUNDED_TO + 1) * _ROUNDED_TO)
