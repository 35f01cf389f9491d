"""The earliest owner for each kind of chore. A Reason says why it needs none, and None that it is no chore at all."""

import re
from collections import Counter
from collections.abc import Iterable

from loopdiscovery.guidance.enforcing.outputs import is_generated
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Evidence, Owner
from loopdiscovery.model.proposals import Proposal
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind, EvidenceState, Recurrence, Role
from loopdiscovery.repo.paths import basename, parent, under
from loopdiscovery.sources.chores.fix_ups import LOCKS, Lapses
from loopdiscovery.sources.earlier import caught_earlier, formats
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command, Context

Outcome = Proposal | Reason | None

_CATCHES_UP = r"\b(?:re-?gen|generate|sync|refresh|forgot|stale)"
_MADE_WHOLE = re.compile(
    r"(?i)@generated|do not (?:edit|modify)(?! except)|file (?:is|was|has been) (?:auto\w*[- ]?)?generated"
)
_TASK_NAMES = {Activity.FORMAT: r"(?<= )(?:format|fmt)\b", Activity.LINT: r"(?<= )lint\b"}
_REQUIRES = re.compile(r"(?i)\bbefore (?:\w+ ){0,2}(?:commit|push|merg|submit|open)|\b(?:merge|commit) gate\b")
_LEAD_IN = 4  # lines
_HEAD = 400
_RUNS_A_STYLE_TOOL = re.compile(r"format|fmt|lint|prettier|biome|ruff|clippy")


def for_style(chore: Proposal, lapses: Lapses, survey: Survey, lines: GuideLines) -> Outcome:
    activity = Activity(lapses.subject)
    if owner := _early_style_check(survey):
        return Reason("chore.has-an-owner", owner=owner)
    check = _tool_for(activity, lapses, survey)
    if check is None:
        return Reason("chore.no-tool")
    asking = (
        one for one, verdict in survey.verdicts.items() if any(_does(part.leaf, activity) for part in verdict.parts)
    )
    first = min(asking, key=lambda one: not one.guide.always_for, default=None)
    asked_at = Owner(first.guide.kind, first.path, first.line) if first else None
    if not asked_at and (asked_at := _required_at(activity, survey, lines)) and check.cwd:
        return Reason("chore.asked-for-all", place=asked_at)  # one package's command would do less than the guide
    return caught_earlier(_as_asked(chore, asked_at), check, survey, lines.rule_file(""), asked_at)


def _required_at(activity: Activity, survey: Survey, lines: GuideLines) -> Owner | None:
    """A command for it that a Rule gives as a condition of handing in, even if it cannot be followed to its tool."""
    for one in lines.matching(_TASK_NAMES[activity], ""):
        above = (survey.snapshot.text(one.guide.path) or "").split("\n")[max(one.line - _LEAD_IN, 0) : one.line]
        if one.guide.kind is AssetKind.RULE and one.offers and _REQUIRES.search(" ".join(above)):
            return one.owner
    return None


def for_generated_file(chore: Proposal, lapses: Lapses, survey: Survey, lines: GuideLines) -> Outcome:
    """One that mostly changes alone follows something outside the repository."""
    path, history = lapses.subject, survey.history
    if basename(path) in LOCKS or not history or not is_generated(path, survey.snapshot):
        return None
    # Its own head must say so, and a commit that has something to say about it is an edit by hand.
    name = re.escape(basename(path).partition(".")[0].lower())
    named = re.compile(rf"{_CATCHES_UP}|(?:^|: )(?:\S+ ){{0,2}}\S*{name}\S*(?: \S+)?$")
    said = [commit.subject.lower() for commit in lapses.commits]
    is_caught_up = 3 * sum(bool(named.search(one)) and "revert" not in one for one in said) >= 2 * len(said)
    if not (is_caught_up and _MADE_WHOLE.search((survey.snapshot.text(path) or "")[:_HEAD])):
        return None
    with_sources = sum(path in commit.changed and len(commit.changed) > 1 for commit in history.authored)
    subjects = Counter(re.sub(r"[\d#]+", "", commit.subject) for commit in lapses.commits)
    if with_sources < len(lapses.commits) or _is_pushed_by_ci(path, survey) or len(subjects) == 1:
        return Reason("chore.made-by-a-job")
    return _by_a_line(chore, Reason("chore.line-generated", path=path), rf"generat.*{re.escape(basename(path))}", lines)


