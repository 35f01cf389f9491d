"""Paths that must not be edited, as rules, folder maps and generated-file notes state them."""

from loopdiscovery.assets.references.docs import suffix_of
from loopdiscovery.guidance.claims.negation import DO_NOT, NOT
from loopdiscovery.guidance.claims.phrases import PATH, Phrases
from loopdiscovery.guidance.claims.sentences import Sentence
from loopdiscovery.syntax.globs import is_glob

_WRITE = r"write to|make (?:\w+ )?(?:changes|edits) (?:to|in)|add entries to"
_EDIT = rf"(?:(?:hand|\w+ly)[ -])?(?:edit|modify|change|touch|alter|overwrite|update|delete|{_WRITE})"
_FORBIDS = Phrases(rf"""
    {DO_NOT}(?: do)?:?(?: ever)? (?:\w+(?:,| or|, or) ){{0,3}}{_EDIT}
    (?:avoid|no) (?:\w+ly |manual |hand[ -])?(?:editing|modifying|touching|edits to)
    (?:不要|禁止|请勿|不得)(?:手动|直接)?(?:修改|编辑)
""")
_DESCRIBING = ("that ", "which ", "they ", "who ")  # "the jobs that don't touch it"
_EDITS = Phrases(rf"^\W*{_EDIT}")
_FORBIDDEN = Phrases(rf"""
    {NOT} (?:be )?(?:\w+ly |hand[ -])?(?:edited|modified|touched)(?! by (?!hand))
    {NOT} be changed (?:manually|by hand)
    (?:manual|hand|direct) (?:edits|changes) (?:will be|are|get) (?:overwritten|lost)
    (?<=leave <path> )(?:alone|untouched)|(?<=treat <path> )as (?:read-only|generated)
    (?:is|are) (?:off[ -]limits|frozen)
    (?:edit|modify|change) the \w+,? not the (?:output|generated \w+)
    (?:generated|vendored)\W{{1,3}}read-only|編集(?:しない|禁止)
""")
_MORE_VERBS = r"(?:, (?!or )\w+(?=,| or ))*(?:,? or \w+)?"
# What may stand between the verb and the paths that are its object.
_OBJECT = Phrases(
    rf"{_MORE_VERBS}:?(?: (?!(?:to|for|when|if|without|unless|instead|with|from|by|just|use|run) )<word>){{0,6}}?"
    r":? ?\(?(?=<path>)",
    whole_words=False,
)
_REFERS_BACK = Phrases(
    rf"{_MORE_VERBS}(?: (?:it|them|these|those|this|here)"
    r"| (?:these|this|those|the|that|any of these) (?:\w+ )?(?:files?|folders?|director(?:y|ies)|output)"
    r"| the following(?: \w+)?)?"
    r"(?: (?:\w+ly|by hand))*(?: ?[.;,:)!—\u2013|(-]| ?$| unless| without| instead)",
    whole_words=False,
)
_GENERATED_FILES = Phrases(
    rf"{_MORE_VERBS}(?: <word>){{0,2}} (?:(?:auto-?)?generated|vendored|snapshot files|snapshots|lock ?files?)",
    whole_words=False,
)
_PART_OF_A_FILE = Phrases(
    r"<code> (?:\w+ )?(?:in|of)|(?:section|field|block|line|entrie|key|value|table)s?|entry|versions"
)
_SOMETHING_IN = Phrases(
    r"(?<!code )(?<!anything )(?<!contents )(?<!content )(?<=\w )(?:in|inside|within|of) (?:the )?$"
)
_ITS_PART = Phrases(r"<path>(?:'s \w+| (?:\w+ )?(?:section|field|block|key|version|header|entrie)s?)")
_END = Phrases(r"[;—|]| - |instead|unless|use|run|edit|update|modify|without|except|they|it|which|because|from|by|see")
_SOURCE = Phrases(r"(?:from|by|via|using|with|see|of)(?: <word>){0,2} $")
_THIS_FILE = Phrases(r"this (?:file|document)")
_GENERATED = Phrases(r"(?:auto-?)?generated")
_IS_GENERATED = Phrases(r"<path> (?:is|are) (?:auto-?)?generated")
_REDIRECTS = Phrases(r"(?:edit|change|modify|update)(?: <word>){1,6} instead")
_LIST_SPACING = 7  # the room that ", and " leaves between two paths


def protected_in(sentence: Sentence, earlier: Sentence | None, own_path: str) -> list[str] | None:
    """The paths that the sentence protects, as written; None when it forbids no edit to a file.

    The list is empty when it names none: they may follow below, or be all "generated files".
    """
    words = sentence.words
    if order := _FORBIDS.search(words):
        if words[: order.start()].endswith(_DESCRIBING):
            return None
        if _OBJECT.match(words, order.end()):
            return _objects(sentence, order.end())
        if _GENERATED_FILES.match(words, order.end()):
            return _subject(sentence, order.start())
        if not _REFERS_BACK.match(words, order.end()):
            return None
    elif earlier and _REDIRECTS.match(words) and _IS_GENERATED.search(earlier.words):
        return _subject(earlier, len(earlier.words))
    elif not (order := _FORBIDDEN.search(words)):
        return None
    if paths := _subject(sentence, order.start()) or (earlier and _subject(earlier, len(earlier.words))):
        return paths
    context = f"{earlier.words if earlier else ''} {words}"
    return [own_path] if _THIS_FILE.search(context) and _GENERATED.search(context) else []


def forbidden_edit(item: Sentence) -> list[str] | None:
    """The paths in an item such as "Edit `vendor/`", from a list of things never to do."""
    order = _EDITS.match(item.words)
    return _objects(item, order.end()) if order else None


def _objects(sentence: Sentence, verb_end: int) -> list[str] | None:
    lead = _OBJECT.match(sentence.words, verb_end)
    if not lead or _PART_OF_A_FILE.search(lead[0]):
        return None
    end = _END.search(sentence.words, lead.end())
    paths = [span.text for span in sentence.marked(PATH, lead.end(), end.start() if end else len(sentence.words))]
    # What is in a folder is its files, but what is in a file is only a part of it.
    if _SOMETHING_IN.search(lead[0]):
        return [path for path in paths if is_glob(path) or not suffix_of(path.rstrip("/")) or path[-1] == "/"] or None
    return None if _ITS_PART.match(sentence.words, lead.end()) else paths


def _subject(sentence: Sentence, end: int) -> list[str]:
    """The paths that the sentence is about: the first run of them, less any that is named as their source."""
    spans = [span for span in sentence.marked(PATH, 0, end) if not _SOURCE.search(sentence.words[: span.at])]
    return [span.text for index, span in enumerate(spans) if span.at - spans[0].at <= _LIST_SPACING * index]
