"""Wording which shows that a name is not claimed to exist here and now."""

import re

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.guidance.claims.passages import Passage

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


def is_disowned(passage: Passage) -> bool:
    """The text says that it is absent, wrong, optional or in another project."""
    before = "" if re.search(_IS_THE_PLACE, passage.before) else passage.before
    setting = f"{before} _ {passage.after}\n{passage.lead_in}\n{passage.headings}"
    is_forbidden = re.search(_FORBIDDEN, before) or re.search(_FORBIDDEN, passage.lead_in.strip(" \n:*"))
    is_aged = re.search(_AGED, f"{passage.before}\n{passage.lead_in}\n{passage.headings}")
    return bool(is_forbidden or is_aged or re.search(_ABSENT, setting) or re.search(_ELSEWHERE, setting))


def is_example(passage: Passage) -> bool:
    return bool(
        re.search(_EXAMPLE, f"{passage.before}\n{passage.lead_in}") or re.search(_EXAMPLE_SECTION, passage.headings)
    )


def is_to_be_made(passage: Passage, *, knows_layout: bool = False) -> bool:
    """The reader or a tool is to create it. Who `knows_layout` and says to create a file in a folder has seen it."""
    if knows_layout and passage.text.endswith("/") and re.search(_PLACE_TO_PUT, passage.before):
        return False
    before, after = f"{passage.lead_in}\n{passage.before}", passage.after
    if knows_layout and re.search(_TAKEN_AS_THERE, passage.before):
        before = ""
    if knows_layout and suffix_of(passage.text):  # a generator's file is either committed or ignored
        before, after = re.sub(_BY_A_GENERATOR, "", before), re.sub(_BY_A_GENERATOR, "", after)
    return bool(re.search(_MADE, before) or re.search(_MADE_AFTER, after))
