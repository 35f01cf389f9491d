"""From a reviewer's choices to stored reviews. One bad choice refuses them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from loopdiscovery.actions.reviews.naming import default_name, existing_owner
from loopdiscovery.actions.reviews.packet import Reviewable, export_packet, reviewables
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.leads import LeadKind
from loopdiscovery.model.reasons import Say
from loopdiscovery.model.records import replace
from loopdiscovery.model.reviews import Choice, Decisions, Outcome, Review, Reviewer, Subject, WorkKind
from loopdiscovery.model.words import Include
from loopdiscovery.sources.sessions.grouping import fingerprints
from loopdiscovery.stores.reviews import OWNER_KINDS, REVIEWS, check_review
from loopdiscovery.syntax.plain_text import listed, shorten
from loopdiscovery.syntax.redaction import redact, secret_kind
from loopdiscovery.syntax.validation import InvalidFieldError

_MOST_ASKS_KEPT = 12
_WORDS_OF_A_QUOTE = 6
# A loop's title may draw on these, and they must not reach a committed file.
_PRIVATE_SOURCES = {Include.LOCAL, Include.FEEDBACK, Include.MEMORY, Include.USER_MEMORY}
_SCOPE_HINT = "`review export` lists the ids; give both commands the same scope options, such as --include sessions."


def apply_choice(root: Path, analysis: Analysis, choice: Choice, by: Reviewer, say: Say) -> tuple[Review, ...]:
    """The short way. The id may be its first letters, or a handoff's rank."""
    ranks = {str(rank): dossier.loop.id for rank, dossier in enumerate(handoffs(analysis.dossiers), 1)}
    name = _resolved(ranks.get(choice.id, choice.id), list(reviewables(analysis)), "lead, block or loop", _SCOPE_HINT)
    return _store(root, analysis, [replace(choice, id=name)], by, say)


def apply_decisions(root: Path, analysis: Analysis, answer: Decisions, say: Say) -> tuple[Review, ...]:
    packet = export_packet(analysis)
    if answer.packet != packet.packet:
        raise LoopDiscoveryError(
            f"the packet `{shorten(answer.packet, 20)}` is stale: today's is `{packet.packet}`. Nothing was stored. "
            "Give `review apply` the scope options of the export; if sessions or reviews have changed, export again."
        )
    items, seen = {item.id: item for item in packet.items}, set()
    for choice in answer.decisions:
        if choice.id not in items:
            raise _refusal(choice, "the packet has no such item")
        if choice.id in seen:
            raise _refusal(choice, "it is decided twice")
        if invented := [episode for episode in choice.episodes if episode not in items[choice.id].episodes]:
            raise _refusal(choice, f"the packet lists no episode `{shorten(invented[0], 40)}` for it")
        seen.add(choice.id)
    return _store(root, analysis, answer.decisions, answer.reviewer, say)


def undo(root: Path, wanted: str) -> tuple[Review, ...]:
    removed: list[Review] = []

    def without(stored: tuple[Review, ...]) -> list[Review]:
        name = _resolved(wanted, [review.id for review in stored], "review", "`review list` shows them.")
        removed.extend(review for review in stored if review.id == name)
        return [review for review in stored if review.id != name]

    REVIEWS.change(root, without)
    return tuple(removed)


def _store(root: Path, analysis: Analysis, choices: Sequence[Choice], by: Reviewer, say: Say) -> tuple[Review, ...]:
    subjects = reviewables(analysis)

    def with_choices(stored: tuple[Review, ...]) -> list[Review]:
        reviews = {review.id: review for review in stored}
        for choice in choices:
            _check_choice(choice, subjects[choice.id], by)
            review = _review(choice, subjects[choice.id], by, reviews, analysis)
            reviews[choice.id] = replace(review, title=say(review.title))
        return list(reviews.values())

    chosen = {choice.id for choice in choices}
    return tuple(review for review in REVIEWS.change(root, with_choices) if review.id in chosen)


