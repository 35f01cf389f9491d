"""The versions that a page gives: "Go 1.24", "`rmcp 0.14`", `nvm install 22`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from loopdiscovery.guidance.claims.passages import Passage
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.syntax.blocks import Block, BlockKind
from loopdiscovery.syntax.markdown import Markdown

_NUMBER = re.compile(r" \(?(?:v|>= ?|≥ ?)?(\d{1,3}(?:\.\d{1,3}){0,2})(?![\w%-]|\.\d|[,/:]\d)")
_NAME = re.compile(
    r"(?:([A-Z]\w+) )?(?:(?<![\w./@-])|(?<=\d/))(@?[A-Za-z][\w./-]*+)[`*:]{0,4}(?: version| \||(?: \(\w+\))? -)?$"
)
_SWITCHES_NODE = re.compile(r"\b(?:nvm|fnm) (?:install|use)$")
# After a whole number, a plain word makes it a count: "next 3 steps".
_COUNTS = re.compile(r" (?!(?:with|and|or|for|is|as|via|in|on)\b)[a-z]")
# In brackets, any word may: "Redis (2 GB)".
_ENDS_A_VERSION = re.compile(r"[+.),;]| (?:with|and|or|via|LTS)\b")
_OR_LATER = re.compile(r"\+| (?:or|and) (?:later|newer|higher|above)")
_LONGEST_NAME = 60
_ALIASES = {
    "nodejs": "node",
    "golang": "go",
    "msrv": "rust",
    "stable": "toolchain",
    "laravel": "laravel/framework",
    "symfony": "symfony/framework-bundle",
    "phpunit": "phpunit/phpunit",
    "angular": "@angular/core",
    "sveltekit": "@sveltejs/kit",
    "tailwind": "tailwindcss",
}
# A version is the project's where it heads an entry, follows a label or another of a list, or is said to be used.
# In "PHP 8.3/Symfony 7", what stands before the second name has been taken for a path.
_INTRODUCES = Phrases(r"""
    ^\W*$|[:|,;(+/·•—-] ?$|<path>$
    (?:and|with|requires?|needs?|uses?|using|install|targets?|runs on|buil(?:t|ds) on|written in) $
    (?:is an?|minimum(?: of)?|at least) $
""")
_OF_THE_PAST = Phrases(r"(?:support(?:s|ed|ing)?|compatib\w+|migrat\w+|upgrad\w+|if|when)(?: <word>){0,4} $")
_HAS = Phrases(r"""
    ^[+.x)]*(?: \w+){0,2} (?:features?|syntax|style|idioms?|patterns|apis?|compat\w*|support|users|only|semantics)
    ^[+.x)]* (?:add(?:s|ed)|introduc\w+|removed|changed|has|had|does|lacks|provides|allows|supports|made)
    ^[+.x)]* (?:→|->|to) v?\d
    ^[+.x]*\)?:? <code>|^[+.x]* type\b
""")
# A floor that heads a sentence is its condition: "Go 1.22+: do not copy loop variables".
_IS_A_CONDITION = Phrases(r"^(?:\+| (?:or|and) \w+)[:,]? (?!(?:is |are )?(?:required|needed)|and |with )[a-z]+ ")
# A floor in brackets says since when the code before it works: "use `match` (Python 3.10+)".
_AFTER_CODE = Phrases(r"<code> \($")


class Stated(NamedTuple):
    passage: Passage  # from the name to the end of the number
    names: tuple[str, ...]  # how a manifest might spell it
    number: str
    is_a_minimum: bool

    def as_named(self, name: str) -> "Stated":
        """A name of two words, as in "Vue Router 3", starts a word earlier."""
        passage, first = self.passage, name.partition("-")[0] + " "
        start = passage.start - len(first)
        if "-" not in name or passage.block.text[max(start, 0) : passage.start].lower() != first:
            return self
        text = passage.block.text[start : passage.start] + passage.text
        return self._replace(passage=Passage(text, passage.line, passage.form, passage.block, start))

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, self.number.split(".")))


def without_marks(version: str) -> str:
    """`Vitest**: 3.2` and `Vitest | 3.2` both read `Vitest 3.2`."""
    return " ".join(re.sub(r"[`*:|(]", "", version).split())


def versions_in(markdown: Markdown) -> Iterator[Stated]:
    for block in markdown.blocks:
        if block.kind not in (BlockKind.HTML, BlockKind.FENCE) or "nvm " in block.text or "fnm " in block.text:
            yield from filter(None, (_stated(block, number) for number in _NUMBER.finditer(block.text)))


def is_about_the_release(stated: Stated) -> bool:
    """It says what a release brought or lacks, as in "since Python 3.9", and not what this project uses."""
    passage = stated.passage
    is_a_condition = stated.is_a_minimum and not passage.before.strip() and _IS_A_CONDITION.search(passage.after)
    is_a_since = _AFTER_CODE.search(passage.before) and passage.after.startswith("+)")
    is_a_title = bool(passage.block.level)  # what stands below it is about that release
    return not _INTRODUCES.search(passage.before) or bool(
        is_a_condition or is_a_since or is_a_title or _OF_THE_PAST.search(passage.before) or _HAS.search(passage.after)
    )


def _stated(block: Block, number: re.Match[str]) -> Stated | None:
    text, window = block.text, (max(number.start() - _LONGEST_NAME, 0), number.start())
    names: tuple[str, ...] = ("node",)
    if switch := _SWITCHES_NODE.search(text, *window):
        start = switch.start()
    elif block.kind is not BlockKind.FENCE and (name := _NAME.search(text, *window)):
        if number[0].strip().isdecimal() and _COUNTS.match(text, number.end()):
            return None
        if number[0] == f" ({number[1]}" and not _ENDS_A_VERSION.match(text, number.end()):
            return None
        word = name[2].lower()
        spellings = (
            word.replace(".", ""),
            word.removesuffix(".js"),
            word,
            *([name[1].lower() + word, f"{name[1].lower()}-{word}"] if name[1] else ()),
        )
        names, start = tuple(dict.fromkeys(_ALIASES.get(each, each) for each in spellings)), name.start(2)
    else:
        return None
    passage = Passage.in_prose(block, start, number.end())
    is_a_minimum = bool(_OR_LATER.match(text, number.end())) or ">" in number[0] or "≥" in number[0]
    return Stated(passage, names, number[1], is_a_minimum)
