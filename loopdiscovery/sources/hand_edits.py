"""Whether the Rule that protects a path holds alone. Where history shows that it does, a guard takes no slot."""

import re
from collections.abc import Iterator

from loopdiscovery.guidance.duties.statement import Statement
from loopdiscovery.guidance.enforcing.scope import files_at
from loopdiscovery.model.loops import Evidence
from loopdiscovery.model.proposals import Harm
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.words import DutyType, Include, Role
from loopdiscovery.repo.history import Commit, History
from loopdiscovery.sources.history import commits_after
from loopdiscovery.sources.inquiry import Inquiry
from loopdiscovery.sources.observation import Observation, Support

_BY_A_PROGRAM = r"(?i)\b(?:re-?)?(?:gen|sync|vendor|buil[dt]|bump|upgrad|updat|refresh|releas|format|merg|revert|lock)"
_FEWEST_COMMITS = 2  # one may be a generator's run under a subject that does not say so
_COMMITS_CITED = 3


def collect(inquiry: Inquiry) -> Iterator[Observation]:
    survey = inquiry.survey
    history = survey.history if Include.HISTORY in inquiry.scope.include else None
    cases = [case for case in inquiry.cases() if case.statements and case.statements[0].type is DutyType.PROTECTED_PATH]
    for case in cases:
        if not case.proposal.asks_for_action or case.proposal.harm is not Harm.SMALL:
            continue
        # The first of the guards that one edit adds speaks for the rest.
        rules = [one.statements[0] for one in cases if one.proposal.proposed == case.proposal.proposed]
        files = {
            rule: {file for path in rule.target_paths for file in files_at(path, survey.snapshot)} for rule in rules
        }
        tasks = sum(any(not own.isdisjoint(one.edited) for own in files.values()) for one in inquiry.episodes)
        commits = [one for rule in rules for one in _by_hand(rule, files[rule], history)] if history else []
        if tasks:
            support = Support(since=Reason("history.edited-in-tasks", tasks=tasks), weight=tasks, shows_a_cost=True)
        elif len(commits) >= _FEWEST_COMMITS:
            said = Reason("history.edited-alone", commits=len(commits))
            cited = tuple(Evidence(role=Role.SUPPORTING, commit=one.id, note=said) for one in commits[:_COMMITS_CITED])
            support = Support(cited, said, weight=len(commits), shows_a_cost=True)
        else:
            support = Support(shows_no_cost=history is not None)
        yield Observation(case.key, support)


def _by_hand(rule: Statement, files: set[str], history: History) -> list[Commit]:
    """A generated file changes along with its source. These commits change nothing else, and add no file."""
    alone = [one for one in history.commits if one.changed and files.issuperset(one.changed) and not one.added]
    alone = [one for one in alone if not re.search(_BY_A_PROGRAM, one.subject)]
    origin = history.introduced(rule.path, rule.line) if alone else None
    return [one for one in commits_after(origin, history.commits) if one in alone] if origin else []
