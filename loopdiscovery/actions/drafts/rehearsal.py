"""A patch is tried in memory before it is offered: the repository is surveyed again, as if it had been applied."""

from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.guidance.enforcing.verdict import Verdict
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.snapshot import Snapshot
from loopdiscovery.repo.trees import Tree, UnreadableError

_NAMES = (FindingRule.BROKEN_LINK, FindingRule.STALE_PATH, FindingRule.STALE_SYMBOL, FindingRule.STALE_VERSION)
_QUICK_TO_SURVEY = 1500  # files; about half a second


def rehearse(patch: Patch, dossier: Dossier, before: Survey) -> None:
    """Refuse a patch that breaks a file, brings a finding, or leaves the gap open."""
    tree = _PatchedTree(before.snapshot, patch)
    after = _surveyed(tree, before)
    moved = {path for path, origin in tree.origins.items() if path != origin}
    known = {(finding.rule, finding.path, finding.target) for finding in before.findings}
    unrun = {path for finding in before.findings for path in finding.files}
    closed = {finding.id for finding in dossier.findings} - {finding.id for finding in patch.left_open}
    for finding in after.findings:
        if finding.id in closed:
            raise NoDraftError(Reason("draft.not-enough", cause=finding.message))
        if (finding.rule, tree.origins.get(finding.path, finding.path), finding.target) in known:
            continue
        if finding.files and (before.has_no_ci or unrun.issuperset(finding.files)):  # the first cause hid this one
            patch.notes.append(Reason("suite.draft-leaves", finding=finding.message))
        elif finding.rule is FindingRule.UNENFORCED_DUTY and finding.path in tree.written and _adds_a_rule(dossier):
            patch.notes.append(Reason("draft.only-a-line"))
        elif finding.path in after.reach.docs and finding.path not in (
            *before.reach.docs,
            *tree.written.keys() - moved,
        ):
            patch.notes.append(Reason("draft.reaches-faulty-doc"))
        else:
            raise NoDraftError(
                Reason("draft.new-finding", place=Place(finding.path, finding.line), message=finding.message)
            )
    for path in tree.written:
        if reason := after.snapshot.skip_reason(path):
            raise NoDraftError(Reason("draft.breaks-file", path=path, cause=reason))
    if dossier.verdict and not dossier.findings:
        _refuse_a_gap(after.verdicts.get(dossier.statements[0]))


def rehearse_quickly(patch: Patch, dossier: Dossier, before: Survey) -> None:
    """As much of it as a first screen can wait for. A corrected name is looked up before it is written."""
    if dossier.findings and all(finding.rule in _NAMES for finding in dossier.findings):
        return
    if len(before.snapshot.files) <= _QUICK_TO_SURVEY:
        rehearse(patch, dossier, before)
    elif dossier.verdict and not dossier.findings:
        after = _surveyed(_PatchedTree(before.snapshot, patch), before)
        _refuse_a_gap(after.enforcer.judge(dossier.statements[0]))


def _surveyed(tree: Tree, before: Survey) -> Survey:
    old = before.snapshot
    return Survey(Snapshot(tree, old.root, commit=old.commit, local=old.local), before.history)


def _refuse_a_gap(verdict: Verdict | None) -> None:
    if verdict and verdict.enforcement.is_gap:
        raise NoDraftError(Reason("draft.not-enough", cause=verdict.reason))


def _adds_a_rule(dossier: Dossier) -> bool:
    proposal = dossier.case.proposal
    return bool(proposal.new_line or proposal.runs_earlier)


class _PatchedTree(Tree):
    def __init__(self, snapshot: Snapshot, patch: Patch) -> None:
        super().__init__(snapshot.git, None, set(snapshot.files), set(snapshot.symlinks), snapshot.submodules)
        changes = patch.changes()
        self._snapshot = snapshot
        self.written = {after.path: after for _, after in changes}
        self.origins = {after.path: before.path for before, after in changes if before}
        self.files = (self.files - set(self.origins.values())) | set(self.written)

    def read(self, path: str) -> bytes:
        if path in self.written and (text := self.written[path].text) is not None:
            return text.encode()
        if (data := self._snapshot.read_bytes(self.origins.get(path, path))) is None:
            raise UnreadableError(self._snapshot.skip_reason(path) or "cannot be read")
        return data

    def link_target(self, path: str) -> str:
        return self._snapshot.symlinks[path]

    def is_executable(self, path: str) -> bool:
        return self.written[path].is_executable if path in self.written else self._snapshot.is_executable(path)