def for_lock_file(chore: Proposal, lapses: Lapses, survey: Survey, lines: GuideLines) -> Outcome:
    path = lapses.subject
    manifest, command = LOCKS[basename(path)]
    hooks = (leaf for gate in survey.gates.gates if gate.is_git_hook for leaf in gate.leaves)
    if any(leaf.activity is Activity.LOCK for leaf in hooks) or not survey.snapshot.is_file(path):
        return None
    line = Reason("chore.line-lock", manifest=under(parent(path), manifest), command=command, path=path)
    return _by_a_line(chore, line, rf"commit.*{re.escape(basename(path))}|{re.escape(basename(path))}.*commit", lines)


def for_release_notes(chore: Proposal, lapses: Lapses, survey: Survey, lines: GuideLines) -> Outcome:
    if not survey.snapshot.is_dir(lapses.subject) and not _is_in_ci(lapses.subject.lstrip("."), survey):
        return None
    said = rf"changeset|news ?fragment|change ?log (?:entry|fragment)|{re.escape(lapses.subject)}"
    return _by_a_line(chore, Reason("chore.line-note", folder=lapses.subject), said, lines)


def for_translations(chore: Proposal, lapses: Lapses, survey: Survey, lines: GuideLines) -> Outcome:
    said = r"(?:all|every|each) (?:\w+ ){0,2}(?:languages?|locales?|translations?)"
    return _by_a_line(chore, Reason("chore.line-translation", folder=lapses.subject), said, lines)


def activities_of(commands: Iterable[str], survey: Survey) -> set[Activity]:
    leaves = (leaf for command in commands for leaf in survey.expander.expand(command, Context(path="", line=1)))
    return {leaf.activity for leaf in leaves}


def _by_a_line(chore: Proposal, line: Reason, said: str, lines: GuideLines) -> Outcome:
    """No tool can do these alone, so the earliest owner is the guide that agents always load."""
    if mention := next((one for one in lines.matching(said, "") if one.guide.kind is AssetKind.RULE), None):
        return Reason("chore.already-asked", place=mention.owner)
    rule = lines.rule_file("")
    return replace(chore, proposed=rule, fix=Reason("chore.say", path=rule.path, line=line), new_line=line)


def _as_asked(chore: Proposal, asked_at: Owner | None) -> Proposal:
    if asked_at is None:
        return chore
    stated = Evidence(role=Role.PRIMARY, path=asked_at.path, line=asked_at.line, note=Reason("chore.asks-for-it"))
    return replace(
        chore, recurrence=Recurrence.DECLARED, current=asked_at, configured=EvidenceState.WIRED, evidence=(stated,)
    )


def _does(leaf: Command, activity: Activity) -> bool:
    return formats(leaf) if activity is Activity.FORMAT else leaf.activity is activity


def _early_style_check(survey: Survey) -> str | None:
    """The file of a Git hook or an agent's Hook that formats or lints. One that cannot be followed may say so."""
    text = survey.snapshot.text
    hooks = [(gate.path, gate.leaves, text(gate.path)) for gate in survey.gates.gates if gate.is_git_hook]
    for hook in survey.inventory.hooks:
        hooks.append((hook.asset.path, list(hook.leaves), f"{hook.command} {text(hook.script or '')}"))
    for path, leaves, source in hooks:
        if any(leaf.activity in (Activity.FORMAT, Activity.LINT) for leaf in leaves) or _RUNS_A_STYLE_TOOL.search(
            source or ""
        ):
            return path
    return None


def _tool_for(activity: Activity, lapses: Lapses, survey: Survey) -> Command | None:
    """The project's own tool for the kind of file that was mended most often: as CI runs it, or else as a task does."""
    mended = Counter(
        suffix for commit in lapses.commits for suffix in {path[path.rfind(".") :] for path in commit.changed}
    )

    def reach(leaf: Command) -> int:
        suffixes = leaf.use.entry.suffixes.split()
        return max((mended[suffix] for suffix in suffixes), default=0)

    in_ci = [leaf for gate in survey.gates.gates if gate.wired and gate.on_change for leaf in gate.leaves]
    # A task at the root of a workspace is among the definitions of every package's check.
    tasks = {id(one): one for check in survey.defined_checks for one in check.definitions}
    defined = [leaf for one in tasks.values() for leaf in one.leaves]
    tools = (leaf for leaf in (*defined, *in_ci) if _does(leaf, activity) and 2 * reach(leaf) >= len(lapses.commits))
    return max(tools, key=lambda leaf: (reach(leaf), not leaf.cwd), default=None)


def _is_in_ci(word: str, survey: Survey) -> bool:
    return any(word in (survey.snapshot.text(path) or "") for path in {gate.path for gate in survey.gates.gates})


def _is_pushed_by_ci(path: str, survey: Survey) -> bool:
    texts = (survey.snapshot.text(each) or "" for each in {gate.path for gate in survey.gates.gates})
    return any(
        basename(path) in text and re.search(r"git (?:commit|push)|commit-action|create-pull-request", text)
        for text in texts
    )
