"""One line in a Rule, written only where the episodes show the whole fact."""

import re

from loopdiscovery.actions.drafts.editing import markdown
from loopdiscovery.actions.drafts.editing.markdown import code, words
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.references import rewrite, source_of
from loopdiscovery.actions.drafts.refusal import NoDraftError
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.loops.observed.clusters import Cluster
from loopdiscovery.model.places import Place
from loopdiscovery.sources.sessions.episode import Cause, SignalKind
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.syntax.redaction import has_placeholder

_BY_CAUSE = {
    Cause.GLOB: "Quote globs and URLs: zsh stops with `no matches found` at a pattern that matches nothing.",
    Cause.SANDBOX: "The sandbox blocks {failed}: give it a writable cache, or ask for approval to run it outside.",
    Cause.MISSING_PROGRAM: "Do not use {subject} with {failed}: it is not installed where agents run.",
    Cause.MISSING_SCRIPT: "Do not run {failed}: there is no {subject} script.",
    Cause.MISSING_PATH: "Do not run {failed} after a `cd`: {subject} is named from the root.",
    Cause.BAD_SUBCOMMAND: "Do not run {failed}: {program} has no {subject}.",
    Cause.BAD_OPTION: "Do not give {failed} the option {subject}: the version here does not have it.",
}
_REDACTED = r"…|<(?:path|url|email|secret|id)>"
_REVIEWED = (SignalKind.CORRECTION, SignalKind.REDISCOVERY, SignalKind.SEVERE_EVENT)


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner, signal = dossier.loop.proposed_owner, dossier.matches[-1].signal
    assert owner is not None
    cluster = Cluster(signal.kind, signal.signature, dossier.matches)
    if owner.line:
        _correct_line(patch, Place(owner.path, owner.line), cluster, survey)
    else:
        say(patch, owner.path, _fact(cluster), survey)


def say(patch: Patch, path: str, sentence: str, survey: Survey) -> None:
    if has_placeholder(sentence) or re.search(_REDACTED, sentence):
        raise NoDraftError("the line needs a value that episodes do not keep, for privacy")
    guides = survey.inventory.guides
    if any(guide.path == path and guide.generated_from is not None for guide in guides):
        raise NoDraftError(f"{path} is generated, and its source is not known")
    markdown.add_point(patch.edit(path), sentence)
    for copy in [guide.path for guide in guides if guide.generated_from == path][:1]:
        patch.notes.append(f"{copy} is generated from {path}: regenerate it afterwards")


def _correct_line(patch: Patch, place: Place, cluster: Cluster, survey: Survey) -> None:
    """A line that asks for a command which fails, or for a check without its fixer."""
    source = source_of(patch, place, survey)
    document, number = patch.edit(source.path), source.line
    block = markdown.block_at(document, number)
    if markdown.is_managed(document, number):
        patch.notes.append(f"{source} lies between the markers of a tool, which may write that part again")
    if cluster.kind is SignalKind.FAILURE_AND_FIX:
        check, fixer = cluster.signature.validation, cluster.signature.procedure
        span = re.search(rf"`{re.escape(check)}(?: [^`]*)?`", document[number])
        if block and block.kind is BlockKind.FENCE and document[number].strip().startswith(check):
            document.insert_after(number - 1, [document.indent_of(number) + code(fixer)[1:-1]])
        elif span:
            document[number] = document[number].replace(span[0], f"{code(fixer)}, then {span[0]}", 1)
        return
    failed, way_out = "".join(cluster.commands[:1]), cluster.way_out
    if not failed or not way_out.command or "…" in way_out.command or has_placeholder(way_out.command):
        raise NoDraftError(f"the episodes do not show what should stand at {place} instead")
    proxy = failed.removesuffix(f" {way_out.command}")
    if proxy != failed:
        refused = code(way_out.command.partition(" ")[0])
        exception = (
            f"Exception: do not put {code(proxy)} before {refused}, as that fails. {code(way_out.command)} works."
        )
        markdown.add_beside(document, number, exception)
    else:
        folder = way_out.folder.rstrip("/")
        rewrite(document, number, failed, f"cd {folder} && {way_out.command}" if folder else way_out.command)


def _fact(cluster: Cluster) -> str:
    signal, fields, way_out = cluster.signal, cluster.signature, cluster.way_out
    failed = "".join(cluster.commands[:1])
    if cluster.kind is SignalKind.FAILURE_AND_FIX:
        return f"Run {code(fields.procedure)} before {code(fields.validation)}."
    if cluster.kind in _REVIEWED and fields.is_comparable:
        return words(f"{fields.trigger[:1].upper()}{fields.trigger[1:].rstrip('.')}: {fields.procedure.rstrip('.')}.")
    if cluster.kind is SignalKind.WORKAROUND:
        raise NoDraftError(f"the episodes do not show when `{fields.procedure}` is called for")
    if way_out.command and failed and signal.cause is not Cause.SANDBOX:
        working = code(way_out.command)
        if way_out.comes_first:
            return f"Do not run {code(failed)} until {working} has been run."
        if way_out.folder:
            return f"{working} works only in {words(way_out.folder)}."
        return f"Do not run {code(failed)}, which fails here: use {working}."
    sentence = _BY_CAUSE.get(signal.cause) if signal.cause else None
    if sentence is None or ("{subject}" in sentence and not signal.subject) or ("{failed}" in sentence and not failed):
        raise NoDraftError("the episodes show the error, and not what gets past it")
    return sentence.format(failed=code(failed), subject=code(signal.subject), program=code(fields.procedure))
