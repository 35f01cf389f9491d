"""What `ledger declare`, `evaluate`, `list` and `close` do."""

from collections.abc import Callable, Sequence

from loopdiscovery.actions.ledger.declaring import Choices, new_entry, now
from loopdiscovery.actions.ledger.evaluation import evaluate
from loopdiscovery.actions.ledger.windows import Sources
from loopdiscovery.actions.opening import analysed
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.lookup import find_loop
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.ledger import Closing, Entry, LedgerReport, Outcome, Resolution
from loopdiscovery.model.records import replace
from loopdiscovery.model.scope import PathName
from loopdiscovery.model.words import Include
from loopdiscovery.repo.opening import locate, open_snapshot
from loopdiscovery.stores.committed import writable_root
from loopdiscovery.stores.ledger import LEDGER


def read_entries(path: PathName, rev: str | None = None) -> tuple[Entry, ...]:
    """From the working tree whatever `rev` says, since that is where they are written. A bare repository has none."""
    place = locate(path)
    if not place.is_bare:
        return LEDGER.read_from_disk(place.root)
    with open_snapshot(path, rev) as snapshot:
        return LEDGER.read(snapshot)


def declare(
    analysis: Analysis,
    entries: Sequence[Entry],
    rank_or_id: str,
    choices: Choices,
    worded: Callable[[Entry], Entry],
    *,
    dry_run: bool = False,
) -> LedgerReport:
    entry, notices = new_entry(analysis, _as_handed_off(analysis, rank_or_id, choices.at), choices, entries)
    entry = worded(entry)  # the file holds sentences, for people to read and edit

    def added(current: Sequence[Entry]) -> list[Entry]:
        for other in current:
            if other.id == entry.id or (other.loop == entry.loop and other.closed is None):
                raise LoopDiscoveryError(
                    f"loop {entry.loop} already has the entry {other.id}. `ledger close` it first."
                )
        return [*current, entry]

    if dry_run:
        return _report([entry], [*entries, entry], analysis, notices)
    return _report([entry], LEDGER.change(writable_root(analysis.survey.snapshot.root), added), analysis, notices)


def _as_handed_off(analysis: Analysis, rank_or_id: str, at: str | None) -> Dossier:
    """Once its patch is applied a loop asks for nothing, or is gone. So it is looked up in the commit before."""
    snapshot, start = analysis.survey.snapshot, rank_or_id.strip().lower()
    known = [one for one in analysis.dossiers if one.loop.id.startswith(start)]
    if start.isdecimal() or not snapshot.git or any(one.loop.proposed_owner or one.matches for one in known):
        return find_loop(analysis, rank_or_id)
    revisions = [f"{at}^"] if at and snapshot.git.commit_of(at) else ["HEAD", "HEAD^"]
    for commit in filter(None, map(snapshot.git.commit_of, revisions)):
        with analysed(snapshot.root, rev=commit, include=analysis.scope.include & {Include.HISTORY}) as before:
            asked = [one for one in before.dossiers if one.loop.id.startswith(start) and one.loop.proposed_owner]
        if len(asked) == 1:
            return asked[0]
    return find_loop(analysis, rank_or_id)


def evaluate_chosen(analysis: Analysis, entries: Sequence[Entry], wanted: str | None, *, closed: bool) -> LedgerReport:
    chosen = [_find_entry(entries, wanted)] if wanted else [one for one in entries if closed or one.closed is None]
    return _report(chosen, entries, analysis)


def close(analysis: Analysis, wanted: str, resolution: Resolution, reason: str) -> LedgerReport:
    """The entry keeps the result as this run finds it. One that was closed with no result can still be given it."""
    snapshot, done = analysis.survey.snapshot, []

    def closed(current: Sequence[Entry]) -> list[Entry]:
        entry = _find_entry(current, wanted)
        if entry.closed and not (entry.closed.outcome is Outcome.PENDING and entry.resolution is resolution):
            raise LoopDiscoveryError(f"entry {entry.id} is already closed as {entry.resolution}.")
        result = evaluate(entry, current, Sources(analysis.inquiry))
        closing = Closing(at=now(), resolution=resolution, reason=" ".join(reason.split()), outcome=result.outcome)
        if entry.closed:
            closing = replace(entry.closed, reason=closing.reason or entry.closed.reason, outcome=result.outcome)
        if result.primary.after.tasks:
            closing = replace(closing, before=result.primary.before, after=result.primary.after)
        done.append(replace(entry, closed=closing))
        return [*current, *done]

    return _report(done, LEDGER.change(writable_root(snapshot.root), closed), analysis)


def _find_entry(entries: Sequence[Entry], wanted: str) -> Entry:
    """By its own id or its loop's, or the start of either. An open entry goes before a closed one."""
    start = wanted.strip().lower()
    found = [one for one in entries if start and any(key.lower().startswith(start) for key in (one.id, one.loop))]
    found = [one for one in found if one.id == start] or [one for one in found if one.closed is None] or found
    if len(found) != 1:
        problem = f"{'more than one' if found else 'no'} entry of the ledger has the id `{wanted}`"
        raise LoopDiscoveryError(f"{problem}. `ledger list` shows the ids.")
    return found[0]


def _report(
    chosen: Sequence[Entry], ledger: Sequence[Entry], analysis: Analysis, notices: Sequence[str] = ()
) -> LedgerReport:
    snapshot = analysis.survey.snapshot
    sources = Sources(analysis.inquiry)
    return LedgerReport(
        evaluations=tuple(evaluate(entry, ledger, sources) for entry in chosen),
        notices=(*analysis.inquiry.notices, *notices),
        skipped=snapshot.skipped,
    )
