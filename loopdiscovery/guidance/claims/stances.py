"""The Claim that a passage makes about a path, a command or a symbol.

A word counts only where it governs the subject: "we deleted `a.py`" and "`a.py` was deleted" say that it is gone, and
"deleted users are routed in `a.py`" does not. So each pattern ends at the subject, or starts from it.
"""

import re

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.guidance.claims.cited_paths import SOURCE_FILE, Citation
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.mood import FORBIDDING_TITLE
from loopdiscovery.guidance.claims.negation import NOT, negated_words
from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.model.places import Place
from loopdiscovery.syntax.blocks import Block, BlockKind

_NOUN = (
    r"(?:(?:file|folder|dir|module|script|package|path|target|task|recipe|command|function|helper|method|workflow"
    r"|layout|location|name)s?|director(?:y|ies)|class(?:es)?|tree)"
)
_LAST_LATIN = "\u024f"
_AND = r"(?:,? (?:and|or|nor) |, | ?[/+] ?)"
_GLOSS = r"(?: \([^()]{0,60}\))?"
# What may stand between a word and the subject that it governs: others of the same list, an article, a noun.
_BEFORE_IT = Phrases(
    rf"(?:(?:the|an?|any|its|our|these) )?(?:{_NOUN}:? )?[(\"']?"
    rf"(?:<code>(?: \w+(?= or | and ))?{_GLOSS}{_AND}(?:the |an? )?){{0,8}}$"
)
_AFTER_IT = Phrases(rf"[\"']?(?:{_AND}(?:the )?<code>){{0,8}}(?: {_NOUN}\b)?", whole_words=False)

_GONE = r"(?:removed|deleted|retired|dropped|gone|obsolete|superseded|no longer \w+)"
_UNSURE = (
    r"(?:optional|git-?ignored|ignored|untracked|local[- ]only|planned|future|proposed|todo|tbd|coming soon|temporary"
    r"|hypothetical|not (?:yet|committed|tracked|checked in|present|in (?:git|the repo|this)))"
)
_IS_THERE = r"(?:exists?|(?:is |are )?(?:present|available|missing|absent|found)|any(?! [a-z]))"
_ABSENT_BEFORE = Phrases(rf"""
    (?:{_GONE}|{_UNSURE}|former(?:ly)?|previous(?:ly)?|was|were|replace[sd]|replacing|supersedes|renamed|moved):? $
    no longer(?: <word>){{1,4}} $
    (?:moved|migrated|ported|renamed|extracted|split|converted)(?: <word>){{0,4}} (?:from|out of) $
    (?:used to|formerly|previously|originally|will|would)(?: <word>){{0,3}} (?:in|at|under|as|called|be) $
    (?:if|when|unless|whether)(?: <word>){{0,4}} (?:has|have|contains?|defines?|there is|there's) $
    (?:still (?:contains|has)|(?:check|look)s? for|defaults? to|defaults?:|falls? back to|fallback:?) $
    ^\W*(?:if|when) (?:it |one |they )?{_IS_THERE},(?: <word>){{0,4}} $
    ^\W*(?:optional(?:ly)?|todo|planned|future)[:,)](?: <word>){{0,3}} $|optionally(?: <word>){{0,3}} $
""")
_ABSENT_AFTER = Phrases(rf"""
    ^,? (?:which )?(?:is|are|was|were|ha(?:s|ve) been|got)(?: \w+)? (?:{_GONE}|{_UNSURE}|renamed|moved|replaced|merged)
    ^,? \(?(?:which )?(?:(?:do|does|did|may|might) ?{NOT}|doesn't|don't|no longer|never)(?: yet)? exist\w*
    ^(?: <word>){{0,4}},? \(?(?:if|when|where) (?:it |one |they )?{_IS_THERE}
    ^ (?:[-—:|] [^()]{{0,80}})?\((?:[^()]{{0,40}}[,;] )?(?:now )?(?:{_GONE}|{_UNSURE})(?=[),;:]| in | [-—])
    ^(?::| [-—|]) (?:{_GONE}|{_UNSURE})(?=[.,;:]| in | [-—|(]|$)
    ^ (?:by default|at run-?time|moved|became|used to)
""")
# "A `Package.swift` manifest was removed": the word between them says what it was.
_ARTICLE = Phrases(r"(?:an?|the)(?: [\w-]+)? $")
_KIND_IS_GONE = Phrases(r"^ [a-z]+ (?:was|has been)(?: \w+ly)? (?:removed|deleted|retired)(?! from)")
_ARROW = Phrases(r"^ (?:→|->) <code>")
_OF_A_MOVE = Phrases(r"(?:renam|mov|migrat)\w+|old|now")
_IF = Phrases(r"(?:if|when|unless|whether|where) $")
_IS_TESTED = Phrases(rf"^ (?:already )?{_IS_THERE}")
_OLD = Phrases(r"(?:legacy|old|older|deprecated)(?: <word>)? $")  # after a name, these describe what is still there
# "Do not edit it" and "nothing is cached in it" take for granted that it is there.
_DENIES_IT = Phrases(r"""
    ^\W*(?:(?:in|under|at|from|the|an?|any|separate|top-level|root|<code>|or|and)(?: |$))*$
    ^(?:\w+ )?(?:use|using|run|running|call|(?:re-?)?(?:creat|add|introduc)\w*|put\w*|plac\w+|bring|restore|look|such)
    ^(?:need|have|has|expect|assume|reference|mention|write|recommend|invent)|such as(?: |$)
    ^(?:(?:in|under|at|from) )?(?:the|\w+'s) (?!only|same|whole|entire)[\w'-]+(?: [\w-]+)?$
""")
_INTO_IT = Phrases(r"\w \S+ (?:to|in|into)$", whole_words=False)  # "never add methods to `models.py`"

