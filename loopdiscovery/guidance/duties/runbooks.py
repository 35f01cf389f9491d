"""Written procedures with a step that cannot be taken back: publishing, tagging, deploying, or changing live data."""

import re
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from loopdiscovery.guidance.claims import mood
from loopdiscovery.guidance.claims.asked_commands import is_wanted
from loopdiscovery.guidance.claims.fences import fence_lines, may_hold_commands
from loopdiscovery.guidance.claims.outline import introducer
from loopdiscovery.guidance.claims.phrases import Phrases
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reasons import Reason
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.blocks import Block, BlockKind

_FEWEST_STEPS = 3


class Risk(StrEnum):
    PUBLISH = "publish"
    TAG = "tag"
    DEPLOY = "deploy"
    DATA = "data"

    @property
    def effect(self) -> Reason:
        return Reason(f"rule.risk-{self}")


_PRODUCTION = r"(?=.{0,300}?\bprod(?:uction)?\b)"
_ALTERS_DATA = r"(?:migrate|alembic upgrade|db push|pg_restore|drop table|delete from)"
_RISKS = {
    Risk.PUBLISH: Phrases(r"""
        (?:npm|pnpm|yarn|bun|cargo|uv|poetry|hatch|flit|vsce|ovsx|changeset|lerna|pub)(?: -\S+){0,3} publish
        hex\.publish|twine upload|(?:gem|nuget|helm|docker|trunk) push|goreleaser release|mvn(?: \S+){0,3} deploy
    """),
    Risk.TAG: Phrases(r"""
        git push(?: \S+){0,3}? (?:--tags|--follow-tags|"?v[\d<${x]\S*|<(?:tag|version)\S*)|(?:gh|glab) release create
    """),
    Risk.DEPLOY: Phrases(rf"""
        (?:terraform|tofu) (?:apply|destroy)|pulumi up|(?:wrangler|fly|flyctl|firebase|cdk|serverless|sam) deploy
        ^{_PRODUCTION}.{{0,80}}?(?:kubectl(?: \S+){{0,4}} (?:apply|delete)|helm upgrade|vercel|netlify deploy)
    """),
    Risk.DATA: Phrases(rf"^{_PRODUCTION}.{{0,200}}?{_ALTERS_DATA}"),
}
SUBJECT = Phrases(r"releas|publish|deploy|migrat|roll ?back|hotfix|runbook|restor|production|\bship", whole_words=False)
_TITLE = re.compile(rf"#[^\n#]{{0,80}}{SUBJECT}")
_COMMAND = re.compile(r"(?:[A-Z_]+=\S* )*+[a-z./][\w./-]*+ \S")


class Runbook(Struct, frozen=True, kw_only=True):
    path: str
    line: int
    end_line: int
    title: str
    commands: tuple[Hop, ...]
    irreversible: tuple[tuple[Risk, Hop], ...]


def risk_of(command: str) -> Risk | None:
    words = command[:400].lower()
    return None if "dry-run" in words else next((risk for risk, signs in _RISKS.items() if signs.search(words)), None)


def find_runbooks(snapshot: Snapshot, path: str) -> Iterator[Runbook]:
    """A procedure is the outermost section, below the document's title, whose heading names such work."""
    if not _TITLE.search((snapshot.text(path) or "").lower()):
        return
    sections: dict[Block, list[Block]] = {}
    for block in snapshot.markdown(path).blocks:
        titles = [heading for heading in block.headings if SUBJECT.search(heading.text.lower())]
        if titles and block.kind is not BlockKind.HEADING:
            sections.setdefault(next((title for title in titles if title.level > 1), titles[0]), []).append(block)
    for title, blocks in sections.items():
        commands = tuple(Hop(path, line, text) for block in blocks for line, text in _commands_in(block))
        irreversible = tuple((risk, command) for command in commands if (risk := risk_of(command.text)))
        numbered = sum(len(block.children) for block in blocks if block.info == "ordered")
        if irreversible and max(len(commands), numbered) >= _FEWEST_STEPS:
            yield Runbook(
                path=path,
                line=title.line,
                end_line=commands[-1].line,
                title=" ".join(title.text.replace("**", "").split()),
                commands=commands,
                irreversible=irreversible,
            )


def _commands_in(block: Block) -> Iterator[tuple[int, str]]:
    """Those that the reader is told to type, and not those that are forbidden or that a machine is said to run."""
    above = introducer(block)
    words = block.text.lower()
    if above and mood.AUTOMATIC.search(above.text.lower()):
        return
    if block.kind is BlockKind.FENCE and may_hold_commands(block):
        lines = (line for line in fence_lines(block) if not line.only_moves)
        yield from ((line.line, line.text) for line in lines if _COMMAND.match(line.text))
    elif block.kind is BlockKind.ITEM and not mood.AUTOMATIC.search(words):
        for code in block.codes:
            if _COMMAND.match(code.text) and is_wanted(words.partition(f"`{code.text.lower()}`")[0][-70:]):
                yield code.line, code.text
