"""From all the evidence to ranked loops."""

from dataclasses import dataclass

from loopdiscovery.loops.coverage import reason_codes
from loopdiscovery.loops.declared import declared_loops
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.entropy import entropy_loops
from loopdiscovery.loops.rank import ranked
from loopdiscovery.loops.runbooks import runbook_loops
from loopdiscovery.loops.schedules import schedule_loops
from loopdiscovery.model.assets import Asset
from loopdiscovery.model.reports import SessionWindow
from loopdiscovery.model.scope import Scope
from loopdiscovery.repo.paths import is_within
from loopdiscovery.survey import Survey


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    """One run's conclusions, from which every report is drawn."""

    survey: Survey
    scope: Scope
    dossiers: list[Dossier]  # ranked
    assets: tuple[Asset, ...]
    coverage: dict[str, str]
    sessions: SessionWindow | None = None
    notices: tuple[str, ...] = ()


def assemble(survey: Survey, scope: Scope) -> Analysis:
    dossiers = entropy_loops(survey, declared_loops(survey))
    dossiers += schedule_loops(survey)
    dossiers += runbook_loops(survey)
    return Analysis(
        survey=survey,
        scope=scope,
        dossiers=ranked(dossier for dossier in dossiers if _concerns(dossier, survey.snapshot.subfolder)),
        assets=survey.assets,
        coverage=reason_codes(survey),
    )


def _concerns(dossier: Dossier, folder: str) -> bool:
    """Whether a loop is stated in a folder, or is about files in it."""
    paths = [evidence.path or "" for evidence in dossier.loop.evidence]
    for statement in dossier.statements:
        paths += (statement.cwd, *statement.trigger_paths, *statement.target_paths)
    return not folder or any(is_within(path, folder) for path in paths)
