"""The tasks that were read, beside the repository that they ran in and, if it was included, its history."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from loopdiscovery.assets.inventory.hosts.registry import HOSTS
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.loops import Owner
from loopdiscovery.model.words import AssetKind
from loopdiscovery.repo.history import History
from loopdiscovery.sources.episodes.cores import Workplace, step_key, workplaces
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.owners import edit_guard_owner
from loopdiscovery.sources.sessions.episode import REPOSITORY, Episode
from loopdiscovery.sources.sessions.signatures.invocations import invocations_in
from loopdiscovery.sources.sessions.signatures.vocabulary import Vocabulary
from loopdiscovery.tools.classifier import ToolUse, classify
from loopdiscovery.tools.command import Command, Context, Target

_SCRIPT_FOLDERS = ("script", "scripts", "bin", "tools", "hack")


@dataclass(frozen=True)
class Workload:
    survey: Survey
    episodes: list[Episode]  # distinct, oldest first
    history: History | None = None
    loaded: Mapping[str, str] = field(default_factory=dict)  # by episode, the Rules that its transcript holds
    _tools: dict[tuple[str, str], list[ToolUse]] = field(default_factory=dict, init=False)  # by command and scope

    @cached_property
    def guidance(self) -> GuideLines:
        return GuideLines(self.survey)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.survey.snapshot)

    @cached_property
    def workplaces(self) -> list[Workplace]:
        return workplaces(self.episodes)

    def episodes_of(self, host: str) -> list[Episode]:
        return [episode for episode in self.episodes if episode.host == host]

    def steps_of(self, shell: str) -> set[str]:
        """The procedure steps that a command from the repository would show as in an episode."""
        return {step_key(each.command) for each in invocations_in(shell, self.vocabulary) if each.command}

    def tools_of(self, command: str, scope: str) -> list[ToolUse]:
        """What a command finally runs, without the plumbing."""
        if (command, scope) not in self._tools:
            context = Context(path="", line=1, cwd=folder_of(scope))
            self._tools[command, scope] = tools_in(self.survey.expander.expand(command, context))
        return self._tools[command, scope]

    def targets_in(self, scope: str) -> list[Target]:
        return [target for target in self.survey.expander.targets() if target.cwd == folder_of(scope)]

    def shell_scripts_in(self, scope: str) -> list[Target]:
        """The executable scripts that a project keeps where people look for its tasks."""
        snapshot, cwd = self.survey.snapshot, folder_of(scope)
        paths = [
            (f"{folder}/{name}", f"{cwd}/{folder}/{name}".lstrip("/"))
            for folder in _SCRIPT_FOLDERS
            for name in snapshot.children(f"{cwd}/{folder}".lstrip("/"))
            if name.endswith(".sh") or "." not in name
        ]
        return [Target("shell", call, path, 1, cwd, call) for call, path in paths if snapshot.is_executable(path)]

    def hook_file(self, host: str) -> Owner | None:
        """Where a Hook for this host goes. For a host that is not known, any that the repository uses will do."""
        if host not in HOSTS:
            return edit_guard_owner(self.survey)
        hooks = HOSTS[host].hook_format
        return Owner(AssetKind.HOOK, hooks.settings) if hooks and host in self.survey.inventory.hosts else None

    def asset_at(self, owner: Owner) -> Asset | None:
        return next((one for one in self.survey.assets if owner.path in (one.path, *one.aliases)), None)


def folder_of(scope: str) -> str:
    return "" if scope == REPOSITORY else scope


def tools_in(leaves: tuple[Command, ...] | list[Command]) -> list[ToolUse]:
    return [use for leaf in leaves if not (use := classify(leaf.tool, leaf.args)).is_chore]
