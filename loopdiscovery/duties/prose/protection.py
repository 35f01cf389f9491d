"""Paths that must not be edited, as rules, folder maps and generated-file notes state them."""

from loopdiscovery.duties.prose.phrases import PATH, Phrases
from loopdiscovery.duties.prose.sentences import Sentence

_EDIT = r"(?:(?:hand|manually)[ -])?(?:edit|modify|change|touch|alter|overwrite|update|delete)"
_ADVERB = r"(?:(?:ever|\w+ly) )?"
_FORBIDS = Phrases(rf"""
    (?:never|do not|don't|must not|should not|shouldn't) {_ADVERB}(?:\w+(?:,| or|, or) ){{0,3}}{_ADVERB}{_EDIT}(?:, \w+|,? or \w+)*
    (?:avoid|no) (?:\w+ly |manual |hand[ -])?(?:editing|modifying|touching|edits to)
    (?:不要|禁止|请勿|不得)(?:手动|直接)?(?:修改|编辑)
""")
_FORBIDDEN = Phrases(r"""
    (?:never|not|shouldn't) (?:be )?(?:\w+ly |hand[ -])?(?:edited|modified|touched)|(?:is|are) (?:off[ -]limits|frozen)
    (?:edit|modify|change) the \w+,? not the (?:output|generated \w+)|(?:generated|vendored)\W{1,3}read-only
    編集(?:しない|禁止)
""")
# What may stand between the verb and the paths that are its object.
_OBJECT = Phrases(
    r"""
    :?(?: (?!to |for |when |if |without |unless |instead |with |from |by |and |just )<word>){0,5}? \(?(?=<path>)
    """,
    whole_words=False,
)
_REFERS_BACK = Phrases(
    r"(?: (?:it|them|these|those|this|here|(?:these|this|those|the|that) (?:files?|folder|directory|output)))?"
    r"(?: (?:\w+ly|by hand))*(?: ?[.;,:)!—\u2013|(-]| ?$| unless| without| instead)",
    whole_words=False,
)
_GENERATED_FILES = Phrases(r"(?: <word>){0,2} (?:auto-?)?(?:generated|vendored)", whole_words=False)
_PART_OF_A_FILE = Phrases(
    r"<code> (?:\w+ )?(?:in|of)|sections?|fields?|blocks?|lines|entries|versions?|keys?|values?|tables?"
)
_END = Phrases(
    r"[;—|]| - |\b(?:instead|unless|use|run|edit|update|modify|without|except|they|it|which|because|from|by|see)\b"
)
_SOURCE = Phrases(r"(?:from|by|via|using|with|see|of)(?: <word>){0,2} $")
_THIS_FILE = Phrases(r"this (?:file|document)")
_GENERATED = Phrases(r"(?:auto-?)?generated")


def protected_in(sentence: Sentence, earlier: Sentence | None, own_path: str) -> list[str] | None:
    """The paths that the sentence protects, as written; None when it protects nothing.

    The list is empty for "generated files", and for a lead-in whose paths follow.
    """
    words = sentence.words
    if order := _FORBIDS.search(words):
        if lead := _OBJECT.match(words, order.end()) or words.startswith(PATH, order.end()):
            first = order.end() if lead is True else lead.end()
            if _PART_OF_A_FILE.search(words[order.end() : first]):
                return None
            end = _END.search(words, first)
            return [span.text for span in sentence.marked(PATH, first, end.start() if end else len(words))]
        if _GENERATED_FILES.match(words, order.end()):
            return _subject(sentence, order.start())
        if not _REFERS_BACK.match(words, order.end()):
            return [] if words.endswith(":") else None
    elif not (order := _FORBIDDEN.search(words)):
        return None
    if paths := _subject(sentence, order.start()) or (earlier and _subject(earlier, len(earlier.words))):
        return paths
    context = f"{earlier.words if earlier else ''} {words}"
    if _THIS_FILE.search(context) and _GENERATED.search(context):
        return [own_path]
    return [] if _GENERATED.search(context) or words.endswith(":") else None


def _subject(sentence: Sentence, end: int) -> list[str]:
    """The paths that the sentence is about: the first run of them, less any that is named as their source."""
    spans = [span for span in sentence.marked(PATH, 0, end) if not _SOURCE.search(sentence.words[: span.at])]
    return [span.text for index, span in enumerate(spans) if span.at - spans[0].at <= 7 * index]
