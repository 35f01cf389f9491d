"""A check that a Gate is to gain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from loopdiscovery.actions.drafts.editing.commands import from_root, located, runnable
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.gates.toolchains import installed_apart, needed_by
from loopdiscovery.guidance.enforcing.tool_runs import stem
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.repo.paths import join, under
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.syntax.plain_text import shorten
from loopdiscovery.tools.catalogue import PROGRAMS
from loopdiscovery.tools.catalogue.entry import Activity
from loopdiscovery.tools.command import Command, Context

_TITLES = {
    Activity.FORMAT: "patch.step-format",
    Activity.LINT: "patch.step-lint",
    Activity.TYPECHECK: "patch.step-typecheck",
    Activity.TEST: "patch.step-test",
    Activity.BUILD: "patch.step-build",
    Activity.GENERATE: "patch.step-generate",
    Activity.LOCK: "patch.step-lock",
}
_TASK_RUNNERS = ("npm", "pnpm", "yarn", "make", "just", "task", "mise")
_READS_A_BUILD = re.compile(r"\b(?:join|resolve)\([^)\n]{0,80}(?<![\w-])dist\b")
_TAKE_TEXT = ("grep", "egrep", "rg", "sed", "awk", "jq", "echo", "printf", "test", "[", "[[")
_READ_ALL_SCRIPTS = ("eslint", "oxlint", "prettier", "biome")
_NEED_PATHS = ("gofmt", "goimports", "gofumpt", "clang-format", "autopep8", "black", "isort", "prettier", "shfmt")
_BUNDLE = re.compile(r"(?:[.-](?:min|bundle)|(?:^|/)(?:bundle|dist/.*))\.[cm]?js$")
_NOT_UNATTENDED = r"(?<![a-z])(?:watch|interactive|serve|--ui|--open)(?![\w=-])"


@dataclass(frozen=True, slots=True, kw_only=True)
class Check:
    title: Reason
    label: str  # what it runs, from which a hook gets its id
    command: str
    folder: str = ""
    needs: frozenset[str] = frozenset()  # programs
    runs: frozenset[tuple[str, str]] = frozenset()  # each tool, with its arguments and folder
    is_opaque: bool = False
    leaves: tuple[Command, ...] = ()

    @property
    def from_root(self) -> str:
        return from_root(self.command, self.folder)


def check_for(part: Part, survey: Survey) -> Check:
    use = part.leaf.use
    if not part.check_command or (use.activity is Activity.PLUMBING and not survey.snapshot.is_file(part.key)):
        raise NoDraftError(Reason("draft.no-check-command", tool=part.key))
    check, title = new_check(part.check_command, survey), _TITLES.get(use.activity)
    _refuse_if_it_skips_a_step(part.leaf, check, survey)
    return replace(check, title=Reason(title, tool=use.key), label=use.key) if title else check


def _refuse_if_it_skips_a_step(leaf: Command, check: Check, survey: Survey) -> None:
    """A tool that reads imports cannot be taken out of a script that generates or builds them first."""
    if not leaf.chain[1:] or leaf.activity not in (Activity.TYPECHECK, Activity.TEST):
        return
    call = leaf.chain[-2]
    context = Context(path="", line=1, cwd=leaf.cwd)
    before = takewhile(lambda one: str(one) != str(leaf), survey.expander.expand(call.text, context))
    for one in before:
        if one.activity in (Activity.BUILD, Activity.GENERATE) and (str(one), one.cwd) not in check.runs:
            lack = Reason("draft.lacks-step", command=str(one))
            raise NoDraftError(Reason("draft.unprepared", command=check.command, lack=lack))


def _bundle_read_by(leaf: Command, snapshot: Snapshot) -> str:
    """A committed one that the tool's settings do not ignore, where the `.` is ours and not a task's."""
    if leaf.tool not in _READ_ALL_SCRIPTS or "." not in leaf.args or leaf.chain[1:]:
        return ""
    names = (name for name in snapshot.children(leaf.cwd) if leaf.tool in name)
    settings = "\n".join(f"{name} {snapshot.text(under(leaf.cwd, name))}" for name in names)
    said = set(re.findall(r"\w+", settings)) if re.search('(?i)ignore|"!', settings) else set()
    bundles = (path for path in snapshot.files_under(leaf.cwd) if _BUNDLE.search(path))
    return next((path for path in bundles if said.isdisjoint(re.findall(r"\w+", path[len(leaf.cwd) :])[:-1])), "")


def _only_reads(leaf: Command) -> bool:
    return leaf.tool in _TAKE_TEXT or (leaf.tool in ("bash", "sh", "zsh", "fish") and "-n" in leaf.args[:1])


def _lacks_arguments(command: str, folder: str, leaves: Sequence[Command], snapshot: Snapshot) -> bool:
    """A tool that reads its input when it is given no path, or a script that only stands in for a tool."""
    if " " not in command and (script := snapshot.text(join(folder, command) or "")):
        is_bare = any(leaf.activity.is_static and set(leaf.args) <= {"$@", "$*"} for leaf in leaves)
        return bool(re.search(r"\$\{?[@*]", script)) and (is_bare or stem(command) in PROGRAMS)
    ours = (leaf for leaf in leaves if leaf.tool in _NEED_PATHS and not leaf.chain[1:] and "xargs" not in command)
    return any(all(arg.startswith("-") for arg in leaf.args) for leaf in ours)


def new_check(written: str, survey: Survey) -> Check:
    """`written` is run from the root."""
    command, folder = located(runnable(written))
    leaves = survey.expander.expand(command, Context(path="", line=1, cwd=folder))
    if any(leaf.activity is Activity.SHIP for leaf in leaves):
        raise NoDraftError(Reason("draft.ships", command=command))
    started = " ".join(str(leaf) for leaf in leaves if not _only_reads(leaf))
    if word := re.search(_NOT_UNATTENDED, started):
        raise NoDraftError(Reason("draft.attended", command=command, word=word[0]))
    if "origin/" in command:
        raise NoDraftError(Reason("draft.needs-branches", command=command))
    if any(leaf.tool in _TASK_RUNNERS and leaf.activity is Activity.UNKNOWN for leaf in leaves):
        raise NoDraftError(Reason("draft.task-missing", command=command))
    if _lacks_arguments(command, folder, leaves, survey.snapshot):
        raise NoDraftError(Reason("draft.lacks-arguments", command=command))
    if elsewhere := installed_apart(leaves, folder, survey.snapshot):
        raise NoDraftError(Reason("draft.installed-apart", command=command, folder=elsewhere))
    scripts = (survey.snapshot.text(leaf.tool) or "" for leaf in leaves if leaf.opaque)
    if all(leaf.activity is not Activity.BUILD for leaf in leaves) and any(map(_READS_A_BUILD.search, scripts)):
        raise NoDraftError(Reason("draft.needs-a-build", command=command))
    if bundle := next(filter(None, (_bundle_read_by(leaf, survey.snapshot) for leaf in leaves)), ""):
        raise NoDraftError(Reason("draft.reads-a-bundle", command=command, path=bundle))
    label = shorten(command.partition(" && ")[0], 50)
    return Check(
        title=Reason("patch.step-run", command=label),
        label=label,
        command=command,
        folder=folder,
        needs=frozenset(needed_by(leaves, survey.snapshot)),
        runs=frozenset((str(leaf), leaf.cwd) for leaf in leaves),
        is_opaque=any(leaf.activity is Activity.UNKNOWN for leaf in leaves),
        leaves=tuple(leaves),
    )
