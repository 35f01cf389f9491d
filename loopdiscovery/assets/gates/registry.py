"""Every CI system, Git-hook manager and update bot that is read."""

from collections.abc import Callable, Iterable

from loopdiscovery.assets.gates.assets import gate_assets
from loopdiscovery.assets.gates.ci.azure import AZURE
from loopdiscovery.assets.gates.ci.bitbucket import BITBUCKET
from loopdiscovery.assets.gates.ci.buildkite import BUILDKITE
from loopdiscovery.assets.gates.ci.circleci import CIRCLECI
from loopdiscovery.assets.gates.ci.cirrus import CIRRUS
from loopdiscovery.assets.gates.ci.jenkins import JENKINS
from loopdiscovery.assets.gates.ci.travis import TRAVIS
from loopdiscovery.assets.gates.ci.unread import read_unread
from loopdiscovery.assets.gates.ci.woodpecker import DRONE, WOODPECKER
from loopdiscovery.assets.gates.comments import comments_on_swallows
from loopdiscovery.assets.gates.gate import Gate, Gates
from loopdiscovery.assets.gates.github.misplaced import read_misplaced
from loopdiscovery.assets.gates.github.workflows import read_workflows
from loopdiscovery.assets.gates.gitlab.jobs import read_gitlab
from loopdiscovery.assets.gates.hooks.husky import read_husky
from loopdiscovery.assets.gates.hooks.lefthook import read_lefthook
from loopdiscovery.assets.gates.hooks.lint_staged import read_lint_staged
from loopdiscovery.assets.gates.hooks.plain import read_plain_hooks
from loopdiscovery.assets.gates.hooks.pre_commit import read_pre_commit
from loopdiscovery.assets.gates.hooks.simple_git_hooks import read_simple_git_hooks
from loopdiscovery.assets.gates.staged_files import with_nothing_staged
from loopdiscovery.assets.gates.updaters import read_dependabot, read_renovate
from loopdiscovery.model.findings import Finding
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.tools.expander import Expander

READERS: tuple[Callable[[Snapshot, Expander], Iterable[Gate | Finding]], ...] = (
    read_workflows,
    read_misplaced,
    read_gitlab,
    AZURE,
    BITBUCKET,
    BUILDKITE,
    CIRCLECI,
    CIRRUS,
    DRONE,
    JENKINS,
    TRAVIS,
    WOODPECKER,
    read_unread,
    read_pre_commit,
    read_husky,
    read_lefthook,
    read_simple_git_hooks,
    read_plain_hooks,
    read_dependabot,
    read_renovate,
)


def find_gates(snapshot: Snapshot, expander: Expander, is_excluded: Callable[[str], bool]) -> Gates:
    found = [item for read in READERS for item in read(snapshot, expander) if not is_excluded(item.path)]
    found = [with_nothing_staged(item) if isinstance(item, Gate) else item for item in found]
    found += read_lint_staged(snapshot, expander, [item for item in found if isinstance(item, Gate)])
    gates = tuple(item for item in found if isinstance(item, Gate))
    return Gates(
        gates=gates,
        assets=tuple(gate_assets(snapshot, gates)),
        findings=tuple(item for item in found if isinstance(item, Finding)),
        comments=comments_on_swallows(snapshot, gates),
    )
