"""One line in a Rule, written only where the episodes show the whole fact."""

import re

from loopdiscovery.actions.drafts.editing import markdown
from loopdiscovery.actions.drafts.editing.markdown import code, words
from loopdiscovery.actions.drafts.editing.patch import Patch
from loopdiscovery.actions.drafts.editing.refusal import NoDraftError
from loopdiscovery.actions.drafts.new_line import add_line
from loopdiscovery.actions.drafts.references import rewrite, source_of
from loopdiscovery.guidance.claims.asked_commands import installs
from loopdiscovery.guidance.survey import Survey
from loopdiscovery.loops.dossier import Dossier
from loopdiscovery.model.places import Place
from loopdiscovery.model.reasons import Reason
from loopdiscovery.sources.episodes.clusters import Cluster
from loopdiscovery.sources.episodes.guide_lines import GuideLines
from loopdiscovery.sources.pulls.proposals import request_of
from loopdiscovery.sources.sessions.episode import Cause, SignalKind
from loopdiscovery.sources.sessions.signatures.complaints import MASK
from loopdiscovery.sources.sessions.signatures.known_errors import UNQUOTED_WORD, WITH_OWN_ADVICE
from loopdiscovery.sources.sessions.signatures.unlisted import IN_A_FILE
from loopdiscovery.syntax.blocks import BlockKind
from loopdiscovery.syntax.redaction import has_placeholder

_BY_CAUSE = {
    Cause.GLOB: "patch.quote-globs",
    Cause.SANDBOX: "patch.sandbox",
    Cause.MISSING_PROGRAM: "patch.missing-program",
    Cause.MISSING_SCRIPT: "patch.missing-script",
    Cause.MISSING_PATH: "patch.missing-path",
    Cause.BAD_SUBCOMMAND: "patch.bad-subcommand",
    Cause.BAD_OPTION: "patch.bad-option",
}
_REVIEWED = (SignalKind.CORRECTION, SignalKind.REDISCOVERY, SignalKind.SEVERE_EVENT)


def draft(patch: Patch, dossier: Dossier, survey: Survey) -> None:
    owner, signal = dossier.loop.proposed_owner, dossier.matches[-1].signal
    assert owner is not None
    cluster = Cluster(signal.kind, signal.signature, dossier.matches)
    if owner.line:
        _correct_line(patch, Place(owner.path, owner.line), cluster, survey)
    elif place := _line_naming_set_up(owner.path, cluster, survey):
        markdown.add_beside(patch.edit(place.path), place.line, patch.say(_fact(cluster)))
    else:
        add_line(patch, owner.path, _fact(cluster), survey)


def _line_naming_set_up(path: str, cluster: Cluster, survey: Survey) -> Place | None:
    """That a command comes first is best said where the Rule gives it."""
    first = cluster.way_out.command.partition(" && ")[0] if cluster.way_out.comes_first else ""
    mentions = GuideLines(survey).naming(first, cluster.host)
    return next((Place(path, one.line) for one in mentions if one.guide.path == path and one.offers), None)


def _correct_line(patch: Patch, place: Place, cluster: Cluster, survey: Survey) -> None:
    """A line that asks for a command which fails, or for a check without its fixer."""
    source = source_of(patch, place, survey)
    document, number = patch.edit(source.path), source.line
    block = markdown.block_at(document, number)
    if markdown.is_managed(document, number):
        patch.notes.append(Reason("draft.managed-block", place=source))
    if cluster.kind is SignalKind.FAILURE_AND_FIX:
        check, fixer = cluster.signature.validation, cluster.signature.procedure
        span = re.search(rf"`{re.escape(check)}(?: [^`]*)?`", document[number])
        if block and block.kind is BlockKind.FENCE and document[number].strip().startswith(check):
            document.insert_after(number - 1, [document.indent_of(number) + code(fixer)[1:-1]])
        elif span:
            both = patch.say(Reason("patch.fixer-first", fixer=code(fixer), check=span[0]))
            document[number] = document[number].replace(span[0], both, 1)
        return
    failed, way_out = "".join(cluster.commands[:1]), cluster.way_out
    if not failed or not way_out.command or "…" in way_out.command or has_placeholder(way_out.command):
        raise NoDraftError(Reason("draft.no-better-line", place=place))
    if way_out.without:
        document[number] = re.sub(rf" {re.escape(way_out.without)}(?![\w=-])", "", document[number], count=1)
        return
    proxy = failed.removesuffix(f" {way_out.command}")
    if proxy != failed:
        refused = code(way_out.command.partition(" ")[0])
        exception = Reason("patch.exception", proxy=code(proxy), program=refused, command=code(way_out.command))
        markdown.add_beside(document, number, patch.say(exception))
    else:
        folder = way_out.folder.rstrip("/")
        rewrite(document, number, failed, f"cd {folder} && {way_out.command}" if folder else way_out.command)


