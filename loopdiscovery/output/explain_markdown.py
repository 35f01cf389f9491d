"""`explain` as Markdown: all that an issue, or an agent, needs in order to carry out one handoff."""

from collections.abc import Iterator, Sequence

from loopdiscovery.model.card import Draft
from loopdiscovery.model.places import Hop
from loopdiscovery.model.reports import Explanation
from loopdiscovery.output import phrases
from loopdiscovery.output.card import explanation_fields
from loopdiscovery.output.markdown import field_list
from loopdiscovery.output.markup import code, document, fence, prose


def explanation_markdown(report: Explanation) -> str:
    loop = report.loop
    context = f"{phrases.repository_name(report.repository)} · {phrases.loop_class(loop)}"
    evidence = (f"- {code(phrases.evidence_source(item))} ({item.role}) {prose(item.note)}" for item in loop.evidence)
    blocks = [f"# {prose(loop.title)}", prose(context), field_list(explanation_fields(report))]
    blocks += _draft(report.draft) if report.card else ()
    blocks += ["## Evidence", "\n".join(evidence)]
    for chain in report.chains:
        blocks.append(f"### {code(chain.tool)} is {chain.enforcement}: {chain.note}")
        blocks.append(
            "\n".join(filter(None, (_hops("From the rule", chain.from_duty), _hops("From CI", chain.from_gate))))
        )
    return document(blocks)


def _draft(draft: Draft) -> Iterator[str]:
    yield "## Draft"
    if draft.patch is None:
        yield f"None: {prose(draft.reason)}."
        return
    shown = fence(draft.patch.replace("\r\n", "\n"), "diff")
    if draft.patch in shown:
        yield "Apply it with `git apply` at the root of the repository."
    else:
        yield "Markdown cannot hold its line ends or control characters, so apply what `--format patch` prints."
    yield shown
    yield "\n".join(f"- {prose(note)}." for note in draft.notes)


def _hops(label: str, hops: Sequence[Hop]) -> str:
    lines = [f"  {number}. {code(str(hop.place))} {code(hop.text)}" for number, hop in enumerate(hops, 1)]
    return "\n".join([f"- {label}", *lines]) if hops else ""
