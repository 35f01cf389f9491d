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
        "A link that agents follow leads nowhere",
        "Agents load this doc, or reach it from one that they load. What it links to or imports is missing, differs "
        "in letter case, or lacks the heading that the link names.",
        "Point the link at where the target is now, or delete it.",
    ),
    FindingRule.STALE_COMMAND: RuleText(
        "Agents are told to run a command that is gone",
        "The instructions say `make lint`, for example, and the Makefile has no `lint`. An agent that obeys them "
        "fails.",
        "Write the command's present name in the instructions, or bring the command back.",
    ),
    FindingRule.UNWIRED_ASSET: RuleText(
        "A guide, skill, hook or workflow does not load",
        "It lies where its tool never looks, is malformed, or runs a script that is missing or not executable. With "
        "--base, it is also one that loaded before the change and no longer does.",
        "Move or correct it as the message says, or delete it. `loopdiscovery inventory` shows what each tool loads.",
    ),
    FindingRule.STALE_PATH: RuleText(
        "Agents are told about a path that is gone",
        "An agent will look for the file and not find it. The path is in prose or code, not in a link, so it may also "
        "be an example or a file made at run time.",
        "Write the present path, or delete the mention.",
    ),
    FindingRule.STALE_SYMBOL: RuleText(
        "Agents are offered a function or type that is gone",
        "The instructions list it among others that the code has, and no code file has this name. An agent will "
        "search for it, or write code that calls it.",
        "Write its present name, or delete the mention.",
    ),
    FindingRule.STALE_VERSION: RuleText(
        "Agents are told an old version",
        "The instructions say Go 1.21, for example, and go.mod requires 1.25. An agent installs the wrong toolchain, "
        "or writes for an old API.",
        "Write the present version, or name the manifest in its place.",
    ),
    FindingRule.TRUNCATED_GUIDE: RuleText(
        "The end of a guide never reaches the agent",
        "The file is longer than an agent that this project uses will load. Codex stops at 32 KiB, for example, and "
        "says nothing.",
        "Move detail into docs that the guide links to, or raise the limit.",
    ),
    FindingRule.GATE_CANNOT_FAIL: RuleText(
        "CI or a Git hook passes when its check fails",
        "The failure is lost to `|| true`, `continue-on-error` or a pipe; or the step only rewrites, only prints or "
        "has no files to look at; or a summary job is skipped on failure. Nothing says that it is advisory.",
        "Let the failure fail the step. If it is advisory, say so in the step's name or in a comment.",
    ),
    FindingRule.UNENFORCED_DUTY: RuleText(
        "Nothing fails when a required step is skipped",
        "The instructions say to run `make lint` before committing, for example, and no CI job or hook runs all of "
        "it. A change from an agent that forgets still passes.",
        "Run the missing check in CI. `loopdiscovery discover` names the step that should take it.",
    ),
    FindingRule.UNRUN_TESTS: RuleText(
        "Test files that no CI job runs",
        "The repository has these tests, and no job collects them: a path, a filter or a list of packages leaves "
        "them out. They can break, or be broken already, while CI passes.",
        "Widen the step that runs the other tests, or delete the ones that are dead. `loopdiscovery gates` lists them.",
    ),
    FindingRule.UNRUN_CHECK: RuleText(
        "A check is set up, and nothing runs it",
        "A script, a task or a tool's settings defines a lint, format, type or drift check, and no CI job or "
        "installed Git hook calls it. A change that fails it still passes.",
        "Run it in CI, or delete it. `loopdiscovery gates` shows every check and the step that holds it.",
    ),
    FindingRule.DUPLICATE_ASSET: RuleText(
        "Two agent files are copies, kept alike by hand",
        "One gets edited and the other does not, and then agents in different tools follow different instructions.",
        "Keep one, and make the other a symlink to it or an import of it.",
    ),
    FindingRule.CONTRADICTION: RuleText(
        "Instructions clash with others, or with the code",
        "They say `npm install`, for example, where the lock file is pnpm's. An agent cannot follow both, and picks "
        "one.",
        "Decide which is right, and correct the other.",
    ),
    FindingRule.BROKEN_CONTRACT: RuleText(
        "A promise in your settings is not kept",
        "An entry under `contracts` says that something stays true, such as that CI runs `make lint`. It no longer "
        "is, or what it names is gone. This cannot be suppressed or put in the baseline.",
        "Make it true again. If the change is meant, edit or delete the entry.",
    ),
    FindingRule.STALE_SETTING: RuleText(
        "Your settings describe something that is gone",
        "An entry of `assets`, `duties` or `gates` names a file, quote, task or step that is not there, or a step "
        "that can no longer fail.",
        "Restore it, or edit or delete the entry.",
    ),
    FindingRule.LOST_ENFORCEMENT: RuleText(
        "A change stops CI from checking a required step",
        "Only with --base. The instructions still require the step, and a CI job or hook that failed when it was "
        "skipped no longer does. It is a warning when the check may have moved into a script that cannot be followed.",
        "Put the check back, or delete the instruction too. If such a script runs it now, name that step under "
        "`gates` in the settings.",
    ),
    FindingRule.LOST_CHECK: RuleText(
        "A change stops CI from running a check",
        "Only with --base. CI failed on these tests, this linter or this type check, and no longer does, or does so "
        "for fewer files. No instruction has to name it. It is a note when the check may have moved into a script that "
        "cannot be followed.",
        "Put the check back, or have a reviewer confirm that it is meant to go.",
    ),
    FindingRule.WEAKENED_CONTRACT: RuleText(
        "A change makes this check easier to pass",
        "Only with --base. The change removes or loosens a contract, lowers a severity, or adds a suppression, an "
        "exclude, a baseline entry or an entry under `assets` or `gates`.",
        "Have a reviewer confirm that it is meant, or undo it.",
    ),
    FindingRule.INVALID_SUPPRESSION: RuleText(
        "An ignore comment or entry does not count",
        "It has expired, gives no reason, names no rule or is malformed. What it hid is reported again.",
        "Mend the finding and delete the suppression, or write `loopdiscovery: ignore RULE [until DATE]: REASON`.",
    ),
    FindingRule.UNUSED_SUPPRESSION: RuleText(
        "An ignore comment or entry hides nothing",
        "The finding that it was written for is gone. Left in place, it would hide the next one.",
        "Delete it.",
    ),
}
