"""What to do about a group of findings in guides, and what it costs to leave them."""

from collections.abc import Iterable

from loopdiscovery.guidance.claims.versions import without_marks
from loopdiscovery.guidance.drift.drift import Drift, Exposure
from loopdiscovery.model.findings import Finding
from loopdiscovery.model.places import Place
from loopdiscovery.model.proposals import Harm, Proposal, Standing
from loopdiscovery.model.reasons import Reason
from loopdiscovery.model.records import replace
from loopdiscovery.model.words import FindingRule
from loopdiscovery.repo.paths import basename, parent

# How many more tasks read a line than would if it were in a Skill.
_READERS = {Exposure.ALWAYS: 8, Exposure.SCOPED: 3, Exposure.ON_DEMAND: 1}


def mending(drifts: list[Drift], *, knows_history: bool) -> Proposal:
    if drifts[0].copy_of:
        return _copies(drifts)
    if drifts[0].unloaded:
        return _not_loaded(drifts)
    if special := _BY_RULE.get(drifts[0].finding.rule):
        return special(drifts)
    return _dead_references(drifts, knows_history=knows_history)


def _dead_references(drifts: list[Drift], *, knows_history: bool) -> Proposal:
    shown = [drift for drift in drifts if drifts[0].is_trivial or not drift.is_trivial]
    shown = [drift for drift in shown if not drift.is_doubtful] or shown
    first = shown[0].finding
    paths = tuple(dict.fromkeys(drift.finding.path for drift in shown))
    by_subject: dict[str, Drift] = {}
    for drift in shown:
        by_subject.setdefault(drift.gone or drift.finding.target, drift)
    subjects, guide = list(by_subject.values()), _guide(first.path)
    if subjects[1:]:
        kinds = tuple(Reason(f"untrue.{kind}s") for kind in dict.fromkeys(map(_kind, subjects)))
        named = {"guide": guide, "others": len(paths) - 1, "guides": paths, "count": len(subjects)}
        are_commands = all(_kind(drift) == "command" for drift in subjects)
        code = "untrue.dead-commands" if are_commands else "untrue.dead-paths"
        surest = min(subjects, key=lambda one: (one.finding.path != first.path, not _is_proven(one)))
        title = Reason(code, kinds=kinds, first=_subject(surest.finding), **named)
        is_one_folder = len({drift.cause for drift in drifts}) == 1 and drifts[0].gone not in ("", drifts[0].cause)
        each = tuple(
            Reason("untrue.named-at", target=_subject(one.finding), place=Place(one.finding.path, one.finding.line))
            for one in subjects
        )
        why = Reason("untrue.listed", folder=drifts[0].cause if is_one_folder else "", each=each)
        known = min((one for one in shown if one.finding.suggestion), key=lambda one: not one.is_certain, default=None)
        old, new = (known.finding.target, known.finding.suggestion) if known else ("", "")
        fix = Reason("untrue.mend-each-sure" if known and known.is_certain else "untrue.mend-each", old=old, new=new)
    else:
        places = _places(drift.finding for drift in shown)
        title = Reason(f"untrue.dead-{_kind(shown[0])}", guide=guide, target=_subject(first))
        why = Reason("untrue.found", place=places[0], message=first.message, others=places[1:])
        fix = _correction(shown[0])
    if not knows_history and any(drift.gone and not drift.is_certain for drift in shown):
        fix = Reason("untrue.ask-history", fix=fix)
    return _repair(drifts, title, why, fix, Reason("untrue.no-dead-reference", paths=paths))


def _not_loaded(drifts: list[Drift]) -> Proposal:
    first, places = drifts[0].finding, _places(drift.finding for drift in drifts)
    repair = _repair(
        drifts,
        Reason("untrue.not-loaded", guide=first.path, unloaded=drifts[0].unloaded),
        Reason("untrue.found", place=places[0], message=first.message, others=places[1:]),
        _correction(drifts[0]),
        Reason("untrue.no-dead-reference", paths=(first.path,)),
    )
    return replace(repair, harm=Harm.HOLE)


def _is_proven(drift: Drift) -> bool:
    return drift.is_certain or drift.has_ended or drift.fails_when_obeyed


def _kind(drift: Drift) -> str:
    if drift.finding.rule is FindingRule.STALE_COMMAND or drift.mend_at:
        return "command"
    return "symbol" if drift.finding.rule is FindingRule.STALE_SYMBOL or drift.is_library else "path"


def _subject(finding: Finding) -> str:
    return finding.target.removeprefix("mdc:")


def _correction(drift: Drift) -> Reason:
    if drift.mend_at:
        return Reason("untrue.mend-recipe", place=drift.mend_at)
    if drift.is_certain:
        return Reason("untrue.change-to", new=drift.finding.suggestion)
    if drift.has_ended:
        return Reason("untrue.delete")
    return Reason("untrue.name-or-delete", guess=drift.finding.suggestion)