_ANOTHERS = (
    r"(?:your|their|user'?s?'?|consumer'?s?|consuming|customer'?s?|target|downstream|upstream|client|generated"
    r"|scaffolded|new|another|other|separate|sibling|external|private|each|any)"
)
_PROJECT = r"(?:projects?|repo(?:s|sitor\w+)?|apps?|applications?|codebases?|workspaces?)"
_IN_ANOTHER_PLACE = Phrases(rf"""
    (?:^\W*|(?:in|from|of|to|into|inside|at|for|under) )(?:the |an? )?{_ANOTHERS}[ -](?:[\w-]+ )?{_PROJECT}
    (?:in|from) (?:the )?(?!this|the|our|an? )\S+ repo(?:sitory)?|(?:in|inside|on) the (?:container|image|sandbox|vm)
    ^\W*upstream|(?:the|from|in) upstream
""")
# A project that is given by its address is not this one.
_AT_AN_ADDRESS = Phrases(r"""
    (?:in|from|of) (?:the )?\S*://\S+(?: (?:project|library|crate|package|repo|repository))?,? (?:in|at|under) $
""")
_NOT_IN_HERE = Phrases(r"(?:not in|outside(?: of)?) (?:this|the) repo(?:sitory)?")
_ANOTHERS_OWN = Phrases(
    rf"(?:your|their|user'?s'?|upstream|the scaffolded|{_PROJECT}-local|per-{_PROJECT}|mount(?:s|ed)(?: \w+)?) $"
)
_OF_A_LIBRARY = Phrases(r"(?!the |this |our )[\w.-]+ (?:sdk|library|framework)'s $")  # one that it names
_EXAMPLE = Phrases(r"""
    (?:e\.?g\.?|for example|for instance|such as|like|say|suppose|imagine)[,:]?(?: <word>){0,3} $
    (?:examples?|samples?|good|correct|✅)\W{1,4}$|: <code> (?:→|->) $
    ^\W*(?:for )?example[:,] (?:if|when|suppose) .*$
""")
_OR_ANOTHER = Phrases(r"^[^;]{0,40}?(?:or (?:the )?(?:equivalent|similar)|whichever|depending on|etc)")

_WRITES = r"(?:creat(?:e[sd]?|ing)|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)|outputs?|produce[sd]?|emit(?:s|ted)?)"
# With a verb of its own between them, as in "Output formatting lives in", the first word is a noun.
_ITS_OBJECT = r"(?: (?!(?:is|are|lives?|sits?|happens?|resides?|\w+ed(?= in| at)) )<word>){0,7}"
_MADE_BEFORE = Phrases(rf"""
    (?:{_WRITES}|scaffolds?|add|adds|adding|introduce|mkdir|(?<![a-z] )touch|new|named|called)(?: new| empty)?:? $
    {_WRITES}{_ITS_OBJECT}:? \(?(?:to|into|as|at|in|under):? $|{_WRITES}(?: <word>){{1,4}}: $
    (?:cop(?:y|ies|ied)|(?:down|up)load(?:s|ed)?|rename|move)(?: <word>){{0,6}} (?:to|into|as) $
    (?:export(?:s|ed)?|logs?|logged)(?: <word>){{0,6}} (?:to|into) $
""")
_KEPT_IN = Phrases(r"(?:stored?|cached|persisted|recorded|go|goes|belongs?)(?: <word>){0,3} (?:in|at|under|to) $")
_MADE_AFTER = Phrases(r"^ (?:(?:is|are|gets?|will be) (?:\w+ )?|\()(?:created|written|produced|new\)|create\b)")
_GENERATED_BEFORE = Phrases(r"(?:re-?)?generat(?:e[sd]?|ing)(?:(?: <word>){0,5} (?:to|into|as|at|in|under))?:? $")
_GENERATED_AFTER = Phrases(r"^(?: is| are| [-—|]|:)? \(?(?:auto-?)?generated")
_PLACE_TO_PUT = Phrases(r"(?:in|under|inside) $")
_DOUBTED = Phrases(rf"{NOT}|no|would|could|if")
_TO_DEFINE = Phrases(r"(?:add|create|define|introduce|write|expose)\w{0,3} [^.]{0,60}?(?:target|script|task|recipe)s?")

