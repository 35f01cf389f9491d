"""What to do about Skills, Hooks and other assets that are there and never load."""

from collections.abc import Iterator
from posixpath import commonpath

from loopdiscovery.assets.gates.hooks.hook import dependency_version
from loopdiscovery.assets.gates.hooks.husky import install_command, lacks_installer
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import AssetKind, EvidenceState
from loopdiscovery.repo.paths import basename, parent

_ALWAYS_AT_WORK = (AssetKind.GATE, AssetKind.HOOK, AssetKind.RULE, AssetKind.AUTOMATION)
_RUN = (AssetKind.GATE, AssetKind.HOOK, AssetKind.AUTOMATION, AssetKind.MCP)
# The causes that have one remedy. Each remedy is worded with the arguments of its cause.
_REMEDIES = {
    "gate.yarn-skips-prepare": "defect.use-postinstall",
    "gate.husky-needs-executable": "defect.make-executable",
    "gate.config-unused": "defect.call-from-hook",
    "inventory.script-not-executable": "defect.make-script-executable",
    "inventory.script-missing": "defect.restore-script",
    "inventory.script-unregistered": "defect.register",
    "inventory.front-matter-lacks": "defect.add-keys",
    "inventory.lacks": "defect.add-keys",
    "inventory.subagent-unknown-keys": "defect.remove-keys",
    "inventory.matcher-invalid": "defect.match-the-tool",
    "inventory.matcher-arguments": "defect.match-the-tool",
    "inventory.input-unset": "defect.read-stdin",
    "inventory.exits-1": "defect.exit-2",
    "inventory.not-linked": "defect.add-link",
    "inventory.stub-only": "defect.add-import",
}
# Where "never runs" or "never loads" would say too much: the title, and when it is mended.
_FALLS_SHORT = {
    "inventory.input-unset": ("defect.do-nothing", "defect.does-its-job"),
    "inventory.exits-1": ("defect.never-blocks", "defect.is-blocked"),
    "inventory.skill-file-case": ("defect.case-only", "defect.no-longer-found"),
    "inventory.not-linked": ("defect.unlinked", "defect.no-longer-found"),
    "inventory.stub-only": ("defect.stub-only", "defect.no-longer-found"),
}
_SEVERAL = 3


def making_it_load(findings: list[Finding], kind: AssetKind, survey: Survey) -> Proposal:
    first, others = findings[0], len(findings) - 1
    place = Place(first.path, first.line) if first.line > 1 else first.path
    causes = list(_causes(first.message))
    is_git_hook = any(cause.code == "gate.hook-never-runs" for cause in causes)
    noun = Reason("defect.git-hook" if is_git_hook else "defect.check") if kind is AssetKind.GATE else kind.label
    verb = "run" if kind in _RUN else "load"
    remedy = next((Reason(_REMEDIES[one.code], **one.args) for one in causes if one.code in _REMEDIES), None)
    if lacks_installer(first):
        fix = _installing_husky(survey)
    elif first.suggestion:
        fix = Reason("defect.wire-move", path=first.path, destination=first.suggestion)
    else:
        fix = remedy or Reason(f"defect.wire-{kind.value if kind in _RUN else 'guide'}")
    why = Reason("loop.as-found", message=first.message)
    if first.target == "lint-staged" and basename(first.path) == "pre-commit":
        title, fix = (
            Reason("defect.skips-lint-staged", place=Place(first.path, first.line)),
            Reason("defect.run-lint-staged"),
        )
    elif others:
        home = commonpath([finding.path for finding in findings])
        title = Reason(f"defect.many-never-{verb}", count=len(findings), kind=noun, home=home)
        why = Reason("defect.for-one", place=place, message=first.message)
        is_one_edit = lacks_installer(first) or fix.code == "defect.use-postinstall"
        code = "defect.and-likewise" if all(one.suggestion for one in findings) else "defect.and-the-others"
        fix = fix if is_one_edit else Reason(code, fix=fix, others=others)
    else:
        title = Reason(f"defect.never-{verb}s", kind=noun, place=place)
    done_if = Reason("defect.shown-as-wired", count=len(findings))
    if short := _shared_shortfall(findings):
        names = tuple(basename(one.path.removesuffix("/SKILL.md")) for one in findings)
        fix = remedy if short.code == "inventory.input-unset" and remedy else fix
        facts = {**short.args, "count": len(findings), "path": first.path, "home": parent(parent(first.path))}
        title, done_if = (Reason(code, **{**facts, "names": names}) for code in _FALLS_SHORT[short.code])
    harm = Harm.HOLE if kind in _ALWAYS_AT_WORK else Harm.UNUSABLE if len(findings) >= _SEVERAL else Harm.MISLEADING
    if short and short.code == "inventory.stub-only":  # an agent often does open a guide that it is told to read
        harm = Harm.SMALL
    return Proposal(
        title=title,
        standing=Standing.AT_FAULT,
        why=why,
        fix=fix,
        done_if=done_if,
        harm=Harm.SLIGHT if _is_left_over(fix, survey) or all(_is_a_spare(one, survey) for one in findings) else harm,
        weight=len(findings),
    )


def _shared_shortfall(findings: list[Finding]) -> Reason | None:
    each = [next((cause for cause in _causes(one.message) if cause.code in _FALLS_SHORT), None) for one in findings]
    return each[0] if len({cause.code if cause else "" for cause in each}) == 1 else None


def _installing_husky(survey: Survey) -> Reason:
    script, command = install_command(survey.snapshot)
    if not dependency_version(survey.snapshot, "husky"):
        return Reason("defect.revive-husky", script=script, command=command)
    has_script = survey.snapshot.json("package.json")["scripts"][script]
    return Reason("defect.extend-script" if has_script else "defect.install-husky", script=script, command=command)


def _is_left_over(fix: Reason, survey: Survey) -> bool:
    """The project no longer depends on the tool, or has a working hook that does without it."""
    has_hook = any(gate.is_git_hook and gate.wired for gate in survey.gates.gates)
    return fix.code == "defect.revive-husky" or (fix.code == "defect.call-from-hook" and has_hook)


def _is_a_spare(finding: Finding, survey: Survey) -> bool:
    """The same text loads from another place, as another kind of asset."""
    snapshot, kinds = survey.snapshot, {asset.kind for asset in survey.assets if asset.path == finding.path}
    loaded = (asset for asset in survey.assets if asset.configured is EvidenceState.WIRED and asset.kind not in kinds)
    namesakes = (asset.path for asset in loaded if basename(asset.path) == basename(finding.path))
    return any(path != finding.path and snapshot.text(path) == snapshot.text(finding.path) for path in namesakes)


def _causes(message: object) -> Iterator[Reason]:
    if isinstance(message, Reason):
        yield message
        for argument in message.args.values():
            yield from _causes(argument)
