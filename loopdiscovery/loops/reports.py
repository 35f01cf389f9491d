"""From an analysis to the public reports."""

from collections.abc import Iterable

from loopdiscovery.assets.references.docs import is_specimen
from loopdiscovery.guidance.enforcing.verdict import Part
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.rank import handoffs
from loopdiscovery.loops.summary import summarise
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.findings import Withheld
from loopdiscovery.model.loops import Duty
from loopdiscovery.model.places import Skipped
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.reports import AssetList, Chain, CheckList, Discovery, Explanation, Repository, ScopeRead
from loopdiscovery.model.words import Include
from loopdiscovery.repo.paths import is_within


def discovery_report(analysis: Analysis) -> Discovery:
    survey = analysis.survey
    folder = survey.snapshot.subfolder
    return Discovery(
        repository=repository_of(survey),
        scope=_scope_read(analysis),
        handoffs=tuple(dossier.loop for dossier in handoffs(analysis.dossiers)),
        coverage=analysis.coverage,
        summary=summarise(analysis, _assets(analysis)),
        loops=tuple(dossier.loop for dossier in analysis.dossiers),
        duties=_duties(analysis.dossiers, survey),
        findings=tuple(finding for finding in survey.findings if is_within(finding.path, folder)),
        candidates=analysis.candidates,
        leads=analysis.leads,
        withheld=_withheld(survey),
        notices=_notices(analysis),
        skipped=_skipped(survey),
    )


def asset_report(analysis: Analysis) -> AssetList:
    return AssetList(
        repository=repository_of(analysis.survey),
        scope=_scope_read(analysis),
        assets=tuple(_assets(analysis)),
        notices=_notices(analysis),
        skipped=_skipped(analysis.survey),
    )


def check_report(analysis: Analysis) -> CheckList:
    survey = analysis.survey
    return CheckList(
        repository=repository_of(survey), checks=analysis.checks(), notices=_notices(analysis), skipped=_skipped(survey)
    )


def explanation_report(analysis: Analysis, dossier: Dossier) -> Explanation:
    shown = [handoff.loop.id for handoff in handoffs(analysis.dossiers)]
    return Explanation(
        repository=repository_of(analysis.survey),
        rank=shown.index(dossier.loop.id) + 1 if dossier.loop.id in shown else None,
        loop=dossier.loop,
        duties=_duties([dossier], analysis.survey),
        findings=dossier.findings,
        chains=tuple(map(_chain, dossier.verdict.parts if dossier.verdict else ())),
        notices=_notices(analysis),
        skipped=_skipped(analysis.survey),
    )


def repository_of(survey: Survey) -> Repository:
    snapshot = survey.snapshot
    return Repository(name=snapshot.name, commit=snapshot.commit, subfolder=snapshot.subfolder)


def _withheld(survey: Survey) -> tuple[Withheld, ...]:
    folder, excludes = survey.snapshot.subfolder, survey.settings.excludes
    shown = {one for one in survey.withheld if is_within(one.path, folder) and not excludes(one.path)}
    return tuple(sorted(shown, key=lambda one: (one.path, one.line, one.target, one.reason, one.message)))


def _skipped(survey: Survey) -> tuple[Skipped, ...]:
    """A template or a test's input is often malformed on purpose."""
    return tuple(file for file in survey.snapshot.skipped if file.path.startswith(".") or not is_specimen(file.path))


def _scope_read(analysis: Analysis) -> ScopeRead:
    scope = analysis.scope
    included = scope.include | ({Include.SESSIONS} if scope.sessions_from or scope.sessions_ref else set())
    included |= {Include.PULLS} if scope.pulls_from else set()
    pulls = sum(episode.is_pull_request for episode in analysis.episodes) if scope.has_pulls else None
    names = [source.value for source in Include if source in included] + (["records"] if scope.records else [])
    tasks = analysis.inquiry.tasks
    supplied = tasks.supplied if tasks and scope.records else None
    return ScopeRead(
        included=("repository", *names),
        sessions=tasks.window if tasks else None,
        pulls=pulls,
        supplied_episodes=supplied,
    )


def _assets(analysis: Analysis) -> list[Asset]:
    folder = analysis.survey.snapshot.subfolder
    return [one for one in analysis.assets if any(is_within(path, folder) for path in (one.path, *one.aliases))]


def _duties(dossiers: Iterable[Dossier], survey: Survey) -> tuple[Duty, ...]:
    duties = [
        Duty(
            path=statement.path,
            line=statement.line,
            end_line=statement.end_line,
            type=statement.type,
            commands=tuple(command.text for command in statement.commands),
            enforcement=survey.verdicts[statement].enforcement,
            enforced_by=survey.verdicts[statement].enforced_by,
            loop=dossier.loop.id,
            text=statement.text,
            reason=survey.verdicts[statement].reason,
        )
        for dossier in dossiers
        for statement in dossier.statements
    ]
    return tuple(sorted(duties, key=lambda duty: (duty.path, duty.line, duty.commands)))


def _chain(part: Part) -> Chain:
    return Chain(
        tool=part.key,
        enforcement=part.enforcement,
        note=Reason(f"summary.chain-{part.shortfall or 'held'}"),
        from_duty=part.leaf.chain,
        from_gate=part.gate_leaf.chain if part.gate_leaf else (),
    )


def _notices(analysis: Analysis) -> tuple[str, ...]:
    snapshot, history = analysis.survey.snapshot, analysis.survey.history
    notices = []
    if snapshot.nested_repositories:
        notices.append(Reason("summary.holds-repositories", count=snapshot.nested_repositories))
    elif snapshot.git is None:
        notices.append(Reason("summary.plain-folder"))
    if analysis.scope.host and not analysis.scope.has_sessions:
        notices.append(Reason("summary.host-without-sessions"))
    if history and history.is_shallow:
        notices.append(Reason("summary.shallow"))
    if history and history.is_unreadable:
        notices.append(Reason("history.unreadable"))
    elif history and history.is_partial:
        notices.append(Reason("history.partial"))
    if snapshot.subfolder and snapshot.is_ignored(snapshot.subfolder) and not snapshot.exists(snapshot.subfolder):
        notices.append(Reason("check.ignored-folder", folder=snapshot.subfolder))
    return (*notices, *analysis.inquiry.notices)
