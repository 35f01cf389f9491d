"""What one sentence orders, given what stands above it."""

from __future__ import annotations

from itertools import islice

from msgspec import Struct, field

from loopdiscovery.guidance.claims import mood, work
from loopdiscovery.guidance.claims.asked_commands import Asked, asked_commands, installs, is_catalogued
from loopdiscovery.guidance.claims.claim import Claim, Stance
from loopdiscovery.guidance.claims.negation import is_a_ban
from loopdiscovery.guidance.claims.outline import Setting
from loopdiscovery.guidance.claims.phrases import COMMAND, MARKS, PATH, SKILL, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence
from loopdiscovery.guidance.claims.triggers import Trigger, find_trigger
from loopdiscovery.model.places import Place
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import DutyType

# No verb is needed when the command is all there is: "Lint: `make lint`", "`make lint` - style".
_BARE = Phrases(r"""
    ^\W*<command>(?! (?:is|are|will|can|does|has|\w+s(?<!pass)(?<!passes))\b)
    (?:[:|→]| -|, then) <command>|— <command>(?! \w+s\b(?<!pass)(?<!passes))
    ^(?:<word> ){1,5}\(<command>|pass(?:es)?(?: <word>){0,2} \(?<command>
    <command> (?:passes|succeeds|is (?:clean|green)|is the(?: <word>){0,3} gate)
""")
_DEPENDENCIES = Phrases(
    r"dependenc\w+|deps|lock\w*|packages?|pyproject|requirements|workspaces?|versions?", whole_words=False
)
_CHECK_NAME = Phrases(
    r"test|lint|check|fmt|format|verify|valid|\bgen|codegen|clippy|vet|tsc|mypy|ruff|black|prettier|build|typ|changeset|licen[sc]e|tidy|lock|snap|fix|audit|pre-?commit|prek|quality|\bci\b",
    whole_words=False,
)
_JOINT = Phrases(r"(?:[;,](?: and)?| and) (?=<code>|(?:re-?)?run |update |after |when |before )", whole_words=False)
_OPENING_VERB = Phrases(r"(?:always )?(?:run|update) (?=<code>)", whole_words=False)
_MOST_JOINTS = 4
_LONGEST_ENTRY = 40
_GOES_ON = Phrases(r"^\W*(?:then|also|next|finally|afterwards?|and|after that)")
_NAMES_A_CHANGE = Phrases(r"^[^:]{1,30}: .{0,120}?\b(?:changes|new|added|edits)")
_RUNS_IT = mood.imperative(
    r"do(?= (?:this|so|that)\b)|(?:re-?)?run(?= (?:it|this|them|these|that|both|\w+ly|after|before|when|whenever|if)\b)"
)
_IS_DUE = Phrases(
    r"^\W*(?:(?:this|it) (?:is )?)?(?:required|needed|mandatory|recommended|must (?:pass|be run))"
    r" (?:before|after|when(?:ever)?)"
)
_FILLER = Phrases(r"""
    you|you've|have|make|making|made|any|every|each|all|a|the|your|code|source|files?|or|and|tests?|anything|in|repo
    change[sd]?|changing|edits?|editing|modifying|modifications?|altering|writing|finish|finished|implementing
""")
_ANY_CHANGE = Phrases(rf"^\w+(?: {_FILLER})++\W*$")


class Order(Struct, frozen=True, kw_only=True):
    """Words in the form of an order. Its stance tells whether they are meant as one."""

    sentence: Sentence
    line: int
    end_line: int
    trigger: Trigger | None
    stance: Stance = Stance.REQUIRES
    asked: Asked = field(default_factory=Asked)
    activities: tuple[str, ...] = ()
    skill: str = ""
    targets: tuple[str, ...] = ()
    listed_triggers: tuple[str, ...] = ()
    folder: str = ""  # as written after `cd`

    def claim(self, guide: str) -> Claim:
        commands = " && ".join(span.text for span in self.asked.spans or self.asked.idle)
        subject = commands or ", ".join(self.targets or self.activities) or self.skill or self.sentence.quote()
        return Claim(Place(guide, self.line), subject, self.stance, self.trigger.text if self.trigger else "")

    def without_chores(self) -> Order | None:
        """Installing dependencies prepares the checks. It is a duty only after a change, for the lock file's sake."""
        spans = self.asked.spans
        if not spans or (self.type is DutyType.CHANGE_COUPLED and self.trigger and _DEPENDENCIES.search(self._about)):
            return self
        kept = tuple(span for span in spans if not installs(span.text))
        return replace(self, asked=replace(self.asked, spans=kept)) if kept else None

    @property
    def _about(self) -> str:
        return f"{self.trigger.text if self.trigger else ''} {self.sentence.quote()}".lower()

    @property
    def is_a_check(self) -> bool:
        """By its command's name, or by the verb that opens it: "Test against the sample data"."""
        names = (*(span.text for span in self.asked.spans), self.sentence.words[:20])
        return any(map(_CHECK_NAME.search, names)) or any(is_catalogued(span.text) for span in self.asked.spans)

    @property
    def is_a_stray_step(self) -> bool:
        """Only its place in a recipe or a workflow speaks for it, and it checks nothing."""
        return bool(self.trigger and self.trigger.is_implied and self.asked.spans) and not self.is_a_check

    @property
    def type(self) -> DutyType:
        if not self.trigger:
            return DutyType.RUN_COMMAND if self.asked.spans or self.activities else DutyType.CHANGE_COUPLED
        is_work = self.asked.spans or self.activities or self.skill
        if not is_work and self.trigger.type is DutyType.RUN_COMMAND:
            return DutyType.CHANGE_COUPLED
        applies_always = is_work and not self.trigger_paths and _ANY_CHANGE.match(self.trigger.words)
        return DutyType.RUN_COMMAND if applies_always else self.trigger.type

    @property
    def trigger_paths(self) -> tuple[str, ...]:
        is_change = self.trigger and self.trigger.type is DutyType.CHANGE_COUPLED
        return (*(self.trigger.paths if self.trigger and is_change else ()), *self.listed_triggers)

    @property
    def is_hedged(self) -> bool:
        words = f"{self.sentence.words} {self.trigger.sentence.words if self.trigger else ''}"
        return self.asked.is_open or self.is_a_stray_step or bool(mood.HEDGED.search(words))


