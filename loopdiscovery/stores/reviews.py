"""The committed reviews, and the file of decisions that a reviewer hands in."""

import re
from pathlib import PurePosixPath

from loopdiscovery.model.errors import LoopDiscoveryError
from loopdiscovery.model.reviews import OUTCOMES, Decisions, Outcome, Review, Subject
from loopdiscovery.model.words import AssetKind
from loopdiscovery.stores.committed import CommittedFile
from loopdiscovery.syntax.given_file import read_given
from loopdiscovery.syntax.jsonc import parse_jsonc
from loopdiscovery.syntax.node import ParseError
from loopdiscovery.syntax.plain_text import listed
from loopdiscovery.syntax.validation import InvalidFieldError, Validator
from loopdiscovery.syntax.yaml import parse_yaml

OWNER_KINDS = tuple(kind for kind in AssetKind if kind not in (AssetKind.AGENT, AssetKind.MCP))
_LONGEST = {"name": 80, "owner": 200, "reason": 300}
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # a model tends to wrap its answer in one


def check_review(review: Review) -> None:
    if review.decision not in OUTCOMES[review.about]:
        choices = listed(OUTCOMES[review.about], conjunction="or")
        raise InvalidFieldError(("decision",), f"must be {choices} for a {review.about}, not {review.decision}")
    for name, limit in _LONGEST.items():
        if len(getattr(review, name)) > limit:
            raise InvalidFieldError((name,), f"is longer than {limit} characters")
    if review.decision is Outcome.SKIP and not review.reason.strip():
        raise InvalidFieldError(("reason",), "is required to skip something")
    if review.decision is Outcome.CONFIRM and review.about is Subject.LOOP and not review.pattern:
        raise InvalidFieldError(("pattern",), "is required to confirm a loop, which is already more than a lead")
    if review.decision is Outcome.CONFIRM and review.about is Subject.LEAD and not review.name.strip():
        raise InvalidFieldError(("name",), "is required for a confirmed lead")
    if review.owner and review.owner not in OWNER_KINDS and not _is_path(review.owner):
        raise InvalidFieldError(("owner",), f"must be a path from the root, or one of {', '.join(OWNER_KINDS)}")


REVIEWS = CommittedFile(
    name="reviews.yaml",
    key="reviews",
    entry_type=Review,
    header="Decisions on leads, blocks and loops. Commit this file.\nEdit it by hand, or with `loopdiscovery review`.",
    check=check_review,
)


def read_decisions(name: str) -> Decisions:
    text = _FENCE.sub("", read_given(name, "review apply", most_megabytes=1))
    try:
        is_json = re.match(r'\s*\{\s*"', text)
        node = parse_jsonc(text) if is_json else parse_yaml(text, strict=True)
        try:
            if (version := node["schemaVersion"].text) not in ("", "1"):
                raise InvalidFieldError(("schemaVersion",), f"is {version[:20]}, and this release reads only 1")
            if "instructions" in node:
                raise InvalidFieldError((), "is a packet, not the answer to one: fill in its `template`")
            return Validator(refuses_unknown=True).record(Decisions, node.plain(), ())
        except InvalidFieldError as error:
            raise ParseError(f"{error}. See `loopdiscovery schema decisions`", error.line_in(node)) from error
    except ParseError as error:
        raise LoopDiscoveryError(f"{name}:{error.line}: {error.problem}. Nothing was stored.") from error


def _is_path(text: str) -> bool:
    is_outside = text.startswith(("/", "~")) or ".." in PurePosixPath(text).parts or ":" in text or "\\" in text
    return (
        not is_outside and text.isprintable() and (any(mark in text for mark in "./") or text.lower().endswith("file"))
    )
