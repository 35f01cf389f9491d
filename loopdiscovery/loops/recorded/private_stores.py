"""Feedback and memory as evidence. They are only read, and trouble with one is a notice."""

from dataclasses import replace

from loopdiscovery.loops.analysis import Analysis
from loopdiscovery.loops.recorded.additions import Additions
from loopdiscovery.model.candidates import ReasonCode
from loopdiscovery.model.words import Include


def with_private_stores(analysis: Analysis) -> Analysis:
    survey, scope = analysis.survey, analysis.scope
    found = Additions(list(analysis.dossiers), episodes_were_read=bool(analysis.episodes))
    if Include.FEEDBACK in scope.include:
        from loopdiscovery.loops.recorded.feedback import add_feedback  # only a run that reads a store pays for it

        add_feedback(found, survey, scope)
    if scope.include & {Include.MEMORY, Include.USER_MEMORY}:
        from loopdiscovery.loops.recorded.memory.notes import add_memory

        add_memory(found, survey, scope)
    return replace(
        analysis,
        dossiers=found.dossiers,
        leads=(*analysis.leads, *found.leads),
        notices=(*analysis.notices, *found.notices),
        severe_events=tuple(found.severe_events),
        uncovered_corrections=tuple(found.uncovered_corrections),
        # The memory store brings its own policy (decay, superseding, no secrets), so its notes can be judged.
        memory_governance=ReasonCode.CHECKED_CLEAN if found.has_notes else ReasonCode.NO_MEMORY_POLICY,
    )
