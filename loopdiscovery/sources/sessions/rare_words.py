"""The last check on what episodes say, which needs all of them at once.

A program, option or Skill that neither the repository nor a table knows is kept by its shape, since a loop about it
cannot be understood without its name. But anything can be typed in such a place. So the name stays only if it is in
independent tasks, as a loop is, and does not look like a secret.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from loopdiscovery.model.records import replace
from loopdiscovery.sources.sessions.episode import Cause, Episode, Signal, SignalKind
from loopdiscovery.sources.sessions.signatures import words as known
from loopdiscovery.sources.sessions.signatures.remedies import WayOut
from loopdiscovery.sources.sessions.signatures.spellings import as_spelled
from loopdiscovery.sources.sessions.signatures.templates import is_public_program
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary, is_common
from loopdiscovery.syntax.redaction import is_plain_name, may_be_secret, placeholder
from loopdiscovery.tools.catalogue.entry import Activity

_LEAST_TASKS = 2
_OWN_WORDS = frozenset(" ".join([*known.LAUNCHERS, *known.SET_UP.values(), "python3 pip3 gtimeout gsed"]).split())


def without_rare_words(episodes: Sequence[Episode], vocabulary: Vocabulary) -> list[Episode]:
    """`episodes` are of independent tasks."""
    in_command = cache(lambda command: _unlisted_in(command, vocabulary))
    unlisted = [
        {word for command in _commands(episode) for word in in_command(command)}
        | {signal.subject for signal in episode.signals if _has_unlisted_subject(signal, vocabulary)}
        for episode in episodes
    ]
    tasks = Counter(word for words in unlisted for word in words)
    hidden = {word for word, count in tasks.items() if count < _LEAST_TASKS or may_be_secret(word)}
    return [_without(words & hidden, episode) for episode, words in zip(episodes, unlisted, strict=True)]


def _commands(episode: Episode) -> Iterator[str]:
    yield from (use.command for use in episode.commands)
    for signal in episode.signals:
        yield from signal.commands
        yield WayOut.read(signal.remedy).command
        if signal.kind is SignalKind.FAILURE and " " not in signal.signature.procedure:
            yield signal.signature.procedure  # the program that raised it


def _unlisted_in(command: str, vocabulary: Vocabulary) -> list[str]:
    words, catalogued = command.split(), set()
    for at, word in enumerate(words):
        if (use := as_spelled(word, words[at + 1 :])).activity is not Activity.UNKNOWN:
            catalogued.update(use.key.split())
    return [
        word for word in words if is_plain_name(word) and word not in catalogued and not _is_listed(word, vocabulary)
    ]


def _has_unlisted_subject(signal: Signal, vocabulary: Vocabulary) -> bool:
    is_by_shape = signal.kind is SignalKind.MISSING_SKILL or signal.cause in (Cause.MISSING_PROGRAM, Cause.BAD_OPTION)
    name = signal.subject.lstrip("-")
    return is_by_shape and len(name) > 2 and not name.startswith("<") and not _is_listed(name, vocabulary)


def _is_listed(word: str, vocabulary: Vocabulary) -> bool:
    return (
        word in _OWN_WORDS or is_common(word) or is_public_program(word, vocabulary) or vocabulary.has_task_file(word)
    )


def _without(hidden: set[str], episode: Episode) -> Episode:
    if not hidden:
        return episode
    stand_ins = {word: placeholder("option" if word.startswith("-") else "name", word) for word in hidden}

    def shown(text: str) -> str:
        return " ".join(stand_ins.get(word, word) for word in text.split(" "))

    def shown_signal(signal: Signal) -> Signal:
        signature, asset = signal.signature, signal.asset
        return replace(
            signal,
            signature=replace(
                signature,
                trigger=shown(signature.trigger),
                procedure=shown(signature.procedure),
                validation=shown(signature.validation),
            ),
            subject=shown(signal.subject),
            commands=tuple(map(shown, signal.commands)),
            remedy=shown(signal.remedy),
            asset=asset and replace(asset, ref=shown(asset.ref)),
        )

    return replace(
        episode,
        commands=tuple(replace(use, command=shown(use.command)) for use in episode.commands),
        signals=tuple(map(shown_signal, episode.signals)),
    )
