"""What the ledger's results show of loops and assets. Nothing else makes one `outcome-supported`."""

from collections.abc import Iterator, Sequence

from loopdiscovery.model.assets import Asset
from loopdiscovery.model.ledger import Direction, Evaluation, Outcome, Resolution
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.places import LEDGER_PATH
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import Role
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import BorneOut, Observation, Support


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    for key, evaluation in _supported(inquiry).items():
        primary, entry = evaluation.primary, evaluation.entry
        result = Reason("history.ledger-result", entry=entry.id, before=primary.before, after=primary.after)
        asset = _asset_of(entry.owner, inquiry.survey.assets)
        has_ended = primary.name == "recurrence" and primary.direction is Direction.FALL and primary.after.hits <= 1
        yield Observation(
            key, BorneOut(result, entry.owner, asset.configured) if has_ended and asset else BorneOut(result)
        )
        yield Observation(key, Support((Evidence(role=Role.SUPPORTING, path=LEDGER_PATH, note=result),)))


def borne_out_assets(inquiry: Inquiry) -> list[Asset]:
    owners = (evaluation.entry.owner for evaluation in _supported(inquiry).values())
    return [asset for owner in owners if inquiry.episodes and (asset := _asset_of(owner, inquiry.survey.assets))]


def _supported(inquiry: Inquiry) -> dict[str, Evaluation]:
    """By loop. Of several changes to one, the last that was made speaks for it."""
    made = (one for one in inquiry.ledger if one.entry.resolution is not Resolution.ABANDONED)
    latest = {one.entry.loop: one for one in sorted(made, key=lambda one: one.entry.changed_at)}
    return {
        loop: one
        for loop, one in latest.items()
        if one.outcome is Outcome.SUPPORTED and one.entry.resolution is not Resolution.REVERTED
    }


def _asset_of(owner: Owner, assets: Sequence[Asset]) -> Asset | None:
    """In a file of several assets, only one that is named by its line: its neighbours earned nothing."""
    found = [one for one in assets if owner.path in (one.path, *one.aliases) and one.kind is owner.kind]
    return next((one for one in found if len(found) == 1 or one.line == owner.line), None)
