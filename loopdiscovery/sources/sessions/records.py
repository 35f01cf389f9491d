"""Task Episodes as a file: what `episodes` prints, and what `--records` reads from any system."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.records import replace
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.words import Provenance
from loopdiscovery.sources.sessions.episode import NORMALISATION_VERSION, SCHEMA_VERSION, UNAVAILABLE, Episode
from loopdiscovery.syntax.given_file import read_given
from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import Node, ParseError
from loopdiscovery.syntax.plain_text import listed, shorten
from loopdiscovery.syntax.redaction import redact
from loopdiscovery.syntax.times import iso_time, seconds
from loopdiscovery.syntax.validation import InvalidFieldError, Steps, Validator

_MAX_MEGABYTES = 128
_NEEDED = ("intent", "trigger", "procedure", "output", "validation")
_BLANK = ("", UNAVAILABLE)


@dataclass(frozen=True, slots=True, kw_only=True)
class EpisodeList:
    """Task Episodes, free of private text, and the sessions that they came from."""

    schema_version: int = SCHEMA_VERSION
    sessions: SessionWindow
    episodes: tuple[Episode, ...]
    notices: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()


class _Document(NamedTuple):
    value: object
    line: int
    text: str = ""  # JSON, parsed again for its line numbers only when it has a fault
    node: Node | None = None

    def line_of(self, error: InvalidFieldError) -> int:
        node, offset = self.node, 0
        if node is None:
            node, offset = Node(), self.line - 1
            with suppress(ParseError):
                node = parse_jsonc(self.text)
        return error.line_in(node) + offset


def read_records(name: str) -> tuple[list[Episode], list[str]]:
    """A file's episodes, and notices about it. One fault refuses the file, so that no evidence is lost unseen."""
    validator, episodes = Validator(), []
    try:
        for document in _documents(read_given(name, "--records", _MAX_MEGABYTES)):
            try:
                episodes += [_episode(validator, value, steps) for value, steps in _entries(document.value)]
            except InvalidFieldError as error:
                raise ParseError(f"{error}. See `loopdiscovery schema episodes`.", document.line_of(error)) from error
    except ParseError as error:
        raise LoopDiscoveryError(f"{name}:{error.line}: {error.problem}") from error
    return episodes, [f"{os.path.basename(name)}: {notice}" for notice in _notices(episodes, validator)]


def _documents(text: str) -> Iterator[_Document]:
    """JSON values one after another, which covers JSON Lines; or else YAML's documents."""
    if not re.match(r'\s*(?://|(?:\[\s*)?\{\s*["}])', text):
        yield from _yaml_documents(text)
        return
    decoder, value_start = json.JSONDecoder(), re.compile(r"\S")
    end, line = 0, 1
    while found := value_start.search(text, end):
        start = found.start()
        line += text.count("\n", end, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if not end:  # perhaps one document, with comments or trailing commas
                with suppress(ParseError):
                    node = parse_jsonc(text)
                    yield _Document(node.plain(), line, node=node)
                    return
            raise _json_fault(error, text, start, line) from error
        yield _Document(value, line, text[start:end])
        line += text.count("\n", start, end)


def _json_fault(error: Exception, text: str, start: int, line: int) -> ParseError:
    if not isinstance(error, json.JSONDecodeError):
        return ParseError("not valid JSON: too deeply nested, or a number too long", line)
    # A row that lacks its end is noticed only at the start of the next one.
    is_at_a_row = error.colno == 1 and text[error.pos : error.pos + 1] in ("{", "")
    return ParseError(
        f"not valid JSON: {error.msg}",
        line + text[start : error.pos].rstrip().count("\n") if is_at_a_row else error.lineno,
    )


def _yaml_documents(text: str) -> Iterator[_Document]:
    from loopdiscovery.syntax.yaml import parse_yaml

    line = 1
    for part in re.split(r"^(?=---(?:\s|$))", text, flags=re.MULTILINE):
        node = parse_yaml(part, line)
        if node.value is not None:
            yield _Document(node.plain(), line, node=node)
        line += part.count("\n")


def _entries(value: object) -> Iterator[tuple[object, Steps]]:
    """A document is one episode, a list of them, or a mapping with the list under `episodes`."""
    steps: Steps = ()
    if isinstance(value, dict) and "episodes" in value:
        _check_version(value, ())
        value, steps = value["episodes"] or [], ("episodes",)
    if isinstance(value, list):
        yield from ((item, (*steps, index)) for index, item in enumerate(value))
    else:
        yield value, steps


def _check_version(record: object, steps: Steps) -> None:
    for key in ("schemaVersion", "schema_version"):
        version = record.get(key) if isinstance(record, dict) else None
        if version is not None and str(version).removesuffix(".0") != str(SCHEMA_VERSION):
            problem = f"is {shorten(str(version), 20)}, and this release reads only {SCHEMA_VERSION}"
            raise InvalidFieldError((*steps, key), problem)


def _episode(validator: Validator, value: object, steps: Steps) -> Episode:
    _check_version(value, steps)
    if isinstance(value, dict) and "host" not in value and {"sessionId", "payload", "parentUuid"} & value.keys():
        raise InvalidFieldError(steps, "is a row of a transcript, which --sessions-from reads")
    episode = validator.record(Episode, value, steps)
    return replace(
        _with_redacted_commands(episode) if episode.provenance is Provenance.SUPPLIED else episode,
        host=episode.host.strip().lower(),
        started=_time(episode.started, (*steps, "started")),
        ended=_time(episode.ended, (*steps, "ended")),
    )


def _with_redacted_commands(episode: Episode) -> Episode:
    """Another system may have logged them as they were typed."""
    return replace(
        episode,
        commands=tuple(replace(use, command=redact(use.command)) for use in episode.commands),
        signals=tuple(replace(one, commands=tuple(map(redact, one.commands))) for one in episode.signals),
    )


def _time(text: str | None, steps: Steps) -> str | None:
    if text and seconds(text) is None:
        raise InvalidFieldError(steps, f"must be a date or time such as 2026-03-01T09:00Z, not `{shorten(text, 40)}`")
    return iso_time(seconds(text or None))


def _notices(episodes: list[Episode], validator: Validator) -> Iterator[str]:
    if not episodes:
        yield "holds no episodes."
    if unknown := list(validator.unknown_fields.items())[:3]:
        names = [
            f"`{shorten(key, 40)}`" + "".join(f" (`{close}`?)" for close in get_close_matches(key[:40], known, 1))
            for key, known in unknown
        ]
        yield f"passed over unknown fields, such as {listed(names)}."
    supplied = (signal for each in episodes for signal in each.signals if signal.provenance is Provenance.SUPPLIED)
    if gaps := sorted({name for one in supplied for name in _NEEDED if getattr(one.signature, name) in _BLANK}):
        yield f"has signatures with no {listed(gaps, conjunction='or')}, and those match nothing."
    if any(signal.normalisation_version != NORMALISATION_VERSION for each in episodes for signal in each.signals):
        yield "has signals from another normalisation version, which may not match today's. Export it again."