def one_for_each_duty(sentence: Sentence) -> list[Sentence]:
    """A clause with its own subject and trigger stands alone: "Update `a.md` for API changes, `b.md` for others"."""
    for joint in islice(_JOINT.finditer(sentence.words), _MOST_JOINTS) if len(sentence.spans) > 1 else ():
        verb = _OPENING_VERB.match(sentence.words)
        borrowed = sentence.written[: verb.end()] if verb and sentence.words[joint.end()] in MARKS else ""
        clauses = sentence.part(0, joint.start()), sentence.part(joint.end(), len(sentence.words), borrowed)
        if all(map(_is_a_whole_duty, clauses)) or (joint[0][0] in ",;" and _keeps_its_condition(*clauses)):
            return [clauses[0], *one_for_each_duty(clauses[1])]
    return [sentence]


def _is_a_whole_duty(clause: Sentence) -> bool:
    trigger = find_trigger(clause)
    subjects = (span for span in clause.spans if span.mark in (COMMAND, PATH))
    return trigger is not None and any(not trigger.start <= span.at < trigger.end for span in subjects)


def _keeps_its_condition(first: Sentence, last: Sentence) -> bool:
    """In "Run `a` to see that it builds, and `b` if the docs changed" the commands are no list, so only `b` waits."""
    trigger, says_more = find_trigger(last), " " in first.words.rpartition(COMMAND)[2].strip()
    is_attached = trigger is not None and last.words[: trigger.start].rstrip().endswith(COMMAND)
    return is_attached and COMMAND in first.words and says_more


def order_in(sentences: list[Sentence], index: int, setting: Setting, listed: list[str]) -> Order | None:
    """`listed` holds the paths in the list that the sentence introduces."""
    order = _read(sentences, index, setting, listed)
    excuse = order and (setting.excuse or _excuse(sentences[index].words))
    return replace(order, stance=excuse) if order and excuse else order


def _read(sentences: list[Sentence], index: int, setting: Setting, listed: list[str]) -> Order | None:
    sentence = sentences[index]
    own = find_trigger(sentence)
    trigger = own or _carried_over(sentence, sentences[:index]) or setting.trigger
    order = Order(sentence=sentence, line=sentence.line, end_line=sentence.end_line, trigger=trigger)
    main = _main_clause(sentence, trigger)
    if listed and own and own.type is DutyType.CHANGE_COUPLED and not sentence.words[own.end :].strip(" :"):
        order, listed = replace(order, listed_triggers=tuple(listed)), []
    asked = asked_commands(sentence)
    if not asked.spans and own and (_RUNS_IT.search(sentence.words) or _IS_DUE.search(sentence.words)):
        if skills := sentence.marked(SKILL):
            return replace(order, skill=skills[0].text)
        return _about_earlier_command(order, sentences[:index])
    if asked.spans:
        return replace(order, asked=asked, targets=_targets(sentence, main)) if _orders(main, trigger) else None
    is_idle = asked.idle and _orders(main, trigger)
    return _without_command(order, main, listed) or (replace(order, asked=asked) if is_idle else None)


def _excuse(words: str) -> Stance | None:
    """Only the part up to the first order can excuse it: "run `x`, and fix it if it fails" is still an order."""
    verb = mood.ORDERS.search(words)
    opening = words[: verb.end()] if verb else words
    if mood.NARROWED.search(words.partition(COMMAND)[0]):
        return Stance.NARROWED
    if not verb and mood.AUTOMATIC.search(words):
        return Stance.AUTOMATIC
    return mood.excuse_in(opening, mood.EXCUSES) or (Stance.OPTIONAL if mood.WAIVED.search(words) else None)


