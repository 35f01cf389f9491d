"""The lines of a repository's guides that name a command, and the Rule file that a new line belongs in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.assets.inventory.records import Guide
from loopdiscovery.guidance.claims.asked_commands import is_wanted
from loopdiscovery.guidance.claims.claim import Stance
from loopdiscovery.guidance.claims.negation import is_negated_at
from loopdiscovery.guidance.claims.passages import Form, Passage, passages_of
from loopdiscovery.guidance.claims.stances import claim_of
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.paths import is_within, parent
from loopdiscovery.sources.sessions.episode import Episode
from loopdiscovery.syntax.globs import glob_matches
from loopdiscovery.syntax.markdown import Markdown

ANY_HOST = ""  # a host that is not known may load any guide

_INSISTS = re.compile(r"\b(?:always|must|every|all|prefix)\b", re.I)
_LEADS_TO_A_COMMAND = re.compile(r"(?:^|:|\b(?:run|use|with|via|are|is|then|and)|[-\u2013\u2014|])[\s*]*$", re.I)
_GOES_ON_AS_A_SENTENCE = re.compile(r"[\s*]*[A-Za-z]")
_LONGEST_LINE = 2000


@dataclass(frozen=True, slots=True)
class Mention:
    guide: Guide
    line: int
    text: str
    start: int  # of the match in `text`
    passage: Passage | None  # the code that holds it

    @property
    def owner(self) -> Owner:
        return Owner(self.guide.kind, self.guide.path, self.line)

    @property
    def is_code(self) -> bool:
        return self.passage is not None

    @property
    def warns(self) -> bool:
        """It names the command in order to keep agents from it."""
        return is_negated_at(self.text, self.start)

    @property
    def insists(self) -> bool:
        return not self.warns and bool(_INSISTS.search(self.text))

    @property
    def offers(self) -> bool:
        """It gives the command as one to run: not as a name in a list, nor as what a sentence is about."""
        passage = self.passage
        if passage is None or self.warns or claim_of(self.guide.path, passage).stance is not Stance.ASSERTS:
            return False
        if passage.form is Form.SHELL:
            return True
        before = passage.before
        is_its_subject = not before.strip("* ") and _GOES_ON_AS_A_SENTENCE.match(passage.after)
        return not is_its_subject and is_wanted(before.lower()) and bool(_LEADS_TO_A_COMMAND.search(before))


class GuideLines:
    def __init__(self, survey: Survey, earlier: Mapping[str, str] | None = None) -> None:
        """`earlier` has the text that some guides once had, by their path. Only those are then read."""
        self._survey, self._earlier = survey, earlier

    def naming(self, command: str, host: str) -> list[Mention]:
        """Where a command is written as code. The guides that the host always loads come first."""
        words = [re.escape(word.removeprefix("./")) for word in command.split() if word != "run"]
        pattern = r"(?<![\w.-])" + r"(?: +(?:run|-\S{1,40})){0,4} +(?:\./)?".join(words) + r"(?![\w:-]|\.\w)"
        return [mention for mention in self.matching(pattern, host) if mention.is_code] if words else []

    def matching(self, pattern: str, host: str) -> list[Mention]:
        compiled = re.compile(pattern, re.IGNORECASE)
        guides = [guide for guide in self._guides if self.can_load(guide, host)]
        guides.sort(key=lambda guide: host not in guide.always_for)
        return [mention for guide in guides for mention in self._mentions(guide, compiled)]

    def in_references(self, pattern: str) -> Mention | None:
        """In a page that lies beside a Skill, for the Skill to send agents to."""
        snapshot, compiled = self._survey.snapshot, re.compile(pattern, re.IGNORECASE)
        skills = (guide for guide in self._guides if guide.kind is AssetKind.SKILL)
        pages = (replace(one, path=path) for one in skills for path in snapshot.files_under(parent(one.path)))
        return next(
            (one for page in pages if page.path.endswith(".md") for one in self._mentions(page, compiled)), None
        )

    def in_linked_pages(self, pattern: str, host: str) -> Mention | None:
        """In a page that the host does not load, and that one of its Rules sends agents to."""
        docs, compiled = self._survey.reach.docs, re.compile(pattern, re.IGNORECASE)
        guides = {guide.path for guide in self._guides}
        pages = (
            replace(rule, path=edge.target)
            for rule in self.always_loaded(host)
            if rule.path in docs
            for edge in docs[rule.path].edges
            if edge.target in docs and edge.target not in guides
        )
        return next((one for page in pages for one in self._mentions(page, compiled) if not one.warns), None)

    def can_load(self, guide: Guide, host: str) -> bool:
        return host in guide.hosts or host not in self._hosts

    def always_loaded(self, host: str) -> list[Guide]:
        return [one for one in self._guides if (host in one.always_for if host in self._hosts else one.always_for)]

    def was_loaded(self, guide: Guide, episode: Episode) -> bool:
        if not self.can_load(guide, episode.host):
            return False
        if guide.path in episode.guides_read or guide in self.always_loaded(episode.host):
            return True
        if guide.kind is not AssetKind.RULE:
            return any(
                signal.asset and self._survey.snapshot.resolve(signal.asset.ref) == guide.path
                for signal in episode.signals
            )
        touched = (*episode.edited, *(use.scope for use in episode.commands))
        if guide.globs:
            return any(glob_matches(glob, path) for glob in guide.globs for path in touched)
        return bool(guide.scope) and any(is_within(path, guide.scope) for path in touched)

    def rule_file(self, host: str) -> Owner:
        """The Rule that the host loads for every task, or the file that it would load. Never one that Git ignores."""
        loaded = [guide for guide in self.always_loaded(host) if guide.kind is AssetKind.RULE and not guide.scope]
        loaded = [guide for guide in loaded if not self._only_points_on(guide, loaded)] or loaded
        shared = [guide for guide in loaded if guide.path == "AGENTS.md"]
        if guide := next(iter(shared or loaded), None):
            return Owner(AssetKind.RULE, guide.generated_from or guide.path)
        paths = (HOSTS[host].rule_file if host in HOSTS else "AGENTS.md", "AGENTS.md")
        shareable = (path for path in paths if not self._survey.snapshot.is_ignored(path))
        return Owner(AssetKind.RULE, next(shareable, "CONTRIBUTING.md"))

    def _only_points_on(self, guide: Guide, others: list[Guide]) -> bool:
        """A stub such as `@CLAUDE.md`: the team keeps its rules in the file that it names."""
        lines = (self._survey.snapshot.text(guide.path) or "").split("\n")
        said = [line for line in lines if line.strip() and not line.startswith(("#", "<!--"))]
        return len(said) == 1 and any(other.path in said[0] for other in others if other is not guide)

    @cached_property
    def _guides(self) -> list[Guide]:
        def order(guide: Guide) -> tuple[bool, bool, int, str]:
            return guide.kind is not AssetKind.RULE, bool(guide.imported_by), guide.path.count("/"), guide.path

        return sorted(self._survey.inventory.guides, key=order)

    @cached_property
    def _hosts(self) -> set[str]:
        return {"claude-code", "codex", *(host for guide in self._guides for host in guide.hosts)}

    def _mentions(self, guide: Guide, pattern: re.Pattern[str]) -> Iterator[Mention]:
        snapshot, earlier = self._survey.snapshot, self._earlier
        text = (snapshot.text(guide.path) if earlier is None else earlier.get(guide.path)) or ""
        if not pattern.search(text):
            return
        markdown = snapshot.markdown(guide.path) if earlier is None else Markdown(text)
        code = defaultdict(list)
        for one in passages_of(markdown):
            if one.form in (Form.CODE, Form.SHELL) and pattern.search(one.text[:_LONGEST_LINE]):
                code[one.line].append(one)
        for number, line in enumerate(text.split("\n"), 1):
            if match := pattern.search(line[:_LONGEST_LINE]):
                passage = next(iter(code[number]), None)
                quoted = pattern.search(line, max(line.find(f"`{passage.text}"), 0)) if passage else None
                yield Mention(guide, number, line, (quoted or match).start(), passage)
