"""`contradiction`: a Rule recommends a function that the project's own linter is set to refuse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from loopdiscovery.guidance.claims.negation import is_negated
from loopdiscovery.guidance.claims.passages import Form, Passage
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.model.findings import new_finding, withhold
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import parent
from loopdiscovery.repo.snapshot import Snapshot

_RECOMMENDS = re.compile(r"(?i)(?:^\W*|[,;:—] ?|\b(?:always|should|must) )(?:use|prefer|call)\b")
_TAKES_BACK = re.compile(r"[;—]|\b(?:only|except|unless|replac\w+)\b")
_SHARED_FOLDERS = ("", ".github", ".config")  # a linter's settings elsewhere govern only a part
_OPEN_ENDED = re.compile(r"\\[wsdS]|[*+\[{]")
_MOST_WAYS = 10_000  # in which a pattern may match; one with more could take long to run


class Ban(NamedTuple):
    name: str
    place: Place
    advice: str
    pattern: re.Pattern[str] | None = None  # where the linter matches one, `name` is a plain name in it

    def covers(self, name: str) -> bool:
        if self.pattern is None:
            return name == self.name
        return f".{name}".endswith(f".{self.name}") and self.pattern.search(name) is not None


def detect(guides: Guides) -> Iterator[Drift]:
    bans = [ban for read in (_forbidigo, _ruff, _clippy) for ban in read(guides.snapshot)]
    for page, passages in guides.rules if bans else ():
        for passage in passages:
            name = passage.text.removesuffix("()")
            ban = next((ban for ban in bans if ban.covers(name)), None)
            if not ban or passage.form is not Form.CODE or not _RECOMMENDS.search(passage.before):
                continue
            if _is_taken_back(passage):
                guides.withheld.append(
                    withhold(page.path, passage.line, passage.text, Reason("withheld.advice-taken-back"))
                )
            else:
                message = Reason("drift.banned-name", name=passage.text, ban=ban.place)
                yield Drift(
                    finding=new_finding(FindingRule.CONTRADICTION, page.path, passage.line, passage.text, message),
                    exposure=page.exposure,
                    cause=f"{ban.place.path} {ban.advice or ban.name}",
                    harm=Reason("drift.fails-the-linter", advice=ban.advice),
                    fails_when_obeyed=True,
                )


def _is_taken_back(passage: Passage) -> bool:
    advice = _RECOMMENDS.split(passage.before)[-1]
    is_limited = _TAKES_BACK.search(advice) or re.match(r"\W*(?:only|sparingly)", passage.after)
    return bool(is_limited) or is_negated(advice)


def _settings(snapshot: Snapshot, *names: str) -> list[str]:
    return [path for name in names for path in snapshot.named(name) if parent(path) in _SHARED_FOLDERS]


def _forbidigo(snapshot: Snapshot) -> Iterator[Ban]:
    """Only the names that a pattern spells out are taken, and not those banned in just a few files."""
    for path in _settings(snapshot, ".golangci.yml", ".golangci.yaml"):
        config = snapshot.yaml(path)
        exclusions = (*config["linters"]["exclusions"]["rules"], *config["issues"]["exclude-rules"])
        confined = " ".join(rule["text"].text.replace("\\", "") for rule in exclusions if "path-except" in rule)
        for settings in (config["linters"]["settings"], config["linters-settings"]):
            for ban in settings["forbidigo"]["forbid"]:
                written = ban.text or ban["pattern"].text or ban["p"].text
                pattern = _compiled(written)
                for name in re.findall(r"\w[\w.]*", re.sub(r"\\b?", "", written)) if pattern else ():
                    if name not in confined and not name.islower():
                        yield Ban(name, Place(path, ban.line), ban["msg"].text, pattern)


def _compiled(pattern: str) -> re.Pattern[str] | None:
    ways = (pattern.count("|") + 1) ** pattern.count("(") * 2 ** pattern.count("?")
    if ways <= _MOST_WAYS and not _OPEN_ENDED.search(pattern):
        with suppress(re.error):
            return re.compile(pattern)
    return None


def _ruff(snapshot: Snapshot) -> Iterator[Ban]:
    for path in _settings(snapshot, "pyproject.toml", "ruff.toml", ".ruff.toml"):
        if "banned-api" in (snapshot.text(path) or ""):
            config = snapshot.toml(path)
            lint = (config["tool"]["ruff"] or config)["lint"]
            for name, ban in lint["flake8-tidy-imports"]["banned-api"].items():
                yield Ban(name, Place(path, ban.line), ban["msg"].text)


def _clippy(snapshot: Snapshot) -> Iterator[Ban]:
    for path in _settings(snapshot, "clippy.toml", ".clippy.toml"):
        for kind in ("methods", "types", "macros"):
            for ban in snapshot.toml(path)[f"disallowed-{kind}"]:
                yield Ban(ban.text or ban["path"].text, Place(path, ban.line), ban["reason"].text)