# A heading, a column's title or the words that introduce a list speak for all that is below them.
_ABOVE = {
    FORBIDDING_TITLE: Stance.FORBIDS,
    Phrases(rf"(?:{NOT}|avoid)(?: (?:use|create|add|run|do))?(?: these| this| the following)?\W*$"): Stance.FORBIDS,
    Phrases(r"^\W*(?:wrong|bad|incorrect|anti-?patterns?)|❌"): Stance.FORBIDS,
    Phrases(rf"""
        ^\W*(?:{_GONE}|{_UNSURE}|legacy|old|deprecated|before|was|from|previous\w*)(?: {_NOUN}| work| \w+ments)?\W*$
        (?:{_GONE}|renamed|moved|{_UNSURE})(?: these| the following)?(?: {_NOUN})?\W*$
        ^\W*(?:roadmap|ideas|next steps|follow-?ups?|recent changes|history|defaults?)\W*$
        (?:if|when) (?:\w+ )?{_IS_THERE}
    """): Stance.ABSENT,
    _IN_ANOTHER_PLACE: Stance.ELSEWHERE,
    Phrases(r"""
        (?:examples?|samples?|tutorial|walkthrough|scenario|(?:output|report|response) format|naming)
        templates?(?! (?!for |to |of |below|structure|format)[a-z])
        (?:e\.g\.|such as|like(?: this)?|for instance)\W*$
    """): Stance.EXAMPLE,
}
_OPENS_A_SAMPLE = Phrases(r"(?:(?:this|following)(?: \w+)? (?:format|template)|like this|example(?: output)?)\W*$")
_MADE_BELOW = Phrases(
    rf"(?:{_WRITES}|generate[sd]?|scaffolds?)(?: <word>){{0,5}}\W*$|^\W*new {_NOUN}|{_NOUN} to (?:create|add)"
)


def path_claim(doc: str, citation: Citation, *, knows_layout: bool) -> Claim:
    """A doc that `knows_layout` is trusted to be about this project."""
    passage, place = citation.passage, Place(doc, citation.line)
    if citation.path.startswith("../") and negated_words(passage.after[:6]) is not None:
        return Claim(place, citation.written, Stance.ALTERNATIVE)  # one of two styles of import
    if citation.path.startswith("../") and (citation.is_naming_scheme or passage.text[0] in "\"'"):
        return Claim(place, citation.written, Stance.ALTERNATIVE)  # how imports are spelt, from any folder
    own = _own_stance(passage)
    if not own and _OR_ANOTHER.match(passage.after) and passage.after.startswith((" or ", " (or ")):
        own = Stance.ALTERNATIVE
    if not own and _ARTICLE.search(passage.before) and _KIND_IS_GONE.search(passage.after):
        own = Stance.ABSENT
    if not own and citation.is_bare_name and _NOT_IN_HERE.search(passage.block.text.lower()):
        own = Stance.ELSEWHERE  # a name with no folder lies in the place that its paragraph is about
    # An arrow is a rename, except that a Rule also maps one thing to another with it.
    if not own and _ARROW.search(passage.after):
        context = " ".join((passage.before, passage.after, *passage.lead_ins, *passage.titles))
        own = Stance.ABSENT if not knows_layout or _OF_A_MOVE.search(context) else None
    if own in (None, Stance.EXAMPLE) and (citation.is_output or _is_to_be_made(citation, knows_layout=knows_layout)):
        own = Stance.CREATES
    if not own and any(map(_MADE_BELOW.search, passage.lead_ins[:1])):
        return Claim(place, citation.written, Stance.CREATES, is_inherited=True)
    if not own and any(map(_opens_a_sample, passage.block.headings)):
        return Claim(place, citation.written, Stance.EXAMPLE, is_inherited=True)
    return _claim(place, citation.written, own, passage)


