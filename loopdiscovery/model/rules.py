"""What each kind of finding means, and how to mend it."""

from dataclasses import dataclass

from loopdiscovery.model.words import FindingRule


@dataclass(frozen=True, slots=True)
class RuleText:
    summary: str
    meaning: str
    remedy: str


RULES = {
    FindingRule.BROKEN_LINK: RuleText(
        "A link or import that agents follow leads nowhere",
        "The doc is loaded by an agent host, or is reached from one that is. Its target is missing, differs in letter "
        "case, or lacks the heading that the link names.",
        "Point the link at where the target is now, or delete it.",
    ),
    FindingRule.STALE_COMMAND: RuleText(
        "Guidance names a task that does not exist",
        "The task runner's file has no such target or script, so an agent that obeys the guidance fails.",
        "Write the task's present name in the guidance, or bring the task back.",
    ),
    FindingRule.UNWIRED_ASSET: RuleText(
        "An asset is meant to load or run, and cannot",
        "It lies where its host never looks, is malformed, or runs a script that is missing or not executable. "
        "With --base it is also an asset that was wired and no longer is.",
        "Move or correct it as the message says, or delete it. `loopdiscovery inventory` shows each host's view.",
    ),
    FindingRule.STALE_PATH: RuleText(
        "Guidance mentions a path that is gone",
        "The path is in prose or code, not in a link, so it may also be an example or a file made at run time.",
        "Write the present path, or delete the mention.",
    ),
    FindingRule.GATE_CANNOT_FAIL: RuleText(
        "A Gate runs a check and loses its failure",
        "The failure goes to `|| true`, `continue-on-error`, a pipe without `pipefail` or the like, and nothing says "
        "that the step is advisory.",
        "Let the failure fail the step. If it is advisory, say so in the step's name or in a comment.",
    ),
    FindingRule.UNENFORCED_DUTY: RuleText(
        "Nothing fails when a stated duty is skipped",
        "A Rule requires something that a machine can check, and no Gate or blocking Hook checks all of it.",
        "Run the missing check in CI. `loopdiscovery discover` names the step that should take it.",
    ),
    FindingRule.DUPLICATE_ASSET: RuleText(
        "Two assets are hand-kept copies of each other",
        "Copies drift apart, and then each host's agents follow different guidance.",
        "Keep one, and make the other a symlink to it or an import of it.",
    ),
    FindingRule.CONTRADICTION: RuleText(
        "Guidance disagrees with other guidance or with the repository",
        "An agent cannot obey both, and picks one.",
        "Decide which is right, and correct the other.",
    ),
    FindingRule.BROKEN_CONTRACT: RuleText(
        "A contract in the settings does not hold",
        "What it promises is no longer so, or what it names no longer exists. It cannot be suppressed or baselined.",
        "Restore what it promises. If the change is meant, edit or delete the contract.",
    ),
    FindingRule.STALE_SETTING: RuleText(
        "The settings describe something that is gone",
        "An entry of `assets`, `duties` or `gates` names a file, quote, task or step that is not there, or a step that "
        "can no longer fail.",
        "Restore it, or edit or delete the entry.",
    ),
    FindingRule.LOST_ENFORCEMENT: RuleText(
        "A change took away the Gate behind a duty",
        "Only with --base. The duty is still stated, and a part of it that was enforced no longer is. It is a warning "
        "when the check may have moved into code that cannot be followed.",
        "Restore the step, or delete the duty too. If code that cannot be followed enforces it now, name that step "
        "under `gates` in the settings.",
    ),
    FindingRule.WEAKENED_CONTRACT: RuleText(
        "A change made the check itself weaker",
        "Only with --base. A contract was removed or loosened, a severity lowered, or a suppression, an exclude, a "
        "baseline entry or a claim in `assets` or `gates` added.",
        "Have a reviewer confirm that it is meant, or undo it.",
    ),
    FindingRule.INVALID_SUPPRESSION: RuleText(
        "A suppression does not count",
        "It has expired, gives no reason, names no rule or is malformed. What it covered is reported again.",
        "Mend the finding and delete the suppression, or write `loopdiscovery: ignore RULE [until DATE]: REASON`.",
    ),
    FindingRule.UNUSED_SUPPRESSION: RuleText(
        "A suppression covers no finding",
        "Left in place, it would hide the next one.",
        "Delete it.",
    ),
}