def _old_versions(drifts: list[Drift]) -> Proposal:
    first, places = drifts[0].finding, _places(drift.finding for drift in drifts)
    now = tuple(dict.fromkeys(without_marks(drift.finding.suggestion) for drift in drifts))
    number = now[0].rpartition(" ")[2]
    stated = [*dict.fromkeys(without_marks(drift.finding.target) for drift in drifts)]
    repair = _repair(
        drifts,
        Reason("untrue.old-version", guide=_guide(first.path), stated=stated[0], now=number, more=len(stated) - 1),
        Reason("untrue.harms", place=places[0], message=first.message, harm=None),
        Reason("untrue.write-versions", now=now, places=places),
        Reason("untrue.no-old-version"),
    )
    is_one_library = len({one.rpartition(" ")[0].lower() for one in now}) == 1
    is_slight = is_one_library and all(drift.is_marginal for drift in drifts)
    return replace(repair, harm=Harm.SLIGHT, weight=0) if is_slight else repair


def _cut_short(drifts: list[Drift]) -> Proposal:
    first = drifts[0].finding
    repair = _repair(
        drifts,
        Reason("untrue.cut-short", host=first.target, path=first.path),
        Reason("untrue.harms", place=Place(first.path, first.line), message=first.message, harm=None),
        Reason("untrue.shorten", instead=drifts[0].harm),
        Reason("untrue.loads-whole", path=first.path),
    )
    if repair.harm is Harm.SLIGHT:
        return repair
    # Most of the guide still loads, so this comes after the holes that let a whole check through.
    return replace(repair, harm=Harm.SMALL if all(one.is_marginal for one in drifts) else Harm.HOLE, weight=0)


def _bad_advice(drifts: list[Drift]) -> Proposal:
    first, places = drifts[0].finding, _places(drift.finding for drift in drifts)
    title = "untrue.bad-advice" if drifts[0].harm else "untrue.dead-command"
    fix = Reason("untrue.change-to" if first.suggestion else "untrue.name-the-right-one", new=first.suggestion)
    return _repair(
        drifts,
        Reason(
            title,
            guide=_guide(first.path),
            target=first.target,
        ),
        Reason("untrue.harms", place=places[0], message=first.message, harm=drifts[0].harm),
        Reason("untrue.likewise", fix=fix, others=places[1:]),
        Reason("untrue.no-contradiction", path=first.path),
    )


def _copies(drifts: list[Drift]) -> Proposal:
    first, original = drifts[0].finding, drifts[0].copy_of
    has_drifted = first.rule is FindingRule.CONTRADICTION
    names = {"copy": first.path, "original": original, "others": len(drifts) - 1}
    repair = _repair(
        drifts,
        Reason("untrue.has-drifted" if has_drifted else "untrue.repeats", **names),
        Reason("loop.as-found", message=first.message),
        Reason("untrue.merge-copy" if has_drifted else "untrue.link-copy", **names),
        Reason("untrue.one-edit"),
    )
    # Each host still gets guidance that was once right.
    return replace(repair, harm=Harm.SLIGHT if repair.harm is Harm.SLIGHT else Harm.SMALL, weight=repair.weight // 2)


def _repair(drifts: list[Drift], title: Reason, why: Reason, fix: Reason, done_if: Reason) -> Proposal:
    met = [drift for drift in drifts if not drift.is_trivial and drift.exposure <= Exposure.ON_DEMAND]
    is_one_aside = len({one.gone for one in met}) == 1 and all(one.is_in_passing and not one.is_certain for one in met)
    if is_one_aside:
        met = []
    harm = Harm.MISLEADING if any(drift.fails_when_obeyed for drift in met) else Harm.DEAD_REFERENCE
    return Proposal(
        title=title,
        standing=Standing.AT_FAULT,
        why=why,
        fix=fix,
        done_if=done_if,
        harm=harm if met else Harm.SLIGHT,
        weight=sum(_READERS[drift.exposure] for drift in met),
    )


def _guide(path: str) -> Reason | str:
    """Many folders have an AGENTS.md, so that keeps its path."""
    if path.endswith("/SKILL.md"):
        return Reason("untrue.the-skill", name=basename(parent(path)))
    return path if basename(path).partition(".")[0].isupper() else basename(path)


def _places(findings: Iterable[Finding]) -> tuple[Place, ...]:
    return tuple(dict.fromkeys(Place(finding.path, finding.line) for finding in findings))


_BY_RULE = {
    FindingRule.CONTRADICTION: _bad_advice,
    FindingRule.STALE_VERSION: _old_versions,
    FindingRule.TRUNCATED_GUIDE: _cut_short,
}