def _carried_over(sentence: Sentence, earlier: list[Sentence]) -> Trigger | None:
    """The trigger of the sentence that this one continues, or of a label such as a bold "Before committing"."""
    if not earlier:
        return None
    if _GOES_ON.search(sentence.words):
        return find_trigger(earlier[-1])
    label = earlier[0]
    if mood.ORDERS.search(label.words) and not _NAMES_A_CHANGE.search(label.words):
        return None
    trigger = find_trigger(label)
    if trigger and trigger.start < 3 and trigger.end >= len(label.words) - 1:
        return trigger
    is_change = _NAMES_A_CHANGE.search(label.words) and mood.RUNS.search(sentence.words)
    return Trigger(DutyType.CHANGE_COUPLED, label, 0, len(label.words), is_implied=True) if is_change else None


def _main_clause(sentence: Sentence, trigger: Trigger | None) -> str:
    """The words with the trigger blanked, so that its verb is not taken for the order."""
    if not trigger or trigger.sentence is not sentence or trigger.end == trigger.start:
        return sentence.words
    return sentence.words[: trigger.start] + ",".rjust(trigger.end - trigger.start) + sentence.words[trigger.end :]


def _orders(main: str, trigger: Trigger | None) -> bool:
    if not trigger:
        return bool(mood.UNCONDITIONAL.search(main) or work.NEEDS_A_NOTE.search(main))
    main = next((clause for clause in main.split(";") if COMMAND in clause), main).strip()
    is_checklist_entry = not trigger.is_implied and len(main) < _LONGEST_ENTRY and main.endswith(COMMAND)
    return bool(is_checklist_entry or mood.ORDERS.search(main) or _BARE.search(main) or mood.OBLIGES.search(main))


def _about_earlier_command(order: Order, earlier: list[Sentence]) -> Order | None:
    """For "Run it after changing a flag", which points back at the sentence before."""
    for sentence in reversed(earlier[-2:]):
        if spans := asked_commands(sentence).spans:
            return replace(order, line=sentence.line, asked=Asked(spans[:1]))
    own = _without_command(order, _main_clause(order.sentence, order.trigger), [])
    if own or not earlier or not (activities := work.activities_in(earlier[-1].words)):
        return own
    return replace(order, line=earlier[-1].line, activities=activities)


def _without_command(order: Order, main: str, listed: list[str]) -> Order | None:
    found = _named_work(order, main, listed)
    return None if found is None or is_a_ban(main) else found


def _named_work(order: Order, main: str, listed: list[str]) -> Order | None:
    sentence, trigger = order.sentence, order.trigger
    is_own = bool(trigger and trigger.sentence is sentence)
    skills = asked_commands(sentence, SKILL).spans
    if skills and is_own and mood.RUNS.search(main):
        return replace(order, skill=skills[0].text)
    targets = _targets(sentence, main)
    is_due = (trigger and (is_own or not trigger.is_implied)) or work.ALWAYS_CHECKS.search(main)
    if is_due and (activities := work.activities_in(main)):
        return replace(order, activities=activities, targets=targets)
    verb = work.UPDATES.search(main) or work.NEEDS.search(main) or work.NEEDS_A_NOTE.search(main)
    if not verb:
        return None
    targets = targets or tuple(listed)
    if not order.trigger_paths and (follows := work.FOLLOWS.search(main)):
        sources = tuple(span.text for span in sentence.marked(PATH, follows.end()))
        if followers := tuple(target for target in targets if target not in sources):
            order, targets = replace(order, listed_triggers=sources), followers
    is_coupled = bool(work.TOGETHER.search(main)) or bool(trigger and trigger.type is not DutyType.CADENCE)
    if trigger and trigger.is_implied:
        is_coupled = trigger.type is DutyType.CHANGE_COUPLED or bool(work.TOGETHER.search(main))
        targets = tuple(target for target in targets if not target.endswith("/"))
    is_named = targets or work.COMPANIONS.search(main[max(0, verb.start() - 30) : verb.end() + 60])
    return replace(order, targets=targets) if (is_coupled and is_named) or work.NEEDS_A_NOTE.search(main) else None


def _targets(sentence: Sentence, main: str) -> tuple[str, ...]:
    """The paths that it says to update: those after the verb or, when there are none, its subject."""
    verb = PATH in main and (work.UPDATES.search(main) or work.NEEDS.search(main) or work.WRITES.search(main))
    if not verb:
        return ()
    spans = [span for span in sentence.marked(PATH) if main[span.at] == PATH and not work.CITED.search(main[: span.at])]
    end = f"{main};".index(";", verb.end())
    if (source := work.FOLLOWS.search(main, verb.start())) and PATH in main[: source.start()]:
        end = min(end, source.start())
    objects = [span for span in spans if verb.start() <= span.at < end]
    return tuple(span.text for span in objects or [span for span in spans if span.at < verb.start()])
