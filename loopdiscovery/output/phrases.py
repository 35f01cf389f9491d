"""How a report is put into words, the same in every format."""

from datetime import date

from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Cost, Evidence, Loop, Owner
from loopdiscovery.model.reports import Discovery, Repository, ScopeRead, SessionWindow, Summary
from loopdiscovery.model.words import AssetKind, Include
from loopdiscovery.syntax.plain_text import counted

_RANKED_BY_COST = 1  # the tier
FIX = "Fix"
_NOUNS = {AssetKind.AGENT: "subagent", AssetKind.MCP: "MCP server"}
_IN_HEADLINE = (AssetKind.RULE, AssetKind.SKILL, AssetKind.COMMAND, AssetKind.HOOK, AssetKind.GATE)


def repository_name(repository: Repository) -> str:
    name = "/".join(filter(None, (repository.name, repository.subfolder)))
    return f"{name} @ {repository.commit[:7]}" if repository.commit else name


def asset_count(kind: AssetKind, count: int) -> str:
    return counted(count, _NOUNS.get(kind, kind.value))


def what_was_read(report: Discovery) -> list[str]:
    counts = report.summary.asset_counts
    assets = ", ".join(asset_count(kind, counts[kind]) for kind in _IN_HEADLINE if kind in counts)
    pulls = "" if report.scope.pulls is None else counted(report.scope.pulls, "pull request")
    return [assets or "no rules, skills, hooks or gates", *filter(None, [_tasks_read(report.scope), pulls])]


def _tasks_read(scope: ScopeRead) -> str:
    if scope.sessions is None:
        return ""
    if scope.supplied_episodes is None:
        return session_window(scope.sessions)
    supplied = counted(scope.supplied_episodes, "supplied episode")
    if Include.SESSIONS in scope.included:
        supplied = f"{counted(scope.sessions.count, 'session')} including {supplied}"
    return _dated(supplied, scope.sessions)


def loop_class(loop: Loop) -> str:
    return " · ".join(filter(None, (loop.recurrence, loop.extent, loop.reviewed_by and f"{loop.reviewed_by}-reviewed")))


def lead_line(lead: Lead) -> str:
    facts = [
        counted(lead.count, "task" if lead.episodes else "note"),
        lead.title,
        lead.supports and f"supports {lead.supports}",
        lead.terms and f"words: {', '.join(lead.terms)}",
    ]
    return " · ".join(fact for fact in facts if fact)


def loop_fields(loop: Loop) -> list[tuple[str, str]]:
    """The lines under a loop's title. Only the last needs the vocabulary."""
    fields = [
        ("Why", "; ".join(filter(None, (loop.gap, loop.since)))),
        ("Cost", _cost_in_words(loop.cost) if loop.cost and loop.tier == _RANKED_BY_COST else ""),
        (FIX if loop.proposed_owner else "Do", loop.action),
        ("Done if", loop.acceptance),
        ("Owner", _ownership(loop)),
    ]
    return [(label, text) for label, text in fields if text]


def detail_fields(loop: Loop) -> list[tuple[str, str]]:
    """What `explain` adds to `loop_fields`."""
    tier = f"tier {loop.tier}" if loop.tier else ""
    fields = [
        ("Cost", _cost_in_words(loop.cost) if loop.cost and loop.tier != _RANKED_BY_COST else ""),
        ("Unproved", "; ".join(loop.missing_proof)),
        ("Id", " · ".join(filter(None, (loop.id, tier, f"{loop.confidence} confidence", loop.host)))),
    ]
    return [(label, text) for label, text in fields if text]


def summary_fields(summary: Summary) -> list[tuple[str, str]]:
    fields = [("Also", summary.waiting), ("Sound", summary.already_owned), ("Not known", summary.not_known)]
    return [(label, text) for label, text in fields if text]


def evidence_source(evidence: Evidence) -> str:
    place = evidence.path and (f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path)
    sources = (place, evidence.commit and evidence.commit[:7], evidence.episode and f"task {evidence.episode}")
    return " ".join(filter(None, sources))


def _cost_in_words(cost: Cost) -> str:
    seconds = None if cost.active_ms is None else round(cost.active_ms / 1000)
    phrases = [
        None if not cost.tool_calls else counted(cost.tool_calls, "tool call"),
        None if seconds is None else f"{seconds} s active" if seconds < 120 else f"{round(seconds / 60)} min active",
        None if cost.tokens is None else counted(cost.tokens, "token"),
    ]
    return ", ".join(filter(None, phrases))


def _ownership(loop: Loop) -> str:
    current, proposed = loop.current_owner, loop.proposed_owner
    now = _file_name(current) if current else "none"
    if proposed is None:
        change = f"{now}, {loop.decision}"
    elif current and current.path == proposed.path:
        change = f"{loop.decision} {now}"
    else:
        change = f"{now} → {loop.decision} {_file_name(proposed) if proposed.line else proposed.path}"
    states = f"{loop.coverage.configured}, {loop.coverage.observed}" if current else loop.coverage.configured
    return " · ".join(
        filter(None, (change, loop.recurrence, loop.reviewed_by and f"{loop.reviewed_by}-reviewed", states))
    )


def _file_name(owner: Owner) -> str:
    return owner.path.removeprefix(".github/workflows/")


def session_window(sessions: SessionWindow) -> str:
    return _dated(counted(sessions.count, "session"), sessions)


def _dated(what: str, sessions: SessionWindow) -> str:
    days = [date.fromisoformat(moment[:10]) for moment in (sessions.from_, sessions.to) if moment]
    spans_years = len({day.year for day in days}) > 1
    names = dict.fromkeys(f"{day.day} {day:%b %Y}" if spans_years else f"{day.day} {day:%b}" for day in days)
    return ", ".join(filter(None, (what, " to ".join(names))))
