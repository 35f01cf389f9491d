"""Task Episodes for people, and in the forms that `--records` reads."""

import json

from loopdiscovery.model.encoding import to_json_value
from loopdiscovery.model.loops import Cost
from loopdiscovery.output.json import render_json
from loopdiscovery.sources.sessions.episode import Episode, Signal, SignalKind
from loopdiscovery.sources.sessions.records import EpisodeList
from loopdiscovery.syntax.plain_text import counted, listed, shorten

_SIGNALS_SHOWN = 4


def _jsonl(report: EpisodeList) -> str:
    return "".join(json.dumps(to_json_value(episode), separators=(",", ":")) + "\n" for episode in report.episodes)


def _yaml(report: EpisodeList) -> str:
    import yaml

    value = json.loads(json.dumps(to_json_value(report), ensure_ascii=False).encode(errors="replace"))
    return yaml.dump(value, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper), sort_keys=False)


def _text(report: EpisodeList) -> str:
    from loopdiscovery.output.phrases import session_window
    from loopdiscovery.output.terminal import Page

    page = Page()
    pulls = sum(episode.is_pull_request for episode in report.episodes)
    sessions = [session_window(report.sessions)] if report.sessions.count or not pulls else []
    origins = listed([*sessions, *([counted(pulls, "pull request")] if pulls else [])])
    page.line((counted(len(report.episodes), "Task Episode"), "bold"), f" from {origins}")
    for episode in report.episodes:
        page.blank()
        page.spread([(episode.id, "bold"), f"  {_origin(episode)}"], (_cost(episode.cost), "dim"))
        if episode.commands:
            page.field("Ran", listed((use.command for use in episode.commands), 5), indent=3)
        for index, signal in enumerate(episode.signals[:_SIGNALS_SHOWN]):
            page.field("" if index else "Signals", _signal(signal), indent=3)
        if len(episode.signals) > _SIGNALS_SHOWN:
            page.field("", (f"and {len(episode.signals) - _SIGNALS_SHOWN} more", "dim"), indent=3)
    return str(page)


def _origin(episode: Episode) -> str:
    folded = counted(episode.sessions, "session") if episode.sessions > 1 else ""
    return " · ".join(filter(None, (episode.host, (episode.started or "")[:10], folded)))


def _cost(cost: Cost) -> str:
    """What the host does not record is left out, never shown as zero."""
    parts = (
        cost.tool_calls is not None and counted(cost.tool_calls, "call"),
        cost.active_ms is not None and f"{max(round(cost.active_ms / 60_000), 1):,} min",
        cost.tokens is not None and counted(cost.tokens, "token"),
    )
    return " · ".join(part for part in parts if part)


def _signal(signal: Signal) -> str:
    signature = signal.signature
    what = {
        SignalKind.FAILURE: signature.trigger,
        SignalKind.BLOCK: signature.trigger,
        SignalKind.FAILURE_AND_FIX: f"{signature.trigger}, then {signature.procedure}",
    }.get(signal.kind, signal.subject or signature.procedure)
    times = f" ({signal.count} times)" if signal.count > 1 else ""
    return f"{signal.kind}: {shorten(signal.summary or what, 70)}{times}"


FORMATS = {"text": _text, "json": render_json, "jsonl": _jsonl, "yaml": _yaml}
