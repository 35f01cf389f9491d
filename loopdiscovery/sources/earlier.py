"""The earliest owner of a check whose failure comes late: an agent's Hook, a Git hook, or a line in the guide."""

import shlex

from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.proposals import Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import AssetKind
from loopdiscovery.sources.owners import edit_guard_owner
from loopdiscovery.tools.classifier import Activity, Mode
from loopdiscovery.tools.command import Command, Context
from loopdiscovery.tools.names import activity_of


def caught_earlier(late: Proposal, check: Command, survey: Survey, rule: Owner, asked_at: Owner | None) -> Proposal:
    """`rule` is the guide for a new line, and `asked_at` a line that asks for the check already."""
    written = _for_any_shell(check, survey)
    late = replace(late, standing=Standing.LACKING, commands=(written,), runs_earlier=True)
    hooks = [gate for gate in survey.gates.gates if gate.is_git_hook]
    if early := next((gate for gate in hooks if any(leaf.use.key == check.use.key for leaf in gate.leaves)), None):
        owner = Owner(AssetKind.GATE, early.path, early.line)
        why, fix = (
            Reason("earlier.hook-is-skipped", why=late.why, hook=owner),
            Reason("earlier.install", hook=early.path),
        )
        return replace(
            late, standing=Standing.OWNED, current=owner, proposed=owner, is_exercised=False, why=why, fix=fix
        )
    guard = edit_guard_owner(survey)
    if guard and formats(check) and not _is_hooked(check, survey) and (fixer := _fixer(check, survey)):
        return replace(late, proposed=guard, commands=(fixer,), fix=Reason("earlier.from-hook", command=fixer))
    if hook := next((gate for gate in hooks if gate.wired), None):
        fix = Reason("earlier.from-git-hook", command=written, hook=hook.path)
        return replace(late, proposed=Owner(AssetKind.GATE, hook.path, hook.line), fix=fix)
    if asked_at:
        owner = Owner(AssetKind.GATE, ".githooks/pre-push")
        why = Reason("earlier.line-is-not-enough", why=late.why, line=asked_at)
        return replace(
            late, proposed=owner, why=why, fix=Reason("earlier.from-git-hook", command=written, hook=owner.path)
        )
    return replace(late, proposed=rule, fix=Reason("earlier.say-it", path=rule.path, command=written))


def formats(check: Command) -> bool:
    """A formatter, or a tool such as `biome check` that holds one."""
    return check.activity is Activity.FORMAT or any(key.endswith(" format") for key in check.use.covers)


def as_typed(check: Command) -> str:
    """What a person would type at the root: the line as it is written, unless that needs something from CI."""
    first = check.chain[0].text if check.chain else ""
    # Further down a chain, the folder may be one that a task moved to. An `@` is an action's version.
    is_plain = first and "$" not in first and "@" not in first and (len(check.chain) == 1 or not check.cwd)
    written = first if is_plain else shlex.join((check.tool, *check.args))
    return f"(cd {shlex.quote(check.cwd)} && {written})" if check.cwd else written


def _for_any_shell(check: Command, survey: Survey) -> str:
    """A package's own programs are found only by its tasks, and only CI has its variables."""
    tasks = (one for each in survey.defined_checks for one in each.definitions if one.task and one.cwd == check.cwd)
    if check.cwd and (task := next((one for one in tasks if check in one.leaves), None)):
        return f"(cd {shlex.quote(task.cwd)} && {task.command})"
    is_ours = not any("$" in arg for arg in check.args)
    return as_typed(check if is_ours else replace(check, chain=(), args=tuple(check.use.key.split()[1:])))


def _is_hooked(check: Command, survey: Survey) -> bool:
    return any(leaf.use.key == check.use.key for hook in survey.inventory.hooks for leaf in hook.leaves)


def _fixer(check: Command, survey: Survey) -> str:
    """A task that only runs the formatter so that it rewrites, or else the check's own line with its flag changed."""
    for task in survey.expander.targets():
        if not task.cwd and activity_of(task.name) is Activity.FORMAT:
            leaves = survey.expander.expand(task.command, Context(path=task.path, line=task.line))
            work = [leaf for leaf in leaves if not leaf.activity.is_chore]
            if any(leaf.tool == check.tool for leaf in work) and all(leaf.mode is Mode.REWRITES for leaf in work):
                return task.command
    if len(check.chain) != 1 or check.cwd or "$" in (written := check.chain[0].text):
        return ""
    entry = check.use.entry
    flags = {*entry.check.split(), *entry.report.split()}
    words = [word for word in written.split(" ") if word not in flags]
    fixer = " ".join([*words, *([] if entry.mode is Mode.REWRITES else entry.write.split()[:1])]).removesuffix(" --")
    leaves = survey.expander.expand(fixer, Context(path="", line=1))
    return fixer if [leaf.mode for leaf in leaves] == [Mode.REWRITES] else ""