def _opens_a_sample(heading: Block) -> bool:
    """A colon leads into a heading only when the heading is part of what is shown."""
    above = heading.previous
    if not above or above.kind is not BlockKind.PARAGRAPH or not above.text.rstrip("* ").endswith(":"):
        return False
    return _OPENS_A_SAMPLE.search(above.text[-80:].lower()) is not None


def task_claim(doc: str, passage: Passage) -> Claim:
    """About a command that calls a task, which the text may say to define."""
    own = _own_stance(passage)
    if any(map(_TO_DEFINE.search, (*passage.lead_ins[:1], f"{passage.before}_{passage.after}"))):
        own = Stance.CREATES
    elif _OR_ANOTHER.search(passage.after):
        own = Stance.ALTERNATIVE
    return _claim(Place(doc, passage.line), passage.text, own, passage)


def symbol_claim(doc: str, passage: Passage) -> Claim:
    """Any negation in its clause excuses a symbol: what an agent must not call is rightly not in the code."""
    head, _ = _next_to(passage)
    clause = re.split(r"[;(—]", head)[-1]
    own = Stance.FORBIDS if _DOUBTED.search(clause) or negated_words(head) is not None else _own_stance(passage)
    own = own or (Stance.ELSEWHERE if _OF_A_LIBRARY.search(head) else None)
    own = own or (Stance.CREATES if _MADE_BEFORE.search(head) else None)
    return _claim(Place(doc, passage.line), passage.text, own, passage)


def is_unread(passage: Passage) -> bool:
    """Its words are in another script, so they may forbid it or place it elsewhere, and no pattern here would tell."""
    words = f"{passage.before}{passage.after}".replace("<code>", "")
    letters = [letter for letter in words if letter.isalpha()]
    return 4 * sum(letter > _LAST_LATIN for letter in letters) > len(letters)


def claim_of(doc: str, passage: Passage) -> Claim:
    """About a command or a version."""
    return _claim(Place(doc, passage.line), passage.text, _own_stance(passage), passage)


def _claim(place: Place, subject: str, own: Stance | None, passage: Passage) -> Claim:
    if own:
        return Claim(place, subject, own)
    for words in filter(None, (passage.column, *passage.lead_ins, *passage.titles)):
        if stance := next((stance for phrases, stance in _ABOVE.items() if phrases.search(words)), None):
            return Claim(place, subject, stance, is_inherited=True)
    return Claim(place, subject, Stance.ASSERTS)


def _next_to(passage: Passage) -> tuple[str, str]:
    """The words on each side, up to where they touch the subject or the list that it is in."""
    start, end = _BEFORE_IT.search(passage.before), _AFTER_IT.match(passage.after)
    head, tail = passage.before[: start.start() if start else None], passage.after[end.end() if end else 0 :]
    opens_a_clause = start and start[0].endswith("(") and re.match(r" (?!or |and |if )[a-z]", tail)
    return ("" if opens_a_clause else head), tail


def _own_stance(passage: Passage) -> Stance | None:
    head, tail = _next_to(passage)
    negated = negated_words(head)
    is_about_its_content = negated and suffix_of(passage.text) and _INTO_IT.search(negated)
    if negated is not None and _DENIES_IT.search(negated) and not is_about_its_content:
        return Stance.FORBIDS
    if _OLD.search(head):
        return Stance.OUTDATED
    is_tested = _IF.search(head) and _IS_TESTED.search(tail)
    if passage.around.is_struck_out or is_tested or _ABSENT_BEFORE.search(head) or _ABSENT_AFTER.search(tail):
        return Stance.ABSENT
    if _ANOTHERS_OWN.search(head) or _IN_ANOTHER_PLACE.search(f"{head}_{tail}") or _AT_AN_ADDRESS.search(head):
        return Stance.ELSEWHERE
    return Stance.EXAMPLE if _EXAMPLE.search(head) else None


def _is_to_be_made(citation: Citation, *, knows_layout: bool) -> bool:
    """The reader or a tool is to create it. Who `knows_layout` and says to create a file in a folder has seen it."""
    head, tail = _next_to(citation.passage)
    if knows_layout and citation.is_folder and _PLACE_TO_PUT.search(head):
        return False
    is_generated = _GENERATED_BEFORE.search(head) or _GENERATED_AFTER.search(tail)
    if is_generated and not (knows_layout and suffix_of(citation.path)):  # its file is either committed or ignored
        return True
    is_kept_there = _KEPT_IN.search(head) and not SOURCE_FILE.fullmatch(citation.path)  # no program writes those
    return bool(is_kept_there or _MADE_BEFORE.search(head) or _MADE_AFTER.search(tail))
