"""When a duty applies: at a checkpoint such as a commit, after a change, or on a schedule."""

from __future__ import annotations

from functools import lru_cache

from msgspec import Struct

from loopdiscovery.guidance.claims.phrases import PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import DutyType

_HANDING_IN = Phrases(r"""
    commit(?:s|t?ing|ted)?|push(?:es|ing|ed)?|submi(?:t|tting|tted|ssion)|merg(?:e|ing|ed)|checking in|check-in
    prs?|mrs?|(?:pull|merge)[ -]requests?|(?:for|requesting|code) review|shipping|landing|proposing|sending
    finish(?:ing|ed)?|finali[sz](?:e|ing)|complet(?:e|ing|ion|ed)|done|conclud(?:e|ing)|ready|wrapping up
    hand(?:ing)?(?: <word>){0,2}?[ -]?(?:off|over|back)|final (?:response|answer)|ending|yielding|claiming|declaring
    prompting for input|reporting back|(?:returning|responding) to the user
""")
_WITH_THE_WORK = r"\W*$|[,:;]| (?:\w+ ){0,3}(?:changes?|work|task|edit\w*|coding|feature|implement\w*)| run"
_CHECKPOINT = Phrases(rf"""
    (?:before|prior to)(?: <word>){{0,5}}? (?:\w+/)?{_HANDING_IN}
    (?:on|with|for) (?:every|each|all) (?:commits?|push|prs?|pull requests?)
    (?:when|once|after)(?: you(?:'re| are|'ve| have)?)? (?:done|finish(?:ed|ing)?)(?={_WITH_THE_WORK})
    (?:when|after) completing(?: <word>){{0,2}} (?:tasks?|work|changes?|features?|implementation)
    (?:when|once|after) (?:the|your) (?:work|task|changes?|implementation) (?:is|are) (?:complete|done|finished|ready)
    (?:when|once)(?: you(?:'re| are))? ready to (?:commit|push|submit|open)
    as (?:the|a|your) (?:last|final) (?:step|check)|^at the end(?=,)
    at the end of (?:each|every|a|any|the|your) (?:task|session|change|turn|work)
    (?:not|isn't|only)(?: considered)? (?:done|complete|finished|ready) (?:until|unless|when|after)
    (?:never|not|don't) (?:commit|push|merge|submit)(?: <word>){{0,3}} (?:without|until|unless)
    (?:never|not|don't) (?:open|create|raise) (?:a|the|your) (?:pr|mr|(?:pull|merge) request) (?:without|until|unless)
    (?:when|while) (?:committing|submitting|(?:opening|creating|preparing) (?:a|the) (?:pr|pull request))
    pre-?[ ]?(?:commit|push|pr|merge|submit|submission) (?:check ?list|requirements?|steps|validation|verification)
    ^\W*pre-(?:commit|push)(?=: run)
    definition of done|(?:pr|pull request|commit|completion|submission) (?:check ?list|requirements)
    (?:提交|推送|合并|完成)[^ ,\uff0c]{{0,6}}前|(?:コミット|プッシュ|pr)[^ 、]{{0,6}}前|(?:커밋|푸시) ?(?:하기 )?전
    (?:antes de|antes do|avant de|avant chaque|vor (?:dem|jedem)|prima d[ie]l?)(?: <word>){{0,2}} (?:commit|push)\w*
    перед (?:каждым )?коммитом
""")
_CHANGING = Phrases(r"""
    (?:chang|updat|renam|remov|delet|mov|creat|introduc|upgrad)(?:e|es|ed|ing)|modif(?:y|ies|ied|ying|ications?)
    (?:edit|touch|add|alter|bump|refactor|implement)(?:s|es|ed|ing)?|writing|grows
    fix(?:ing)?(?= (?:a |any )?bugs?\b)
""")
_DOING = r"(?:adding|changing|modifying|updating|editing|renaming|removing|upgrading|bumping|creating|introducing)"
_THEN_RUN = r"(?:and then|then|and) (?:re-?)?run <command>"
_CHANGE = Phrases(rf"""
    (?:after|when(?! to )|whenever|if|once|(?:any|every|each) ?time|upon)(?: <word>){{0,7}}? (?:\w+/)?{_CHANGING}
    (?:for|(?<!based )on|following)(?: <word>){{1,4}}? (?:changes?|edits|modifications)(?=[,:.)]| to | in |$)
    (?:for|on) (?:changes|edits) (?:to|in|under)|for (?:any |every |each )?new
    for (?:any|every|each)(?: <word>){{1,3}}? change
    ^(?:<word> ){{0,3}}?(?:changes?|edits?|modifications?|new)(?=(?: <word>){{0,9}}? (?:must|needs?|requires?|should)\b)
    ^(?:<word> ){{0,3}}?(?:changes|edits)(?= ?[:→])
    (?:edit|change|modify|update|add)(?=(?: <word>){{0,8}} <path>(?: <word>){{0,4}},? {_THEN_RUN})
    ^(?:changed|edited|added|modified|touched)(?=[^.]{{0,80}}\?)
    ^{_DOING}(?=[^.;]{{0,100}}?(?:requires?|means|needs|→|: |\? ))
    (?:修改|更改|变更|新增|添加|改动)[^,\uff0c]{{0,30}}[后时]|(?:変更|追加|編集|修正)(?:したら|後|時|した場合|した際)
    (?:después de|despues de|após|depois de|après|nach)(?: <word>)? (?:cambi|modifi|alter|änderung)\w*
""")
_CADENCE = Phrases(r"""
    daily(?! (?:use|work|development|workflow|commands))|weekly|fortnightly|monthly|quarterly|periodic(?:ally)?
    (?:^|(?<=run )|(?<=\()|(?<=<command>[ ]))nightly(?! (?:toolchain|rust|compiler|builds?|features?))
    (?:every|each|once (?:a|per)) (?:(?:\d+|two|few|other) )?(?:day|night|week|month|quarter|sprint|monday|friday)s?
""")
# Over a list of handy commands, "Daily:" is a label. A schedule says to run something.
_EVERYDAY = Phrases(r"\W*(?:daily(?: \w+)?\W*$|\w+ly(?: \w+)?: <command>)")
_WHILE_WAITING = Phrases(r"poll(?:ing)?|monitor|progress|status|while|during|wait(?:ing)?|background")
_RECIPE = Phrases(rf"""
    ^\W*(?:\d+\W+)?(?:{_DOING}|(?:how )?to (?:add|change|modify|update|create)|(?:add|create) an? (?:new )?|fixing)
""")
_CHECKING_SECTION = Phrases(r"""
    (?:required|mandatory|final)(?: <word>){0,2} (?:checks?|steps|workflow|order|validation|verification)
    ^\W*always(?: do)?\W*$|quality gates?|check ?list|pre-?(?:commit|push|pr) checks
    (?:verify|validat|check)(?:e|ing)? (?:your |a |the )?(?:changes?|work)$|^(?:task completion|finishing up)$
    (?:always|must) (?:run|pass)(?: all)?(?: of)?(?: these| the following)?(?: commands| checks)?(?:\W*$| and)
""")
_HANDING_IN_SECTION = Phrases(r"""
    (?:pull requests?|prs?|commits?)(?: <word>){0,3} (?:guidelines|instructions|process|rules|expectations|workflow)
    ^(?:pull requests|committing|submitting(?: <word>){0,3})$
""")
_INSISTING_COMMENT = Phrases(r"always run(?! (?:with|from|in)\b)|must pass|mandatory")
_ASKING = (
    r"(?:re-?)?run|use|execute|(?:re)?generate|update|rebuild|ensure|make sure|verify|add|keep|bump|document"
    r"|(?:create|register|record|refresh|sync|mirror|validate|confirm)(?!,| or )"
)
_END = Phrases(
    rf"""
    [;|—→\uff0c、]|:(?: |$)| - |<command>|<skill>|\.$
    , (?:you|it|the|its|they|we|check|test|lint|format|build|include|write|read|follow|do|don't|never|be|remember)\b
    ,? (?:and then|then|please|always|also|you (?:must|should|need|will)|must|should|requires?|needs?|before|so)\b
    , (?:all|each|both) of\b
    , (?:{_ASKING})\b| (?:and )?(?:re-?run|run|regenerate)\b
    """,
    whole_words=False,
)


