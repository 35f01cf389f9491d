"""The Claim that a passage makes about a path or a command, by the words around it."""

import re

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.guidance.claims.cited_paths import Citation
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.model.places import Place

# Kept as text, since `re` compiles them on first use and a repository with nothing missing never does.
_ABSENT = (
    r"(?i)\b(?:no longer|(?:not|n't) (?:yet|exist|present|committed|tracked|checked|available|in th)"
    r"|there (?:is|are) no|removed|deleted|retired|dropped|gone|former(?:ly)?|previous(?:ly)?|used to"
    r"|obsolete|renamed|moved|replace[sd]|superseded|migrated|ported|still (?:contains|has)|git-?ignored?"
    r"|ignored|untracked|local[- ]only|optional(?:ly)?"
    r"|(?:if|when|where|unless|whether)\b[^.]{0,60}\b(?:exists?|present|available|missing|absent|found|has|have)"
    r"|(?:if|when|where|unless|whether)\b[^.]{0,60}\bany(?! [a-z])"
    r"|planned|future|roadmap|ideas|next steps|follow-?ups?|by default|defaults? to"
    r"|proposed|will (?:be|live|add)|would|todo|coming soon|at run-?time|temporary|hypothetical)\b"
    r"|n't exist|~~|❌"
)
_IS_THE_PLACE = r"\b(?:exists?|present|found|missing) (?:in|under|from) (?:the )?$"  # of what may be absent
_AGED = r"(?i)\b(?:legacy|old|deprecated)\b"  # after a name, these describe something that is still there
_FORBIDDEN = (
    r"(?i)(?:\b(?:no|not|never|nor|avoid|without|instead of|rather than|was|were|wrong|bad|incorrect)|n't)\b"
    r"(?! (?:forget|skip|edit|modify|touch|commit without|push without))[^,;:—]{0,40}$"
    r"|\b(?:wrong|bad|incorrect|don't|never|avoid)\W{1,6}$"
)
_ELSEWHERE = (
    r"(?i)\b(?:(?:your|their|user'?s?'?|consumer'?s?|customer'?s?|target|downstream|client|generated|scaffolded|new"
    r"|another|other|separate|sibling|external|private|each|any)[ -](?:own |[\w-]+ )?(?:projects?|repo(?:s|sitor\w+)?"
    r"|apps?|applications?|codebases?|workspaces?)|upstream|(?:in|from) (?:the )?(?!this|the|our)\S+ repo(?:sitory)?"
    r"|(?:in|inside|on) the (?:container|image|sandbox|server|vm)|mount(?:s|ed))\b"
)
_EXAMPLE = r"(?i)\be\.?g\b|\b(?:examples?|for instance|such as|like|say|suppose|imagine|samples?|something|good)\b|✅"
_EXAMPLE_SECTION = (
    r"(?i)\b(?:examples?|samples?|templates?|tutorial|walkthrough|scenario|(?:output|report|response) format"
    r"|anti-?patterns?|naming)\b"
)
_MADE = (
    r"(?i)\b(?:creat(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)|outputs?|produce[sd]?"
    r"|emit(?:s|ted)?|scaffolds?|stored?|(?:go|goes|belongs?)(?= in)"
    r"|cop(?:y|ies|ied)|(?:down|up)load(?:s|ed)?|renam(?:e|ing)|mkdir"
    r"|(?:new|named|called|(?<![a-z] )touch)(?=.{0,25}$)|define|introduce"
    r"|(?:add|adds|adding)(?= (?:an? |the )?(?:\w+ ){0,2}\W*$))\b"
)
_MADE_AFTER = r"(?i)^[^,;]{0,40}\b(?:created?|generated|written|produced|(?<!for )new|output)\b"
_TAKEN_AS_THERE = r"(?i)\b(?:from|see|read|update|edit|modify)\W{1,4}(?:_,? (?:and |or )?)*$"
_BY_A_GENERATOR = r"(?i)\bgenerate[sd]\b"
_PLACE_TO_PUT = r"(?i)\b(?:in|under|inside) (?:the )?$"
_TO_DEFINE = r"(?i)\b(?:add|create|define|introduce|write|expose)\w{0,3}\b[^.]{0,60}\b(?:target|script|task|recipe)s?\b"
_OR_ANOTHER = r"(?i)\b(?:or (?:the )?(?:equivalent|similar)|whichever|depending on|etc)\b"


def path_claim(doc: str, citation: Citation, *, knows_layout: bool) -> Claim:
    """A doc that `knows_layout` is trusted to be about this project."""
    passage, stance = citation.passage, None
    if _is_to_be_made(passage, knows_layout=knows_layout) or (citation.is_naming_scheme and not knows_layout):
        stance = Stance.CREATES
    elif citation.path.startswith("../") and passage.after.lstrip(", ").startswith("not _"):
        stance = Stance.ALTERNATIVE  # one of two styles of import
    return Claim(Place(doc, passage.line), citation.written, stance or _stance_of(passage))


def task_claim(doc: str, passage: Passage) -> Claim:
    """About a command that calls a task, which the text may say to define."""
    is_to_be_defined = re.search(_TO_DEFINE, f"{passage.lead_in} {passage.before} {passage.after}")
    is_named_as_new = re.match(r"\W*(?:target|script|task|recipe)", passage.after) and _is_to_be_made(passage)
    stance = None
    if is_to_be_defined or is_named_as_new:
        stance = Stance.CREATES
    elif re.search(_OR_ANOTHER, passage.after):
        stance = Stance.ALTERNATIVE
    return Claim(Place(doc, passage.line), passage.text, stance or _stance_of(passage))


def command_claim(doc: str, passage: Passage) -> Claim:
    return Claim(Place(doc, passage.line), passage.text, _stance_of(passage))


def _stance_of(passage: Passage) -> Stance:
    own, lead_in, headings = passage.before, passage.lead_in, passage.headings
    before = "" if re.search(_IS_THE_PLACE, own) else own
    setting = f"{before} _ {passage.after}\n{lead_in}\n{headings}"
    if re.search(_FORBIDDEN, before) or re.search(_FORBIDDEN, lead_in.strip(" \n:*")):
        return Stance.FORBIDS
    if re.search(_AGED, f"{own}\n{lead_in}\n{headings}"):
        return Stance.OUTDATED
    if re.search(_ABSENT, setting):
        return Stance.ABSENT
    if re.search(_ELSEWHERE, setting):
        return Stance.ELSEWHERE
    is_example = re.search(_EXAMPLE, f"{own}\n{lead_in}") or re.search(_EXAMPLE_SECTION, headings)
    return Stance.EXAMPLE if is_example else Stance.ASSERTS


def _is_to_be_made(passage: Passage, *, knows_layout: bool = False) -> bool:
    """The reader or a tool is to create it. Who `knows_layout` and says to create a file in a folder has seen it."""
    if knows_layout and passage.text.endswith("/") and re.search(_PLACE_TO_PUT, passage.before):
        return False
    before, after = f"{passage.lead_in}\n{passage.before}", passage.after
    if knows_layout and re.search(_TAKEN_AS_THERE, passage.before):
        before = ""
    if knows_layout and suffix_of(passage.text):  # a generator's file is either committed or ignored
        before, after = re.sub(_BY_A_GENERATOR, "", before), re.sub(_BY_A_GENERATOR, "", after)
    return bool(re.search(_MADE, before) or re.search(_MADE_AFTER, after))
