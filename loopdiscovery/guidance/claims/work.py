"""Duties that name no command: a kind of check to run, or something to keep up to date."""

from loopdiscovery.guidance.claims.mood import RUNS, imperative
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.tools.catalogue.entry import Activity

_CHECKS = r"(?:tests?|suite|checks|lint\w*|builds?|type-? ?check\w*)"
_PASSES = Phrases(rf"""
    (?<!makes the ){_CHECKS}(?: <word>){{0,2}} (?:pass(?:es)?|succeeds?|\w+ green)
    without (?:running|passing)|no(?: existing)? tests break
""")
_KINDS = {
    Activity.TEST: Phrases(r"tests?|test suite|specs"),
    Activity.LINT: Phrases(r"lint(?:s|ers?|ing)?|checks|static analysis|clippy|pre-commit"),
    Activity.FORMAT: Phrases(r"format(?:ters?|ting)?"),
    Activity.TYPECHECK: Phrases(r"type[ -]?check(?:s|ers?|ing)?"),
    Activity.BUILD: Phrases(r"builds?|rebuild"),
    Activity.GENERATE: Phrases(r"generators?|code ?gen(?:eration)?|code generation"),
}
_AS_VERB = imperative(
    r"(?:test|lint|format|type-?check|build)(?=,| and | (?:your|the|all) (?:code|changes?)| changes| before| locally)"
    r"|rebuild"
)
_SNAPSHOTS = imperative(r"(?:update|regenerate|refresh)(?: <word>){0,3} (?:snapshots?|\w*snaps|goldens?)")
_REGENERATES = imperative(r"re-?generate|recompile|be regenerated")

UPDATES = imperative(
    r"update|add|bump|document|register|record|list|declare|refresh|sync|mirror|reflect|create|include|write"
    r"|keep(?=.{0,120}?(?:updated|in sync|up[ -]to[ -]date|current|aligned))"
    r"|be kept(?= in sync| up[ -]to[ -]date)"
    r"|be (?:updated|added|documented|registered|listed|reflected|mirrored|bumped|accompanied)"
    r"|(?<=must )(?:have|land with|come with)"
)
NEEDS = Phrases(r"(?:requires?|needs?|means) (?:an?|updat\w+|adding|bumping|changes)")
WRITES = Phrases(r"to (?:update|regenerate|refresh|sync)|regenerates?|rewrites")
CITED = Phrases(r"(?:see|e\.g\.|like|such as|from|per|following|read|by|via|using),?(?: the)? $")
NEEDS_A_NOTE = Phrases(r"""
    (?:requires?|needs?|must (?:have|include|add)|always (?:add|include|update)) (?:an?|the) (?:changeset|change ?log)
    (?:prs?|pull requests?|changes?) (?:must|should|needs?)(?: have| include| add)? an? <path> entry
""")
ALWAYS_CHECKS = Phrases(r"""
    always run(?: the| all)*(?: full| unit)? (?:tests|test suite|linters?|formatter)(?=[.,]?$| and )
    all (?:\w+ )?(?:tests|checks) must pass
""")
# Things kept beside the code that people name without a path.
COMPANIONS = Phrases(r"""
    change ?log|changesets?|release notes?|news (?:fragment|entry|file)|readme|docs|documentation|lock ?file|migrations?
    (?:this|that) (?:file|document|guide)|translations|(?:openapi|json) (?:spec|schema)|tests updated|version number
""")
FOLLOWS = Phrases(r"(?:in sync|in lockstep|up[ -]to[ -]date|aligned) with")
TOGETHER = Phrases(r"""
    in the same (?:pr|commit|change|pull request|patch)|(?:keep|kept|stay|remain)(?: <word>){0,8} in (?:sync|lockstep)
    also (?:update|be updated)|(?:updated?|changed?)(?: <word>){0,6} together
""")


def activities_in(words: str) -> tuple[str, ...]:
    """The kinds of check that the words order: "run the tests and the linter"."""
    if _SNAPSHOTS.search(words):
        return (Activity.TEST.value,)  # a stale snapshot is found by running the tests
    found = [Activity.GENERATE] if _REGENERATES.search(words) else []
    if order := RUNS.search(words) or _AS_VERB.search(words) or _PASSES.search(words):
        objects = words[order.start() : order.end() + 80].partition(";")[0]
        found += [activity for activity, names in _KINDS.items() if names.search(objects)]
    return tuple(dict.fromkeys(activity.value for activity in found))