def _check_choice(choice: Choice, subject: Reviewable, by: Reviewer) -> None:
    item = subject.item
    if (item.kind, choice.decision) == (LeadKind.NOTE, Outcome.CONFIRM):
        raise _refusal(choice, "a note is confirmed with `loopdiscovery memory update NOTE confidence sure`")
    if choice.decision not in item.choices:
        shown = "" if item.episodes else " that no episode shows"
        choices = listed(item.choices, conjunction="or")
        raise _refusal(choice, f"a {item.about}{shown} takes {choices}, not {choice.decision}")
    if (choice.name or choice.kind or choice.owner) and (item.about, choice.decision) != (Subject.LEAD, "confirm"):
        raise _refusal(choice, "only a confirmed lead takes a name, a kind or an owner")
    if choice.pattern and choice.decision in (Outcome.REJECT, Outcome.SKIP):
        raise _refusal(choice, f"`{choice.decision}` takes no pattern")
    for label, text in (("name", choice.name), ("reason", choice.reason), ("owner", choice.owner)):
        if kind := secret_kind(text):
            raise _refusal(choice, f"its {label} seems to hold {kind}, and reviews are committed")
        if by is Reviewer.MODEL and subject.wording:
            quoted = set(_phrases(text))
            if any(not quoted.isdisjoint(_phrases(ask.text)) for ask in subject.wording.asks):
                raise _refusal(choice, f"its {label} quotes a prompt, and reviews are committed")


def _review(
    choice: Choice, subject: Reviewable, by: Reviewer, stored: Mapping[str, Review], analysis: Analysis
) -> Review:
    """What the choice does not mention stays as an earlier review of the same thing had it."""
    item, owner = subject.item, choice.owner.strip()
    earlier = stored.get(item.id) or Review(id=item.id, decision=choice.decision)
    left_out = [episode for episode in item.episodes if choice.episodes and episode not in choice.episodes]
    is_same = earlier.decision is choice.decision
    review = replace(
        earlier,
        about=item.about,
        decision=choice.decision,
        by=by,
        title="" if item.about is Subject.LOOP and analysis.scope.include & _PRIVATE_SOURCES else item.title,
        name=_tidy(choice.name) or earlier.name,
        kind=choice.kind or earlier.kind,
        owner=owner.lower() if owner.lower() in OWNER_KINDS else owner.removeprefix("./") or earlier.owner,
        pattern=choice.pattern or earlier.pattern,
        reason=_tidy(choice.reason) or (earlier.reason if is_same else ""),
        excluded=tuple(left_out) or earlier.excluded,
    )
    if item.about is Subject.BLOCK:
        review = replace(review, episodes=tuple(dict.fromkeys((*earlier.episodes, *subject.episodes))))
    if wording := subject.wording:
        seen_in = tuple(asks[0].id for asks in wording.by_task.values())[-_MOST_ASKS_KEPT:]
        review = replace(review, seen_in=seen_in, fingerprint="".join(fingerprints(wording.asks)[:1]))
        if choice.decision is Outcome.CONFIRM:
            kind = review.kind or WorkKind(wording.kind)
            review = replace(
                review,
                kind=kind,
                name=review.name or default_name(wording, kind, {other.name for other in stored.values()}),
                owner=review.owner or existing_owner(wording, kind, analysis.assets),
            )
    try:
        check_review(review)
    except InvalidFieldError as error:
        raise _refusal(choice, str(error)) from error
    return review


def _resolved(wanted: str, ids: list[str], noun: str, hint: str) -> str:
    start = wanted.strip().lower()
    matches = [wanted] if wanted in ids else [name for name in ids if start and name.startswith(start)]
    if len(matches) == 1:
        return matches[0]
    guess = "".join(f" Did you mean `{close}`?" for close in get_close_matches(start[:40], ids, 1, 0.8))
    problem = f"{'more than one' if matches else 'no'} {noun} has the id `{shorten(wanted, 40)}`"
    raise LoopDiscoveryError(f"{problem}.{'' if matches else guess} {hint}")


def _tidy(text: str) -> str:
    return " ".join(redact(text).split())


def _phrases(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return (tuple(words[at : at + _WORDS_OF_A_QUOTE]) for at in range(len(words) - _WORDS_OF_A_QUOTE + 1))


def _refusal(choice: Choice, problem: str) -> LoopDiscoveryError:
    return LoopDiscoveryError(f"cannot review `{shorten(choice.id, 40)}`: {problem}. Nothing was stored.")
