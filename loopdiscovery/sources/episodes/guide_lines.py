"""The lines of a repository's guides that name a command, and the Rule file that a new line belongs in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims.negation import is_negated_at
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind
from loopdiscovery.syntax.blocks import BlockKind

_INSISTS = re.compile(r"\b(?:always|must|every|all|prefix)\b", re.I)
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class Mention:
    guide: Guide
    line: int
    text: str
    start: int  # of the match in `text`
    is_code: bool

    @property
    def owner(self) -> Owner:
        return Owner(self.guide.kind, self.guide.path, self.line)

    @property
    def warns(self) -> bool:
        """It names the command in order to keep agents from it."""
        return is_negated_at(self.text, self.start)

    @property
    def insists(self) -> bool:
        return bool(_INSISTS.search(self.text))


class GuideLines:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey

    def naming(self, command: str, host: str) -> list[Mention]:
        """Where a command is written as code. The guides that the host always loads come first."""
        words = [re.escape(word.removeprefix("./")) for word in command.split() if word != "run"]
        pattern = r"(?<![\w.-])" + r"(?: +(?:run|-\S{1,40})){0,4} +(?:\./)?".join(words) + r"(?![\w:-]|\.\w)"
        return [mention for mention in self.matching(pattern, host) if mention.is_code] if words else []

    def matching(self, pattern: str, host: str) -> list[Mention]:
        compiled = re.compile(pattern, re.IGNORECASE)
        guides = [guide for guide in self._guides if host in guide.hosts or host not in self._hosts]
        guides.sort(key=lambda guide: host not in guide.always_for)
        return [mention for guide in guides for mention in self._mentions(guide, compiled)]

    def rule_file(self, host: str) -> Owner:
        """The Rule that the host loads for every task, or the file that it would load."""
        rules = [guide for guide in self._guides if guide.kind is AssetKind.RULE and not guide.scope]
        loaded = [guide for guide in rules if (host in guide.always_for if host in self._hosts else guide.always_for)]
        shared = [guide for guide in loaded if guide.path == "AGENTS.md"]
        if guide := next(iter(shared or loaded), None):
            return Owner(AssetKind.RULE, guide.generated_from or guide.path)
        return Owner(AssetKind.RULE, HOSTS[host].rule_file if host in HOSTS else "AGENTS.md")

    @cached_property
    def _guides(self) -> list[Guide]:
        def order(guide: Guide) -> tuple[bool, bool, int, str]:
            return guide.kind is not AssetKind.RULE, bool(guide.imported_by), guide.path.count("/"), guide.path

        return sorted(self._survey.inventory.guides, key=order)

    @cached_property
    def _hosts(self) -> set[str]:
        return {"claude-code", "codex", *(host for guide in self._guides for host in guide.hosts)}

    def _mentions(self, guide: Guide, pattern: re.Pattern[str]) -> Iterator[Mention]:
        text = self._survey.snapshot.text(guide.path) or ""
        if not pattern.search(text):
            return
        blocks = self._survey.snapshot.markdown(guide.path).blocks
        fences = [range(block.line, block.end_line + 1) for block in blocks if block.kind is BlockKind.FENCE]
        for number, line in enumerate(text.split("\n"), 1):
            if matches := list(pattern.finditer(line[:_LONGEST_LINE])):
                quoted = [match for match in matches if line.count("`", 0, match.start()) % 2]
                is_code = bool(quoted) or any(number in fence for fence in fences)
                yield Mention(guide, number, line, (quoted or matches)[0].start(), is_code)
