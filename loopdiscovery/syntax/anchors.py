"""The places in a Markdown file that a `#fragment` can name on GitHub."""

import re
import unicodedata
from collections import Counter
from html import unescape

from loopdiscovery.syntax.html import attributes, tags, without_comments
from loopdiscovery.syntax.markdown import Markdown

# `<h2>` to `</h2>`, with any tag between but another heading's
_HEADING = re.compile(r"<h[1-6](?:\s[^<>]*+)?>((?:[^<]++|<(?!/?h[1-6]\b))*+)</h[1-6]>", re.IGNORECASE)
_MARKUP = re.compile(r"<[^<>]*+>")
# `{#id}`, Kramdown's `{: #id}` and MDX's `{/* #id */}`
_CUSTOM_ID = re.compile(r"\{(?::|/\*)? ?#([^\s{}*]++)[^{}\n]{0,200}\}")
_NOT_WORD = re.compile(r"[^\w -]")
# GitHub keeps the invisible parts of an emoji in a slug. Nobody can see them, so they never decide a match.
_INVISIBLE = dict.fromkeys([0xFE0E, 0xFE0F, 0x200D, 0x20E3])


def slug(heading: str) -> str:
    """GitHub's anchor for a heading's rendered text."""
    text = _NOT_WORD.sub(lambda found: found[0] if unicodedata.category(found[0])[0] == "M" else "", heading.lower())
    return text.replace(" ", "-")


def comparable(anchor: str) -> str:
    return unicodedata.normalize("NFC", anchor.lower().translate(_INVISIBLE)).removeprefix("user-content-")


def find_anchors(markdown: Markdown) -> list[str]:
    """Headings' slugs, `id` and `name` attributes, and the `{#id}` that site generators add, each `comparable`."""
    html = without_comments(markdown.html())
    anchors = []
    repeats: Counter[str] = Counter()
    taken: set[str] = set()
    for heading in _HEADING.finditer(html):
        text = unescape(_MARKUP.sub("", heading[1]))
        anchor = base = slug(text)
        while anchor in taken:
            repeats[base] += 1
            anchor = f"{base}-{repeats[base]}"
        taken.add(anchor)
        anchors.append(anchor)
        if (trimmed := text.strip()) != text:  # renderers differ on the space beside a badge or a tag
            anchors.append(slug(trimmed))
    for tag in tags(html):
        anchors += (unescape(value) for name, value, _ in attributes(tag) if name in ("id", "name"))
    return list(dict.fromkeys(map(comparable, anchors + _CUSTOM_ID.findall(html))))
