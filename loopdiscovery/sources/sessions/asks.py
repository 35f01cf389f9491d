"""The sentences of a prompt that could be a request or a correction. They hold private text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from sys import intern

from loopdiscovery.model.ids import short_id
from loopdiscovery.sources.sessions.task import Task
from loopdiscovery.syntax.redaction import redact, secret_kind
from loopdiscovery.syntax.similarity import stem, terms, words

MIN_SHARED_TERMS = 2
_LONGEST_PARAGRAPH = 700  # nobody retypes more: it is a brief, a log, or another program's template
_LONGEST_PROSE = 1200
_MOST_SENTENCES = 6
_WORDS_OF_A_SHORT_SENTENCE = 12
_ID_LENGTH = 12

# Agreement, thanks, and the ways to open any request. Two prompts that share only these share nothing.
_FILLER = frozenset(
    terms(
        """actually agree ahead alright already anything approved awesome better carry cheers continue cool correct
        done dont else everything exactly excellent feel fine finish first get give go going good got great guess hello
        help hey hi hmm idea keep know lets lgtm like look lot make maybe much nah need next nice nope oh ok okay one
        option perfect pls proceed really resume retry right see seem sense something sorry sound still sure take
        tell thank thanks thats thing think thx try understood until wait want way well whats wonder work yeah yep yes
        danke bitte weiter merci oui gracias vale continua obrigado"""
    )
)
_NOT_TYPED = re.compile(
    r"""[#<\[{$\u276f>!`|]|/[\w:-]+(?:\s|$)"""
    r"|(?:please )?(?:implement|execute|follow) (?:the|this) (?:following |approved |attached )?plan\b"
    r"|this session is being continued|continue from where you left off|caveat: |you are (?:an? |the |\*)"
    r"|base directory for this skill|stop hook feedback|(?:error|warning|traceback|fatal)\b",
    re.IGNORECASE,
)
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted text)[^\]\n]{0,200}\]")
# What was redacted, a link's target, and a file's folders and extension: one file is one term.
_NOT_WORDING = re.compile(
    r"<(?:secret|url|email|path|id)>|\]\([^)\s]{1,300}\)|(?<![\w.-])[\w.-]+/|(?<=\w)\.[a-z]{1,4}\b"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n")
_CLAUSE_END = re.compile(r"(?:[,;]|\.\.) (?!not\b)")
_TERMINAL_ART = re.compile(r"[\u2500-\u257f\u276f\ue000-\uf8ff]")  # box drawing, and the symbols of shell prompts
_CORRECTS = re.compile(
    r"^\W{0,3}(?:no|nope|wrong|stop)\b|\b(?:don['\u2019]?t|do not|never|always|instead|rather than|must not"
    r"|should ?n[o'\u2019]?t|i (?:told|said|asked)|you (?:forgot|missed|keep|did ?n[o'\u2019]?t))\b"
    r"|, not\b|\buse \S{1,40} not\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Ask:
    id: str  # made from where it was said, and never from its words
    task: Task
    prompt: int  # an index into the task's prompts
    at: float
    text: str  # redacted
    spellings: dict[str, str]  # each term, and the word that it was typed as
    corrects: bool  # it follows the agent's work, and is worded like a correction


def asks_in(tasks: Iterable[Task]) -> list[Ask]:
    """Oldest first."""
    asks = [ask for task in tasks for index in range(len(task.prompts)) for ask in _asks(task, index)]
    return sorted(asks, key=lambda ask: (ask.at, ask.task.id, ask.prompt))


def _asks(task: Task, index: int) -> Iterator[Ask]:
    prompt = task.prompts[index]
    sentences = _typed_sentences(prompt.text)
    is_reply = index > 0 or prompt.next_call > 0
    opens_with_a_no = bool(sentences and len(sentences[0].split()) <= 3 and _CORRECTS.search(sentences[0]))
    for number, sentence in enumerate(sentences):
        typed = words(_NOT_WORDING.sub(" ", sentence).replace("-", ""))  # `lint-staged` is one name
        spellings = {
            term: intern(word) for word in typed if (term := stem(word)) not in _FILLER and not word.isdecimal()
        }
        if len(spellings) >= MIN_SHARED_TERMS and not secret_kind(sentence):
            yield Ask(
                id=short_id("ask", task.id, str(prompt.at or index), str(number), length=_ID_LENGTH),
                task=task,
                prompt=index,
                at=prompt.at or task.started or 0,
                text=sentence,
                spellings=spellings,
                corrects=is_reply and (opens_with_a_no or bool(_CORRECTS.search(sentence))),
            )


def _typed_sentences(text: str) -> list[str]:
    """Those of the first paragraph. A long prompt counts only where a line leads in to something pasted."""
    opening = _ATTACHMENT.sub("", text[:_LONGEST_PROSE]).replace("\r\n", "\n").lstrip("\"' \t\n")
    paragraph = re.split(r"\n[ \t]*\n|```", opening, maxsplit=1)[0].strip()
    is_brief = len(text) > _LONGEST_PROSE and not paragraph.endswith((":", "?"))
    if is_brief or len(paragraph) > _LONGEST_PARAGRAPH or _NOT_TYPED.match(paragraph):
        return []
    sentences = []
    for part in _SENTENCE_END.split(redact(paragraph))[:_MOST_SENTENCES]:
        if _NOT_TYPED.match(part := part.strip()) or _TERMINAL_ART.search(part):
            break
        # In a long sentence, a clause that recurs would be drowned by the rest.
        sentences += _CLAUSE_END.split(part) if len(part.split()) > _WORDS_OF_A_SHORT_SENTENCE else [part]
    return sentences
