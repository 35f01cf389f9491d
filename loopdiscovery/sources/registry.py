"""Every source of evidence. To add one, write a module with `collect(inquiry)`, and give it a line here."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple

from loopdiscovery.model.words import Include
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation


class Source(NamedTuple):
    module: str  # in this package; it is imported only for a run that it applies to
    applies: Callable[[Inquiry], object] = lambda _: True

    def collect(self, inquiry: Inquiry) -> Iterable[Observation]:
        found: Iterable[Observation] = import_module(f"{__package__}.{self.module}").collect(inquiry)
        return found


# A source sees the cases of those above it, and adds to one by giving an Observation its key.
SOURCES = (
    Source("files.duties"),
    Source("files.unrun_tests", lambda inquiry: inquiry.survey.test_gaps),
    Source("files.defects"),
    Source("files.schedules"),
    Source("files.runbooks"),
    Source("files.unrun_checks"),
    Source("files.unrun_doctests", lambda inquiry: inquiry.survey.snapshot.named("Cargo.toml")),
    Source("episodes.source", lambda inquiry: inquiry.episodes),
    Source("hand_edits"),
    Source("history", lambda inquiry: Include.HISTORY in inquiry.scope.include),
    Source("chores.source", lambda inquiry: Include.HISTORY in inquiry.scope.include),
    Source("feedback", lambda inquiry: Include.FEEDBACK in inquiry.scope.include),
    Source("memory.source", lambda inquiry: inquiry.scope.include & {Include.MEMORY, Include.USER_MEMORY}),
    Source("reviews", lambda inquiry: inquiry.reviews),
    Source("ledger", lambda inquiry: inquiry.ledger and inquiry.episodes),
)


def collect_all(inquiry: Inquiry) -> None:
    _ = inquiry.tasks  # first, since the files are surveyed while workers read the transcripts
    for source in SOURCES:
        if source.applies(inquiry):
            inquiry.add(source.module, source.collect(inquiry))
