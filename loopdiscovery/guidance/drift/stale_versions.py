"""`stale-version`: a Rule gives a version of a runtime or a dependency that the project's manifests no longer allow.

A guide that is ahead of the manifests is left alone: a team may well work with more than its users need.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.stances import claim_of
from loopdiscovery.guidance.claims.versions import Stated, is_about_the_release, versions_in, without_marks
from loopdiscovery.guidance.drift.drift import Drift
from loopdiscovery.guidance.drift.guides import Guides
from loopdiscovery.guidance.drift.pages import Page
from loopdiscovery.guidance.drift.required_versions import RUNTIMES, Required, required_dependency, required_runtime
from loopdiscovery.model.findings import new_finding
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.names import word_set

_MOST_JUDGED = 100  # on one page
_SELF_SELECTING = ("go", "rust", "toolchain")  # the project's own files choose the toolchain
_ASKS_FOR_IT = r"(?i)\b(?:install|use|requir\w+|needs?|must|minimum|msrv|at least|target|prerequisites?)\b"
# All code is written to these, so one release changes what an agent should write.
_FRAMEWORKS = word_set("""
    typescript react react-native next vue nuxt svelte @sveltejs/kit @angular/core astro solid-js expo electron express
    fastify react-router tailwindcss django flask fastapi pydantic sqlalchemy rails laravel/framework
    symfony/framework-bundle axum actix-web bevy tauri
""")


def detect(guides: Guides) -> Iterator[Drift]:
    required_of = cache(partial(_required, guides.snapshot))
    for page, _ in guides.rules:
        stated = list(versions_in(guides.snapshot.markdown(page.path)))[:_MOST_JUDGED]
        for each in stated:
            if not (found := required_of(page.scope, each.names)):
                continue
            name, required, parts = found
            one = each.as_named(name)
            if not _is_behind(one, required, parts):
                continue
            claim = claim_of(page.path, one.passage)
            beside = (other for other in stated if other.passage.line == one.passage.line and name in other.names)
            if is_about_the_release(one) or not all(_is_behind(other, required, parts) for other in beside):
                guides.withheld.append(claim.withheld(Reason("withheld.speaks-of-a-release")))
            elif guides.holds(claim):
                yield _drift(page, one, name, required, parts)


def _required(snapshot: Snapshot, scope: str, names: tuple[str, ...]) -> tuple[str, Required, int] | None:
    """The name that is meant, what is required of it, and how many numbers tell its releases apart."""
    for name in names:
        if runtime := RUNTIMES.get(name):
            required = required_runtime(snapshot, scope, runtime)
            return required and (name, required, runtime.parts)
        if required := required_dependency(snapshot, scope, name):
            return name, required, 1 if required.version[0] else 2
    return None


def _is_behind(stated: Stated, required: Required, parts: int) -> bool:
    shared = min(parts, len(stated.version), len(required.version))
    return stated.version[:shared] < required.version[:shared] and not (required.is_a_pin and stated.is_a_minimum)


def _drift(page: Page, stated: Stated, name: str, required: Required, parts: int) -> Drift:
    passage = stated.passage
    is_a_series = passage.block.text.startswith(".x", passage.start + len(passage.text))
    now = ".".join(map(str, required.version[: max(1 if is_a_series else parts, len(stated.version))]))
    message = Reason("drift.old-version", stated=without_marks(passage.text), place=required.place, version=now)
    suggestion = passage.text.removesuffix(stated.number) + now
    is_only_described = name in _SELF_SELECTING and not re.search(_ASKS_FOR_IT, passage.block.text)
    matters_little = is_only_described or (name not in RUNTIMES and name not in _FRAMEWORKS)
    return Drift(
        finding=new_finding(FindingRule.STALE_VERSION, page.path, passage.line, passage.text, message, suggestion),
        exposure=page.exposure,
        cause="versions",
        fails_when_obeyed=True,
        is_certain=_stands_alone(passage, stated.number),
        is_marginal=matters_little and _is_one_behind(stated, required, parts),
    )


def _is_one_behind(stated: Stated, required: Required, parts: int) -> bool:
    *series, release = stated.version[:parts]
    return (*series, release + 1) == required.version[:parts]


def _stands_alone(passage: Passage, number: str) -> bool:
    """In "Go 1.24 (toolchain go1.24.10)" or "Node 18 or 20", a new number would leave the rest wrong."""
    rest = passage.block.text[passage.start + len(passage.text) :].partition("\n")[0]
    is_repeated = re.search(rf"(?<![\d.]){re.escape(number)}(?!\d)", rest)
    return not is_repeated and not re.match(r"\+? ?(?:[-,/(\u2013]|or|and|to) ?v?\d", rest)
