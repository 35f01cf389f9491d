"""Whether words give an order, and how firmly; and the look-alikes that give none."""

from collections.abc import Mapping

from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.negation import DO_NOT
from loopdiscovery.guidance.claims.phrases import Phrases

# Where an imperative can stand: after punctuation, a joining word or a modal.
_CLAUSE = (
    r"(?:^\W*|[,;:(—→|?>\]-] ?|<code> |(?:and|then|also|always|please|first|just|but|must|should|you|you'll) "
    r"|(?:need|needs|have|sure|remember|forget|required|expected) to )"
)


def imperative(verbs: str) -> Phrases:
    """One of `verbs` where it gives an order: "then run", but not "CI will run" or "a dry run"."""
    return Phrases(rf"{_CLAUSE}(?:\w+ly )?(?:{verbs})")


ORDERS = imperative(
    r"re-?run|run|execute|invoke|use|call|apply|load|regenerate|generate|rebuild|build|update|refresh|sync|ensure"
    r"|add(?= a changeset)"
    r"|make sure|verify|validate|confirm|check|test|lint|format|type-?check|audit|fix|pass|follow|do"
)
OBLIGES = Phrases(r"""
    must|should|shall|always|required?|requires|mandatory|needs?|ha(?:ve|s) to|without|until
    (?:never|not|don't) (?:skip|forget|omit)
    运行|执行|必须|务必|実行|必ず|실행|ejecut\w+|execut\w+|exécut\w+|lance[rz]|ausführen|führe|esegui\w*|запус
""")
EMPHATIC = Phrases(r"must|always|never|mandatory|required|critical|important|do not|don't|必须|务必|必ず")
_HOW = r"(?:with|from|in|via|through|instead|rather|using|as)"
_THE_CHANGE = r"(?:your|all|any|every)(?: \w+)? (?:changes?|work|edits|(?<=changed )files)"
# An order that stands with no trigger, because it holds for every change.
UNCONDITIONAL = Phrases(rf"""
    (?:always|must)(?: always| do)?:? (?:run|pass):? <command>(?! {_HOW}\b)
    <command>(?: <word>){{0,2}} (?:must|has to|needs to|should)(?: all| always)? (?:pass|succeed|be (?:clean|green))
    (?:ensure|make sure)(?: that)? <command>(?:,?(?: and)? <command>)*(?: both| all)? (?:pass(?:es)?|succeeds?|is clean)
    (?:(?:make|be) sure|remember) to run <command>(?! {_HOW}\b)|finish by running <command>
    (?:verify|validate|check) {_THE_CHANGE} (?:with|using|by running) <command>
    run <command> (?:to (?:verify|validate|check)|on) {_THE_CHANGE}
    run <command>,? and commit (?:the|any|its)
    ci (?:will )?(?:fails?|rejects?) (?:if you forget to run|\w+ that fail) <command>
    (?:never|not|don't) (?:skip|forget to run) <command>
    <command> is the(?: <word>){{0,2}} (?:final|required|mandatory)(?: <word>)? (?:step|check|gate)
    (?:must|needs? to|ha(?:s|ve) to) (?:pass|be (?:formatted|linted|checked))(?: <word>){{0,4}} \(?<command>
    always (?:format|lint|type-?check|test|verify|validate)(?: <word>){{0,3}} (?:with|using|by running) <command>
""")
HEDGED = Phrases(r"""
    (?:if|when|where|as) (?:necessary|needed|appropriate|applicable|relevant|possible|feasible|practical|required)
    non-?trivial|significant(?:ly)?|substantial(?:ly)?|major|large|larger|meaningful|material(?:ly)?|notable|risky|complex
    (?:user|customer|public)[ -](?:visible|facing)|behaviou?r(?:al|s)?|breaking|unless|ideally|applies|recommended
    targeted|narrowest|(?:the|fastest|most) relevant|in case|(?:when|if)(?: you(?:'re| are)?)? work(?:ing)? on
""")
OPTIONAL = Phrases(r"""
    optional(?:ly)?|(?:you|it) (?:can|may|could|might)|feel free|consider(?= \w+ing)|if you (?:want|wish|prefer|like)
    no need|(?:not|n't) (?:need|have) to|(?:not|isn't) (?:needed|required|necessary)|only (?:when|if) (?:the user|asked)
    (?:don't|doesn't) (?:need|have|require)|does not (?:need|require)|useful (?:for|when|if)
""")
REMEDY = Phrases(r"""
    (?:if|when|whenever)(?: <word>){0,8}? (?:fail(?:s|ed|ing)?|complains?|breaks|hangs?|errors?|is (?:missing|stale))
    (?:if|when) you (?:see|get|hit|encounter)
    ^\W*(?:fix|solution|workaround|symptom|cause):
""")
_MACHINE = r"(?:ci|hooks?|pre-commit|husky|lefthook|workflows?|pipeline|actions|bot|job)"
AUTOMATIC = Phrases(rf"""
    {_MACHINE}(?: \([^)]{{0,60}}\)| <code>)?(?: that| which| also)? (?:runs|checks|enforces|verifies|executes|validates)
    {_MACHINE} will(?! fail| reject)|(?:hooks|workflows|jobs) (?:run|enforce|check)|automatically|auto-runs?
    (?:is|are|gets?) (?:run|executed|triggered)
""")
SET_UP = Phrases(r"""
    after (?:cloning|pulling|checkout|checking out)|first[ -]time|one[ -]time|fresh (?:clone|checkout|worktree)
    ^\W*(?:(?:initial|environment|dev|development|local|project) )?(?:set ?-?up|install(?:ation)?|prerequisites)\W*$
    getting started|quick ?start
""")
# Titles of sections whose commands are for getting out of trouble, or for show.
ASIDE = Phrases(r"""
    troubleshoot\w*|debugging|(?:common|known) (?:errors|issues|problems|failures)|faq|failures?$
    ^\W*(?:examples?|sample|bad|wrong|incorrect|anti-?patterns?)(?: \d+| usage| output| session)?(?::.*|\W*)$
""")
OTHERWISE = Phrases(r"^(?:or|alternatively|alternative|otherwise)")
RUNS = imperative(r"re-?run|run|execute|invoke")
WAIVED = Phrases(
    r"\(optional\)|(?:is|are) optional|if (?:desired|you (?:want|wish|like))|only (?:when|if) (?:the user|asked)"
)
FORBIDDING_TITLE = Phrases(rf"^\W*(?:{DO_NOT}s?|forbidden|what not to do)(?: do)?\W*$")
# A way to run less while iterating, listed beside the command that is required.
NARROWED = Phrases(
    r"(?:a|one) (?:single|specific|particular) (?:test|file)|(?:single|specific|individual) tests?|watch mode"
)
INSISTS = Phrases(r"must|always|mandatory")

EXCUSES = {OPTIONAL: Stance.OPTIONAL, REMEDY: Stance.REMEDY, SET_UP: Stance.SET_UP, NARROWED: Stance.NARROWED}


def excuse_in(words: str, excuses: Mapping[Phrases, Stance]) -> Stance | None:
    return next((stance for phrases, stance in excuses.items() if phrases.search(words)), None)