def _fact(cluster: Cluster) -> Reason:
    signal, fields = cluster.signal, cluster.signature
    if cluster.kind is SignalKind.FAILURE_AND_FIX:
        return Reason("patch.run-before", fixer=code(fields.procedure), check=code(fields.validation))
    if cluster.kind is SignalKind.REVIEW_REQUEST:
        return Reason("request.line", wanted=request_of(fields))
    if cluster.kind in _REVIEWED and fields.is_comparable:
        intent, trigger, procedure = (
            words(text.rstrip(".")) for text in (fields.intent, fields.trigger, fields.procedure)
        )
        named = [signal.subject] if signal.subject else re.findall(r"`([^`]+)`", cluster.summary)[:1]
        subject = tuple(code(name) for name in named if name not in f"{intent} {procedure}")
        return Reason("patch.reviewed", intent=intent, subject=subject, trigger=trigger, procedure=procedure)
    if cluster.kind is SignalKind.WORKAROUND:
        raise NoDraftError(Reason("draft.when-unknown", command=fields.procedure))
    if cluster.kind is SignalKind.MISSING_SKILL and cluster.remedy:
        return Reason("patch.skill-in-full", name=code(signal.subject), in_full=code(cluster.remedy))
    if cluster.way_out.is_full_path and signal.cause is Cause.MISSING_PROGRAM:
        return Reason("patch.full-path", subject=code(signal.subject), path=code(cluster.remedy))
    return _fact_of_failure(cluster)


def _fact_of_failure(cluster: Cluster) -> Reason:
    signal, fields, way_out = cluster.signal, cluster.signature, cluster.way_out
    failed = "".join(cluster.commands[:1])
    if cluster.remedy.endswith(f" {IN_A_FILE}"):
        return Reason("patch.use-a-file", failed=code(failed), program=code(fields.procedure))
    if len(folders := cluster.working_folders) > 1:
        return Reason("patch.in-one-of", program=code(fields.procedure), folders=tuple(map(words, folders)))
    if fields.trigger == UNQUOTED_WORD.template:
        return Reason("patch.quote-words")
    if cluster.moved_folders and failed:
        return Reason("patch.move-folders", variables=tuple(map(code, cluster.moved_folders)), failed=code(failed))
    if way_out.command and failed and signal.cause is not Cause.SANDBOX:
        working = code(way_out.command)
        if way_out.comes_first and installs(way_out.command.partition(" && ")[0]):
            return Reason("patch.set-up-first", failed=code(failed), working=working)
        if way_out.comes_first:
            return Reason("patch.not-until", failed=code(failed), working=working)
        if way_out.without:
            return Reason(
                "patch.without",
                working=working,
                option=code(way_out.without),
                error=words(fields.trigger.replace(MASK, "...")),
            )
        if way_out.folder:
            return Reason("patch.only-in", working=working, folder=words(way_out.folder))
        return Reason("patch.use-instead", failed=code(failed), working=working)
    if (listed := WITH_OWN_ADVICE.get(fields.trigger)) and failed:
        return Reason(f"patch.{listed.advice}", failed=code(failed))
    lacks_subject = not signal.subject and signal.cause not in (Cause.GLOB, Cause.SANDBOX)
    if signal.cause not in _BY_CAUSE or lacks_subject or (not failed and signal.cause is not Cause.GLOB):
        raise NoDraftError(Reason("draft.no-way-out"))
    return Reason(
        _BY_CAUSE[signal.cause], failed=code(failed), subject=code(signal.subject), program=code(fields.procedure)
    )
