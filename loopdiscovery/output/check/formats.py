"""The formats of `check`, and the file suffixes that stand for them."""

from collections.abc import Callable

from loopdiscovery.model.check import CheckReport
from loopdiscovery.output.check.github import check_annotations
from loopdiscovery.output.check.markdown import check_markdown
from loopdiscovery.output.check.sarif import check_sarif
from loopdiscovery.output.json import render_json


def _text(report: CheckReport) -> str:
    from loopdiscovery.output.check.text import check_text  # only text needs rich

    return check_text(report)


FORMATS: dict[str, Callable[[CheckReport], str]] = {
    "text": _text,
    "json": render_json,
    "sarif": check_sarif,
    "github": check_annotations,
    "markdown": check_markdown,
}
FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json", ".sarif": "sarif", ".md": "markdown"}
