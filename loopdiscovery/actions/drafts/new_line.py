"""Adds one sentence to a guide."""

import re

from loopdiscovery.actions.drafts.editing import markdown
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.syntax.redaction import has_placeholder

_REDACTED = r"…|<(?:path|url|email|secret|id)>"


def add_line(patch: Patch, path: str, line: Reason, survey: Survey) -> None:
    sentence = patch.say(line)
    if has_placeholder(sentence) or re.search(_REDACTED, sentence):
        raise NoDraftError(Reason("draft.private-value"))
    guides = survey.inventory.guides
    if any(guide.path == path and guide.generated_from is not None for guide in guides):
        raise NoDraftError(Reason("draft.generated", path=path))
    markdown.add_point(patch.edit(path), sentence)
    for copy in [guide.path for guide in guides if guide.generated_from == path][:1]:
        patch.notes.append(Reason("draft.regenerate", path=copy, source=path))
