"""The text that a host loads on every task stays small."""

from collections.abc import Iterator

from loopdiscovery.assets.docgraph.load import always_loaded
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.repo.settings.contracts import Size

_HEADROOM = 1.25
_ROUNDED_TO = 1000


def problem(contract: Size, survey: Survey) -> str:
    loads = [load for load in always_loaded(survey.snapshot, survey.inventory) if contract.host in (None, load.host)]
    if not loads:
        return f"nothing is loaded on every task by {contract.host or 'any host'}"
    for load in loads:
        for used, allowed, unit in (
            (load.bytes, contract.max_bytes, "bytes"),
            (load.lines, contract.max_lines, "lines"),
        ):
            if allowed is not None and used > allowed:
                largest = max(load.files, key=lambda file: file.bytes).path
                return f"{load.host} always loads {used:,} {unit}, and may load {allowed:,}; the most is in {largest}"
    return ""


def pin(survey: Survey) -> Iterator[Size]:
    if loads := always_loaded(survey.snapshot, survey.inventory):
        most = max(load.bytes for load in loads)
        yield Size(max_bytes=(int(most * _HEADROOM) // _ROUNDED_TO + 1) * _ROUNDED_TO)
