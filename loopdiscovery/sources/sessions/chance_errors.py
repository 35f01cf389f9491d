"""Which errors outside the table of known ones are kept. That takes all the episodes at once.

One task cannot show that a wording is a program's and not a user's, nor that its error is a trap and not a slip.
"""

from collections import Counter
from collections.abc import Sequence

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.episode import Cause, Episode, Signal, Signature
from loopdiscovery.syntax.redaction import may_be_secret

_LEAST_TRAPPED = 2
_LEAST_OTHERWISE = 3


def without_chance_errors(episodes: Sequence[Episode]) -> list[Episode]:
    """`episodes` are of independent tasks."""
    doubtful = [one for episode in episodes for one in episode.signals if one.cause in (Cause.UNLISTED, Cause.DEAD_END)]
    outcomes: Counter[tuple[Signature, bool | None]] = Counter((one.signature, one.worked_around) for one in doubtful)
    left = Counter((one.signature, one.subject) for one in doubtful if one.worked_around is False and one.subject)
    remedies = Counter((one.signature, one.remedy) for one in doubtful)

    def is_kept(signal: Signal) -> bool:
        trapped, ordinary = outcomes[signal.signature, True], outcomes[signal.signature, None]
        if signal.cause is Cause.DEAD_END:
            return ordinary >= _LEAST_OTHERWISE
        if signal.cause is not Cause.UNLISTED:
            return True
        is_trap = trapped >= _LEAST_TRAPPED and trapped > ordinary
        return is_trap or left[signal.signature, signal.subject] >= max(_LEAST_OTHERWISE, ordinary + 1)

    def shown(signal: Signal) -> Signal:
        if signal.cause is not Cause.UNLISTED:
            return signal
        is_shared = remedies[signal.signature, signal.remedy] >= _LEAST_TRAPPED
        is_safe = is_shared and not any(map(may_be_secret, signal.remedy.split()))
        return replace(signal, subject="", remedy=signal.remedy if is_safe else "")

    return [replace(one, signals=tuple(map(shown, filter(is_kept, one.signals)))) for one in episodes]