class Trigger(Struct, frozen=True):
    type: DutyType
    sentence: Sentence
    start: int
    end: int
    is_implied: bool = False  # by a recipe's or a section's title, or by a later step

    @property
    def is_a_later_step(self) -> bool:
        """It has no words of its own: its sentence is the step that commits or opens the pull request."""
        return self.start == self.end

    @property
    def text(self) -> str:
        if self.is_a_later_step:
            return Reason("rule.before-handing-in")
        return self.sentence.quote(self.start, self.end).strip(" ,:.)")

    @property
    def words(self) -> str:
        return self.sentence.words[self.start : self.end]

    @property
    def paths(self) -> list[str]:
        return [span.text for span in self.sentence.marked(PATH, self.start, self.end)]


def find_trigger(sentence: Sentence) -> Trigger | None:
    if not (found := _trigger_in(sentence.words)):
        return None
    kind, start, end = found
    return Trigger(kind, sentence, start, end)


@lru_cache(maxsize=8192)
def _trigger_in(words: str) -> tuple[DutyType, int, int] | None:
    """A change comes first: "after editing the schema, and before you commit" does not apply to every commit."""
    checkpoint = _CHECKPOINT.search(words)
    taken = range(*checkpoint.span()) if checkpoint else range(0)
    changes = (found for found in _CHANGE.finditer(words) if found.start() not in taken)
    change = next((found for found in changes if not taken or taken.start not in range(*found.span())), None)
    if not (found := change or checkpoint):
        return _cadence_in(words)
    end = _END.search(words, found.end())
    kind = DutyType.CHANGE_COUPLED if change else DutyType.RUN_COMMAND
    return kind, found.start(), end.start() if end else len(words)


def find_insistence(comment: Sentence) -> Trigger | None:
    """Beside a command, "always run this" is enough."""
    insists = _INSISTING_COMMENT.search(comment.words)
    return Trigger(DutyType.RUN_COMMAND, comment, *insists.span()) if insists else None


def _cadence_in(words: str) -> tuple[DutyType, int, int] | None:
    found = _CADENCE.search(words)
    if not found or (found[0].startswith("periodic") and _WHILE_WAITING.search(words)) or _EVERYDAY.match(words):
        return None
    return DutyType.CADENCE, found.start(), found.end()


def find_title_trigger(title: Sentence) -> Trigger | None:
    """A heading or a label also sets a duty off by naming a kind of change, or a set of required checks."""
    if trigger := find_trigger(title):
        return trigger
    if _RECIPE.search(title.words):
        return Trigger(DutyType.CHANGE_COUPLED, title, 0, len(title.words), is_implied=True)
    if _CHECKING_SECTION.search(title.words) or _HANDING_IN_SECTION.search(title.words):
        return Trigger(DutyType.RUN_COMMAND, title, 0, len(title.words), is_implied=True)
    return None
