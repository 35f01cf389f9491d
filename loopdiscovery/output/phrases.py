"""How a report is put into words, the same in every format."""

from datetime import date

from loopdiscovery.model.leads import Lead
from loopdiscovery.model.loops import Cost, Evidence, Loop
from loopdiscovery.model.reports import Discovery, Repository, ScopeRead, SessionWindow, Summary
from loopdiscovery.model.words import AssetKind, Decision, Include
from loopdiscovery.syntax.plain_text import counted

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
    return [assets or "no rules, skills, hooks or gates", *filter(None, [_tasks_read(report.scope)])]


def _tasks_read(scope: ScopeRead) -> str:
    if scope.sessions is None:
        return ""
    if scope.supplied_episodes is None:
        return session_window(scope.sessions)
    supplied = counted(scope.supplied_episodes, "supplied episode")
    if Include.SESSIONS in scope.included:
        supplied = f"{counted(scope.sessions.count, 'session')} including {supplied}"
    return _dated(supplied, scope.sessions)


def loop_heading(loop: Loop) -> str:
    verb = loop.decision.replace("-", " ").capitalize()
    owner = loop.proposed_owner or loop.current_owner
    if owner is None:
        return verb
    return f"{verb} {owner}" if loop.proposed_owner else f"{verb}: {owner}"


def loop_class(loop: Loop) -> str:
    tasks = counted(loop.episode_count, "task") if loop.episode_count else ""
    return " · ".join(filter(None, (loop.recurrence, tasks, loop.reviewed_by and f"{loop.reviewed_by}-reviewed")))


def lead_line(lead: Lead) -> str:
    facts = [
        counted(lead.count, "task" if lead.episodes else "note"),
        lead.title,
        lead.supports and f"supports {lead.supports}",
        lead.terms and f"words: {', '.join(lead.terms)}",
    ]
    return " · ".join(fact for fact in facts if fact)


def loop_fields(loop: Loop) -> list[tuple[str, str]]:
    fields = [
        ("Loop", loop.title),
        ("Gap" if loop.proposed_owner else "State", loop.gap),
        ("Since", loop.since),
        ("Owner", _ownership(loop)),
        ("Do", loop.action),
        ("Done if", loop.acceptance),
    ]
    return [(label, text) for label, text in fields if text]


def detail_fields(loop: Loop) -> list[tuple[str, str]]:
    """What `explain` adds to `loop_fields`."""
    fields = [
        ("Cost", _cost_in_words(loop.cost) if loop.cost else ""),
        ("Unproved", "; ".join(loop.missing_proof)),
        ("Id", " · ".join(filter(None, (loop.id, f"{loop.confidence} confidence", loop.host)))),
    ]
    return [(label, text) for label, text in fields if text]


def summary_fields(summary: Summary) -> list[tuple[str, str]]:
    fields = [
        ("Already owned", summary.already_owned),
        ("Also", summary.waiting and f"{summary.waiting} (--all)"),
        ("Not known", summary.not_known),
    ]
    return [(label, text) for label, text in fields if text]


def evidence_source(evidence: Evidence) -> str:
    place = evidence.path and (f"{evidence.path}:{evidence.line}" if evidence.line else evidence.path)
    sources = (place, evidence.commit and evidence.commit[:7], evidence.episode and f"task {evidence.episode}")
    return " ".join(filter(None, sources))


def _cost_in_words(cost: Cost) -> str:
    seconds = None if cost.active_ms is None else round(cost.active_ms / 1000)
    phrases = [
        None if cost.tool_calls is None else counted(cost.tool_calls, "tool call"),
        None if seconds is None else f"{seconds} s active" if seconds < 120 else f"{round(seconds / 60)} min active",
        None if cost.tokens is None else counted(cost.tokens, "token"),
    ]
    return ", ".join(filter(None, phrases))


def _ownership(loop: Loop) -> str:
    current, proposed = loop.current_owner, loop.proposed_owner
    now = f"{current.kind.label} ({loop.coverage.configured}, {loop.coverage.observed})" if current else "nothing"
    if proposed is None:
        return now
    if current and (current.kind, current.path) == (proposed.kind, proposed.path):
        change = {Decision.REPAIR: ", corrected", Decision.EXTEND: ", extended"}.get(loop.decision, "")
        return f"now {now} → the same {proposed.kind.label}{change}"
    return f"now {now} → {proposed.kind.label}"


def session_window(sessions: SessionWindow) -> str:
    return _dated(counted(sessions.count, "session"), sessions)


def _dated(what: str, sessions: SessionWindow) -> str:
    days = [date.fromisoformat(moment[:10]) for moment in (sessions.from_, sessions.to) if moment]
    spans_years = len({day.year for day in days}) > 1
    names = dict.fromkeys(f"{day.day} {day:%b %Y}" if spans_years else f"{day.day} {day:%b}" for day in days)
    return ", ".join(filter(None, (what, " to ".join(names))))
